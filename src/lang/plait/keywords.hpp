// The words that the reader and the writer share, each list in the order of its enumeration.
#pragma once

#include <array>
#include <string_view>

namespace unplait::plait {

inline constexpr auto role_words =
    std::to_array<std::string_view>({"location", "var", "input", "place"});

inline constexpr auto control_words =
    std::to_array<std::string_view>({"", "controllable", "uncontrollable", "environment"});

inline constexpr auto condition_words =
    std::to_array<std::string_view>({"initial", "constraint", "final", "marked", "assert"});

inline constexpr auto property_words = std::to_array<std::string_view>(
    {"safety", "reachable", "ltl", "never", "check", "causal", "recoverable", "permit", "lemma"});

template <class Words, class Enumeration>
[[nodiscard]] std::string_view word_for(const Words& words, Enumeration value) {
  return words[static_cast<std::size_t>(value)];
}

}  // namespace unplait::plait
