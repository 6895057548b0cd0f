#include "lang/net/dot.hpp"

#include <fmt/core.h>

#include "syntax/dot.hpp"

namespace unplait {
namespace {

std::string tokens_label(Value tokens) {
  if (tokens == 0) return "";
  return tokens == 1 ? "•" : std::to_string(tokens);
}

std::string arcs_of(const Transition& transition, TransitionId id) {
  std::string text;
  const auto draw = [&](const std::vector<Arc>& arcs, bool from_place, std::string_view head) {
    for (const Arc& arc : arcs) {
      std::string source = fmt::format("p{}", arc.place.index());
      std::string target = fmt::format("t{}", id.index());
      if (!from_place) source.swap(target);
      text += fmt::format("  {} -> {}", source, target);
      if (!head.empty()) text += fmt::format(" [arrowhead={}]", head);
      if (arc.weight != 1) text += fmt::format(" [label=\"{}\"]", arc.weight);
      text += ";\n";
    }
  };
  draw(transition.inputs, true, "");
  draw(transition.reads, true, "none");
  draw(transition.inhibitors, true, "odot");
  draw(transition.outputs, false, "");
  return text;
}

}  // namespace

std::string write_net_dot(const Net& net, const std::vector<ResetArc>& resets) {
  std::string text = "digraph net {\n  node [shape=ellipse];\n";
  for (const PlaceId id : net.places.ids()) {
    const Place& place = net.places[id];
    text += fmt::format("  p{} [label={}];\n", id.index(),
                        dot_label(display_name(place), tokens_label(place.tokens)));
  }
  text += "  node [shape=box];\n";
  const bool is_ranked = has_priorities(net);
  for (const TransitionId id : net.transitions.ids()) {
    const Transition& transition = net.transitions[id];
    const char* rank = !is_ranked || transition.urgency == Urgency::plain ? ""
                       : transition.urgency == Urgency::immediate         ? "(goes first)"
                                                                          : "(gives way)";
    text +=
        fmt::format("  t{} [label={}];\n", id.index(), dot_label(display_name(transition), rank));
    text += arcs_of(transition, id);
  }
  for (const auto& [transition, place] : resets)
    text +=
        fmt::format("  p{} -> t{} [arrowhead=normalnormal];\n", place.index(), transition.index());
  return text + "}\n";
}

}  // namespace unplait
