// Which parts of a state made a step possible, and what can be said of them.
#pragma once

#include <set>

#include "engine/deduce/renaming.hpp"
#include "model/semantics.hpp"

namespace unplait::deduce {

using Relevant = std::set<VariableId>;

/// Adds variables whose values give the expression its value in this state.
void add_reasons(const System& system, ExprId id, const State& state, Relevant& variables);

/// Those whose values enable the step, and give these variables their values after it.
[[nodiscard]] Relevant reasons_before(const System& system, const Step& step, const State& state,
                                      Relevant after);

/// Literals on these variables that are true in the state, those that say less first.
[[nodiscard]] Pattern literals_of(const System& system, const Renamings& renamings,
                                  const Relevant& variables, const State& state);

}  // namespace unplait::deduce
