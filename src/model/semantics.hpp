// The reference semantics: what a System means, written for clarity and not for speed.
// The checker replays evidence here, so nothing in it is shared with an engine's fast paths.
//
// A step takes one edge of each participant of an action.
// - It is disabled if one of those guards is false.
// - Otherwise it is a run-time error if a guard or an effect fails to evaluate, or an assignment
//   leaves its variable's type. Such a step adds no state, but its source is not a deadlock.
// - Otherwise each effect runs on its own copy of the state, and their writes are joined. If the
//   result does not satisfy the system's constraint, the step is disabled after all.
#pragma once

#include <variant>
#include <vector>

#include "model/evaluate.hpp"
#include "model/system.hpp"

namespace unplait {

struct Step {
  ActionId action;
  std::vector<std::uint32_t> edges;  ///< For each participant, the index of its edge.
  std::vector<Value> arguments;      ///< For each of the action's parameters.

  bool operator==(const Step&) const = default;
};

struct Disabled {};
using StepResult = std::variant<Disabled, RunTimeError, State>;

/// A step that the system does not have is disabled.
[[nodiscard]] StepResult take(const System& system, const State& state, const Step& step);

/// The steps that are not disabled, run-time errors included, in source order. Throws an
/// Obstacle for an action with parameters; check/solving.hpp has a step for those.
[[nodiscard]] std::vector<Step> steps_from(const System& system, const State& state);
[[nodiscard]] std::vector<Step> steps_from(const System& system, const State& state,
                                           ActionId action);

[[nodiscard]] bool is_initial(const System& system, const State& state);

/// Whether the environment has actions, which are the changes of inputs.
[[nodiscard]] bool has_inputs(const System& system);
/// Whether the model says what the environment does, so that inputs cannot just take any value.
[[nodiscard]] bool is_driven(const System& system);
/// Whether the system has no step here, nor anywhere that the environment alone can lead to.
[[nodiscard]] bool is_stuck(const System& system, const State& state);
/// Stuck, and not final.
[[nodiscard]] bool is_deadlock(const System& system, const State& state);

/// The state in which each variable has its initial value, or its least one if it has none.
[[nodiscard]] State default_state(const System& system);

}  // namespace unplait
