#include "engine/explicit/parents.hpp"

namespace unplait::search {

Trace trace_to(StateId target, const Parents& parents, StateSpace& space) {
  std::vector<StateId> path{target};
  while (parents[path.back()] != StateId{}) path.push_back(parents[path.back()]);
  space.program().context().report_progress(path.size() - 1, "steps of a run that was found");
  if (auto runs = space.true_runs()) {
    std::vector<State> states;
    for (; !path.empty(); path.pop_back()) states.push_back(space.state(path.back()));
    return runs->trace_along(states);
  }
  Trace trace{space.state(path.back())};
  for (std::size_t at = path.size() - 1; at > 0; --at)
    space.add_steps(space.state(path[at]), space.state(path[at - 1]), std::nullopt, trace.steps);
  return trace;
}

}  // namespace unplait::search
