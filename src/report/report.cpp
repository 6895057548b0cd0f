#include "report/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/diagnosis.hpp"

namespace unplait {

std::vector<const Trace*> listed_runs(const Result& result) {
  std::vector<const Trace*> traces;
  if (!result.all) return traces;
  for (const Verdict& run : result.all->runs)
    traces.push_back(&std::get<Trace>(run.claim().evidence));
  return traces;
}

std::string run_name(const std::string& result, std::size_t index) {
  return fmt::format("{}#{}", result, index + 1);
}

Outcome overall_outcome(const Report& report) {
  const auto some_result_is = [&](Outcome outcome) {
    return std::ranges::count(report.audited, outcome, &audit::Finding::outcome) > 0 ||
           std::ranges::any_of(report.results, [&](const Result& result) {
             return result.answer.verdict.outcome() == outcome &&
                    (outcome == Outcome::unknown || !is_side_of_a_fault(result));
           });
  };
  const auto some_replay_is = [&](Replayed::Status status) {
    return std::ranges::count(report.replays, status, &Replayed::status) > 0;
  };
  const bool run_fails =
      report.run && (report.run->ending.error ||
                     broken_assertion(*report.system, report.run->ending.state) != nullptr);
  if (run_fails || some_replay_is(Replayed::Status::fails) || some_result_is(Outcome::violated))
    return Outcome::violated;
  const bool is_open = report.unfinished || some_result_is(Outcome::unknown) ||
                       some_replay_is(Replayed::Status::nothing_to_replay);
  return is_open ? Outcome::unknown : Outcome::holds;
}

std::string describe(const Warning& warning) {
  if (warning.file.empty()) return warning.message;
  return fmt::format("{}:{}:{}: {}", warning.file, warning.line, warning.column, warning.message);
}

}  // namespace unplait
