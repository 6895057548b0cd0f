#include "model/inputs.hpp"

namespace unplait {

Action input_change(VariableId input, System& system) {
  const Variable& variable = system.variables[input];
  Expressions& expressions = system.expressions;
  const ExprId current = expressions.variable(input);
  Participant environment;
  for (Value offset = 0; offset <= variable.type.max - variable.type.min; ++offset) {
    const ExprId value = expressions.constant(variable.type.min + offset);
    environment.edges.push_back(
        {expressions.not_equal(current, value), {Update{{current, value}}}, variable.span});
  }
  return {.name = "change " + variable.name,
          .control = Control::environment,
          .participants = {std::move(environment)},
          .span = variable.span,
          .is_free_change = true};
}

}  // namespace unplait
