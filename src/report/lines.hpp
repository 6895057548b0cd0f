// Text for a terminal. All of it passes through here, where control characters are taken out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace unplait {

class Lines {
public:
  void add(std::string_view line);
  /// The heading, then the items with commas between, wrapped to the width of a terminal.
  void add_list(std::string_view heading, const std::vector<std::string>& items);

  [[nodiscard]] std::string take() { return std::move(text_); }

private:
  std::string text_;
};

/// Such as "1 step" or "1,200 steps".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

}  // namespace unplait
