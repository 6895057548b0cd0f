#include "report/verdict_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "model/ctl_builder.hpp"
#include "model/errors.hpp"
#include "report/case_text.hpp"
#include "report/circuits.hpp"
#include "report/diagnosis.hpp"

namespace unplait {
namespace {

/// A bound on responses comes with its unit.
std::string figure_text(const Question& question, const std::string& value) {
  const auto* bounded = std::get_if<BoundedResponse>(&question);
  if (bounded == nullptr || value == "unbounded") return readable(value);
  return fmt::format(
      "at most {} {}{}", readable(value),
      bounded->unit == ResponseUnit::transitions ? "transition" : "event-loop iteration",
      value == "1" ? "" : "s");
}

std::string assertion_moral(const Ending& ending, const Narrator& narrator) {
  const System& system = narrator.system();
  for (const auto& [condition, span] : system.assertions) {
    if (const auto error = error_of(system.expressions, condition, ending.state))
      return fmt::format(
          "In this state {} is a run-time error: {}.",
          span.known() ? "a condition" + narrator.cite({span}) : "an atom of a question",
          error->cause);
  }
  return narrator.remark(ending);
}

std::string control_moral(const State& state, const Narrator& narrator) {
  const System& system = narrator.system();
  const auto broken = std::ranges::find_if(system.permits, [&](const Permit& permit) {
    return !satisfies(system.expressions, permit.condition, state);
  });
  if (broken == system.permits.end()) {  // it is false for another value of a parameter
    return "Here the plants allow an input to change, which no controller can stop, but a "
           "requirement or supervisor does.";
  }
  return fmt::format(
      "Here the plants allow '{}'{}, which no controller can stop, but a requirement or supervisor "
      "does.",
      broken->event, narrator.cite({broken->span}));
}

std::string state_moral(const Question& question, const Ending& ending, const System& system,
                        const Narrator& narrator) {
  if (ending.error) return narrator.remark(ending);
  const Overloaded sentence{
      [](DeadlockFree) -> std::string { return "No step is possible in this state."; },
      [](Invariant) -> std::string { return "This state breaks the invariant."; },
      [](const Reachable&) -> std::string { return "This state satisfies the condition."; },
      [&](OneSafe) {
        const VariableId id = *overfull_place(system, ending.state);
        const Variable& place = system.variables[id];
        return fmt::format("Place {}{} holds {} tokens.", display_name(place),
                           narrator.cite({place.span}), ending.state[id]);
      },
      [&](Assertions) { return assertion_moral(ending, narrator); },
      [&](NonblockingUnderControl) -> std::string {
        if (system.marked == Expressions::falsity)
          return "No state at all is marked: each automaton needs a marked location.";
        return "From this state the controller cannot come to rest in a marked state. That rests "
               "on the search; only the trace is replayed.";
      },
      [](Live) -> std::string { return "The model is not live from this state on."; },
      [](UpperBound) -> std::string { return "This state reaches the bound."; },
      [](const Ctl& formula) -> std::string {
        return always_reached_by(formula)
                   ? "From this state the condition can no longer be reached."
                   : "This state decides the outermost operator.";
      },
      [](const OneOf<ErrorFree, QuasiLive, StablePlace, Ltl, Causal, Confluence, BoundedResponse,
                     FiniteResponse, NoFinding, StateCount, Unsupported, Diagnosable, Diagnosis,
                     Supervisable, StateCoding> auto&) -> std::string {
        throw InternalError{"a trace answers no such question"};
      }};
  return std::visit(sentence, question);
}

}  // namespace

std::string causal_moral(const Causal& property, const CausalBreach& breach) {
  constexpr std::size_t most_listed = 20;
  std::vector<std::string> related;
  related.reserve(breach.related.size());
  for (const std::size_t step : breach.related) related.push_back(std::to_string(step + 1));
  return fmt::format("Step {} {}{}. Its causal {}: {}.", breach.event + 1,
                     breach.trigger ? fmt::format("follows step {} too early", *breach.trigger + 1)
                                    : "breaks the formula",
                     breach.turn > 0 ? fmt::format(" in turn {} of the loop", breach.turn + 1) : "",
                     std::holds_alternative<OnWholeRuns>(property.form) ? "future" : "past",
                     related.empty() || related.size() > most_listed
                         ? counted(related.size(), "step")
                         : join(related, ", "));
}

std::optional<CausalBreach> breach_of(const Result& result, const System& system,
                                      const Lasso& run) {
  const auto* causal = std::get_if<Causal>(&result.question);
  if (causal == nullptr || std::holds_alternative<AlongAgent>(causal->form)) return std::nullopt;
  return find_breach(system, *causal, run);
}

std::string readable(const std::string& value) {
  const bool number = value.find_first_not_of("0123456789") == std::string::npos;
  return number ? group_digits(value) : value;
}

std::string basis_of(const Result& result) {
  const auto& [verdict, engine, confirmed_by] = result.answer;
  std::string basis = verdict.claim().reason;
  if (verdict.assurance() == Assurance::replayed) basis = "found by " + engine + ", replayed";
  if (verdict.assurance() == Assurance::certified) basis = "proved by " + engine + ", checked";
  const bool is_certified = verdict.assurance() == Assurance::certified &&
                            !std::holds_alternative<Proof>(verdict.claim().evidence);
  const bool is_searched = is_certified || verdict.assurance() == Assurance::engine;
  if (is_searched) basis = "exhaustive search by " + engine;
  if (is_searched && !std::holds_alternative<NonblockingUnderControl>(result.question) &&
      std::holds_alternative<Trace>(verdict.claim().evidence))
    basis = "decided by " + engine + ", with a replayed trace";
  if (const auto* defeat = std::get_if<Defeat>(&verdict.claim().evidence);
      defeat != nullptr && !defeat->branches.empty())
    basis = fmt::format("decided by {}, with {}", engine,
                        counted(defeat->branches.size(), "replayed run"));
  if (const auto* search = std::get_if<Exhausted>(&verdict.claim().evidence)) {
    if (!search->method.empty())
      basis = fmt::format("shown by {}, from {}", engine, search->method);
    std::vector<std::string> sizes;
    for (const auto& [name, value] : search->statistics)
      sizes.push_back(name + " " + readable(value));
    basis += (sizes.empty() ? "" : ": ") + join(sizes, ", ");
  }
  const auto* proof = std::get_if<Proof>(&verdict.claim().evidence);
  if (proof != nullptr && proof->is_for_every_size)
    return "proved for every size by " + engine + ", checked";
  if (is_certified) basis += "; certified";
  if (confirmed_by)
    basis += confirmed_by->empty() ? "; no second engine confirmed it"
                                   : "; confirmed by " + *confirmed_by;
  if (std::holds_alternative<NoFinding>(result.question) && verdict.outcome() != Outcome::unknown) {
    const auto real =
        std::ranges::count_if(result.findings, [](const requirements::Finding& finding) {
          return !is_note(finding.kind) && status_of(finding) == requirements::Status::reachable;
        });
    basis = real > 0 ? counted(static_cast<std::size_t>(real), "reachable finding")
                     : "no finding is reachable";
  }
  return basis;
}

std::string grounds(const Proof& proof) {
  std::vector<std::string> parts;
  if (proof.depth > 0)
    parts.push_back(fmt::format("induction over {}", counted(proof.depth, "step")));
  if (proof.counts_firings) parts.emplace_back("the state equation");
  if (!proof.words.empty()) {
    parts.push_back("the invariant " + join(proof.words, "; "));
  } else if (!proof.invariant.empty()) {
    parts.push_back("an invariant of " + counted(proof.invariant.size(), "part"));
  }
  if (parts.empty()) return "By the rules and types alone, with no invariant.";
  return "By " + join(parts, " and ") + '.';
}

Figures particulars_of(const Result& result) {
  Figures all;
  const std::string key{form_of(result.query.kind).text_key};
  for (const std::string& priority : result.query.priorities)
    all.push_back({"add", fmt::format("--priority '{}'", priority)});
  if (!result.query.priorities.empty())
    all.push_back({"then", "the supervisor is confluent, and still non-blocking"});
  if (!result.query.event.empty()) all.push_back({"event", result.query.event});
  if ((key == "condition" && !result.query.text.empty()) || key == "formula" || key == "places" ||
      key == "fault")
    all.push_back({key, result.query.text});
  const std::vector<std::string>& observed = result.query.alarms.observed;
  if (!observed.empty()) all.push_back({"observed", join(observed, ", ")});
  const Fairness* fairness = fairness_in(result.question);
  if (fairness != nullptr && *fairness == Fairness::weak) all.push_back({"fairness", "weak"});
  if (result.instance) all.push_back(result.instance->figures.at(0));
  const ResponseSettings& responses = result.query.responses;
  if (!responses.compared.empty()) all.push_back({"compared", join(responses.compared, ", ")});
  if (responses.unit == ResponseUnit::iterations)
    all.push_back({"order", "that of the event loop"});
  for (const auto& [name, value] : result.answer.verdict.claim().figures)
    all.push_back({name, figure_text(result.question, value)});
  if (result.story) std::ranges::copy(result.story->facts, std::back_inserter(all));
  if (result.all) {
    const auto& [runs, why_not_all] = *result.all;
    const std::string count = readable(std::to_string(std::max<std::size_t>(runs.size(), 1)));
    all.push_back({"runs", count + (why_not_all ? ", and perhaps more: " + *why_not_all
                                                : "; there is no other")});
  }
  return all;
}

std::string moral_of(const Result& result, const Trace& trace, const Ending& ending,
                     const Narrator& narrator) {
  const Question& question = result.question;
  if (const auto* asked = std::get_if<Diagnosis>(&question))
    return explanation_moral(*asked, trace);
  if (is_about_cases(result.query.kind)) return case_moral(result, trace);
  if (auto moral = signal_moral(result.query.kind, ending.state, narrator)) return *moral;
  if (result.query.kind == Query::Kind::controllable) return control_moral(ending.state, narrator);
  if (result.query.kind == Query::Kind::nonblocking)
    return "From this state no marked state can be reached.";
  if (!narrator.system().script.stories.empty() && is_one_of<Invariant>(question) &&
      !ending.error) {
    if (result.name == "trace")
      return "The trace assertion does not allow the last send or receive.";
    if (result.name == "notrace") return "These sends and receives match the notrace assertion.";
  }
  // A coloured net restates these three.
  if (result.query.kind == Query::Kind::one_safe && is_one_of<Invariant>(question))
    return "In this state a place holds more than one token, counting all its colours.";
  if (result.query.kind == Query::Kind::deadlock_free && !ending.error)
    return state_moral(DeadlockFree{}, ending, narrator.system(), narrator);
  if (result.query.kind == Query::Kind::live)
    return state_moral(Live{}, ending, narrator.system(), narrator);
  if (const auto breach = breach_of(result, narrator.system(), {trace}))
    return causal_moral(std::get<Causal>(question), *breach);
  return state_moral(question, ending, narrator.system(), narrator);
}

std::string describe(const EngineRun& run) {
  return fmt::format("{}{}{}: {} in {:.2f} s{}{}", run.engine, run.subject.empty() ? "" : " on ",
                     run.subject, counted(run.answers, "answer"), run.seconds,
                     run.ending.empty() ? "" : "; ", run.ending);
}

std::string describe(const Replayed& replayed) {
  const std::string claimed = fmt::format("{} ({})", replayed.name, name_of(replayed.claimed));
  switch (replayed.status) {
    case Replayed::Status::stands: return claimed + ": the evidence stands";
    case Replayed::Status::fails:
      return claimed + ": the evidence fails: " + describe(replayed.flaw);
    case Replayed::Status::trace_stands:
      return claimed + ": the trace stands; the rest of the answer rests on the engine";
    case Replayed::Status::nothing_to_replay: break;
  }
  if (!replayed.flaw.cause.empty()) return claimed + ": not settled: " + replayed.flaw.cause;
  const bool searched = replayed.claimed != Outcome::unknown;
  return claimed + ": nothing to replay" + (searched ? "; it rests on an exhaustive search" : "");
}

std::string label_of(const StateClass& states, const Report& report) {
  if (states.protocol.empty()) return report.backward ? "end" : "start";
  return (report.backward ? "before " : "after ") + states.protocol;
}

}  // namespace unplait
