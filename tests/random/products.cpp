#include "random/products.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "random/formulas.hpp"

namespace unplait::random {
namespace {

constexpr int product_states = 3;

ExprId is_at(System& system, AgentId agent, int state) {
  Expressions& table = system.expressions;
  return table.equal(table.variable(*system.agents[agent].location), table.constant(state));
}

Edge product_edge(System& system, AgentId agent, Dice& dice, Cycles cycles) {
  const int last = cycles == Cycles::with ? product_states - 1 : product_states;
  const int from = dice.percent(30) ? 0 : dice.between(0, product_states - 1);
  const int to = cycles == Cycles::with ? dice.between(0, last)
                                        : std::min(from + (dice.percent(85) ? 1 : 2), last);
  Expressions& table = system.expressions;
  Edge edge{is_at(system, agent, from),
            {{{table.variable(*system.agents[agent].location), table.constant(to)}}}};
  if (dice.percent(12)) {
    const ExprId test = is_at(system, dice.pick(system.agents.ids()), dice.between(0, 2));
    edge.guard = table.all({edge.guard, dice.percent(50) ? test : table.logical_not(test)});
  }
  return edge;
}

class CausalBuilder {
public:
  CausalBuilder(System& system, Dice& dice) : system_{system}, dice_{dice} {}

  /// Some actions of one agent.
  EventFormulaId chain() {
    const AgentId agent = dice_.pick(system_.actions[dice_.pick(system_.actions.ids())].agents);
    std::vector<ActionId> actions;
    for (const ActionId id : system_.actions.ids()) {
      if (std::ranges::count(system_.actions[id].agents, agent) == 0) continue;
      if (actions.empty() || dice_.percent(50)) actions.push_back(id);
    }
    return result.parts.add({.kind = Kind::action, .actions = actions});
  }

  EventFormulaId part(int depth) {
    const AgentId agent = dice_.pick(system_.agents.ids());
    if (depth == 0) {
      if (dice_.percent(65)) return chain();
      return result.parts.add(
          {Kind::state, {}, {agent}, {}, is_at(system_, agent, dice_.between(0, 2))});
    }
    const auto inner = [&] { return part(dice_.between(0, depth - 1)); };
    if (looks_ahead && dice_.percent(55)) {
      const EventFormulaId ahead = future(inner, agent);
      return dice_.percent(40) ? result.parts.add({Kind::negation, {ahead}}) : ahead;
    }
    switch (dice_.below(looks_ahead ? 9 : 10)) {
      case 0: return result.parts.add({Kind::negation, {inner()}});
      case 1: return result.parts.add({Kind::conjunction, {inner(), inner()}});
      case 2: return result.parts.add({Kind::disjunction, {inner(), inner()}});
      case 3: return result.parts.add({Kind::equivalence, {inner(), inner()}});
      case 4: return result.parts.add({Kind::previous, {inner()}, {agent}});
      case 5: return result.parts.add({Kind::since, {inner(), inner()}, {agent}});
      case 6: return result.parts.add({Kind::once, {inner()}});
      case 7: return result.parts.add({Kind::earlier, {inner()}});
      default: return result.parts.add({Kind::last_precedes, {chain(), chain()}});
    }
  }

  Causal result;
  bool looks_ahead = false;

private:
  using Kind = EventFormula::Kind;

  EventFormulaId future(const std::function<EventFormulaId()>& inner, AgentId agent) {
    switch (dice_.below(6)) {
      case 0: return result.parts.add({Kind::next, {inner()}, {agent}});
      case 1: return result.parts.add({Kind::until, {inner(), inner()}, {agent}});
      case 2: return result.parts.add({Kind::later, {inner()}});
      case 3: return result.parts.add({Kind::next_precedes, {chain(), chain()}});
      default: return result.parts.add({Kind::eventually, {inner()}});
    }
  }

  System& system_;
  Dice& dice_;
};

}  // namespace

System product(Dice& dice, Cycles cycles) {
  System system;
  for (int count = dice.between(2, 4); count > 0; --count) {
    const AgentId id = system.agents.add({.name = fmt::format("P{}", system.agents.size())});
    system.agents[id].location =
        system.add_variable({.name = system.agents[id].name,
                             .type = Type::enumeration({"s0", "s1", "s2", "s3"}),
                             .role = Role::location,
                             .owner = id,
                             .initial = 0});
  }
  for (int count = dice.between(5, 10); count > 0; --count) {
    Action action{.name = fmt::format("t{}", system.actions.size())};
    for (int more = dice.between(1, dice.percent(20) ? 3 : 2); more > 0; --more) {
      const AgentId agent = dice.pick(system.agents.ids());
      if (std::ranges::count(action.agents, agent) > 0) continue;
      action.agents.push_back(agent);
      auto& edges = action.participants.emplace_back().edges;
      for (int choice = dice.between(1, 2); choice > 0; --choice) {
        edges.push_back(product_edge(system, agent, dice, cycles));
      }
    }
    system.actions.add(std::move(action));
  }
  return system;
}

Causal causal(System& product, Dice& dice, CausalForm form) {
  using enum EventFormula::Kind;
  CausalBuilder builder{product, dice};
  auto& parts = builder.result.parts;
  if (form == CausalForm::every_event) {
    // Mostly about late events, so that the past has a say.
    const EventFormulaId when = parts.add({conjunction, {builder.part(2), builder.part(2)}});
    builder.result.form = AtEveryEvent{parts.add({negation, {when}})};
  } else if (form == CausalForm::whole_runs) {
    builder.looks_ahead = true;
    const EventFormulaId excuse = parts.add({negation, {builder.part(0)}});
    const EventFormulaId claim = builder.part(dice.between(1, 4));
    builder.result.form = OnWholeRuns{parts.add({disjunction, {excuse, claim}})};
    builder.result.fairness = dice.percent(50) ? Fairness::weak : Fairness::none;
  } else if (form == CausalForm::next_precedes) {
    builder.result.form =
        NextPrecedes{builder.part(dice.between(0, 1)), builder.chain(), builder.chain()};
  } else {
    const std::vector atoms{ExprId{builder.part(1).index()}, ExprId{builder.part(2).index()}};
    builder.result.form =
        AlongAgent{dice.pick(product.agents.ids()), formula(dice, atoms, 2, false)};
    builder.result.fairness = dice.percent(30) ? Fairness::weak : Fairness::none;
  }
  return std::move(builder.result);
}

}  // namespace unplait::random
