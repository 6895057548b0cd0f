// The variables that a causal monitor adds to a system. Each is named after its agent.
#pragma once

#include <map>

#include "model/system.hpp"

namespace unplait {

class MonitorVariables {
public:
  /// An agent, unless the variable is shared, and a word.
  using Key = std::pair<std::optional<AgentId>, std::string>;

  MonitorVariables(System& system, bool are_observers)
      : system_{system}, are_observers_{are_observers} {}

  /// Made when it is first asked for, with the values from 0, which is the initial one.
  ExprId make(const Key& key, Value most = 1);
  /// The constant 0, if it has not been made.
  [[nodiscard]] ExprId read(const Key& key) const;
  [[nodiscard]] std::size_t size() const { return made_.size(); }

private:
  System& system_;
  bool are_observers_;
  std::map<Key, ExprId> made_;
};

/// Such as `once3`.
[[nodiscard]] std::string numbered(std::string_view word, std::size_t number);

/// Throws the Obstacle of a monitor that is past its limit.
[[noreturn]] void decline_large_monitor();

}  // namespace unplait
