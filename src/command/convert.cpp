#include "command/commands.hpp"
#include "command/drawing.hpp"
#include "command/output_file.hpp"
#include "command/premises.hpp"
#include "command/writers.hpp"
#include "lang/net/dot.hpp"
#include "pose/fair_net.hpp"
#include "pose/questions.hpp"
#include "transform/monitored.hpp"

namespace unplait {
namespace {

std::vector<OutputFormat<Task>> model_formats(const Request& request, Session& session) {
  Context& context = session.context;
  std::vector<OutputFormat<Task>> formats;
  for (const ModelWriter& writer : model_writers()) {
    const auto write = [&, writer](const Task& task) {
      if (task.system.surplus)
        throw Obstacle{"it would lose the net's timing; give --untimed if that is meant"};
      if (has_fair_transitions(*session.scope))
        throw Obstacle{"it would lose the fairness of the net's transitions"};
      const bool is_net = writer.writes_net || task.system.circuit;
      if (const auto why = is_net ? why_no_net(task.system, context) : std::nullopt)
        throw Obstacle{*why};
      return writer.write(task, request);
    };
    formats.push_back({writer.extension, write});
  }
  const auto dot = [&](const Task& task) {
    const NetOutline outline = requested_net(task, request);
    return write_net_dot(outline.net, outline.resets);
  };
  formats.push_back({".dot", dot});
  formats.push_back(
      {".svg", [&context, dot](const Task& task) { return draw_svg(dot(task), context); }});
  return formats;
}

void warn_if_protocols_split(const Request& request, Session& session) {
  if (extension_of(request.output) != ".plait") return;
  std::set<std::pair<std::vector<AgentId>, std::string_view>> seen;
  for (const Action& action : session.task.system.actions) {
    if (!action.name.ends_with(')') || action.protocol.empty() ||
        seen.emplace(action.agents, action.protocol).second)
      continue;
    return session.diagnostics.warning(
        action.span,
        "each instance becomes a protocol of its own, so --consistency can find more overlaps");
  }
}

}  // namespace

Report run_convert(const Request& request, Session& session) {
  Output<Task> output{request.output, model_formats(request, session), session};
  load(request, session);
  warn_if_protocols_split(request, session);
  if (request.queries.empty()) {
    output.save(session.task);
  } else {
    const Property asked = ask(request.queries[0], session)[0].property;
    if (!is_one_of<Causal>(asked.question))
      session.diagnostics.fail({}, "only a causal property has a monitor");
    session.task.properties = {};
    const PropertyId id = session.task.properties.add({asked.name, asked.question});
    output.save(monitored(session.task, id, std::nullopt).task);
  }
  return {.written = request.output};
}

}  // namespace unplait
