// Says in an analyst's words why a workflow fails. No verdict rests on it.
#include <fmt/core.h>

#include <algorithm>

#include "base/sorted.hpp"
#include "base/text.hpp"
#include "command/cases.hpp"
#include "lang/net/expression.hpp"
#include "model/advance.hpp"
#include "workflow/mismatch.hpp"

namespace unplait {
namespace {

State state_after(const System& system, const Trace& trace, std::size_t steps) {
  State state = trace.initial;
  for (const Step& step : std::span{trace.steps}.first(steps))
    std::ignore = advance(system, state, step);
  return state;
}

/// The places where the state has more than the other, which the story then blames.
std::string tokens_beyond(const State& state, const State& other, const System& system,
                          CaseStory& story) {
  std::vector<std::string> names;
  for (const VariableId id : state.ids()) {
    const Value more = state[id] - other[id];
    if (more <= 0) continue;
    story.places.push_back(id);
    const std::string& name = display_name(system.variables[id]);
    names.push_back(more == 1 ? name : fmt::format("{} ({} tokens)", name, more));
  }
  return join(names, ", ");
}

/// The tokens that a finished case would have.
State allowance(const Workflow& workflow, const State& state) {
  State allowed(state.size());
  for (const FinalMarking& end : workflow.ends) {
    if (std::ranges::any_of(
            end, [&](Arc arc) { return state[VariableId{arc.place.index()}] < arc.weight; }))
      continue;
    for (const Arc& arc : end) allowed[VariableId{arc.place.index()}] = arc.weight;
    break;
  }
  for (const PlaceId id : workflow.sinks) {
    if (workflow.ends.empty()) allowed[VariableId{id.index()}] = 1;
  }
  return allowed;
}

}  // namespace

// A case that cannot finish never can again, so the step is found by halving.
std::optional<std::size_t> CaseJudge::fatal_step(const Trace& trace) const try {
  std::size_t low = 0;
  std::size_t high = trace.steps.size();
  if (can_finish(state_after(system_, trace, high)) != false) return std::nullopt;
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const auto finishes = can_finish(state_after(system_, trace, middle));
    if (!finishes) return std::nullopt;
    if (*finishes) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
} catch (const Unfinished&) {
  return std::nullopt;  // another question has used up the time
}

void CaseJudge::tell_cause(const Trace& trace, bool has_surplus, CaseStory& story) const {
  CaseRun run;
  run.reserve(trace.steps.size());
  for (const Step& step : trace.steps) run.emplace_back(step.action.index());
  Tokens end;
  for (const Value count : state_after(system_, trace, run.size())) end.add(count);
  const auto found = mismatch_on(workflow_.net, run, end, has_surplus);
  if (!found) return;
  const std::string& place = display_name(workflow_.net.places[found->place]);
  const std::string& task = display_name(workflow_.net.transitions[found->transition]);
  story.facts.push_back(
      {"mismatch",
       found->starts_parallel
           ? fmt::format("the parallel split '{}' is closed by the choice '{}'", task, place)
           : fmt::format("the choice '{}' is closed by the parallel join '{}'", place, task)});
  story.places.emplace_back(found->place.index());
  story.tasks.emplace_back(found->transition.index());
}

void CaseJudge::tell_run(const Trace& trace, Query::Kind kind, CaseStory& story) const {
  const State end = state_after(system_, trace, trace.steps.size());
  const bool is_tidy = meets(conditions_.tidy, end);
  const bool is_unsafe = !is_tidy && workflow_.ends.empty();
  const auto fatal = fatal_step(trace);
  if (kind == Query::Kind::sound && is_tidy && trace.steps.empty() && !fatal) {
    story.moral =
        "A task is dead, or no case can finish; --quasi-live and --easy-sound tell which.";
    return;
  }
  if (kind == Query::Kind::sound)
    story.facts.push_back({"fails", is_unsafe ? "synchronisation"
                                    : is_tidy ? "option to complete"
                                              : "proper completion"});
  story.moral = is_unsafe                         ? "A place holds a second token."
                : !is_tidy                        ? "The case has ended, but tokens are left over."
                : !meets(conditions_.moving, end) ? "The case is stuck."
                                                  : "The case goes on, but can no longer finish.";
  story.fatal_step = fatal;
  if (fatal && *fatal > 0) {
    const ActionId task = trace.steps[*fatal - 1].action;
    story.tasks.push_back(task);
    story.facts.push_back({"cannot finish", fmt::format("after step {}, {}", *fatal,
                                                        display_name(system_.actions[task]))});
  } else if (fatal) {
    story.facts.push_back({"cannot finish", "from the start"});
  }
  const State allowed = is_unsafe ? State(end.size(), 1) : allowance(workflow_, end);
  if (std::string places = tokens_beyond(end, allowed, system_, story); !places.empty())
    story.facts.push_back({is_tidy ? "waiting" : "left over", std::move(places)});
  tell_cause(trace, !is_tidy, story);
}

void CaseJudge::explain(Report& report) const try {
  const auto* scope = dynamic_cast<const NetScope*>(session_.scope.get());
  for (Result& result : report.results) {
    const Query::Kind kind = result.query.kind;
    if (!is_about_cases(kind)) continue;
    const Claim& claim = result.answer.verdict.claim();
    CaseStory story;
    if (scope != nullptr && scope->starts_case)
      story.facts.push_back(
          {"start", fmt::format("one token on '{}', since the file has none",
                                display_name(workflow_.net.places[workflow_.source]))});
    const auto* trace = std::get_if<Trace>(&claim.evidence);
    if (trace != nullptr && claim.outcome == Outcome::violated) tell_run(*trace, kind, story);
    if (const auto* lasso = std::get_if<Lasso>(&claim.evidence)) {
      const Trace once = followed_by(lasso->stem, lasso->loop);
      story.facts.push_back({"fails", "boundedness"});
      std::string places =
          tokens_beyond(state_after(system_, once, once.steps.size()),
                        state_after(system_, once, lasso->stem.steps.size()), system_, story);
      story.facts.push_back({"piling up", std::move(places)});
      tell_cause(once, true, story);
    }
    if (const auto* search = std::get_if<Exhausted>(&claim.evidence)) {
      story.tasks = search->dead_actions;
      if (kind == Query::Kind::sound && !story.tasks.empty())
        story.facts.push_back({"fails", "no dead tasks"});
    }
    sort_and_unique(story.places);
    sort_and_unique(story.tasks);
    result.story = std::move(story);
  }
} catch (const Unfinished&) {
  return;  // the verdicts stand without it
}

}  // namespace unplait
