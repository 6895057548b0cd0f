// Turns a causal property into a question about states, on a system that carries a monitor.
//
// An action gets one more participant, which can always move, and touches only the variables of the
// agents that move. So the runs and their concurrency stay as they were. This file has the monitors
// that need only question/past_truths.hpp, and the colours for "the next a precedes the next b"
// after one guessed event. question/future_monitor.hpp has the rest.
//
// Checked by: CausalDifferentialTest.
#pragma once

#include "question/property.hpp"

namespace unplait {

/// Into how many cases the property splits, each with a smaller monitor. It holds if all do.
[[nodiscard]] std::size_t monitor_cases(const Causal& property);

/// For one case, or else for all at once. The system keeps its variables, actions and participants
/// under their ids. The causal property becomes an invariant, or one in LTL. Throws an Obstacle if
/// the monitor would be too large.
[[nodiscard]] Question add_monitor(System& system, const Causal& property,
                                   std::optional<std::size_t> which);

}  // namespace unplait
