// One `check` of many models. Each has a process, and the limits, of its own.
#pragma once

#include <functional>

#include "command/request.hpp"
#include "report/report.hpp"

namespace unplait {

struct Roster {
  Outcome outcome = Outcome::holds;  ///< A model that is refused counts as unknown.
  std::string lines;                 ///< One for each model.
  std::string summary;
  Figures totals;
  std::string json;
  std::optional<std::string> internal_error;
};

struct RosterListeners {
  std::function<void(const std::string&)> line;        ///< May be empty.
  std::function<void(const std::string&)> diagnostic;  ///< Hears those of each model.
  /// Runs in the model's process, and gives what the next one hears.
  std::function<std::string(const Report&)> summarise;
  std::function<void(const std::string& model, const std::string& summary)> summary;
};

/// Writes the JUnit file. `whole` has the limits, and says when to stop. Throws BadInput.
[[nodiscard]] Roster check_each(const Request& request, bool wants_json, const Context& whole,
                                const RosterListeners& listeners, Diagnostics& diagnostics);

}  // namespace unplait
