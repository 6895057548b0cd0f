#pragma once

#include "evidence/claim.hpp"

namespace unplait {

/// The rule `dead`, with one reason for all of these actions or transitions.
template <class Ids>
[[nodiscard]] Certificate all_dead(const Ids& ids, const Certificate& why) {
  std::vector<Value> numbers;
  numbers.reserve(ids.size());
  for (const auto id : ids) numbers.push_back(id.index());
  return infer("dead", std::move(numbers), std::vector(ids.size(), why));
}

}  // namespace unplait
