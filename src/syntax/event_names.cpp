#include "syntax/event_names.hpp"

#include <algorithm>
#include <unordered_set>

#include "model/reads.hpp"

namespace unplait {
namespace {

/// An argument that is a record has commas within its braces.
std::size_t length_of_argument(std::string_view text) {
  std::size_t at = 0;
  for (int depth = 0; at < text.size() && (depth > 0 || (text[at] != ',' && text[at] != ')')); ++at)
    depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
  return at;
}

/// `followers` are the characters with which the name may go on after the pattern.
bool fits_pattern(std::string_view name, std::string_view pattern, std::string_view followers) {
  for (const char wanted : pattern) {
    if (wanted == any_argument) {
      name.remove_prefix(length_of_argument(name));
    } else if (name.starts_with(wanted)) {
      name.remove_prefix(1);
    } else {
      return false;
    }
  }
  return name.empty() || followers.find(name[0]) != std::string_view::npos;
}

}  // namespace

std::vector<ActionId> actions_matching(const System& system, std::string_view pattern) {
  std::vector<ActionId> found;
  const auto failing_that = [&](const auto& matches) {
    if (!found.empty()) return;
    for (const ActionId id : system.actions.ids()) {
      if (matches(system.actions[id])) found.push_back(id);
    }
  };
  failing_that([&](const Action& action) { return fits_pattern(action.name, pattern, ""); });
  failing_that([&](const Action& action) {
    return std::ranges::any_of(action.agents, [&](AgentId agent) {
      return fits_pattern(system.agents[agent].name, pattern, "(");
    });
  });
  failing_that([&](const Action& action) {
    const std::string_view name = action.name;
    const std::size_t partner = name.find(" | ");  // a rendezvous is named after both its edges
    return fits_pattern(name, pattern, "( ") ||
           (partner != std::string_view::npos &&
            fits_pattern(name.substr(partner + 3), pattern, "( "));
  });
  return found;
}

Table<VariableId, std::optional<AgentId>> sole_owners(const System& system) {
  Table<VariableId, std::optional<AgentId>> owners;
  for (const Variable& variable : system.variables) {
    owners.add(variable.role == Role::input ? std::nullopt : variable.owner);
  }
  for (const Action& action : system.actions) {
    for_each_assignment(action, [&](const Assignment& assignment) {
      for (const VariableId id : run_of(system.expressions[assignment.target])) {
        if (std::ranges::count(action.agents, owners[id]) == 0) owners[id].reset();
      }
    });
  }
  return owners;
}

std::vector<VariableId> variables_in(const Expressions& expressions, ExprId id) {
  std::vector<VariableId> found;
  std::unordered_set<ExprId> seen;
  for (std::vector<ExprId> open{id}; !open.empty();) {
    const ExprId part = open.back();
    open.pop_back();
    if (!seen.insert(part).second) continue;
    const Expr& node = expressions[part];
    if (node.op == Op::variable || node.op == Op::element) {
      for (const VariableId variable : run_of(node)) found.push_back(variable);
    }
    for (const ExprId operand : expressions.operands(part)) open.push_back(operand);
  }
  return found;
}

}  // namespace unplait
