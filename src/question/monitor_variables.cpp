#include "question/monitor_variables.hpp"

namespace unplait {

ExprId MonitorVariables::make(const Key& key, Value most) {
  const auto [entry, fresh] = made_.try_emplace(key);
  if (!fresh) return entry->second;
  const auto& [agent, word] = key;
  const VariableId id =
      system_.add_variable({.name = (agent ? system_.agents[*agent].name + ".#" : "#") + word,
                            .type = most == 1 ? Type::boolean() : Type::range(0, most),
                            .owner = agent,
                            .initial = 0,
                            .observer = are_observers_});
  return entry->second = system_.expressions.variable(id);
}

ExprId MonitorVariables::read(const Key& key) const {
  const auto found = made_.find(key);
  return found != made_.end() ? found->second : Expressions::falsity;
}

std::string numbered(std::string_view word, std::size_t number) {
  return std::string{word} + std::to_string(number);
}

void decline_large_monitor() { throw Obstacle{"the causal monitor would be too large"}; }

}  // namespace unplait
