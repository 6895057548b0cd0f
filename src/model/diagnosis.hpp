// Questions about what an observer of alarms can know. docs/diagnosis.md defines them.
#pragma once

#include "model/system.hpp"
#include "model/temporal.hpp"

namespace unplait {

using AlarmId = Id<struct AlarmTag>;

/// The observed actions. Those that traces show under one name raise the same alarm.
struct Alarms {
  Table<AlarmId, std::string> names;
  Table<ActionId, std::optional<AlarmId>> raised;

  [[nodiscard]] std::optional<AlarmId> of(ActionId id) const {
    return id.index() < raised.size() ? raised[id] : std::nullopt;
  }
};

/// No two (fair) runs of LTL raise the same alarms, one with an action of the fault and one
/// without.
struct Diagnosable {
  Alarms alarms;
  std::vector<ActionId> fault;  ///< In increasing order.
  Fairness fairness = Fairness::none;
};

/// About the explanations of some alarms. An explanation is a run that raises each sensor's alarms
/// in their order and no others, and whose every step is an alarm or a cause of one.
struct Diagnosis {
  enum class Thesis : std::uint8_t {
    explained,  ///< There is one.
    certain,    ///< Each has an action of the fault.
    excluded,   ///< None has.
  };

  Thesis thesis = Thesis::explained;
  Alarms alarms;
  std::vector<std::vector<AlarmId>> seen;  ///< For each sensor. No two have an alarm in common.
  /// How many an explanation must raise. With fewer than all, it leaves out the last of some
  /// sensors.
  std::size_t length = 0;
  std::vector<ActionId> fault;  ///< In increasing order.
};

}  // namespace unplait
