// For `forall x: int. P(x)`: chooses x at the start and never changes it. The invariant may then
// speak of x, and P(x) may be inductive by itself.
//
// Checked by: FrozenTest.
#pragma once

#include "transform/variant.hpp"

namespace unplait {

/// Nothing unless some property has a parameter that no step has.
[[nodiscard]] std::optional<Variant> frozen(const Task& task);

}  // namespace unplait
