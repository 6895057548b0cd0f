#include "model/waiting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace unplait {
namespace {

constexpr std::size_t most_states = 100'000;

std::vector<Value> values_of(const State& state) { return {state.begin(), state.end()}; }

}  // namespace

bool Waiting::ends(const State& start) {
  const std::scoped_lock lock{mutex_};
  if (known_.size() > 4 * most_states) known_.clear();
  const auto is_own = [&](const Step& step) {
    return system_.actions[step.action].control != Control::environment;
  };
  std::vector<std::pair<State, std::size_t>> found{{start, 0}};  // each with its parent
  std::set seen{values_of(start)};
  for (std::size_t at = 0; at < found.size(); ++at) {
    const State state = found[at].first;
    const auto known = known_.find(values_of(state));
    if (known != known_.end() && !known->second) continue;
    const auto steps = known == known_.end() ? steps_from(system_, state) : std::vector<Step>{};
    if (known != known_.end() || std::ranges::any_of(steps, is_own)) {
      for (; at != 0; at = found[at].second) known_.emplace(values_of(found[at].first), true);
      known_.emplace(values_of(start), true);
      return true;
    }
    for (const Step& step : steps) {
      StepResult result = take(system_, state, step);
      auto* next = std::get_if<State>(&result);
      if (next != nullptr && seen.insert(values_of(*next)).second)
        found.emplace_back(std::move(*next), at);
    }
    if (found.size() > most_states)
      throw Obstacle{fmt::format("the environment alone leads to over {} states", most_states)};
  }
  for (const std::vector<Value>& values : seen) known_.emplace(values, false);
  return false;
}

}  // namespace unplait
