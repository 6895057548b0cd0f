#include "view/formula/goals.hpp"

#include "model/semantics.hpp"
#include "view/formula/projection.hpp"

namespace unplait::formula {
namespace {

/// For each move that is not the environment's. The inputs it reads become locals.
std::vector<Term> ways_to_move(FormulaView& view) {
  const System& system = view.system();
  Valuation inputs;
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role != Role::input) continue;
    inputs.variables.push_back(id);
    inputs.symbols.push_back(view.symbol(id));
    inputs.values.push_back(view.terms().fresh(view.symbol(id).sort()));
  }
  const Term exists = inputs.variables.empty()
                          ? view.terms().truth(true)
                          : view.typing(inputs.variables) && view.satisfying(system.constraint);
  std::vector<Term> ways;
  for (const MoveId move : view.moves().ids()) {
    if (system.actions[view.moves()[move].action].control == Control::environment) continue;
    ways.push_back(inputs.apply(is_open(move, view) && exists));
  }
  return ways;
}

Term faults(FormulaView& view) {
  std::vector<Term> parts;
  for (const Assertion& assertion : view.system().assertions)
    parts.push_back(!view.satisfying(assertion.condition));
  for (const MoveId move : view.moves().ids()) parts.push_back(view.transition(move).failing);
  return view.terms().any(parts);
}

Term second_tokens(FormulaView& view) {
  std::vector<Term> parts;
  for (const VariableId id : view.system().variables.ids()) {
    if (view.system().variables[id].role == Role::place)
      parts.push_back(at_least(as_number(view.symbol(id)), 2));
  }
  return view.terms().any(parts);
}

}  // namespace

States none_of(std::span<const Term> conditions, FormulaView& view, std::span<const Term> free) {
  smt::Terms& terms = view.terms();
  std::optional<smt::Solver> solver;
  std::vector<Term> parts;
  bool exact = true;
  for (const Term& condition : conditions) {
    std::vector<Term> locals = view.locals_in(condition);
    std::erase_if(locals, [&](Term local) { return std::ranges::count(free, local) > 0; });
    if (locals.empty()) {
      parts.push_back(!condition);
      continue;
    }
    if (!solver) solver.emplace(terms);
    try {
      for (const Cube& cube : project(condition, locals, *solver)) {
        const bool remains = mentions(cube.term(terms), locals);
        if (!remains) parts.push_back(!cube.term(terms));
        exact = exact && !remains;
      }
    } catch (const smt::TooHard&) {
      exact = false;
    }
  }
  return {terms.all(parts), exact};
}

Term is_open(MoveId move, FormulaView& view) {
  const System& system = view.system();
  const Transition& transition = view.transition(move);
  const Action& action = system.actions[transition.move.action];
  if (system.constraint != Expressions::truth || !action.parameters.empty())
    return transition.enabled || transition.failing;
  // Then the participants choose independently, and no local is needed.
  std::vector<Term> parties;
  for (const Participant& participant : action.participants) {
    std::vector<Term> edges;
    for (const Edge& edge : edges_of(transition.move, participant))
      edges.push_back(view.not_false(edge.guard));
    parties.push_back(view.terms().any(edges));
  }
  return view.terms().all(parties);
}

Term can_move(FormulaView& view) {
  if (is_driven(view.system()))
    throw Obstacle{"no formula describes deadlocks where the environment has rules"};
  return view.terms().any(ways_to_move(view));
}

bool has_goal(const Question& question) {
  return std::holds_alternative<Invariant>(question) ||
         std::holds_alternative<Reachable>(question) ||
         std::holds_alternative<Assertions>(question) ||
         std::holds_alternative<OneSafe>(question) ||
         std::holds_alternative<DeadlockFree>(question);
}

std::optional<States> goal_of(const Question& question, FormulaView& view) {
  if (const auto* invariant = std::get_if<Invariant>(&question))
    return {{!view.satisfying(invariant->condition)}};
  if (const auto* reachable = std::get_if<Reachable>(&question))
    return {{view.satisfying(reachable->condition)}};
  if (std::holds_alternative<Assertions>(question)) return {{faults(view)}};
  if (std::holds_alternative<OneSafe>(question)) return {{second_tokens(view)}};
  if (!std::holds_alternative<DeadlockFree>(question) || is_driven(view.system()))
    return std::nullopt;
  States stuck = none_of(ways_to_move(view), view);
  stuck.condition = stuck.condition && !view.satisfying(view.system().final);
  return stuck;
}

}  // namespace unplait::formula
