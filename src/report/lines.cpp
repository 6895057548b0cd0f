#include "report/lines.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/text.hpp"

namespace unplait {

void Lines::add(std::string_view line) {
  text_ += printable(line);
  text_ += '\n';
}

void Lines::add_list(std::string_view heading, const std::vector<std::string>& items) {
  constexpr std::size_t width = 100;
  std::string line{heading};
  for (const std::string& item : items) {
    const bool first = &item == &items.front();
    if (!first) line += ',';
    if (!first && count_characters(line) + count_characters(item) + 2 > width) {
      add(line);
      line.assign(count_characters(heading), ' ');
    }
    line += ' ';
    line += item;
  }
  add(line);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", group_digits(std::to_string(count)), noun, count == 1 ? "" : "s");
}

}  // namespace unplait
