#include "certificate/verify.hpp"

#include <set>

#include "certificate/branching.hpp"
#include "certificate/closed_set.hpp"
#include "certificate/controllers.hpp"
#include "certificate/infinite_runs.hpp"
#include "certificate/reading.hpp"
#include "question/causal_monitor.hpp"
#include "question/twin_plant.hpp"

namespace unplait::cert {
namespace {

void verify_bound(Subject& subject, ExprId sum, const Figures& figures, Reading reading) {
  Expressions& expressions = subject.system.expressions;
  require(!expressions[sum].can_fail, "the sum may have no value");
  const Value bound = evaluate(expressions, sum, reading.run(subject));
  require(figures == bound_figure(bound), "the run does not reach the bound");
  const ExprId within = expressions.less_equal(sum, expressions.constant(bound));
  verify_exclusion(subject, where(within, false), reading.part());
  reading.finish();
}

void verify_stable_place(Subject& subject, Reading reading) {
  System& system = subject.system;
  const VariableId id{reading.below(system.variables.size())};
  const Variable& place = system.variables[id];
  if (place.role != Role::place || !place.initial) throw Rejected{"the variable is no place"};
  Expressions& expressions = system.expressions;
  const ExprId same =
      expressions.equal(expressions.variable(id), expressions.constant(*place.initial));
  verify_exclusion(subject, where(same, false), reading.part());
  reading.finish();
}

void verify_dead(Subject& subject, const std::vector<ActionId>& claimed, Reading reading) {
  std::set<ActionId> dead;
  do {
    const ActionId action{reading.below(subject.system.actions.size())};
    const Certificate& part = reading.part();
    if (part->rule == "states") {
      require(!subject.once<ClosedSet>(part).occurs(action), "the action occurs");
    } else {
      verify_exclusion(subject, where(enabling_of(action, subject.system), true), part);
    }
    dead.insert(action);
  } while (reading.has_numbers());
  reading.finish();
  for (const ActionId action : claimed) require(dead.contains(action), "an action is left out");
}

void verify_loss(Subject& subject, Reading reading) {
  Subject later{started_at(reading.run(subject), subject.system), subject.means};
  const Certificate& part = reading.part();
  require(part->rule == "dead", "no action is shown to be lost");
  verify_dead(later, {}, Reading{*part});
  reading.finish();
}

void verify_monitored(Subject& subject, const Causal& asked, Reading reading) {
  for (std::size_t which = 0, cases = monitor_cases(asked); which < cases; ++which) {
    Subject watched{subject.system, subject.means};
    const Question question = add_monitor(watched.system, asked, which);
    verify(watched, {question, Outcome::holds}, reading.part());
  }
  reading.finish();
}

void verify_twinned(Subject& subject, const TwinPlant& plant, Reading reading) {
  Subject twin{plant.system, subject.means};
  verify(twin, {plant.question, Outcome::holds}, reading.part());
  reading.finish();
}

}  // namespace

Statement statement_of(const Question& question, const Claim& claim) {
  const auto* search = std::get_if<Exhausted>(&claim.evidence);
  return {question, claim.outcome, claim.figures,
          search != nullptr ? search->dead_actions : std::vector<ActionId>{}};
}

void verify(Subject& subject, const Statement& statement, const Certificate& certificate) {
  const Question& question = statement.question;
  const bool holds = statement.outcome == Outcome::holds;
  require(statement.outcome != Outcome::unknown, "there is no answer to verify");
  if (const auto goal = goal_of(question, subject.system)) {
    require(statement.outcome != goal->if_reached, "this answer needs a run");
    return verify_exclusion(subject, *goal, certificate);
  }
  const std::string& rule = certificate->rule;
  const Reading reading{*certificate};
  if (const auto* asked = std::get_if<Ctl>(&question); asked && rule == "strategy")
    return verify_strategy(subject, *asked, holds, reading);
  if (!holds) {
    if (is_one_of<QuasiLive, Live>(question) && rule == "dead")
      return verify_dead(subject, statement.dead_actions, reading);
    require(statement.dead_actions.empty(), "no action is shown to be dead");
    if (is_one_of<Live>(question) && rule == "lost") return verify_loss(subject, reading);
    require(is_one_of<NonblockingUnderControl>(question) && rule == "blocked",
            "the rule does not refute this question");
    return verify_blocking(subject, reading);
  }
  if (const auto* asked = std::get_if<Ltl>(&question); asked && rule == "ranks")
    return verify_ranks(subject, *asked, reading);
  if (const auto* asked = std::get_if<UpperBound>(&question); asked && rule == "bound")
    return verify_bound(subject, asked->sum, statement.figures, reading);
  if (const auto* asked = std::get_if<Causal>(&question); asked && rule == "monitor")
    return verify_monitored(subject, *asked, reading);
  if (const auto* asked = std::get_if<Diagnosable>(&question); asked && rule == "twin")
    return verify_twinned(subject, twin_plant(subject.system, *asked), reading);
  if (is_one_of<StablePlace>(question) && rule == "stable")
    return verify_stable_place(subject, reading);
  if (is_one_of<Live>(question) && rule == "homes") return verify_liveness(subject, reading);
  if (const auto* asked = std::get_if<Confluence>(&question); asked && rule == "ends")
    return verify_confluence(subject, *asked, reading);
  if (const auto* asked = std::get_if<BoundedResponse>(&question); asked && rule == "lengths")
    return verify_response_bounds(subject, asked->unit, statement.figures, reading);
  if (is_one_of<FiniteResponse>(question) && rule == "lengths")
    return verify_finite_response(subject, reading);
  require(is_one_of<NonblockingUnderControl>(question) && rule == "rests",
          "the rule does not prove this question");
  verify_nonblocking(subject, reading);
}

ExprId enabling_of(ActionId action, System& system) {
  std::vector<ExprId> parties;
  for (const Participant& party : system.actions[action].participants) {
    std::vector<ExprId> guards;
    guards.reserve(party.edges.size());
    for (const Edge& edge : party.edges)
      guards.push_back(system.expressions[edge.guard].can_fail ? Expressions::truth : edge.guard);
    parties.push_back(system.expressions.any(guards));
  }
  return system.expressions.all(parties);
}

System started_at(const State& state, System system) {
  for (const VariableId id : system.variables.ids()) system.variables[id].initial = state[id];
  system.initial = Expressions::truth;
  return system;
}

}  // namespace unplait::cert
