#include "command/drawing.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <map>
#include <thread>

#include "base/text.hpp"
#include "lang/net/dot.hpp"
#include "lang/prefix/writers.hpp"
#include "model/net_shape.hpp"
#include "model/sketch.hpp"
#include "report/markup.hpp"
#include "view/product/product.hpp"

namespace unplait {
namespace {

constexpr std::size_t most_drawn_nodes = 600;
constexpr std::size_t most_drawn_product_nodes = 100;
constexpr std::size_t most_nodes_with_curves = 60;
constexpr std::chrono::seconds drawing_time{3};

void require_drawable(std::string_view what, std::size_t nodes) {
  if (nodes <= most_drawn_nodes) return;
  throw Obstacle{fmt::format("the {} has {} nodes, and at most {} are drawn", what,
                             group_digits(std::to_string(nodes)), most_drawn_nodes)};
}

std::string laid_out(const std::string& graph, const std::string& layout, const Context& context) {
  std::string text = as_characters(graph);
  text.insert(text.find('\n'),
              layout + "fontname=Helvetica; node [fontname=Helvetica, margin=0.05, height=0.35];");
  return draw_svg(text, context);
}

/// Nodes that share a position, as the parts of WoPeD's operators do, are stacked. Empty if most
/// do, since then no editor has placed them.
std::string positions_in(const Sketch& sketch) {
  constexpr double scale = 1.6;
  constexpr double stacking = 45;
  std::map<std::pair<double, double>, int> taken;
  std::string text;
  for (const auto* points : {&sketch.places, &sketch.transitions}) {
    for (std::size_t at = 0; at < points->size(); ++at) {
      const auto [x, y] = (*points)[at];
      text += fmt::format("{}{} [pos=\"{:.0f},{:.0f}\"];", points == &sketch.places ? 'p' : 't', at,
                          x * scale, -y * scale - stacking * taken[{x, y}]++);
    }
  }
  return 2 * taken.size() > sketch.places.size() + sketch.transitions.size() ? text : "";
}

/// Ranks would stretch the cycles of a net into one long chain, so it is laid out by springs.
std::string laid_out(NetOutline outline, const Context& context, const Sketch& sketch = {}) {
  Net& net = outline.net;
  for (Place& place : net.places) place.tokens = 1;
  const bool curved = net.places.size() + net.transitions.size() <= most_nodes_with_curves;
  std::string notes = positions_in(sketch);
  const std::string layout =
      !notes.empty()
          ? fmt::format(R"(layout=nop; overlap=vpsc; sep="+8"; splines={};)", curved)
          : fmt::format(R"(layout=neato; overlap=vpsc; sep="+10"; splines={}; edge [len=1.35];)",
                        curved);
  for (std::size_t at = 0; at < sketch.silent.size(); ++at) {
    if (sketch.silent[at]) notes += fmt::format(R"(t{} [style=dashed, label="", width=0.2];)", at);
  }
  std::string graph = write_net_dot(net, outline.resets);
  return laid_out(graph.insert(graph.rfind('}'), notes), layout, context);
}

Drawing net_drawing(const System& system, const Sketch& sketch, const Context& context) {
  require_drawable("net", system.variables.size() + system.actions.size());
  Drawing drawing{.svg = laid_out(net_outline(system), context, sketch)};
  for (const VariableId id : system.variables.ids()) drawing.places.push_back({id});
  for (const ActionId id : system.actions.ids()) drawing.transitions.push_back({{id, {0}}});
  return drawing;
}

/// A larger product is harder to read than the model's text, so its absence needs no excuse.
Drawing product_drawing(const System& system, Context& context) try {
  double values = 0;
  for (const Variable& variable : system.variables)
    values += static_cast<double>(variable.type.max) - static_cast<double>(variable.type.min) + 1;
  if (values > most_drawn_product_nodes || !system.script.stories.empty()) return {};
  const Product product = closed_product_view(system, context);
  if (product.net.places.size() + product.net.transitions.size() > most_drawn_product_nodes)
    return {};

  // The page starts from an initial state, so the choice of one is left out.
  Drawing drawing;
  Net net;
  Table<PlaceId, PlaceId> renamed(product.net.places.size());
  for (const PlaceId id : product.net.places.ids()) {
    if (!product.facts[id]) continue;
    renamed[id] = net.places.add(product.net.places[id]);
    drawing.places.push_back({product.facts[id]->variable, product.facts[id]->value});
  }
  for (const TransitionId id : product.net.transitions.ids()) {
    if (product.meanings[id].kind != Meaning::Kind::step) continue;
    Transition& transition = net.transitions[net.transitions.add(product.net.transitions[id])];
    for (std::vector<Arc>* arcs : {&transition.inputs, &transition.outputs, &transition.reads}) {
      std::erase_if(*arcs, [&](const Arc& arc) { return !product.facts[arc.place]; });
      for (Arc& arc : *arcs) arc.place = renamed[arc.place];
    }
    auto& needs =
        drawing.transitions.emplace_back(Drawing::Transition{product.meanings[id].step}).needs;
    for (const std::vector<Arc>* arcs : {&transition.inputs, &transition.reads}) {
      for (const Arc& arc : *arcs) needs.push_back(arc.place.index());
    }
  }
  drawing.svg = laid_out(NetOutline{std::move(net)}, context);
  return drawing;
} catch (const Obstacle&) {
  return {};
}

}  // namespace

Drawing drawing_for(const Report& report) {
  Context context;
  const std::jthread timer{[&context](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_for(lock, stop, drawing_time, [] { return false; });
    context.interrupt();
  }};
  try {
    if (report.prefix) {
      require_drawable("prefix", report.prefix->conditions.size() + report.prefix->events.size());
      return {.svg =
                  laid_out(write_prefix_dot(*report.prefix), "rankdir=LR; ranksep=0.3;", context)};
    }
    if (report.system == nullptr) return {};
    return has_only_places(*report.system)
               ? net_drawing(*report.system, report.sketch ? *report.sketch : Sketch{}, context)
               : product_drawing(*report.system, context);
  } catch (const Unfinished& obstacle) {
    return {.obstacle = context.halted() ? "its layout takes too long" : obstacle.what()};
  }
}

}  // namespace unplait
