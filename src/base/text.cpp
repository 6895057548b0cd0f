#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace unplait {

std::string join(const std::vector<std::string>& items, std::string_view between) {
  std::string joined;
  for (const std::string& item : items) {
    if (&item != &items.front()) joined += between;
    joined += item;
  }
  return joined;
}

std::string lower_case(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) result += static_cast<char>(std::tolower(byte));
  return result;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string group_digits(std::string digits) {
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, 1, ',');
  return digits;
}

}  // namespace unplait
