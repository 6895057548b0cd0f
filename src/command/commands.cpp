#include "command/commands.hpp"

#include "command/culprits.hpp"
#include "command/outputs.hpp"
#include "lang/net/expression.hpp"
#include "model/net_outline.hpp"
#include "net/net_view.hpp"
#include "portfolio/worker.hpp"

namespace unplait {
namespace {

Figures net_sizes(const Net& net) {
  std::size_t arcs = 0;
  std::size_t reads = 0;
  std::size_t inhibitors = 0;
  for (const Transition& transition : net.transitions) {
    arcs += transition.inputs.size() + transition.outputs.size();
    reads += transition.reads.size();
    inhibitors += transition.inhibitors.size();
  }
  return {{"places", std::to_string(net.places.size())},
          {"transitions", std::to_string(net.transitions.size())},
          {"arcs", std::to_string(arcs)},
          {"read-arcs", std::to_string(reads)},
          {"inhibitor-arcs", std::to_string(inhibitors)},
          {"units", std::to_string(net.units.size())}};
}

Figures sizes(const Task& task) {
  try {
    const NetView& view = net_of(task);
    if (!view.refusal) return net_sizes(view.net);
    if (!has_only_places(task.system)) return net_sizes(net_shape(task.system));
    const NetOutline outline = net_outline(task.system);
    Figures figures = net_sizes(outline.net);
    if (!outline.resets.empty())
      figures.push_back({"reset-arcs", std::to_string(outline.resets.size())});
    return figures;
  } catch (const Obstacle&) {
    return {{"variables", std::to_string(task.system.variables.size())},
            {"agents", std::to_string(task.system.agents.size())},
            {"actions", std::to_string(task.system.actions.size())},
            {"properties", std::to_string(task.properties.size())}};
  }
}

Report run_info(const Request& request, Session& session) {
  Report report{.language = std::string{load(request, session).name}};
  report.figures = sizes(session.task);
  for (const auto& engine : all_engines()) {
    report.engines.push_back({std::string{engine->name()}, engine->declines(session.task)});
  }
  return report;
}

Report run_command(const Request& request, Session& session) {
  switch (request.command) {
    case Command::check: return run_check(request, session);
    case Command::unfold: return run_unfold(request, session);
    case Command::count: return run_count(request, session);
    case Command::info: return run_info(request, session);
    case Command::replay: return run_replay(request, session);
    case Command::convert: return run_convert(request, session);
    case Command::simulate: return run_simulate(request, session);
    case Command::translate: return run_translate(request, session);
    case Command::diagnose: return run_diagnose(request, session);
    case Command::synthesise: return run_synthesise(request, session);
    case Command::audit: return run_audit(request, session);
  }
  throw InternalError{"there is no such command"};
}

}  // namespace

Report run(const Request& request, Session& session) {
  if (!request.more_models.empty()) session.diagnostics.fail({}, "this takes only one model");
  vet_outputs(request, session.sources, session.diagnostics);
  try {
    Report report = run_command(request, session);
    if (request.command == Command::check) name_culprits(report, session);
    if (const auto* net = dynamic_cast<const NetScope*>(session.scope.get()))
      report.sketch = net->sketch;
    const bool tells_of_runs = request.command != Command::check &&
                               request.command != Command::info &&
                               request.command != Command::convert;
    if (tells_of_runs && session.task.system.surplus)
      report.unfinished = session.task.system.surplus;
    session.flush_diagnostics();
    return session.completed(std::move(report));
  } catch (const Unfinished& obstacle) {
    return session.so_far(obstacle.what());
  } catch (const std::bad_alloc&) {
    return session.so_far(out_of_memory);
  }
}

}  // namespace unplait
