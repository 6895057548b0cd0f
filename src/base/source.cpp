#include "base/source.hpp"

#include <algorithm>

namespace unplait {
namespace {

std::vector<std::uint32_t> find_line_starts(std::string_view text) {
  std::vector<std::uint32_t> starts{0};
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    const bool lone_return = text[at] == '\r' && text.substr(at + 1, 1) != "\n";
    if (text[at] == '\n' || lone_return) starts.push_back(at + 1);
  }
  return starts;
}

}  // namespace

FileId Sources::add(std::string name, std::string text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  files_.push_back({std::move(name), std::move(text), {}});
  return FileId{files_.size()};
}

std::vector<std::string> Sources::names() const {
  std::vector<std::string> all;
  std::ranges::transform(files_, std::back_inserter(all), &File::name);
  return all;
}

Position Sources::locate(Span span) const {
  const File& file = at(span.file);
  const std::string_view text = file.text;
  if (file.line_starts.empty()) file.line_starts = find_line_starts(text);

  const std::size_t offset = std::min<std::size_t>(span.offset, text.size());
  const auto next_line = std::ranges::upper_bound(file.line_starts, offset);
  const std::size_t start = *(next_line - 1);
  const std::size_t end = next_line == file.line_starts.end() ? text.size() : *next_line;
  const std::string_view before = text.substr(start, offset - start);
  std::string_view after = text.substr(offset, end - offset);
  after = after.substr(0, after.find_last_not_of("\r\n") + 1);
  const auto line = static_cast<std::size_t>(next_line - file.line_starts.begin());
  return {file.name, line, count_characters(before) + 1, before, after};
}

std::size_t count_characters(std::string_view text) {
  // A whole model may be one line. Blocks of a fixed size let the compiler use vector instructions.
  constexpr std::size_t block = 128;
  const auto starts = [](char byte) { return (byte & 0xC0) != 0x80; };
  std::size_t count = 0;
  for (; text.size() >= block; text.remove_prefix(block)) {
    std::uint8_t within = 0;
    for (std::size_t at = 0; at < block; ++at)
      within = static_cast<std::uint8_t>(within + (starts(text[at]) ? 1 : 0));
    count += within;
  }
  return count + std::ranges::count_if(text, starts);
}

}  // namespace unplait
