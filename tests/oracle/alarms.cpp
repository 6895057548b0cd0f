#include "oracle/alarms.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "model/fairness.hpp"

namespace unplait::oracle {
namespace {

/// A bit for each variable, and then for each agent.
using Mentions = std::uint64_t;

Mentions named_by(const Expr& node) {
  const std::uint32_t length = node.op == Op::variable ? 1 : node.length;
  return length == 0 ? 0 : ((Mentions{1} << length) - 1) << node.value;
}

Mentions mentioned_in(const Expressions& expressions, ExprId id) {
  Mentions all = named_by(expressions[id]);
  for (const ExprId operand : expressions.operands(id)) all |= mentioned_in(expressions, operand);
  return all;
}

/// What the action changes, and what it depends on.
std::pair<Mentions, Mentions> reach_of(const System& system, const Action& action) {
  const Expressions& expressions = system.expressions;
  Mentions changed = 0;
  Mentions read = 0;
  for (const AgentId id : action.agents)
    changed |= Mentions{1} << (system.variables.size() + id.index());
  for_each_assignment(action, [&](const Assignment& one) {
    changed |= named_by(expressions[one.target]);
    read |= mentioned_in(expressions, one.target) | mentioned_in(expressions, one.value);
  });
  for (const Participant& participant : action.participants) {
    for (const Edge& edge : participant.edges) read |= mentioned_in(expressions, edge.guard);
  }
  for (const ExprId test : expressions.conjuncts(system.constraint)) {
    if ((mentioned_in(expressions, test) & changed) != 0) read |= mentioned_in(expressions, test);
  }
  return {changed, changed | read};
}

struct Retreat {
  std::size_t state;
  std::vector<std::size_t> left;  ///< For each sensor, the alarms before this point.
  Mentions needed = 0;
  bool faulty = false;

