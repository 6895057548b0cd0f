// What the atoms of a causal formula refer to in a system.
#pragma once

#include <string>
#include <string_view>

#include "model/system.hpp"

namespace unplait {

/// In a pattern, stands for any one argument.
inline constexpr char any_argument = '\0';

/// The actions of that name. Failing that, those of the agents of that name, or else those whose
/// name goes on with arguments or a channel. In increasing order.
[[nodiscard]] std::vector<ActionId> actions_matching(const System& system,
                                                     std::string_view pattern);

/// For each variable, its owner, if no action changes it without that agent.
[[nodiscard]] Table<VariableId, std::optional<AgentId>> sole_owners(const System& system);

/// In no order, and perhaps with repeats.
[[nodiscard]] std::vector<VariableId> variables_in(const Expressions& expressions, ExprId id);

}  // namespace unplait
