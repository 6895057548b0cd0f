#include "command/tally.hpp"

#include "check/checker.hpp"
#include "check/replay.hpp"
#include "command/slots.hpp"
#include "lang/net/coloured_scope.hpp"
#include "lang/promela/reader.hpp"
#include "pose/fair_net.hpp"
#include "pose/questions.hpp"
#include "report/diagnosis.hpp"

namespace unplait {
namespace {

std::optional<PropertyId> ask_for_shortage(Session& session) {
  const ExprId shortage = short_of_slots(*session.scope, session.task.system);
  if (shortage == Expressions::falsity || session.own_check) return std::nullopt;
  return session.task.properties.add({"slots", Reachable{shortage}});
}

void hold_to_fairness(Result& result, const Session& session) {
  const Claim& claim = result.answer.verdict.claim();
  if (auto reason = why_not_fair(result.question, claim.outcome, claim.evidence, *session.scope,
                                 session.task.system))
    result.answer = {Checker::unknown(std::move(*reason))};
}

}  // namespace

Tally::Tally(std::vector<Result> awaited, std::shared_ptr<RequirementChecks> checks,
             Session& session)
    : session_{session},
      checks_{std::move(checks)},
      results_{std::move(awaited)},
      premises_{results_, session.task},
      shortage_{ask_for_shortage(session)},
      board_{session.task.properties.size(), std::bind_front(&Tally::hear, this)} {
  number_repeats(results_);
  premises_.mark_spare(results_, board_);
}

Report Tally::report(const std::string& stop) const { return qualified(answers(stop), stop); }

Report Tally::final_report() {
  const bool halted = session_.context.halted();
  const std::string stop = halted ? session_.context.halt_reason() : "no engine was asked";
  for (const std::size_t at : std::exchange(unannounced_, {})) announce(at, stop);
  std::vector<Result> results = answers(stop);
  if (checks_ && !halted) checks_->finish(results, board_);
  return qualified(std::move(results), stop);
}

std::vector<Result> Tally::answers(const std::string& stop) const {
  const std::scoped_lock lock{mutex_};
  std::vector<Result> results = results_;
  for (std::size_t at = 0; at < results.size(); ++at)
    results[at].answer = board_.answer(PropertyId{at}, stop);
  if (checks_) checks_->fill_in(results, board_, stop);
  return results;
}

Report Tally::qualified(std::vector<Result> results, const std::string& stop) const {
  premises_.qualify(results, board_, stop);
  for (Result& result : results) hold_to_fairness(result, session_);
  drop_idle_sides(results);
  number_repeats(results);
  return {
      .system = &session_.task.system, .sources = &session_.sources, .results = std::move(results)};
}

void Tally::hear(PropertyId id, const Answer& answer) {
  if (const ColouredScope* coloured = as_coloured(session_.scope.get())) {
    if (const auto flaw =
            coloured->find_flaw(answer.verdict.claim().evidence, session_.task.system))
      throw InternalError{"the evidence fails its check: " + *flaw};
  }
  if (id.index() < results_.size()) {
    const std::scoped_lock lock{mutex_};
    results_[id.index()].answer = answer;
    results_[id.index()].time = session_.context.elapsed();
    unannounced_.push_back(id.index());
  }
  premises_.mark_spare(results_, board_);
  for (const std::size_t at : std::exchange(unannounced_, {})) {
    if (premises_.is_final(results_[at], board_)) {
      announce(at, "the premises are open");
    } else {
      unannounced_.push_back(at);
    }
  }
  if (shortage_) watch_slots(id, answer);
}

void Tally::watch_slots(PropertyId id, const Answer& answer) {
  const auto is_open = [](const Result& result) {
    return result.answer.verdict.outcome() == Outcome::unknown &&
           !is_one_of<Unsupported>(result.question);
  };
  // Such an answer waits for the search for errors, which must see every state.
  const auto rests_on_search = [](const Result& result) {
    return result.answer.verdict.outcome() == Outcome::holds &&
           result.answer.verdict.assurance() != Assurance::replayed;
  };
  const bool has_open = std::ranges::any_of(results_, is_open);
  board_.set_spare(shortage_.value(), !has_open);
  const auto* trace = std::get_if<Trace>(&answer.verdict.claim().evidence);
  if (id == shortage_ && trace != nullptr &&
      (has_open || std::ranges::any_of(results_, rests_on_search)))
    throw ShortOfSlots{std::get<Ending>(replay(session_.task.system, *trace)).state};
}

void Tally::announce(std::size_t at, const std::string& stop) const {
  Result result = results_[at];
  premises_.qualify(result, board_, stop);
  hold_to_fairness(result, session_);
  if (!is_side_of_a_fault(result)) session_.announce(result);
}

}  // namespace unplait
