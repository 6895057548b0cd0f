// Reads the alarms that were seen: a list of names, or a table with a column `alarm`.
// docs/diagnosis.md describes both. Checked by: DiagnoseTest.
#pragma once

#include "base/diagnostics.hpp"
#include "model/diagnosis.hpp"

namespace unplait {

inline constexpr std::size_t most_alarms = 100'000;

struct SeenAlarm {
  AlarmId alarm;
  Span span;
};

struct Sensor {
  std::string name;  ///< Empty unless a table gives it.
  std::vector<SeenAlarm> alarms;
};

/// In the order in which they first occur. Throws BadInput.
[[nodiscard]] std::vector<Sensor> read_alarms(FileId file, const Sources& sources,
                                              const System& system, const Alarms& alarms,
                                              Diagnostics& diagnostics);

}  // namespace unplait