  auto operator<=>(const Retreat&) const = default;
};

std::vector<std::vector<std::size_t>> endings_of(const Diagnosis& asked) {
  std::vector<std::vector<std::size_t>> all(1);
  for (const auto& sequence : asked.seen) {
    for (const auto& shorter : std::exchange(all, {})) {
      for (std::size_t count = 0; count <= sequence.size(); ++count)
        all.emplace_back(shorter).push_back(count);
    }
  }
  std::erase_if(
      all, [&](const auto& one) { return std::reduce(one.begin(), one.end()) < asked.length; });
  return all;
}

/// False if no sensor has this alarm last.
bool take_back(AlarmId alarm, const Diagnosis& asked, std::vector<std::size_t>& left) {
  for (std::size_t sensor = 0; sensor < left.size(); ++sensor) {
    if (left[sensor] == 0 || asked.seen[sensor][left[sensor] - 1] != alarm) continue;
    --left[sensor];
    return true;
  }
  return false;
}

/// The two states, and whether the first run has had the fault.
using TwinState = std::array<std::size_t, 3>;

struct TwinMove {
  TwinState target;
  std::array<std::optional<ActionId>, 2> actions;
};

using TwinGraph = std::map<TwinState, std::vector<TwinMove>>;

std::vector<TwinMove> moves_of(const TwinState& here, const StateGraph& graph,
                               const Diagnosable& asked) {
  const auto is_fault = [&](const Move& move) {
    return std::ranges::count(asked.fault, move.step.action) > 0;
  };
  std::vector<TwinMove> moves;
  for (const Move& first : graph.moves[here[0]]) {
    if (!first.target) continue;
    const auto alarm = asked.alarms.of(first.step.action);
    const std::size_t faulty = is_fault(first) ? 1 : here[2];
    if (!alarm) moves.push_back({{*first.target, here[1], faulty}, {first.step.action, {}}});
    for (const Move& second : graph.moves[here[1]]) {
      if (alarm && second.target && !is_fault(second) &&
          asked.alarms.of(second.step.action) == alarm)
        moves.push_back(
            {{*first.target, *second.target, faulty}, {first.step.action, second.step.action}});
    }
  }
  for (const Move& second : graph.moves[here[1]]) {
    if (second.target && !is_fault(second) && !asked.alarms.of(second.step.action))
      moves.push_back({{here[0], *second.target, here[2]}, {std::nullopt, second.step.action}});
  }
  return moves;
}

std::set<TwinState> reach_from(const TwinState& start, const TwinGraph& twins) {
  std::set<TwinState> reached{start};
  for (std::vector open{start}; !open.empty();) {
    const TwinState here = open.back();
    open.pop_back();
    for (const TwinMove& move : twins.at(here)) {
      if (reached.insert(move.target).second) open.push_back(move.target);
    }
  }
  return reached;
}

/// Whether taking every move within the component for ever gives this side a run that counts.
bool counts_as_run(std::size_t side, const std::set<TwinState>& component, const TwinGraph& twins,
                   const System& system, const StateGraph& graph, const Diagnosable& asked) {
  const Parties parties = fairness_parties(system);
  std::set<std::uint32_t> content;
  bool moves = false;
  bool system_moves = false;
  for (const TwinState& here : component) {
    for (const auto& [target, actions] : twins.at(here)) {
      if (!actions.at(side) || !component.contains(target)) continue;
      const ActionId action = actions.at(side).value();
      moves = true;
      system_moves = system_moves || system.actions[action].control != Control::environment;
      content.insert(parties.of_action[action].begin(), parties.of_action[action].end());
    }
    for (std::uint32_t party = 0; party < parties.count; ++party) {
      if (std::ranges::none_of(graph.moves[here.at(side)], [&](const Move& move) {
            return move.target &&
                   (side == 0 || std::ranges::count(asked.fault, move.step.action) == 0) &&
                   std::ranges::count(parties.of_action[move.step.action], party) > 0;
          }))
        content.insert(party);
    }
  }
  const std::size_t state = component.begin()->at(side);
  if (!moves) return graph.moves[state].empty();
  return (system_moves || is_stuck(system, graph.states[state])) &&
         (asked.fairness == Fairness::none || content.size() == parties.count);
}

}  // namespace

bool holds(const System& system, const StateGraph& graph, const Diagnosis& asked) {
  Table<ActionId, std::pair<Mentions, Mentions>> reaches;
  for (const Action& action : system.actions) reaches.add(reach_of(system, action));
  std::vector<std::vector<std::pair<std::size_t, ActionId>>> sources(graph.states.size());
  std::vector<Retreat> open;
  for (std::size_t state = 0; state < graph.states.size(); ++state) {
    for (const Move& move : graph.moves[state]) {
      if (move.target) sources[*move.target].emplace_back(state, move.step.action);
    }
    for (const auto& ending : endings_of(asked)) open.push_back({state, ending});
  }
  std::set<bool> kinds;  // of the explanations: whether they have the fault
  for (std::set<Retreat> known; !open.empty();) {
    const Retreat here = open.back();
    open.pop_back();
    if (!known.insert(here).second) continue;
    if (graph.depths[here.state] == 0 && std::reduce(here.left.begin(), here.left.end()) == 0)
      kinds.insert(here.faulty);
    for (const auto& [source, action] : sources[here.state]) {
      Retreat before{source, here.left, here.needed | reaches[action].second,
                     here.faulty || std::ranges::count(asked.fault, action) > 0};
      const auto alarm = asked.alarms.of(action);
      if (alarm ? take_back(*alarm, asked, before.left)
                : (reaches[action].first & here.needed) != 0)
        open.push_back(std::move(before));
    }
  }
  if (asked.thesis == Diagnosis::Thesis::explained) return !kinds.empty();
  return !kinds.contains(asked.thesis == Diagnosis::Thesis::excluded);
}

bool holds(const System& system, const StateGraph& graph, const Diagnosable& asked) {
  const auto starts = static_cast<std::size_t>(std::ranges::count(graph.depths, 0));
  std::vector<TwinState> open;
  open.reserve(starts * starts);
  for (std::size_t pair = 0; pair < starts * starts; ++pair)
    open.push_back({pair / starts, pair % starts, 0});
  TwinGraph twins;
  TwinGraph reversed;
  while (!open.empty()) {
    const TwinState here = open.back();
    open.pop_back();
    if (twins.contains(here)) continue;
    reversed.try_emplace(here);
    for (const TwinMove& move : twins[here] = moves_of(here, graph, asked)) {
      open.push_back(move.target);
      reversed[move.target].push_back({here});
    }
  }
  std::set<TwinState> done;
  for (const auto& entry : twins) {
    if (entry.first[2] == 0 || done.contains(entry.first)) continue;
    std::set<TwinState> component = reach_from(entry.first, twins);
    const std::set<TwinState> before = reach_from(entry.first, reversed);
    std::erase_if(component, [&](const TwinState& one) { return !before.contains(one); });
    done.insert(component.begin(), component.end());
    if (counts_as_run(0, component, twins, system, graph, asked) &&
        counts_as_run(1, component, twins, system, graph, asked))
      return false;
  }
  return true;
}

}  // namespace unplait::oracle
