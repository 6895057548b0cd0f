#include "check/diagnosis.hpp"

#include <algorithm>

#include "check/lasso.hpp"
#include "model/formula_builder.hpp"
#include "question/causes.hpp"

namespace unplait {
namespace {

bool has_fault(const std::vector<Step>& steps, const std::vector<ActionId>& fault) {
  return std::ranges::any_of(
      steps, [&](const Step& step) { return std::ranges::binary_search(fault, step.action); });
}

}  // namespace

std::vector<AlarmId> alarms_in(std::span<const Step> steps, const Alarms& alarms) {
  std::vector<AlarmId> raised;
  for (const Step& step : steps) {
    if (const auto alarm = alarms.of(step.action)) raised.push_back(*alarm);
  }
  return raised;
}

std::optional<Flaw> find_twins_flaw(const System& system, const Diagnosable& asked,
                                    const Evidence& evidence) {
  const auto* twins = std::get_if<Twins>(&evidence);
  if (twins == nullptr) return Flaw{"this answer needs two runs"};
  const auto& [faulty, sound] = *twins;
  FormulaBuilder formula;
  formula.atom(Expressions::falsity);
  const Ltl broken_by_all{formula.take(), asked.fairness};
  for (const Lasso* run : {&faulty, &sound}) {
    const std::size_t number = run == &faulty ? 1 : 2;
    const auto excused = std::span{asked.fault}.first(run == &sound ? asked.fault.size() : 0);
    if (const auto flaw = find_lasso_flaw(system, broken_by_all, *run, excused))
      return Flaw{flaw->cause, flaw->step, number};
    if (has_fault(followed_by(run->stem, run->loop).steps, asked.fault) != (run == &faulty))
      return Flaw{run == &faulty ? "it lacks the fault" : "it has the fault", {}, number};
  }
  if (alarms_in(faulty.stem.steps, asked.alarms) != alarms_in(sound.stem.steps, asked.alarms) ||
      alarms_in(faulty.loop, asked.alarms) != alarms_in(sound.loop, asked.alarms))
    return Flaw{"the two runs raise different alarms"};
  return std::nullopt;
}

std::optional<Flaw> find_explanation_flaw(const System& system, const Diagnosis& asked,
                                          const Evidence& evidence) {
  const auto* trace = std::get_if<Trace>(&evidence);
  if (trace == nullptr) return Flaw{"this answer needs a trace"};
  const auto result = replay(system, *trace);
  if (const auto* flaw = std::get_if<Flaw>(&result)) return *flaw;
  if (const auto& error = std::get<Ending>(result).error)
    return Flaw{"run-time error: " + error->cause, trace->steps.size()};

  std::vector<std::span<const AlarmId>> awaited{asked.seen.begin(), asked.seen.end()};
  std::size_t raised = 0;
  for (std::size_t at = 0; at < trace->steps.size(); ++at) {
    const auto alarm = asked.alarms.of(trace->steps[at].action);
    if (!alarm) continue;
    const auto sensor = std::ranges::find_if(
        awaited, [&](std::span<const AlarmId> rest) { return !rest.empty() && rest[0] == *alarm; });
    if (sensor == awaited.end()) return Flaw{"no sensor saw this alarm next", at + 1};
    *sensor = sensor->subspan(1);
    ++raised;
  }
  if (raised < asked.length) return Flaw{"the run raises too few of the alarms"};
  if (Causes{system}.past_of(asked.alarms, trace->steps).size() != trace->steps.size())
    return Flaw{"the run has a step that causes no alarm"};
  const bool is_faulty = has_fault(trace->steps, asked.fault);
  if (asked.thesis == Diagnosis::Thesis::certain && is_faulty) return Flaw{"the run has the fault"};
  if (asked.thesis == Diagnosis::Thesis::excluded && !is_faulty)
    return Flaw{"the run lacks the fault"};
  return std::nullopt;
}

}  // namespace unplait
