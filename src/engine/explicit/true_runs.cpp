#include "engine/explicit/true_runs.hpp"

namespace unplait::search {

/// The system's own steps come first, since changes of inputs alone make no loop.
std::pair<Step, State> TrueRuns::step_to(const State& source,
                                         const std::function<bool(const State&)>& is_wanted) const {
  context_.poll();
  std::vector<Step> steps = steps_from(system_, source);
  std::ranges::stable_partition(steps, [&](const Step& step) {
    return system_.actions[step.action].control != Control::environment;
  });
  for (Step& step : steps) {
    StepResult result = take(system_, source, step);
    if (auto* next = std::get_if<State>(&result); next != nullptr && is_wanted(*next))
      return {std::move(step), std::move(*next)};
  }
  throw InternalError{"a path through representatives is no run"};
}

void TrueRuns::follow(const std::vector<State>& path, Renaming& names, std::vector<State>& run) {
  for (std::size_t at = 1; at < path.size(); ++at) {
    Renaming chosen;
    const auto is_next = [&](const State& state) {
      chosen = representatives_.renaming_of(state);
      return renamings_.renamed(state, chosen) == path[at];
    };
    run.push_back(renamings_.renamed(step_to(path[at - 1], is_next).second, names));
    const Renaming before = names;
    for (Point point = 0; point < names.size(); ++point) names[chosen[point]] = before[point];
  }
}

std::vector<Step> TrueRuns::steps_along(const std::vector<State>& run) const {
  std::vector<Step> steps;
  for (std::size_t at = 1; at < run.size(); ++at) {
    const auto is_next = [&](const State& state) { return state == run[at]; };
    steps.push_back(step_to(run[at - 1], is_next).first);
  }
  return steps;
}

Trace TrueRuns::trace_along(const std::vector<State>& path) {
  Renaming names = renamings_.identity();
  std::vector<State> run{path.front()};
  follow(path, names, run);
  const Renaming back = inverse_of(names);
  for (State& state : run) state = renamings_.renamed(state, back);
  return {run.front(), steps_along(run)};
}

std::vector<Step> TrueRuns::loop_along(const std::vector<State>& cycle) {
  Renaming names = renamings_.identity();
  std::vector<State> run{cycle.front()};
  do {
    follow(cycle, names, run);
  } while (run.back() != run.front());
  return steps_along(run);
}

}  // namespace unplait::search
