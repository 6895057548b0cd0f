// Checks the runs that answer questions about alarms. Neither the twin plant nor the model with the
// alarms has a part in that.
//
// Checked by: DiagnoseTest.
#pragma once

#include "check/replay.hpp"
#include "model/diagnosis.hpp"

namespace unplait {

[[nodiscard]] std::vector<AlarmId> alarms_in(std::span<const Step> steps, const Alarms& alarms);

/// Why the evidence is not two (fair) runs that the alarms cannot tell apart, if it is not.
[[nodiscard]] std::optional<Flaw> find_twins_flaw(const System& system, const Diagnosable& asked,
                                                  const Evidence& evidence);

/// Why it is no explanation that settles the question, if it is none.
[[nodiscard]] std::optional<Flaw> find_explanation_flaw(const System& system,
                                                        const Diagnosis& asked,
                                                        const Evidence& evidence);

}  // namespace unplait
