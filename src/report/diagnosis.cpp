#include "report/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "check/diagnosis.hpp"
#include "report/verdict_text.hpp"

namespace unplait {
namespace {

const Result* result_of_kind(const std::vector<Result>& results, Query::Kind kind) {
  const auto found =
      std::ranges::find(results, kind, [](const Result& one) { return one.query.kind; });
  return found != results.end() ? &*found : nullptr;
}

Outcome outcome_of(const Result* result) {
  return result != nullptr ? result->answer.verdict.outcome() : Outcome::unknown;
}

std::string_view status_from(Outcome explained, Outcome excluded, Outcome certain) {
  if (explained != Outcome::holds) return "unknown";
  if (excluded == Outcome::holds) return "excluded";
  if (certain == Outcome::holds) return "certain";
  return excluded == Outcome::violated && certain == Outcome::violated ? "possible" : "unknown";
}

/// Two columns, in which the steps that raise one alarm share a row.
class TwinTable {
public:
  TwinTable(const Diagnosable& asked, const Narrator& narrator)
      : asked_{asked}, narrator_{narrator} {
    rows_.push_back({"with the fault", "without it"});
  }

  void add(const std::string& left, const std::string& right) { rows_.push_back({left, right}); }

  void add_steps(std::span<const Step> left, std::span<const Step> right) {
    const auto is_silent = [&](std::span<const Step> steps) {
      return !steps.empty() && !asked_.alarms.of(steps[0].action);
    };
    const std::size_t first = rows_.size();
    while (!left.empty() || !right.empty()) {
      const bool together = !is_silent(left) && !is_silent(right);
      add(together || is_silent(left) ? take(left, numbers_[0]) : "",
          together || is_silent(right) ? take(right, numbers_[1]) : "");
    }
    constexpr std::ptrdiff_t at_each_end = 50;
    if (rows_.size() - first <= 2 * at_each_end + 1) return;
    const auto gap = rows_.begin() + static_cast<std::ptrdiff_t>(first) + at_each_end;
    *gap = {"...", "... --json gives every step"};
    rows_.erase(gap + 1, rows_.end() - at_each_end);
  }

  void print(Lines& lines) const {
    std::size_t width = 0;
    for (const auto& [left, right] : rows_) width = std::max(width, count_characters(left));
    for (const auto& [left, right] : rows_) {
      lines.add(fmt::format("    {}{} |{}{}", left,
                            std::string(width - count_characters(left), ' '),
                            right.empty() ? "" : " ", right));
    }
  }

private:
  std::string take(std::span<const Step>& steps, std::size_t& number) const {
    const Step& step = steps[0];
    steps = steps.subspan(1);
    return fmt::format("{:>2}. {}{}{}", ++number, narrator_.title(step),
                       std::ranges::binary_search(asked_.fault, step.action) ? " (fault)" : "",
                       asked_.alarms.of(step.action) ? " (alarm)" : "");
  }

