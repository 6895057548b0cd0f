#include "command/premises.hpp"

#include <algorithm>

#include "check/checker.hpp"
#include "check/replay.hpp"
#include "model/circuit.hpp"
#include "portfolio/plan.hpp"
#include "question/traits.hpp"

namespace unplait {
namespace {

constexpr const char* some_error = "a run-time error cuts a run short; 'assertions' shows it";
constexpr const char* no_control =
    "a requirement or supervisor stops what it does not control; 'controllable' shows where";
constexpr const char* no_consistency =
    "a signal does not rise and fall in turn; 'signal-consistency' shows where";
constexpr const char* open_consistency = "signal consistency is not settled: ";

bool is_shown_by_runs(const Answer& answer) {
  return answer.verdict.assurance() == Assurance::replayed;
}

Answer confirmed(Answer answer, const Occurrence& subject, const System& system) {
  const auto* run = std::get_if<Trace>(&answer.verdict.claim().evidence);
  if (run == nullptr || system.constraint == Expressions::truth ||
      subject.is_possible_in(std::get<Ending>(replay(system, *run)).state, system))
    return answer;
  return {Checker::unknown("a constraint on states stops it where it was found enabled")};
}

}  // namespace

std::optional<std::string> why_no_net(const System& system, Context& context) {
  if (system.permits.empty() && system.assertions.empty() && !system.circuit) return std::nullopt;
  Task task{system};
  for (const auto& [condition, flaw] :
       {std::pair{controllability(task.system).condition, no_control},
        std::pair{evaluation_of_assertions(task.system), some_error},
        std::pair{system.circuit ? system.circuit->consistent : Expressions::truth,
                  no_consistency}}) {
    if (condition != Expressions::truth) task.properties.add({flaw, Invariant{condition}});
  }
  Board board{task.properties.size()};
  pursue(task, {}, board, context);
  for (const PropertyId id : task.properties.ids()) {
    const Claim claim = board.answer(id, context.halt_reason()).verdict.claim();
    if (claim.outcome == Outcome::violated) return task.properties[id].name;
    if (claim.outcome == Outcome::unknown) return "its premises are not settled: " + claim.reason;
  }
  return std::nullopt;
}

Premises::Premises(std::span<const Result> results, Task& task)
    : task_{task}, posed_{pose_premises(task)} {
  for (const Result& result : results)
    occurrences_.pose_for(result.query.kind, result.question, task);
}

bool Premises::needs_consistency(const Result& result) const {
  if (!posed_.signals || result.query.kind == Query::Kind::signal_consistency) return false;
  // Each run of the system is one of the graph.
  return !is_one_of<OneSafe>(result.question) ||
         result.answer.verdict.outcome() != Outcome::violated;
}

Answer Premises::errors(const Board& board, const std::string& stop) const {
  const Answer all = board.answer(posed_.assertions.value_or(*posed_.errors), stop);
  const Answer own = board.answer(*posed_.errors, stop);
  const bool is_better = own.verdict.assurance() == Assurance::certified;
  return all.verdict.outcome() == Outcome::holds && !is_better ? all : own;
}

bool Premises::is_final(const Result& result, const Board& board) const {
  const auto is_open = [&](std::optional<PropertyId> id) {
    return id && board.answer(*id, "open").verdict.outcome() == Outcome::unknown;
  };
  if (needs_consistency(result) && is_open(posed_.signals)) return false;
  if (is_open(posed_.start) && result.answer.verdict.assurance() != Assurance::replayed)
    return false;
  if (is_open(posed_.control) &&
      traits_of(result.question).lasting == result.answer.verdict.outcome())
    return false;
  const Occurrence* subject = occurrence_for(result);
  return result.answer.verdict.outcome() != Outcome::holds ||
         (!is_open(posed_.control) && (subject == nullptr || !is_open(subject->property)) &&
          (!posed_.errors || errors(board, "open").verdict.outcome() != Outcome::unknown));
}

void Premises::mark_spare(std::span<const Result> results, Board& board) const {
  if (posed_.signals && posed_.signals->index() >= results.size()) {
    const auto needs_it = [&](const Result& result) { return needs_consistency(result); };
    board.set_spare(*posed_.signals, std::ranges::none_of(results, needs_it));
  }
  std::map<PropertyId, bool> is_awaited;
  for (const Result& result : results) {
    if (const Occurrence* subject = occurrence_for(result))
      is_awaited[subject->property] |= result.answer.verdict.outcome() != Outcome::violated;
  }
  for (const auto& [id, awaited] : is_awaited) board.set_spare(id, !awaited);
  if (!posed_.errors) return;
  const auto waits = [](const Result& result) {
    // An error may be why alarms have no explanation.
    return std::holds_alternative<NoFinding>(result.question) ||
           (result.query.kind == Query::Kind::explained &&
            result.answer.verdict.outcome() == Outcome::violated) ||
           (result.answer.verdict.outcome() == Outcome::holds && !is_shown_by_runs(result.answer));
  };
  board.set_spare(*posed_.errors, std::ranges::none_of(results, waits) ||
                                      errors(board, "open").verdict.outcome() == Outcome::holds);
}

std::optional<std::pair<std::string, bool>> Premises::objection(const Result& result,
                                                                const Board& board,
                                                                const std::string& stop) const {
  if (posed_.has_no_start) return std::pair{no_start, true};
  std::optional<std::pair<std::string, bool>> doubt;
  const auto weigh = [&](const Answer& answer, const char* if_violated, const char* if_open) {
    const Claim& claim = answer.verdict.claim();
    if (claim.outcome == Outcome::violated && !(doubt && doubt->second))
      doubt = {if_violated, true};
    if (claim.outcome == Outcome::unknown && !doubt) doubt = {if_open + claim.reason, false};
  };
  if (posed_.start)
    weigh(board.answer(*posed_.start, stop), no_start, "no initial state was found: ");
  if (posed_.control)
    weigh(board.answer(*posed_.control, stop), no_control, "controllability is not settled: ");
  if (posed_.signals) weigh(board.answer(*posed_.signals, stop), no_consistency, open_consistency);
  if (posed_.errors) weigh(errors(board, stop), some_error, "run-time errors are not ruled out: ");
  if (const Occurrence* subject = doubt ? nullptr : occurrence_for(result))
    weigh(confirmed(board.answer(subject->property, stop), *subject, task_.system),
          subject->if_never, subject->if_open);
  return doubt;
}

std::optional<std::string> Premises::objection_to(const Result& result, const Board& board,
                                                  const std::string& stop) const {
  const Outcome outcome = result.answer.verdict.outcome();
  const auto outcome_of = [&](std::optional<PropertyId> id) {
    return id ? board.answer(*id, stop).verdict.outcome() : Outcome::holds;
  };
  if (posed_.has_no_start || outcome_of(posed_.start) == Outcome::violated) return no_start;
  if (needs_consistency(result) && outcome_of(posed_.signals) == Outcome::violated)
    return no_consistency;
  if (outcome == Outcome::unknown) return std::nullopt;
  if (needs_consistency(result) && outcome_of(posed_.signals) == Outcome::unknown)
    return open_consistency + board.answer(posed_.signals.value(), stop).verdict.claim().reason;
  const bool is_lasting = traits_of(result.question).lasting == outcome;
  if (task_.system.surplus && !is_lasting) return task_.system.surplus;
  const bool is_shown = is_shown_by_runs(result.answer);
  // What a requirement keeps the plant from reaching, the real plant may reach.
  if (outcome == Outcome::violated && outcome_of(posed_.control) == Outcome::violated && is_lasting)
    return no_control;
  if (outcome == Outcome::violated && (is_shown || outcome_of(posed_.start) == Outcome::holds))
    return std::nullopt;
  const auto doubt = objection(result, board, stop);
  if (!doubt || (is_shown && !doubt->second && outcome_of(posed_.control) == Outcome::holds))
    return std::nullopt;
  return doubt->first;
}

void Premises::qualify(Result& result, const Board& board, const std::string& stop) const {
  if (auto reason = objection_to(result, board, stop))
    result.answer = {Checker::unknown(std::move(*reason))};
  const auto rests_on_engine = [&](std::optional<PropertyId> id) {
    return id && board.unverified(*id);
  };
  if (needs_consistency(result) && rests_on_engine(posed_.signals))
    result.answer.verdict = Checker::resting_on_engine(result.answer.verdict);
  if (result.answer.verdict.outcome() == Outcome::holds &&
      (rests_on_engine(posed_.control) ||
       (posed_.errors && errors(board, stop).verdict.assurance() == Assurance::engine)))
    result.answer.verdict = Checker::resting_on_engine(result.answer.verdict);
}

void Premises::qualify(std::vector<Result>& results, const Board& board,
                       const std::string& stop) const {
  for (Result& result : results) qualify(result, board, stop);
  const auto kind_of = [](const Result& result) { return result.query.kind; };
  if (posed_.signals &&
      std::ranges::count(results, Query::Kind::signal_consistency, kind_of) == 0) {
    const Answer answer = board.answer(*posed_.signals, stop);
    if (answer.verdict.outcome() == Outcome::violated)
      results.push_back({"signal-consistency",
                         {Query::Kind::signal_consistency},
                         task_.properties[*posed_.signals].question,
                         answer});
  }
  if (!posed_.errors || task_.system.surplus) return;
  const Answer error = board.answer(*posed_.errors, stop);
  if (error.verdict.outcome() != Outcome::violated) return;
  auto shown = std::ranges::find(results, Query::Kind::assertions, kind_of);
  if (shown == results.end())
    shown = results.insert(shown, {"assertions", {Query::Kind::assertions}, Assertions{}, error});
  // A false assertion would not explain why the others are unknown.
  const bool explains = std::ranges::any_of(results, [](const Result& result) {
    return result.answer.verdict.claim().reason == some_error;
  });
  if (explains || shown->answer.verdict.outcome() != Outcome::violated) shown->answer = error;
}

}  // namespace unplait
