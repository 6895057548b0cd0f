#include "engine/symbolic/clocks.hpp"

#include <algorithm>

namespace unplait::symbolic {
namespace {

std::optional<VariableId> clock_raised_by(const Participant& participant, const System& system,
                                          const VariableSet& clocks) {
  if (participant.edges.empty() || participant.edges[0].effect.empty()) return std::nullopt;
  for (const Assignment& assignment : participant.edges[0].effect[0]) {
    const VariableId id = system.expressions[assignment.target].variable();
    if (std::ranges::binary_search(clocks, id)) return id;
  }
  return std::nullopt;
}

}  // namespace

System without_clocks(System system, const VariableSet& clocks) {
  for (Action& action : system.actions) {
    std::erase_if(action.participants, [&](const Participant& participant) {
      return clock_raised_by(participant, system, clocks).has_value();
    });
  }
  return system;
}

std::vector<VariableOrder> orders_with_clocks(const System& system, const VariableSet& clocks,
                                              Context& context) {
  ReadCollector reads{system.expressions};
  Table<VariableId, std::vector<VariableId>> clocks_beside(system.variables.size());
  for (const Action& action : system.actions) {
    std::optional<VariableId> clock;
    for (const Participant& participant : action.participants) {
      if (!clock) clock = clock_raised_by(participant, system, clocks);
      for (const Edge& edge : participant.edges) reads.add(edge);
    }
    for (const VariableId id : reads.take()) {
      if (clock && id != *clock) clocks_beside[id].push_back(*clock);
    }
  }
  std::vector<VariableOrder> orders;
  for (const VariableOrder& plain : variable_orders(without_clocks(system, clocks), context)) {
    VariableOrder order;
    Table<VariableId, char> placed(system.variables.size());
    const auto place = [&](VariableId id) {
      if (std::exchange(placed[id], 1) == 0) order.push_back(id);
    };
    if (clocks.size() == 1) place(clocks[0]);
    for (const VariableId id : plain) {
      std::ranges::for_each(clocks_beside[id], place);
      if (!std::ranges::binary_search(clocks, id)) place(id);
    }
    std::ranges::for_each(clocks, place);
    if (std::ranges::count(orders, order) == 0) orders.push_back(std::move(order));
  }
  return orders;
}

Run run_along_clocks(Exploration& exploration, const VariableSet& clocks, const Bdd& target) {
  const RelationView& view = exploration.view();
  const relation::Encoding& encoding = view.encoding();
  std::vector<ActionId> ticking;
  std::vector<ActionId> others;
  for (const ActionId id : view.actions().ids())
    (overlap(view.actions()[id].writes, clocks) ? ticking : others).push_back(id);
  const Events ticks{view, std::move(ticking)};
  const Events pauses{view, std::move(others)};
  const Bdd& reached = exploration.reached();
  const auto set_of = [&](const dd::Bits& bits) { return Bdd::of_state(encoding.manager(), bits); };

  Run run{.end = exploration.member(target & reached)};
  dd::Bits here = encoding.encode(run.end);
  std::vector<Step> backward;
  while (true) {
    exploration.context().poll();
    std::vector<Bdd> rings{set_of(here)};
    Bdd sources = exploration.nothing();
    while (!rings.back().meets(view.initial())) {
      sources = ticks.relations.image(Direction::backward, rings.back(), reached);
      if (!sources.is_false()) break;
      rings.push_back(rings.back() |
                      pauses.relations.image(Direction::backward, rings.back(), reached));
      if (rings.back() == rings[rings.size() - 2])
        throw InternalError{"a reachable state has no run"};
    }
    const bool is_start = sources.is_false();
    here = (is_start ? rings.back() & view.initial() : sources).member(here);
    if (is_start) rings.pop_back();
    std::vector<Step> steps;
    dd::Bits bits = here;
    for (; !rings.empty(); rings.pop_back()) {
      const Events& events = steps.empty() && !is_start ? ticks : pauses;
      const State source = encoding.decode(bits);
      bits = events.relations.image(Direction::forward, set_of(bits), rings.back()).member(bits);
      steps.push_back(step_between(view, events.actions, source, encoding.decode(bits)));
    }
    backward.insert(backward.end(), steps.rbegin(), steps.rend());
    if (is_start) break;
  }
  run.trace = {encoding.decode(here), {backward.rbegin(), backward.rend()}};
  return run;
}

}  // namespace unplait::symbolic
