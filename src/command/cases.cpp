#include "command/cases.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include "check/checker.hpp"
#include "net/firings.hpp"
#include "portfolio/certifier.hpp"
#include "pose/cases.hpp"

namespace unplait {
namespace {

constexpr std::size_t work_of_a_case_search = 40'000'000;
constexpr std::size_t work_for_a_prefix = 4'000'000;
constexpr std::size_t work_of_a_plain_search = 200'000;

Tokens tokens_in(const State& state) {
  Tokens tokens;
  for (const Value count : state) tokens.add(count);
  return tokens;
}

std::vector<ActionId> as_actions(const std::vector<TransitionId>& transitions) {
  std::vector<ActionId> actions;
  actions.reserve(transitions.size());
  for (const TransitionId id : transitions) actions.emplace_back(id.index());
  return actions;
}

/// By the reference semantics, for nets that the search with stubborn sets does not take.
std::optional<bool> can_reach(const System& system, const State& start, ExprId goal,
                              const Context& context) try {
  const auto before = [](const State& one, const State& other) {
    return std::ranges::lexicographical_compare(one, other);
  };
  std::set<State, decltype(before)> seen;
  std::vector<const State*> open{&*seen.insert(start).first};
  for (std::size_t at = 0; at < open.size(); ++at) {
    if (satisfies(system.expressions, goal, *open[at])) return true;
    if (open.size() * (start.size() + system.actions.size()) > work_of_a_plain_search)
      return std::nullopt;
    context.poll();
    for (const Step& step : steps_from(system, *open[at])) {
      const StepResult result = take(system, *open[at], step);
      const auto* next = std::get_if<State>(&result);
      if (next == nullptr) return std::nullopt;
      if (const auto [known, is_new] = seen.insert(*next); is_new) open.push_back(&*known);
    }
  }
  return false;
} catch (const Obstacle&) {
  return std::nullopt;
}

/// Halts the context once half of the time that is left has passed, for as long as it lives. A plan
/// begins turns of its own, which would cancel one that is begun here.
class HalfOfTheTime {
public:
  HalfOfTheTime(Context& context, Seconds limit)
      : context_{context},
        clock_{[&context, end = (context.elapsed() + limit) / 2](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            if (context.elapsed() >= end) context.raise(Halt::turn);
            std::this_thread::sleep_for(std::chrono::milliseconds{2});
          }
        }} {}
  HalfOfTheTime(const HalfOfTheTime&) = delete;
  HalfOfTheTime& operator=(const HalfOfTheTime&) = delete;
  ~HalfOfTheTime() {
    clock_.request_stop();
    clock_.join();
    context_.begin_turn(std::nullopt);
  }

private:
  Context& context_;
  std::jthread clock_;
};

/// Work on one question leaves time for the others that are open.
template <class Work>
void work_on_one(PropertyId id, std::size_t questions, const Board& board, Context& context,
                 const Work& work) try {
  bool others_wait = false;
  for (const PropertyId other : IdRange<PropertyId>{0, questions})
    others_wait = others_wait || (other != id && board.is_open(other));
  const std::optional<Seconds> limit = context.limits().time;
  std::optional<HalfOfTheTime> share;
  if (others_wait && limit) share.emplace(context, *limit);
  work();
} catch (const Unfinished&) {
  return;  // the engines have their turn, or say why not
}

}  // namespace

CaseJudge::CaseJudge(Session& session)
    : session_{session},
      system_{session.task.system},
      workflow_{workflow_of(system_)},
      conditions_{workflow_, session.task.system},
      total_{total_tokens(session.task.system)} {
  try {
    suits_search_ = suits_case_search(workflow_);
  } catch (const Obstacle&) {
    suits_search_ = false;
  }
}

bool CaseJudge::meets(ExprId condition, const State& state) const {
  return satisfies(system_.expressions, condition, state);
}

std::optional<bool> CaseJudge::can_finish(const State& state) const {
  if (meets(conditions_.final, state)) return true;
  if (!meets(conditions_.moving, state)) return false;
  if (!suits_search_) return can_reach(system_, state, conditions_.final, session_.context);
  const CaseAim aim{[](const CaseFindings& found) { return found.finished.has_value(); },
                    work_for_a_prefix, true};
  const CaseFindings found = search_cases(workflow_, tokens_in(state), aim, session_.context);
  return found.finished || found.is_whole ? std::optional{found.finished.has_value()}
                                          : std::nullopt;
}

