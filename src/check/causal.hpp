// Checks a run that is said to break a causal property.
// Checked by: CausalDifferentialTest, FutureDifferentialTest and CausalTest.
#pragma once

#include "check/replay.hpp"
#include "model/causal.hpp"

namespace unplait {

/// Steps are counted from 0, and those of a loop on from those of its stem.
struct CausalBreach {
  std::size_t event = 0;
  std::optional<std::size_t> trigger;  ///< If the event is a `second` that came too early.
  std::size_t turn = 0;                ///< Of the loop, if the event is in one.
  /// The steps before the event. On a whole run, those that come after it in some turn.
  std::vector<std::size_t> related;
};

/// The first place where a run, which must replay, breaks a property that is not in LTL. It has a
/// loop only if the property is about whole runs.
[[nodiscard]] std::optional<CausalBreach> find_breach(const System& system, const Causal& property,
                                                      const Lasso& run);

/// Why the evidence does not show that the property is violated.
[[nodiscard]] std::optional<Flaw> find_causal_flaw(const System& system, const Causal& property,
                                                   const Evidence& evidence);

}  // namespace unplait
