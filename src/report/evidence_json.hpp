// Each kind of evidence as JSON.
#pragma once

#include "report/report.hpp"
#include "report/run_json.hpp"

namespace unplait {

[[nodiscard]] Json figures_json(const Figures& figures);

/// Without a question it is the run of a finding or of an audit.
[[nodiscard]] Json evidence_json(const Evidence& evidence, const Question* question,
                                 const Report& report);
[[nodiscard]] Json trace_json(const Trace& trace, const Question* question, RunWriter& runs);

}  // namespace unplait
