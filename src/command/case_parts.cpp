// Puts the parts of soundness, and of relaxed soundness, to the engines.
#include <algorithm>

#include "check/checker.hpp"
#include "command/cases.hpp"
#include "model/ctl_builder.hpp"
#include "net/firings.hpp"
#include "portfolio/certifying.hpp"
#include "portfolio/plan.hpp"

namespace unplait {
namespace {

/// Ends soon after an answer has the decisive outcome.
std::vector<Answer> race_parts(const Task& task, Outcome decisive, const Request& request,
                               Context& context) {
  Board* shared = nullptr;
  Board board{task.properties.size(), [&](PropertyId, const Answer& answer) {
                if (answer.verdict.outcome() != decisive) return;
                for (const PropertyId id : task.properties.ids()) shared->set_spare(id, true);
              }};
  shared = &board;
  if (context.limits().certify) board.require_certificates(false);
  pursue(task, request.options, board, context);
  if (context.limits().certify) certify_answers(task, board, context);
  std::vector<Answer> answers;
  answers.reserve(task.properties.size());
  for (const PropertyId id : task.properties.ids())
    answers.push_back(board.answer(id, context.halted() ? context.halt_reason() : "it is open"));
  return answers;
}

/// Asks whether a case can end after the transition has fired. A copy of it, which is the last
/// action, also takes the token of a new place, so a bounded net stays so.
Task finishing_through(const System& system, ActionId transition, ExprId final) {
  Task task{system};
  task.system.final = Expressions::falsity;
  Expressions& expressions = task.system.expressions;
  const ExprId unfired = expressions.variable(task.system.add_variable(
      {.name = "(unfired)", .type = Type::natural(), .role = Role::place, .initial = 1}));
  const ExprId is_unfired = expressions.less_equal(Expressions::truth, unfired);
  Action copy = system.actions[transition];
  copy.name += " (once)";
  Edge& edge = copy.participants[0].edges[0];
  edge.guard = expressions.all({edge.guard, is_unfired});
  edge.effect.resize(1);
  edge.effect[0].push_back({unfired, expressions.add(unfired, expressions.constant(-1))});
  task.system.actions.add(std::move(copy));
  task.properties.add(
      {"finishes", Reachable{expressions.all({expressions.logical_not(is_unfired), final})}});
  return task;
}

}  // namespace

void CaseJudge::settle_parts(PropertyId id, const Request& request, Board& board) const {
  Task task{system_};
  task.properties.add({"option to complete", always_reachable(conditions_.final)});
  task.properties.add({"proper completion", Invariant{conditions_.tidy}});
  task.properties.add({"dead tasks", QuasiLive{}});
  const std::size_t needed = task.properties.size();
  if (workflow_.is_monotone()) task.properties.add({"bounded", UpperBound{total_}});
  const std::vector<Answer> answers =
      race_parts(task, Outcome::violated, request, session_.context);
  // A file holds certificates of the whole question only.
  const Answer* broken = nullptr;
  for (const Answer& answer : answers) {
    if (answer.verdict.outcome() == Outcome::violated &&
        (answer.verdict.assurance() == Assurance::replayed ||
         (broken == nullptr && !board.keeps_certificates())))
      broken = &answer;
  }
  if (broken != nullptr) return board.post(id, *broken);
  Answer all = answers[0];
  for (const Answer& answer : std::span{answers}.first(needed)) {
    if (answer.verdict.outcome() != Outcome::holds || board.keeps_certificates()) return;
    if (answer.verdict.assurance() == Assurance::engine)
      all.verdict = Checker::resting_on_engine(all.verdict);
  }
  board.post(id, all);
}

void CaseJudge::settle_each_task(PropertyId id, const CaseFindings& found, const Request& request,
                                 Board& board) const {
  Cover cover;
  cover.traces.reserve(found.cover.size() + found.unused.size());
  for (const CaseRun& run : found.cover) cover.traces.push_back(trace_of(system_, run));
  for (const TransitionId doubted : found.unused) {
    const auto has_it = [&](const Trace& run) {
      return std::ranges::count(run.steps, ActionId{doubted.index()}, &Step::action) > 0;
    };
    if (std::ranges::any_of(cover.traces, has_it)) continue;
    session_.context.poll();
    const Task task = finishing_through(system_, ActionId{doubted.index()}, conditions_.final);
    const Answer answer = race_parts(task, Outcome::unknown, request, session_.context).at(0);
    const Claim& claim = answer.verdict.claim();
    if (claim.outcome == Outcome::unknown) {
      const std::string& name = display_name(workflow_.net.transitions[doubted]);
      return board.post(id, {Checker::unknown("whether a case can end through '" + name +
                                              "' is open: " + claim.reason)});
    }
    if (claim.outcome == Outcome::violated) {
      Exhausted search{.dead_actions = {ActionId{doubted.index()}}, .method = "an invariant"};
      if (const auto* inner = std::get_if<Exhausted>(&claim.evidence))
        search.method = inner->method;
      Claim whole = Claim::violated(search);
      whole.remarks.emplace_back("the transitions after this one were not tried");
      return post(id, Query::Kind::relaxed_sound, std::move(whole), answer.engine, board);
    }
    cover.traces.push_back(std::get<Trace>(claim.evidence));
    cover.traces.back().initial.resize(system_.variables.size());
    for (Step& step : cover.traces.back().steps) {
      if (step.action.index() == system_.actions.size()) step = step_of(doubted);
    }
  }
  post(id, Query::Kind::relaxed_sound, Claim::holds(std::move(cover)), case_search_name, board);
}

}  // namespace unplait
