#include "transform/frozen.hpp"

#include <algorithm>

#include "model/reads.hpp"

namespace unplait {

std::optional<Variant> frozen(const Task& task) {
  const System& system = task.system;
  if (std::ranges::count(system.variables, Role::parameter, &Variable::role) == 0)
    return std::nullopt;
  ReadCollector reads{system.expressions};
  for (const Property& property : task.properties) {
    for (const ExprId* atom : traits_of(property.question).atoms) reads.add(*atom);
  }
  VariableSet chosen = reads.take();
  std::erase_if(chosen,
                [&](VariableId id) { return system.variables[id].role != Role::parameter; });
  for (const Action& action : system.actions) {
    for (const VariableId id : action.parameters) std::erase(chosen, id);
  }
  if (chosen.empty()) return std::nullopt;
  Variant variant{.task = task, .description = "the model with one value for each quantifier"};
  for (const VariableId id : chosen) {
    variant.task.system.variables[id].role = Role::data;
    variant.task.system.variables[id].initial.reset();
  }
  variant.lift = [&system, chosen](PropertyId, Claim claim, Context&) {
    const auto reset = [&](State& start) {
      for (const VariableId id : chosen) start[id] = system.variables[id].initial.value();
    };
    edit_runs(claim.evidence, reset, [](Step&) {});
    claim.certificate = nullptr;
    return claim;
  };
  return variant;
}

}  // namespace unplait
