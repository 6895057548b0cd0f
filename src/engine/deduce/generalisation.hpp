// Guesses quantified lemmas for every size from one small instance.
//
// It goes backward from the goal. A state that the lemmas allow, and that is a goal or leads out of
// them, gives a new one: few facts about few elements, which no reachable sample has under any
// renaming. Invariant: no sample breaks a lemma. The result is inductive on this instance only, so
// the caller must have it checked.
//
// Conchon, Goel, Krstić, Mebsout and Zaïdi, "Invariants for finite instances and beyond", FMCAD
// 2013. Checked by: SizesDifferentialTest.
#pragma once

#include "base/context.hpp"
#include "question/goal.hpp"

namespace unplait::deduce {

struct Generalisation {
  std::vector<std::size_t> given;  ///< Those of the given conditions that it needs.
  std::vector<std::string> found;  ///< In the model's language.
};

/// The given conditions may help, and need not hold. May throw an Obstacle.
[[nodiscard]] std::optional<Generalisation> generalise(const System& system,
                                                       std::span<const Goal> goals,
                                                       std::span<const ExprId> given,
                                                       Context& context);

/// A step from a state that satisfies all the conditions, to one that breaks one.
struct Induced {
  State before;
  Step step;
  std::size_t broken = 0;
};

[[nodiscard]] std::optional<Induced> find_breaking_step(const System& system,
                                                        std::span<const ExprId> conditions,
                                                        Context& context);

}  // namespace unplait::deduce
