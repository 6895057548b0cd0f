// Lowers the actions of a `.plait` file: those with a body, and those that agents' edges make up.
//
// An agent takes part in each instance of a declared action that one of its edges names, even if
// that edge can never be taken. An instance that no edge names does not exist.
#pragma once

#include "lang/plait/lowering.hpp"

namespace unplait::plait {

/// Actions come in the order of their first edges.
/// Gives the variables that the environment assigns in instances that were left out.
[[nodiscard]] std::set<VariableId> add_actions(Lowering& lowering);

/// The name of an edge without a label.
[[nodiscard]] std::string default_label(const std::string& source, const std::string& target);

}  // namespace unplait::plait
