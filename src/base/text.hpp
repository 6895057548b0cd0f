// Small operations on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace unplait {

[[nodiscard]] std::string join(const std::vector<std::string>& items, std::string_view between);

/// Changes only the letters of ASCII.
[[nodiscard]] std::string lower_case(std::string_view text);

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Decimal digits with a comma before each group of three.
[[nodiscard]] std::string group_digits(std::string digits);

}  // namespace unplait
