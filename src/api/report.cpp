#include "api/contents.hpp"
#include "report/contest.hpp"
#include "report/diagnosis.hpp"
#include "report/json.hpp"
#include "report/printed.hpp"
#include "report/text.hpp"

namespace unplait {
namespace {

api::Figures public_figures(const Figures& figures) {
  api::Figures all;
  for (const auto& [name, value] : figures) all[name] = value;
  return all;
}

/// The trace, and then the further steps.
api::Trace public_trace(const System& system, Trace trace, const std::vector<Step>& further = {}) {
  trace = followed_by(std::move(trace), further);
  const auto values = [&](const State& now, const State* before) {
    api::Values shown;
    for (const VariableId id : now.ids()) {
      const Variable& variable = system.variables[id];
      if (!variable.is_function && (before == nullptr || now[id] != (*before)[id]))
        shown[variable.name] = now[id];
    }
    return shown;
  };
  api::Trace run{.initial = values(trace.initial, nullptr)};
  State state = std::move(trace.initial);
  for (const Step& step : trace.steps) {
    run.steps.push_back({system.actions[step.action].name});
    StepResult result = take(system, state, step);
    if (auto* next = std::get_if<State>(&result)) {
      run.steps.back().changes = values(*next, &state);
      state = std::move(*next);
    }
  }
  return run;
}

api::Result public_answer(const std::string& name, const Answer& answer) {
  const Claim& claim = answer.verdict.claim();
  return {name,
          public_verdict(claim.outcome),
          claim.reason,
          answer.engine,
          std::string{name_of(answer.verdict.assurance())},
          public_figures(claim.figures)};
}

api::Result public_result(const std::string& name, const Answer& answer, const System* system) {
  const Claim& claim = answer.verdict.claim();
  api::Result result = public_answer(name, answer);
  for (const Lasso& run : runs_in(claim.evidence))
    result.traces.push_back(public_trace(*system, run.stem, run.loop));
  if (const auto* lasso = std::get_if<Lasso>(&claim.evidence))
    result.traces[0].loop_start = lasso->stem.steps.size();
  if (const auto* twins = std::get_if<Twins>(&claim.evidence)) {
    result.traces[0].loop_start = twins->faulty.stem.steps.size();
    result.traces[1].loop_start = twins->sound.stem.steps.size();
  }
  if (const auto* proof = std::get_if<Proof>(&claim.evidence)) result.invariant = proof->invariant;
  return result;
}

api::Result public_result(const Result& result, const System* system) {
  api::Result shown = public_result(result.name, result.answer, system);
  const std::vector<const Trace*> listed = listed_runs(result);
  if (!listed.empty()) shown.traces.clear();
  for (const Trace* trace : listed) shown.traces.push_back(public_trace(*system, *trace));
  for (const requirements::Finding& finding : result.findings) {
    if (is_note(finding.kind) || finding.restricted) continue;
    shown.findings.push_back(public_result(finding.name, finding.answer, system));
    if (finding.step) shown.findings.back().traces = {public_trace(*system, trace_of(finding))};
  }
  return shown;
}

}  // namespace

api::Verdict public_verdict(Outcome outcome) {
  if (outcome == Outcome::unknown) return api::Verdict::unknown;
  return outcome == Outcome::holds ? api::Verdict::holds : api::Verdict::violated;
}

std::vector<api::Result> public_results(const Report& report, bool with_evidence) {
  std::vector<api::Result> all;
  all.reserve(report.results.size());
  for (const Result& result : report.results) {
    all.push_back(with_evidence ? public_result(result, setting_of(result, report).system)
                                : public_answer(result.name, result.answer));
    if (result.story) all.back().facts = public_figures(result.story->facts);
  }
  return all;
}

namespace api {

std::string to_string(Verdict verdict) {
  return std::array{"holds", "violated", "unknown"}.at(static_cast<std::size_t>(verdict));
}

Verdict Report::verdict() const {
  return public_verdict(contents_->roster ? contents_->roster->outcome
                                          : overall_outcome(contents_->report));
}

std::vector<Result> Report::results() const {
  return contents_->roster ? contents_->roster_results : public_results(contents_->report, true);
}

Figures Report::figures() const {
  if (contents_->roster) return public_figures(contents_->roster->totals);
  Figures figures = public_figures(contents_->report.figures);
  figures.merge(public_figures(diagnosis_figures(contents_->report)));
  return figures;
}

std::string Report::text() const {
  const auto& roster = contents_->roster;
  return roster ? roster->lines + roster->summary : to_text(contents_->report);
}

std::string Report::json() const {
  return contents_->roster ? contents_->roster->json : to_json(contents_->report);
}

std::string Report::output() const {
  if (contents_->help) return *contents_->help;
  if (contents_->roster && contents_->has_printed_lines) return contents_->roster->summary;
  if (contents_->style == Style::contest)
    return closing_lines(contents_->report, contents_->printed,
                         techniques_of(contents_->report.engine));
  if (contents_->style == Style::printed) return printed_by(contents_->report);
  return contents_->style == Style::json ? json() : text();
}

}  // namespace api
}  // namespace unplait
