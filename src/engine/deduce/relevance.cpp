#include "engine/deduce/relevance.hpp"

#include <algorithm>

#include "model/errors.hpp"
#include "model/reads.hpp"

namespace unplait::deduce {
namespace {

constexpr Value most_listed_values = 16;
constexpr std::size_t most_compared_numbers = 12;

/// The bounds that the model's own constants give a number.
void add_bounds(const System& system, VariableId id, Value value, Pattern& literals) {
  std::optional<Value> below;
  std::optional<Value> above;
  for (std::size_t at = 0; at < system.expressions.size(); ++at) {
    const auto constant = system.expressions.constant_value(ExprId{at});
    if (!constant) continue;
    if (*constant <= value) below = std::max(below.value_or(*constant), *constant);
    if (*constant >= value) above = std::min(above.value_or(*constant), *constant);
    if (*constant < value) below = std::max(*below, *constant + 1);
    if (*constant > value) above = std::min(*above, *constant - 1);
  }
  if (below) literals.push_back({Literal::Kind::at_least, id, *below});
  if (above) literals.push_back({Literal::Kind::at_most, id, *above});
}

void add_comparisons(const std::vector<VariableId>& numbers, const State& state,
                     Pattern& literals) {
  using enum Literal::Kind;
  for (const Literal::Kind kind : {unequal, at_most, less, equal}) {
    for (const VariableId one : numbers) {
      for (const VariableId other : numbers) {
        const bool is_less = state[one] < state[other];
        const bool is_equal = state[one] == state[other] && one != other;
        if (kind == at_most ? is_less || is_equal
            : kind == equal ? is_equal && one < other
                            : is_less)
          literals.push_back({kind, one, 0, other});
      }
    }
  }
}

}  // namespace

void add_reasons(const System& system, ExprId id, const State& state, Relevant& variables) {
  const Expressions& expressions = system.expressions;
  const Expr& node = expressions[id];
  const auto operands = expressions.operands(id);
  if (node.op == Op::variable) variables.insert(node.variable());
  const bool evaluates = !node.can_fail || !error_of(expressions, id, state);
  if (node.op == Op::element && evaluates) variables.insert(designate(expressions, id, state));
  if ((node.op == Op::all || node.op == Op::any) && evaluates) {
    for (const ExprId operand : operands) {
      if (satisfies(expressions, operand, state) == (node.op == Op::any))
        return add_reasons(system, operand, state, variables);
    }
  }
  if (node.op == Op::if_then_else) {
    add_reasons(system, operands[0], state, variables);
    return add_reasons(system, operands[satisfies(expressions, operands[0], state) ? 1 : 2], state,
                       variables);
  }
  for (const ExprId operand : operands) add_reasons(system, operand, state, variables);
}

Relevant reasons_before(const System& system, const Step& step, const State& state,
                        Relevant after) {
  Relevant before;
  const Relevant wanted = after;
  const auto& participants = system.actions[step.action].participants;
  for (std::size_t party = 0; party < participants.size(); ++party) {
    const Edge& edge = participants[party].edges[step.edges[party]];
    add_reasons(system, edge.guard, state, before);
    if (edge.effect.size() > 1) {
      ReadCollector reads{system.expressions};
      reads.add(edge);
      for (const VariableId id : reads.take()) before.insert(id);
    }
    if (edge.effect.size() != 1) continue;
    for (const auto& [target, value] : edge.effect[0]) {
      for (const ExprId index : system.expressions.operands(target))
        add_reasons(system, index, state, before);
      const VariableId written = designate(system.expressions, target, state);
      if (wanted.contains(written)) add_reasons(system, value, state, before);
      after.erase(written);
    }
  }
  before.merge(after);
  return before;
}

Pattern literals_of(const System& system, const Renamings& renamings, const Relevant& variables,
                    const State& state) {
  using enum Literal::Kind;
  Pattern literals;
  Pattern bounds;
  std::vector<VariableId> numbers;
  for (const VariableId id : variables) {
    const VariableFamily* family = renamings.family_of(id);
    const Type& type = system.variables[id].type;
    if (family == nullptr) continue;
    if (family->holds) {
      for (Value value = type.min; value <= system.symmetry->scalarsets[*family->holds].size;
           ++value)
        (value == state[id] ? bounds : literals)
            .push_back({value == state[id] ? equal : unequal, id, value});
      continue;
    }
    const bool is_number = type.kind == Type::Kind::integer ||
                           (type.kind == Type::Kind::range && type.literals.empty());
    if (is_number && numbers.size() < most_compared_numbers) numbers.push_back(id);
    if (type.finite() && type.max / 2 - type.min / 2 < most_listed_values / 2) {
      (is_number ? bounds : literals).push_back({among, id, Value{1} << (state[id] - type.min)});
    } else if (is_number) {
      add_bounds(system, id, state[id], bounds);
    } else {
      literals.push_back({equal, id, state[id]});
    }
  }
  add_comparisons(numbers, state, literals);
  literals.insert(literals.end(), bounds.begin(), bounds.end());
  return literals;
}

}  // namespace unplait::deduce
