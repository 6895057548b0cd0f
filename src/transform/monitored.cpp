#include "transform/monitored.hpp"

#include "question/causal_monitor.hpp"

namespace unplait {

Variant monitored(const Task& task, PropertyId id, std::optional<std::size_t> which) {
  const System& system = task.system;
  Variant variant{.task = task, .description = "the model with its monitor"};
  variant.task.properties[id].question =
      add_monitor(variant.task.system, std::get<Causal>(task.properties[id].question), which);
  variant.lift = [&system](PropertyId, Claim claim, Context&) {
    edit_runs(
        claim.evidence, [&](State& start) { start.resize(system.variables.size()); },
        [&](Step& step) { step.edges.resize(system.actions[step.action].participants.size()); });
    claim.certificate = infer("monitor", {}, {claim.certificate});
    return claim;
  };
  return variant;
}

}  // namespace unplait
