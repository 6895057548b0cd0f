#include "report/audit_text.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace unplait {

void tell_finding(const audit::Finding& finding, const Narrator& narrator, Lines& lines) {
  constexpr std::size_t most_runs = 10;
  const bool decided = finding.outcome != Outcome::unknown;
  lines.add(fmt::format("{}: {} ({})", finding.name, name_of(finding.outcome),
                        decided ? finding.meaning : finding.explanation));
  for (const auto& [name, value] : finding.figures)
    lines.add(fmt::format("  {}: {}", name, group_digits(value)));
  if (decided && !finding.explanation.empty()) lines.add("  " + finding.explanation);
  for (std::size_t at = 0; at < std::min(most_runs, finding.witness.size()); ++at) {
    const auto& [caption, run] = finding.witness[at];
    lines.add(fmt::format("  Run {}, {}:", at + 1, caption));
    if (const auto* trace = std::get_if<Trace>(&run)) {
      const Ending ending = narrator.tell(*trace, lines);
      lines.add_list(trace->steps.empty() ? "  start:" : "  end:", narrator.state(ending.state));
    } else {
      narrator.tell(std::get<Lasso>(run), lines);
    }
  }
  if (finding.witness.size() > most_runs) {
    lines.add(fmt::format("  ... {} left out; --json gives them all",
                          counted(finding.witness.size() - most_runs, "run")));
  }
}

}  // namespace unplait
