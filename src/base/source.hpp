// The texts that a task was read from, and positions in them.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.hpp"

namespace unplait {

using FileId = Id<struct FileTag>;

/// A run of bytes in one source. The default span points nowhere.
struct Span {
  FileId file;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  [[nodiscard]] bool known() const { return file != FileId{}; }
};

/// Lines and columns count from 1, and columns count characters.
struct Position {
  std::string_view file;
  std::size_t line = 0;
  std::size_t column = 0;
  std::string_view before;  ///< The line up to the position.
  std::string_view after;   ///< The rest of the line, without its end.
};

/// Owns the texts. Views into them stay valid for as long as it lives.
class Sources {
public:
  /// Registers a file's content, or an argument such as `--invariant`. Drops a byte-order mark.
  FileId add(std::string name, std::string text);

  [[nodiscard]] const std::string& name(FileId file) const { return at(file).name; }
  [[nodiscard]] std::string_view text(FileId file) const { return at(file).text; }

  [[nodiscard]] std::vector<std::string> names() const;

  /// Requires a known span.
  [[nodiscard]] Position locate(Span span) const;

private:
  struct File {
    std::string name;
    std::string text;
    mutable std::vector<std::uint32_t> line_starts;  // filled by the first look-up
  };

  [[nodiscard]] const File& at(FileId file) const { return files_[file.index() - 1]; }

  std::deque<File> files_;
};

/// The number of characters in UTF-8 text.
[[nodiscard]] std::size_t count_characters(std::string_view text);

}  // namespace unplait
