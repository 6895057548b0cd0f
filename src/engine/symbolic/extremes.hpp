// The greatest values in the reachable states, and the places that have only one.
// Checked by: SymbolicDifferentialTest.
#pragma once

#include "engine/symbolic/exploration.hpp"

namespace unplait::symbolic {

/// These two need a complete exploration. The sum must be one of variables and constants.
[[nodiscard]] Claim find_bound(ExprId sum, Exploration& exploration);
[[nodiscard]] Claim find_stable_place(Exploration& exploration);

/// For a condition that a sum is at least a constant: one state with the greatest sum, or none if
/// that is too little. It spares the diagram of an adder. Nothing for any other condition.
[[nodiscard]] std::optional<Bdd> fullest_where(ExprId condition, Exploration& exploration);

/// The figure is `states`, `transitions`, `most-in-a-place` or `most-in-a-marking`.
[[nodiscard]] Figures census(const std::string& figure, Exploration& exploration);

}  // namespace unplait::symbolic