  const Diagnosable& asked_;
  const Narrator& narrator_;
  std::vector<std::array<std::string, 2>> rows_;
  std::array<std::size_t, 2> numbers_{};
};

}  // namespace

bool is_side_of_a_fault(const Result& result) {
  return result.query.kind == Query::Kind::fault_certain ||
         result.query.kind == Query::Kind::fault_excluded;
}

void drop_idle_sides(std::vector<Result>& results) {
  if (outcome_of(result_of_kind(results, Query::Kind::explained)) == Outcome::violated)
    std::erase_if(results, is_side_of_a_fault);
}

std::vector<FaultFinding> fault_findings(const Report& report) {
  const Outcome explained = outcome_of(result_of_kind(report.results, Query::Kind::explained));
  std::vector<FaultFinding> all;
  const Result* excluded = nullptr;
  for (const Result& result : report.results) {
    if (result.query.kind == Query::Kind::fault_excluded) excluded = &result;
    if (result.query.kind != Query::Kind::fault_certain || excluded == nullptr) continue;
    all.push_back({all.empty() ? "fault" : fmt::format("fault-{}", all.size() + 1),
                   status_from(explained, outcome_of(excluded), outcome_of(&result)), excluded,
                   &result});
  }
  return all;
}

Figures diagnosis_figures(const Report& report) {
  Figures figures;
  for (const FaultFinding& fault : fault_findings(report))
    figures.push_back({fault.name, std::string{fault.status}});
  if (const Result* part = result_of_kind(report.results, Query::Kind::longest_part))
    figures.push_back({"alarms-explained", std::to_string(part->query.alarms.length)});
  return figures;
}

Figure side_of(const Result& result) {
  constexpr std::array answers{"none ({})", "{}", "unknown ({})"};
  return {result.query.kind == Query::Kind::fault_excluded ? "explanation with the fault"
                                                           : "explanation without it",
          fmt::format(fmt::runtime(answers.at(static_cast<std::size_t>(outcome_of(&result)))),
                      basis_of(result))};
}

std::string explanation_moral(const Diagnosis& asked, const Trace& trace) {
  constexpr std::size_t most_listed = 10;
  const std::vector<AlarmId> raised = alarms_in(trace.steps, asked.alarms);
  Table<AlarmId, std::size_t> times(asked.alarms.names.size());
  for (const AlarmId id : raised) ++times[id];
  std::size_t total = 0;
  std::vector<std::string> next;
  for (const std::vector<AlarmId>& sequence : asked.seen) {
    total += sequence.size();
    const auto left = std::ranges::find_if(sequence, [&](AlarmId id) { return times[id]-- == 0; });
    if (left == sequence.end() || next.size() > most_listed) continue;
    const auto sensor = &sequence - asked.seen.data() + 1;
    next.push_back(
        next.size() == most_listed
            ? "and others"
            : fmt::format("{} (alarm {}{})", asked.alarms.names[*left], left - sequence.begin() + 1,
                          asked.seen.size() > 1 ? fmt::format(" of sensor {}", sensor) : ""));
  }
  if (!next.empty()) {
    return fmt::format("This run explains {} of {}, and stops before {}.",
                       group_digits(std::to_string(raised.size())), counted(total, "alarm"),
                       join(next, ", "));
  }
  std::vector<std::string> faults;
  for (std::size_t at = 0; at < trace.steps.size() && faults.size() <= most_listed; ++at) {
    if (std::ranges::binary_search(asked.fault, trace.steps[at].action))
      faults.push_back(faults.size() == most_listed ? "and others" : std::to_string(at + 1));
  }
  return fmt::format("This run raises the {}{}{}.", total == 1 ? "alarm" : counted(total, "alarm"),
                     faults.empty() ? "" : ". The fault is at step ", join(faults, ", "));
}

void tell_faults(const Report& report, Lines& lines) {
  for (const FaultFinding& fault : fault_findings(report)) {
    Narrator narrator{*report.system, *report.sources};
    narrator.always_draw_lanes();
    lines.add(fmt::format("{}: {} ({})", fault.name, fault.status, fault.certain->query.text));
    for (const Result* side : {fault.excluded, fault.certain}) {
      const auto [label, text] = side_of(*side);
      lines.add(fmt::format("  {}: {}", label, text));
      const auto* trace = std::get_if<Trace>(&side->answer.verdict.claim().evidence);
      if (trace == nullptr) continue;
      lines.add_list("  end:", narrator.state(narrator.tell(*trace, lines).state));
      lines.add("  " + explanation_moral(std::get<Diagnosis>(side->question), *trace));
    }
  }
}

void tell_twins(const Twins& twins, const Diagnosable& asked, const Narrator& narrator,
                Lines& lines) {
  const auto& [faulty, sound] = twins;
  const bool start_alike = faulty.stem.initial == sound.stem.initial;
  lines.add_list(start_alike ? "  start:" : "  start with the fault:",
                 narrator.state(faulty.stem.initial));
  if (!start_alike) lines.add_list("  start without it:", narrator.state(sound.stem.initial));
  TwinTable table{asked, narrator};
  table.add_steps(faulty.stem.steps, sound.stem.steps);
  const auto heading = [](const Lasso& run) {
    return run.loop.empty() ? "then no step is possible" : "then for ever:";
  };
  table.add(heading(faulty), heading(sound));
  table.add_steps(faulty.loop, sound.loop);
  table.print(lines);
  lines.add(alarms_in(faulty.loop, asked.alarms).empty()
                ? "  Both runs raise the same alarms, and then none."
                : "  Both runs raise the same alarms for ever.");
}

}  // namespace unplait
