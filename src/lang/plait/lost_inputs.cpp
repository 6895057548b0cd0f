#include "lang/plait/lost_inputs.hpp"

#include <fmt/core.h>

#include "analysis/valuations.hpp"
#include "base/text.hpp"
#include "model/reads.hpp"

namespace unplait::plait {
namespace {

constexpr std::size_t most_tried_parts = 2000;
constexpr std::size_t most_tried_variables = 1'000'000;  // summed over the tries
constexpr std::size_t most_named_values = 10;

bool has_state(const System& system, Context& context) try {
  bool found = false;
  const auto stop = [&](const State&) { return !(found = true); };
  for_each_initial_state(system, context, stop, most_tried_parts);
  return found;
} catch (const Obstacle&) {
  return true;
}

}  // namespace

void warn_of_lost_input_values(const System& system, Diagnostics& diagnostics) {
  if (system.constraint == Expressions::truth) return;
  const VariableSet tied = ReadCollector{system.expressions}.of(system.constraint);
  System free{.expressions = system.expressions,
              .variables = system.variables,
              .constraint = system.constraint};
  for (Variable& variable : free.variables)
    variable.initial = variable.initial.value_or(variable.type.min);
  for (const VariableId id : tied) free.variables[id].initial.reset();
  Context context;
  if (!has_state(free, context)) return;  // then no state is initial, which every answer says
  std::size_t work = 0;
  for (const VariableId id : tied) {
    Variable& input = free.variables[id];
    if (input.role != Role::input) continue;
    std::vector<std::string> lost;
    for (Value value = input.type.min; value <= input.type.max && lost.size() < most_named_values;
         ++value) {
      work += free.variables.size() + most_tried_parts;
      if (work > most_tried_variables) break;
      input.initial = value;
      if (!has_state(free, context)) lost.push_back(input.type.spell(value));
    }
    input.initial.reset();
    if (!lost.empty())
      diagnostics.warning(
          input.span,
          fmt::format("the constraints never let the input '{}' be {}, so no answer covers that",
                      input.name, join(lost, " or ")));
  }
}

}  // namespace unplait::plait
