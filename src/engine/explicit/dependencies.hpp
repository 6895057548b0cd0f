// Which moves can enable, disable or fail to commute with which. All pairs would be too many in a
// large net, so each list is worked out when it is first asked for. Not for sharing among threads.
#pragma once

#include <memory>

#include "engine/explicit/queue_ends.hpp"

namespace unplait::search {

using Footprints = Table<MoveId, Footprint>;
using Moves = std::vector<MoveId>;

class Dependencies {
public:
  struct Test {
    ExprId condition;
    std::optional<Bound> bound;
    std::optional<QueueId> queue;  ///< Of which it reads just the first message.
  };

  Dependencies(const System& system, const Footprints& footprints);

  [[nodiscard]] const std::vector<Test>& tests(MoveId move) const { return tests_[move]; }
  [[nodiscard]] const Moves& fallible() const { return fallible_; }

  /// The other moves that, where both have steps, may change this one's steps or have theirs
  /// changed.
  const Moves& conflicts(MoveId move) {
    if (!conflicts_[move]) conflicts_[move] = find_conflicts(move);
    return *conflicts_[move];
  }
  /// The moves that can make the condition true, or that can make it false.
  const Moves& changers(ExprId condition, bool to_true) {
    auto& known = (to_true ? enablers_ : disablers_)[condition];
    if (!known) known = std::make_unique<Moves>(find_changers(condition, to_true));
    return *known;
  }
  /// Where the test's queue has a message, one of these must occur before the test can become true.
  const Moves& enablers_behind_message(const Test& test) {
    auto& known = behind_message_[test.condition];
    if (!known) known = std::make_unique<Moves>(find_enablers_behind_message(test));
    return *known;
  }
  /// The moves that can change the variable while it has this value. Null unless it is a location.
  [[nodiscard]] const Moves* leavers(VariableId variable, Value value) const {
    return leavers_[variable].empty() ? nullptr : &leavers_[variable][value];
  }

private:
  [[nodiscard]] Moves find_conflicts(MoveId move) const;
  [[nodiscard]] Moves find_changers(ExprId condition, bool to_true);
  [[nodiscard]] Moves find_enablers_behind_message(const Test& test);
  [[nodiscard]] bool interferes(const Footprint& writer, const Footprint& other) const;

  const System& system_;
  const Footprints& footprints_;
  ReadCollector reads_;
  QueueEnds queue_ends_;
  Table<MoveId, std::vector<Test>> tests_;
  Moves fallible_;
  Table<VariableId, Moves> writers_;
  Table<VariableId, Moves> readers_;
  Table<VariableId, std::vector<Moves>> leavers_;
  Table<MoveId, std::optional<Moves>> conflicts_;
  Table<ExprId, std::unique_ptr<Moves>> enablers_;
  Table<ExprId, std::unique_ptr<Moves>> disablers_;
  Table<ExprId, std::unique_ptr<Moves>> behind_message_;
};

}  // namespace unplait::search
