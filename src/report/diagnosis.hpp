// What the results of `diagnose` say together, and the text for questions about alarms.
#pragma once

#include "report/narrator.hpp"
#include "report/report.hpp"

namespace unplait {

/// The two results about one fault.
struct FaultFinding {
  std::string name;         ///< `fault`, then `fault-2` and so on.
  std::string_view status;  ///< `certain`, `possible`, `excluded` or `unknown`.
  const Result* excluded;   ///< Is violated by an explanation with the fault.
  const Result* certain;    ///< Is violated by one without.
};

[[nodiscard]] std::vector<FaultFinding> fault_findings(const Report& report);

/// Whether it is one of those two, of which neither outcome is a failure.
[[nodiscard]] bool is_side_of_a_fault(const Result& result);

/// Drops the results about faults if the alarms have no explanation.
void drop_idle_sides(std::vector<Result>& results);

/// The status of each fault, or the length of the longest part.
[[nodiscard]] Figures diagnosis_figures(const Report& report);

/// Such as "explanation with the fault: none (exhaustive search by unfold)", as label and text.
[[nodiscard]] Figure side_of(const Result& result);

/// A sentence on what the run of `explained` or `longest-part` explains.
[[nodiscard]] std::string explanation_moral(const Diagnosis& asked, const Trace& trace);

void tell_faults(const Report& report, Lines& lines);
void tell_twins(const Twins& twins, const Diagnosable& asked, const Narrator& narrator,
                Lines& lines);

}  // namespace unplait
