#include "question/causes.hpp"

#include <algorithm>
#include <set>

#include "model/reads.hpp"

namespace unplait {

Causes::Causes(const System& system) : carriers{system.variables.size() + system.agents.size()} {
  ReadCollector reads{system.expressions};
  // A step is disabled by each part of the constraint that it would break.
  Table<VariableId, std::vector<ExprId>> constraints(system.variables.size());
  for (const ExprId test : system.expressions.conjuncts(system.constraint)) {
    for (const VariableId id : reads.of(test)) constraints[id].push_back(test);
  }
  for (const Action& action : system.actions) {
    std::set<CarrierId> found;
    for (const AgentId id : action.agents) found.emplace(system.variables.size() + id.index());
    for_each_assignment(action, [&](const Assignment& assignment) {
      for (const VariableId id : run_of(system.expressions[assignment.target])) {
        found.emplace(id.index());
        for (const ExprId test : constraints[id]) reads.add(test);
      }
    });
    marks.add({found.begin(), found.end()});
    for (const Participant& participant : action.participants) {
      for (const Edge& edge : participant.edges) reads.add(edge);
    }
    for (const VariableId id : reads.take()) found.emplace(id.index());
    needs.add({found.begin(), found.end()});
  }
}

std::vector<Step> Causes::past_of(const Alarms& alarms, std::span<const Step> steps) const {
  Table<CarrierId, char> needed(carriers);
  const auto is_needed = [&](CarrierId id) { return needed[id] != 0; };
  std::vector<Step> past;
  for (std::size_t at = steps.size(); at-- > 0;) {
    const ActionId action = steps[at].action;
    if (!alarms.of(action) && std::ranges::none_of(marks[action], is_needed)) continue;
    for (const CarrierId id : needs[action]) needed[id] = 1;
    past.push_back(steps[at]);
  }
  std::ranges::reverse(past);
  return past;
}

}  // namespace unplait
