#include "engine/symbolic/state_questions.hpp"

#include "base/overloaded.hpp"
#include "engine/symbolic/extremes.hpp"
#include "engine/symbolic/net_certificates.hpp"
#include "evidence/all_dead.hpp"
#include "question/goal.hpp"

namespace unplait::symbolic {
namespace {

std::optional<Trace> trace_into(const Bdd& target, Exploration& exploration) {
  if (!exploration.reached().meets(target)) return std::nullopt;
  return exploration.run_to(target).trace;
}

std::optional<Trace> find_driven_deadlock(Exploration& exploration) {
  if (!exploration.is_complete()) return std::nullopt;
  RelationView& view = exploration.view();
  const System& system = view.system();
  std::vector<dd::Relation> environment;
  Bdd moving = exploration.nothing();
  for (const ActionId id : system.actions.ids()) {
    const relation::ActionRelation& action = view.actions()[id];
    if (system.actions[id].control == Control::environment) {
      environment.push_back(action.steps);
    } else {
      moving |= action.steps.sources() | action.failing;
    }
  }
  const Bdd& reached = exploration.reached();
  const Bdd waiting = dd::Relations{exploration.manager(), std::move(environment)}.closure(
      Direction::backward, moving & reached, reached);
  return trace_into(reached - waiting - view.satisfying(system.final), exploration);
}

std::optional<Trace> find_deadlock(Exploration& exploration) {
  RelationView& view = exploration.view();
  const System& system = view.system();
  if (is_driven(system)) return find_driven_deadlock(exploration);
  VariableSet inputs;
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role == Role::input) inputs.push_back(id);
  }
  const Bdd any_inputs = view.encoding().cube(inputs);
  const Bdd exists = inputs.empty() ? ~exploration.nothing()
                                    : view.valid(inputs) & view.satisfying(system.constraint);
  Bdd stuck = exploration.reached() - view.satisfying(system.final);
  for (const ActionId id : system.actions.ids()) {
    if (system.actions[id].control == Control::environment) continue;
    const relation::ActionRelation& action = view.actions()[id];
    stuck -= ((action.steps.sources() | action.failing) & exists).without(any_inputs);
  }
  // A step that leaves the domains is still a step.
  for (const relation::Growth& growth : view.growths()) {
    if (!exploration.is_complete()) stuck -= growth.states.without(any_inputs);
  }
  return trace_into(stuck, exploration);
}

std::optional<Trace> find_second_token(Exploration& exploration) {
  RelationView& view = exploration.view();
  const relation::Encoding& encoding = view.encoding();
  Bdd unsafe = exploration.nothing();
  for (const VariableId id : view.system().variables.ids()) {
    if (view.system().variables[id].role != Role::place || encoding.domain(id).max <= 1) continue;
    unsafe |= ~(encoding.has_value(id, 0) | encoding.has_value(id, 1));
  }
  return trace_into(unsafe, exploration);
}

std::optional<Trace> find_failure(const Goal::Failure& failure, Exploration& exploration) {
  const Bdd& reached = exploration.reached();
  for (const ExprId condition : failure.conditions) {
    if (auto trace = trace_into(reached - exploration.reached_where(condition), exploration))
      return trace;
  }
  for (const relation::ActionRelation& action : exploration.view().actions()) {
    const Bdd& states = failure.of_asserts ? action.failing : action.erring;
    if (!reached.meets(states)) continue;
    Run run = exploration.run_to(states);
    const auto step = failure.last_step(exploration.system(), run.end);
    if (!step) throw InternalError{"a relation has a run-time error that the model does not have"};
    run.trace.steps.push_back(*step);
    return std::move(run.trace);
  }
  return std::nullopt;
}

std::optional<Claim> settle_liveness(Exploration& exploration) {
  const RelationView& view = exploration.view();
  Exhausted search;
  for (const ActionId id : view.actions().ids()) {
    if (!exploration.reached().meets(view.actions()[id].steps.sources()))
      search.dead_actions.push_back(id);
  }
  if (!search.dead_actions.empty()) {
    if (!exploration.is_complete()) return std::nullopt;
    search.statistics = exploration.figures();
    Claim claim = Claim::violated(search);
    claim.certificate = all_dead(search.dead_actions, exploration.certificate);
    return claim;
  }
  Cover cover;
  Table<ActionId, bool> covered(view.actions().size());
  for (const ActionId id : view.actions().ids()) {
    if (covered[id]) continue;
    Run run = exploration.run_to(view.actions()[id].steps.sources());
    run.trace.steps.push_back(successors(view.system(), run.end, id).at(0).step);
    for (const Step& step : run.trace.steps) covered[step.action] = true;
    cover.traces.push_back(std::move(run.trace));
  }
  return Claim::holds(std::move(cover));
}

std::optional<Trace> find_witness(const Goal& goal, Exploration& exploration) {
  const Overloaded find{
      [&](Goal::Condition asked) {
        if (asked.wanted && !exploration.clocks.empty()) {
          if (const auto fullest = fullest_where(asked.condition, exploration))
            return trace_into(*fullest, exploration);
        }
        const Bdd satisfying = exploration.reached_where(asked.condition);
        return trace_into(asked.wanted ? satisfying : exploration.reached() - satisfying,
                          exploration);
      },
      [&](Goal::Deadlock) { return find_deadlock(exploration); },
      [&](const Goal::Failure& failure) { return find_failure(failure, exploration); },
      [&](Goal::SecondToken) { return find_second_token(exploration); }};
  return std::visit(find, goal.states);
}

}  // namespace

std::optional<Claim> answer_about_states(const Question& question, Exploration& exploration) {
  if (std::holds_alternative<QuasiLive>(question)) return settle_liveness(exploration);
  const auto goal = goal_of(question, exploration.system());
  if (auto trace = goal ? find_witness(*goal, exploration) : std::nullopt)
    return goal->reached(std::move(*trace));
  if (!exploration.is_complete()) return std::nullopt;
  if (goal) {
    Claim claim = goal->excluded(Exhausted{exploration.figures()});
    claim.certificate = exploration.certificate;
    return claim;
  }
  const auto* asked = std::get_if<UpperBound>(&question);
  return asked != nullptr ? find_bound(asked->sum, exploration) : find_stable_place(exploration);
}

}  // namespace unplait::symbolic
