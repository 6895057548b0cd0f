// Linear invariants of counters.
// Checked by: DeduceDifferentialTest.
#pragma once

#include "analysis/counters.hpp"
#include "base/context.hpp"

namespace unplait {

/// The sum of the multiples of counters stays the same in every step.
using Flow = std::map<CounterId, Value>;

/// A basis of the flows among the counters whose initial value is fixed, by Gaussian elimination.
/// Gives none if a coefficient outgrows 64 bits.
[[nodiscard]] std::vector<Flow> flows_of(const Counters& counters, Context& context);

}  // namespace unplait
