#include "report/findings_text.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "report/verdict_text.hpp"

namespace unplait {
namespace {

using requirements::Kind;
using requirements::Status;
using FindingList = std::vector<const requirements::Finding*>;

constexpr std::size_t most_folded_lines = 10;

/// In the order of Kind.
constexpr std::array meanings{"both protocols can be applied",
                              "two assignments give one place different values",
                              "no protocol can be applied",
                              "no protocol takes the event",
                              "the precondition holds, but the postcondition cannot be met",
                              "the protocol ends in a run-time error",
                              "the state is assumed never to occur",
                              "an initial state is not safe",
                              "the protocol leads from a safe state to one that is not",
                              "no reachable state can apply the protocol",
                              "the protocol can be applied only in states that are not safe",
                              "no state satisfies the initial conditions"};

void tell_in_full(const requirements::Finding& finding, const Narrator& narrator, Lines& lines) {
  const Status status = status_of(finding);
  lines.add(fmt::format("{}: {}: {}{}", name_of(status), finding.name, meaning_of(finding),
                        narrator.cite(finding.spans)));
  lines.add(
      "  where: " + finding.region +
      (finding.instances > 1 ? fmt::format("  (one of {} instances)", finding.instances) : ""));
  if (status == Status::open) {
    if (!finding.shown.empty()) lines.add_list("  such as:", witness_of(finding, narrator));
    lines.add("  not settled: " + finding.answer.verdict.claim().reason);
  } else {
    const Trace trace = trace_of(finding);
    const Ending ending = narrator.tell(trace, lines);
    lines.add_list(trace.steps.empty() ? "  start:" : "  end:", narrator.state(ending.state));
    if (ending.error) lines.add("  " + narrator.remark(ending));
  }
  lines.add("");
}

std::string folded(const requirements::Finding& finding, const Narrator& narrator) {
  std::string why = grounds_of(finding);
  if (!why.empty()) why.insert(0, 1, ' ');
  if (!is_note(finding.kind))
    return fmt::format("  {}, where {}.{}", finding.name, finding.region, why);
  return fmt::format("  {}: {}{}.{}", finding.name, meaning_of(finding),
                     narrator.cite(finding.spans), why);
}

void tell_folded(const std::string& heading, const FindingList& findings, const Narrator& narrator,
                 Lines& lines) {
  if (findings.empty()) return;
  lines.add(heading);
  for (std::size_t at = 0; at < std::min(findings.size(), most_folded_lines); ++at)
    lines.add(folded(*findings[at], narrator));
  if (findings.size() > most_folded_lines)
    lines.add(fmt::format("  ... and {} more; --json gives them all",
                          findings.size() - most_folded_lines));
  lines.add("");
}

}  // namespace

FindingList all_findings(const std::vector<Result>& results) {
  FindingList all;
  std::set<std::string_view> names;
  for (const Result& result : results) {
    for (const auto& finding : result.findings) {
      if (names.insert(finding.name).second) all.push_back(&finding);
    }
  }
  return all;
}

std::string_view meaning_of(const requirements::Finding& finding) {
  const bool is_static = finding.kind == Kind::dead_protocol && !finding.question;
  return is_static ? "no state at all can apply the protocol"
                   : meanings.at(static_cast<std::size_t>(finding.kind));
}

std::string grounds_of(const requirements::Finding& finding) {
  const Claim& claim = finding.answer.verdict.claim();
  if (const auto* proof = std::get_if<Proof>(&claim.evidence)) return grounds(*proof);
  return finding.question && claim.outcome == Outcome::holds ? "By exhaustive search." : "";
}

std::vector<std::string> witness_of(const requirements::Finding& finding,
                                    const Narrator& narrator) {
  std::vector<std::string> values;
  values.reserve(finding.shown.size());
  for (const VariableId id : finding.shown) values.push_back(narrator.value(finding.witness, id));
  return values;
}

void tell_findings(const std::vector<Result>& results, const Narrator& narrator, Lines& lines) {
  std::map<Status, FindingList> by_status;
  FindingList notes;
  for (const auto* finding : all_findings(results))
    (is_note(finding->kind) ? notes : by_status[status_of(*finding)]).push_back(finding);
  for (const Status status : {Status::reachable, Status::open}) {
    for (const auto* finding : by_status[status]) tell_in_full(*finding, narrator, lines);
  }
  tell_folded("notes:", notes, narrator, lines);
  tell_folded("restricted:", by_status[Status::restricted], narrator, lines);
  tell_folded("proved unreachable:", by_status[Status::unreachable], narrator, lines);
}

void tabulate_findings(const std::vector<Result>& results, Lines& lines) {
  std::map<Kind, std::array<std::size_t, 4>> counts;
  for (const auto* finding : all_findings(results)) {
    if (!is_note(finding->kind))
      ++counts[finding->kind].at(static_cast<std::size_t>(status_of(*finding)));
  }
  if (counts.empty()) return;
  constexpr const char* row = "{:20}{:>10}{:>7}{:>12}{:>13}";
  lines.add("");
  lines.add(fmt::format(row, "findings", "reachable", "open", "restricted", "unreachable"));
  for (const auto& [kind, count] : counts)
    lines.add(fmt::format(row, name_of(kind), count[0], count[1], count[2], count[3]));
}

}  // namespace unplait
