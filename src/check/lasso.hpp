// Checks a counterexample to a property of infinite runs. A formula is evaluated on the run itself,
// so the verdict does not rest on the translator.
//
// Checked by: LassoTest.
#pragma once

#include "check/replay.hpp"
#include "model/temporal.hpp"

namespace unplait {

/// Whether the loop of a net may return with more tokens.
enum class Growth : std::uint8_t { refused, allowed };

/// Why the lasso is no run of the system, if it is not. The steps of the loop are counted on from
/// those of the stem.
[[nodiscard]] std::optional<Flaw> find_run_flaw(const System& system, const Lasso& lasso,
                                                Growth growth = Growth::refused);

/// Why the lasso is not a (fair) run that breaks the property, if it is not. Fairness does not
/// ask for the `excused` actions, which are in increasing order.
[[nodiscard]] std::optional<Flaw> find_lasso_flaw(const System& system, const Ltl& property,
                                                  const Lasso& lasso,
                                                  std::span<const ActionId> excused = {});

}  // namespace unplait