Question CaseJudge::part_shown(Query::Kind kind, const Claim& claim, const Question& whole) const {
  const bool is_sound = kind == Query::Kind::sound;
  if (kind == Query::Kind::relaxed_sound) return QuasiLive{};
  if (claim.outcome != Outcome::violated || (!is_sound && kind != Query::Kind::option_to_complete))
    return whole;
  // What can finish from the start of the loop leaves the loop's tokens over.
  if (is_sound && std::holds_alternative<Lasso>(claim.evidence) && workflow_.is_monotone())
    return UpperBound{total_};
  const auto* trace = std::get_if<Trace>(&claim.evidence);
  const auto* search = std::get_if<Exhausted>(&claim.evidence);
  if (is_sound && search != nullptr && !search->dead_actions.empty()) return QuasiLive{};
  if (trace == nullptr) return whole;
  const auto result = replay(system_, *trace);
  const auto* end = std::get_if<Ending>(&result);
  if (end == nullptr) return whole;
  if (!meets(conditions_.tidy, end->state) && (is_sound || workflow_.is_classical()))
    return Invariant{conditions_.tidy};
  return meets(conditions_.moving, end->state) ? whole : Invariant{conditions_.moving};
}

std::optional<Flaw> CaseJudge::find_flaw(Query::Kind kind, const Claim& claim) const {
  const auto end_of = [&](const Trace& run) {
    return std::get<Ending>(replay(system_, run)).state;
  };
  if (const auto* cover = std::get_if<Cover>(&claim.evidence)) {
    for (std::size_t at = 0; at < cover->traces.size(); ++at) {
      if (!meets(conditions_.final, end_of(cover->traces[at])))
        return Flaw{"the last marking is not final", std::nullopt, at + 1};
    }
  }
  const auto* trace = std::get_if<Trace>(&claim.evidence);
  if (trace == nullptr) return std::nullopt;
  const State end = end_of(*trace);
  // An empty run to a marking that can finish stands for a dead transition.
  const bool says_trapped =
      kind == Query::Kind::option_to_complete ||
      (kind == Query::Kind::sound && !trace->steps.empty() && meets(conditions_.tidy, end));
  if (says_trapped && can_finish(end) == true) return Flaw{"the case can still finish from there"};
  return std::nullopt;
}

CaseFindings CaseJudge::search(const Table<PropertyId, Query>& queries) const {
  using enum Query::Kind;
  const auto asks = [&](Query::Kind kind) {
    return std::ranges::count(queries, kind, &Query::kind) > 0;
  };
  const auto is_enough = [&](const CaseFindings& found) {
    return std::ranges::all_of(queries, [&](const Query& query) {
      switch (query.kind) {
        case sound: return found.stuck || found.untidy || found.pump;
        case option_to_complete: return found.stuck || (found.untidy && workflow_.is_classical());
        case proper_completion: return found.improper.has_value();
        case easy_sound: return found.finished.has_value();
        case deadlock_free: return found.stuck.has_value();
        default: return query.kind != relaxed_sound;
      }
    });
  };
  const CaseAim aim{is_enough, work_of_a_case_search, !asks(deadlock_free),
                    workflow_.ends.empty() && asks(sound)};
  return search_cases(workflow_, tokens_in(default_state(system_)), aim, session_.context);
}

