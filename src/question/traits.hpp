// What the rest of the road needs to know about a question, so that none of it asks for its type.
#pragma once

#include <span>

#include "question/goal.hpp"

namespace unplait {

/// What of a model decides the answer. Each includes those before it.
enum class Dependence : std::uint8_t {
  atoms,     ///< The values that the atoms take in reachable states.
  runs,      ///< Their sequences, and where these end.
  branches,  ///< The choices between them.
  model,     ///< Its actions, agents or places as such.
};

struct Traits {
  Dependence depends_on = Dependence::model;
  std::optional<Goal> goal;  ///< Without the system's assertions, which `goal_of` adds.
  /// The outcome that stays when runs are taken away, if there is one.
  std::optional<Outcome> lasting;
  std::vector<const ExprId*> atoms;    ///< Its conditions and sums, within the question.
  bool sees_transient_states = false;  ///< It is about steps, and they have those like any other.
  bool needs_every_action = false;     ///< No step may be taken along with another.
  std::span<const VariableId> clocks;  ///< The hint of `Reachable`, within the question.
};

[[nodiscard]] Traits traits_of(const Question& question);
/// The atoms, to be replaced.
[[nodiscard]] std::vector<ExprId*> atoms_of(Question& question);
/// Makes a question about a condition pass over these states. False for any other question.
bool pass_over(ExprId states, Question& question, Expressions& expressions);

}  // namespace unplait
