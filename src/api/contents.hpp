// What stands behind a public report.
#pragma once

#include <unplait/unplait.hpp>

#include "command/roster.hpp"
#include "flags/arguments.hpp"
#include "report/report.hpp"

namespace unplait {

struct api::Report::Contents {
  std::shared_ptr<const void> owner;  ///< Of the model that the report points into.
  unplait::Report report;
  Style style = Style::text;
  std::optional<std::string> help;  ///< Takes the report's place.
  unplait::Figures printed;      ///< Those that the listener already has the contest's lines for.
  std::optional<Roster> roster;  ///< Takes the report's place.
  std::vector<Result> roster_results;  ///< Made while each model was still there.
  bool has_printed_lines = false;
};

[[nodiscard]] api::Verdict public_verdict(Outcome outcome);
[[nodiscard]] std::vector<api::Result> public_results(const Report& report, bool with_evidence);

}  // namespace unplait
