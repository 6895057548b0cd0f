// Two copies of a system that raise each alarm together, of which only the first may fail.
//
// A copy must go on, and be fair, by its own steps and not by those that the other lets it take. So
// each step that the other can block has a *wish*: a step of the same parties, enabled when the
// copy alone could take it, after which the run no longer counts. Progress is one more party.
// Only that party wishes for the fault, since a run is not unfair for leaving it out.
//
// Invariant: each pair of (fair) runs with the same alarms, of which only the first has the fault,
// is a weakly fair run of the twin plant that breaks its formula. The converse fails only where a
// copy ends at a run-time error, or in steps of the environment although it is not stuck.
//
// Jiang, Huang, Chandra and Kumar, "A polynomial algorithm for testing diagnosability of
// discrete-event systems", IEEE TAC 46 (2001). Checked by: DiagnosisDifferentialTest.
#pragma once

#include <array>

#include "question/property.hpp"

namespace unplait {

struct TwinPlant {
  System system;  ///< It starts with the variables of the first copy, and then of the second.
  Question question;
  /// What each copy does in an action. Their participants come first, in this order.
  Table<ActionId, std::array<std::optional<ActionId>, 2>> origins;
};

/// Throws an Obstacle if the system cannot be copied.
[[nodiscard]] TwinPlant twin_plant(const System& system, const Diagnosable& asked);

}  // namespace unplait
