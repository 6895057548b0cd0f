// Some questions hold of any model in which their subject never occurs: a fault that is to be
// diagnosed, or the edges of a circuit. That it can occur is one more property of the task.
//
// Checked by: CircuitsDifferentialTest, DiagnoseTest.
#pragma once

#include <map>

#include "question/query.hpp"

namespace unplait {

struct Occurrence {
  PropertyId property;
  const char* if_never;
  const char* if_open;  ///< The reason why it is open follows.
  std::vector<ActionId> fault;

  /// For a state that meets the property, in which the system's constraint may yet stop the fault.
  [[nodiscard]] bool is_possible_in(const State& state, const System& system) const;
};

class Occurrences {
public:
  /// Adds the property that the question needs, if any. The question must not lie in the task.
  void pose_for(Query::Kind kind, const Question& question, Task& task);

  /// Null if a "holds" needs none.
  [[nodiscard]] const Occurrence* needed_by(Query::Kind kind, const Question& question) const;

private:
  void add_fault(const std::vector<ActionId>& fault, Task& task);
  void add_edges(bool only_local, Task& task);

  std::map<std::vector<ActionId>, Occurrence> faults_;
  std::map<bool, Occurrence> edges_;  // by whether only local signals count
};

}  // namespace unplait
