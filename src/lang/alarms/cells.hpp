// Splits text into rows of cells, as spreadsheets save them and as people type them.
#pragma once

#include "base/diagnostics.hpp"

namespace unplait::alarm_file {

struct Cell {
  std::string text;  ///< Without its quotes, and the blanks around it.
  Span span;
};

using Row = std::vector<Cell>;

class RowReader {
public:
  RowReader(FileId file, std::string_view text, Diagnostics& diagnostics)
      : file_{file}, text_{text}, diagnostics_{diagnostics} {}

  [[nodiscard]] bool at_end() const { return at_ >= text_.size(); }
  /// A separator counts only outside quotes and parentheses. A comment or a fence is empty.
  Row next(std::string_view separators);
  /// For the next line of a table. A sensor may be called `#1`.
  void refuse_doubtful_comment(std::string_view separator) const;

private:
  Cell cell(std::string_view separators);
  std::string quoted();
  [[nodiscard]] bool at_line_end() const;

  FileId file_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  std::size_t at_ = 0;
};

}  // namespace unplait::alarm_file
