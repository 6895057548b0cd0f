#include "lang/alarms/cells.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace unplait::alarm_file {

bool RowReader::at_line_end() const { return at_end() || text_[at_] == '\n' || text_[at_] == '\r'; }

Row RowReader::next(std::string_view separators) {
  Row row;
  const std::string_view line = text_.substr(at_, text_.find_first_of("\r\n", at_) - at_);
  // A table may call its first column `#`.
  const std::string_view start = trimmed(line);
  if (start.starts_with("```") ||
      (start.starts_with('#') && start.find_first_of(separators) != 1)) {
    at_ += line.size();
  } else {
    for (row.push_back(cell(separators)); !at_line_end(); row.push_back(cell(separators))) ++at_;
  }
  ++at_;
  return row;
}

void RowReader::refuse_doubtful_comment(std::string_view separator) const {
  const std::string_view line = text_.substr(at_, text_.find_first_of("\r\n", at_) - at_);
  const std::string_view start = trimmed(line);
  if (start.starts_with('#') && start.find_first_of(" #", 1) != 1 &&
      start.find(separator) != std::string_view::npos && start.find(separator) != 1)
    diagnostics_.fail(
        {file_, static_cast<std::uint32_t>(at_), 1},
        "this may be a row or a comment; put its first cell in quotes, or a blank after '#'");
}

Cell RowReader::cell(std::string_view separators) {
  const auto at_separator = [&] { return separators.find(text_[at_]) != std::string_view::npos; };
  while (!at_line_end() && !at_separator() && (text_[at_] == ' ' || text_[at_] == '\t')) ++at_;
  const std::size_t first = at_;
  std::string text = !at_end() && text_[at_] == '"' ? quoted() : "";
  // A parenthesis that is never closed hides no separator.
  for (std::size_t depth = 0; !at_line_end() && (depth > 0 || !at_separator()); ++at_) {
    if (text_[at_] == '(' && depth < 64 &&
        text_.substr(at_,
                     std::min<std::size_t>(text_.substr(at_, 1000).find_first_of("\r\n"), 1000))
                .find(')') != std::string_view::npos)
      ++depth;
    if (text_[at_] == ')' && depth > 0) --depth;
    text += text_[at_];
  }
  return {std::string{trimmed(text)},
          {file_, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(at_ - first)}};
}

std::string RowReader::quoted() {
  const Span opening{file_, static_cast<std::uint32_t>(at_++), 1};
  for (std::string text;; text += text_[at_++]) {
    if (at_end()) diagnostics_.fail(opening, "this quote is never closed");
    if (text_[at_] != '"') continue;
    ++at_;
    if (at_end() || text_[at_] != '"') return text;
  }
}

}  // namespace unplait::alarm_file
