#include "syntax/net_atoms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/spelling.hpp"

namespace unplait {
template <class Nodes>
NetAtoms::Names NetAtoms::names_of(std::string_view kind, const Nodes& nodes) {
  Names names{kind};
  const auto add = [&](std::string_view name, std::size_t index) {
    if (!name.empty() && names.index.emplace(name, index).second) names.in_order.push_back(name);
  };
  for (const auto id : nodes.ids()) add(nodes[id].name, id.index());
  for (const auto id : nodes.ids()) add(nodes[id].caption, id.index());
  return names;
}

NetAtoms::NetAtoms(System& system, Diagnostics& diagnostics)
    : system_{system},
      diagnostics_{diagnostics},
      places_{names_of("place", system.variables)},
      transitions_{names_of("transition", system.actions)} {}

std::optional<std::size_t> NetAtoms::find(std::string_view name, Span span, const Names& wanted,
                                          const Names& others) {
  if (const auto found = wanted.index.find(name); found != wanted.index.end()) return found->second;
  std::string message = unknown_name(wanted.kind, name, wanted.in_order);
  const auto longer = std::ranges::find_if(wanted.in_order, [&](std::string_view other) {
    return other.starts_with(name) && other.find_first_of(" -.") == name.size();
  });
  if (others.index.contains(name)) {
    message = fmt::format("'{}' is a {}, not a {}", name, others.kind, wanted.kind);
    if (&wanted == &places_) message += "; a condition on it is written enabled(...)";
  } else if (longer != wanted.in_order.end()) {
    message = fmt::format("unknown {} '{}'; a name such as \"{}\" needs its double quotes",
                          wanted.kind, name, *longer);
  }
  diagnostics_.error(span, std::move(message));
  return std::nullopt;
}

ExprId NetAtoms::guard_of(const Action& transition, Span span) {
  const bool has_one_edge =
      transition.participants.size() == 1 && transition.participants[0].edges.size() == 1;
  if (!has_one_edge || !transition.parameters.empty() ||
      transition.control == Control::environment || system_.constraint != Expressions::truth ||
      system_.transient != Expressions::falsity)
    diagnostics_.fail(span, fmt::format("this is about a net, and '{}' is no transition of one",
                                        transition.name));
  return transition.participants[0].edges[0].guard;
}

ExprId NetAtoms::tokens(std::string_view place, Span span) {
  const auto index = find(place, span, places_, transitions_);
  return index ? system_.expressions.variable(VariableId{*index}) : Expressions::falsity;
}

ExprId NetAtoms::enabled(std::string_view transition, Span span) {
  const auto index = find(transition, span, transitions_, places_);
  return index ? guard_of(system_.actions[ActionId{*index}], span) : Expressions::falsity;
}

ExprId NetAtoms::deadlock(Span span) {
  std::vector<ExprId> guards;
  guards.reserve(system_.actions.size());
  for (const Action& transition : system_.actions) guards.push_back(guard_of(transition, span));
  return system_.expressions.logical_not(system_.expressions.any(guards));
}

}  // namespace unplait
