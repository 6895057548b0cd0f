#include "syntax/dot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lang/prefix/writers.hpp"

namespace unplait {
namespace {

constexpr std::size_t longest_spelled_history = 10;

/// A line of a label for each history. Long ones leave out the events that all of them have.
std::string history_lines(const Event& event) {
  std::map<EventId, std::size_t> holders;
  bool are_long = false;
  for (const ShownHistory& history : event.shown) {
    for (const EventId id : history.events) ++holders[id];
    are_long = are_long || history.events.size() > longest_spelled_history;
  }
  std::string lines;
  for (const ShownHistory& history : event.shown) {
    std::string members;
    std::size_t spelled = 0;
    for (const EventId id : history.events) {
      if (spelled == longest_spelled_history) break;
      if (are_long && holders[id] == event.shown.size()) continue;
      members += fmt::format("{}e{}", spelled++ > 0 ? ", " : "", id.index());
    }
    lines += "\\n{" + members + '}';
    const std::size_t rest = history.events.size() - spelled;
    if (rest > 0) lines += fmt::format(" + {}", rest);
    if (history.is_cutoff) lines += " cut off";
  }
  if (!event.shown.empty() && event.shown.size() < event.histories) {
    lines += fmt::format("\\nand {} more", event.histories - event.shown.size());
  }
  return lines;
}

std::string event_node(const OccurrenceNet& prefix, EventId id) {
  const Event& event = prefix.events[id];
  std::string detail = fmt::format("e{}", id.index());
  std::string_view style;
  if (event.is_cutoff()) {
    detail += ", cut-off by " +
              (event.partner ? fmt::format("e{}", event.partner->index()) : "the start");
    style = ", style=\"filled,dashed\", fillcolor=gray80";
  } else if (event.cutoffs > 0) {
    detail += fmt::format(", {} of {} histories cut off", event.cutoffs, event.histories);
    style = ", style=filled, fillcolor=gray93";
  }
  std::string label = dot_label(prefix.transition_names[event.transition], detail);
  label.insert(label.size() - 1, history_lines(event));
  return fmt::format("  e{} [label={}{}];\n", id.index(), label, style);
}

/// A box around the conditions of each process, and the events that consume only those.
std::string lane_clusters(const OccurrenceNet& prefix) {
  std::map<std::string, std::string> members;
  const auto lane_of = [&](ConditionId id) -> std::optional<std::string> {
    const PlaceId place = prefix.conditions[id].place;
    if (place.index() >= prefix.place_lanes.size()) return std::nullopt;
    return prefix.place_lanes[place];
  };
  for (const ConditionId id : prefix.conditions.ids()) {
    if (const auto lane = lane_of(id)) members[*lane] += fmt::format(" c{};", id.index());
  }
  for (const EventId id : prefix.events.ids()) {
    const auto& preset = prefix.events[id].preset;
    const auto lane = preset.empty() ? std::nullopt : lane_of(preset[0]);
    if (lane && std::ranges::all_of(preset, [&](ConditionId in) { return lane_of(in) == lane; })) {
      members[*lane] += fmt::format(" e{};", id.index());
    }
  }
  std::string text = members.empty() ? "" : "  newrank=true;\n";
  std::size_t number = 0;
  for (const auto& [lane, nodes] : members) {
    text += fmt::format("  subgraph cluster_{} {{ label={}; color=gray60;{} }}\n", number++,
                        dot_label(lane), nodes);
  }
  return text;
}

}  // namespace

std::string write_prefix_dot(const OccurrenceNet& prefix) {
  std::string text = "digraph prefix {\n  node [shape=ellipse];\n";
  for (const ConditionId id : prefix.conditions.ids()) {
    const std::string& place = prefix.place_names[prefix.conditions[id].place];
    const std::string node = fmt::format("c{}", id.index());
    text += fmt::format("  {} [label={}];\n", node, dot_label(place, node));
  }
  text += "  node [shape=box];\n";
  for (const EventId id : prefix.events.ids()) {
    const Event& event = prefix.events[id];
    text += event_node(prefix, id);
    for (const ConditionId condition : event.preset) {
      text += fmt::format("  c{} -> e{};\n", condition.index(), id.index());
    }
    for (const ConditionId condition : event.context) {
      text += fmt::format("  c{} -> e{} [arrowhead=none];\n", condition.index(), id.index());
    }
    for (const ConditionId condition : event.postset) {
      text += fmt::format("  e{} -> c{};\n", id.index(), condition.index());
    }
  }
  return text + lane_clusters(prefix) + "}\n";
}

}  // namespace unplait
