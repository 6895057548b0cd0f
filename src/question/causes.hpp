// Which steps of a run cause which. A step follows the last step of each agent that moves in it,
// and the last step that may assign a variable that its action mentions. So in a net it follows the
// producers of what it takes or reads, and two readers of one token stay concurrent.
//
// Invariant: what is left of a run without the steps that cause none of the others is a run.
// Checked by: DiagnosisDifferentialTest.
#pragma once

#include "model/diagnosis.hpp"
#include "model/semantics.hpp"

namespace unplait {

/// A variable, or an agent. The variables come first.
using CarrierId = Id<struct CarrierTag>;

struct Causes {
  explicit Causes(const System& system);

  /// The alarms among the steps, and their causal past.
  [[nodiscard]] std::vector<Step> past_of(const Alarms& alarms, std::span<const Step> steps) const;

  std::size_t carriers = 0;
  Table<ActionId, std::vector<CarrierId>> marks;  ///< What it moves or may assign.
  Table<ActionId, std::vector<CarrierId>> needs;  ///< Those, and what it mentions.
};

}  // namespace unplait
