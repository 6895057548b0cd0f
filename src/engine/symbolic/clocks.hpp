// Systems whose runs are long because clocks count along them; see Traits::clocks.
//
// Rings from the initial states would take a sweep for each tick. But each reachable state has a
// run, so a walk backward among those states never has to return on its tracks: it only looks for
// the nearest tick, or for an initial state.
//
// Checked by: DiagnosisDifferentialTest.
#pragma once

#include "engine/symbolic/exploration.hpp"

namespace unplait::symbolic {

/// Its actions no longer wait for the clocks, or raise them.
[[nodiscard]] System without_clocks(System system, const VariableSet& clocks);

/// The orders of the system without its clocks, which would draw all variables together. Each clock
/// stands just above the first variable that is used with it.
[[nodiscard]] std::vector<VariableOrder> orders_with_clocks(const System& system,
                                                            const VariableSet& clocks,
                                                            Context& context);

/// A run to the target, which must be within reach.
[[nodiscard]] Run run_along_clocks(Exploration& exploration, const VariableSet& clocks,
                                   const Bdd& target);

}  // namespace unplait::symbolic
