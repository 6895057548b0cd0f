// Whether the environment alone can lead to a state in which the system has a step.
//
// Invariant: each remembered state has its final answer. A search stops at the first such state
// that ends the wait, so a long wait is walked once and not from each of its states.
#pragma once

#include <map>
#include <mutex>

#include "model/semantics.hpp"

namespace unplait {

/// Threads may share it.
class Waiting {
public:
  explicit Waiting(const System& system) : system_{system} {}

  /// Throws an Obstacle if the environment leads to too many states.
  [[nodiscard]] bool ends(const State& start);

private:
  const System& system_;
  std::mutex mutex_;
  std::map<std::vector<Value>, bool> known_;
};

}  // namespace unplait