std::optional<Claim> CaseJudge::claim_from(const CaseFindings& found, Query::Kind kind) const {
  using enum Query::Kind;
  const auto broken = [&](const CaseRun& run) { return Claim::violated(trace_of(system_, run)); };
  const auto given = [](bool applies, Claim claim) {
    return applies ? std::optional{std::move(claim)} : std::nullopt;
  };
  const Exhausted search{{{"reduced-states", std::to_string(found.markings)}}};
  const Claim has_unused = Claim::violated(Exhausted{search.statistics, as_actions(found.unused)});
  const bool completes = found.is_whole && !found.trapped;
  if ((kind == sound || kind == bounded) && found.pump && !(kind == sound && found.untidy)) {
    const std::span run{*found.pump};
    const Lasso lasso{trace_of(system_, run.first(found.loop_start)),
                      trace_of(system_, run.subspan(found.loop_start)).steps};
    return Claim{Outcome::violated, lasso, "", bound_figure(std::nullopt)};
  }
  switch (kind) {
    case sound:
    case option_to_complete:
      if (found.untidy && (kind == sound || workflow_.is_classical())) return broken(*found.untidy);
      if (found.stuck) return broken(*found.stuck);
      if (found.trapped) return broken(*found.trapped);
      if (found.pump && workflow_.is_classical())
        return Claim::violated(Exhausted{.method = "a loop that adds tokens, as --sound shows"});
      if (kind == sound && !found.unused.empty()) return given(completes, has_unused);
      return given(
          completes && (kind != sound || workflow_.is_classical() || workflow_.ends.empty()),
          Claim::holds(search));
    case proper_completion:
      if (found.improper) return broken(*found.improper);
      return given(completes && workflow_.is_classical(), Claim::holds(search));
    case easy_sound:
      if (found.finished) return Claim::holds(trace_of(system_, *found.finished));
      return given(found.is_whole, Claim::violated(search));
    case relaxed_sound: {
      if (!found.unused.empty()) return given(found.is_whole, has_unused);
      Cover cover;
      cover.traces.reserve(found.cover.size());
      for (const CaseRun& run : found.cover) cover.traces.push_back(trace_of(system_, run));
      return Claim::holds(std::move(cover));
    }
    case deadlock_free:
      if (workflow_.ends.empty() ? !ends_cases(*session_.scope)
                                 : system_.final != conditions_.final)
        return std::nullopt;
      return found.stuck ? broken(*found.stuck) : given(found.is_whole, Claim::holds(search));
    default: return std::nullopt;
  }
}

void CaseJudge::post(PropertyId id, Query::Kind kind, Claim claim, const std::string& engine,
                     Board& board) const {
  const Question part = part_shown(kind, claim, session_.task.properties[id].question);
  const Verdict verdict = Checker{system_, &session_.context}.check(part, std::move(claim));
  if (verdict.outcome() == Outcome::unknown) return;
  if (kind == Query::Kind::relaxed_sound && find_flaw(kind, verdict.claim()))
    throw InternalError{"the evidence fails its check: a run does not finish"};
  if (verdict.assurance() == Assurance::replayed || !board.requires_certificates() ||
      kind == Query::Kind::relaxed_sound)
    board.post(id, {verdict, engine});
}

void CaseJudge::settle(const Table<PropertyId, Query>& queries, const Request& request,
                       Board& board) const try {
  const EngineOptions& options = request.options;
  CaseFindings found;
  if (suits_search_ && !options.engine && options.search.reduction != Reduction::never) {
    const Seconds start = session_.context.elapsed();
    found = search(queries);
    std::size_t answers = 0;
    for (const PropertyId id : queries.ids()) {
      if (auto claim = claim_from(found, queries[id].kind))
        post(id, queries[id].kind, std::move(*claim), case_search_name, board);
      answers += board.is_open(id) ? 0 : 1;
    }
    board.record({case_search_name, (session_.context.elapsed() - start).count(), answers});
  } else {
    for (const TransitionId id : workflow_.net.transitions.ids()) found.unused.push_back(id);
  }
  for (const PropertyId id : queries.ids()) {
    const Query::Kind kind = queries[id].kind;
    const bool is_untouched = board.is_open(id) && !board.unverified(id);
    if (is_untouched && (kind == Query::Kind::sound || kind == Query::Kind::relaxed_sound)) {
      work_on_one(id, queries.size(), board, session_.context, [&] {
        if (kind == Query::Kind::sound) return settle_parts(id, request, board);
        settle_each_task(id, found, request, board);
      });
    }
    const auto claim = board.unverified(id);
    if (claim && (kind == Query::Kind::relaxed_sound ||
                  (kind == Query::Kind::sound && claim->outcome == Outcome::violated)))
      board.excuse(id, {std::string{Certifier::own_name}, "no rule covers this answer"});
  }
} catch (const Unfinished&) {
  return;  // the engines have their turn, or say why not
}

}  // namespace unplait
