#include "audit/spaces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/valuations.hpp"
#include "base/text.hpp"

namespace unplait::audit {
namespace {

void require_at_most(std::size_t limit, std::size_t count, std::string_view what) {
  if (count <= limit) return;
  throw Obstacle{fmt::format("an audit takes at most {} {}, and this one has more",
                             group_digits(std::to_string(limit)), what)};
}

class Exploration {
public:
  Exploration(Spaces& spaces, std::span<const ExprId> atoms) : spaces_{spaces}, atoms_{atoms} {}

  Node node_of(const State& state) {
    const auto [entry, fresh] = nodes_.try_emplace({state.begin(), state.end()}, nodes_.size());
    if (!fresh) return entry->second;
    require_at_most(max_states, nodes_.size(), "states");
    Letter label = 0;
    for (std::size_t atom = 0; atom < atoms_.size(); ++atom)
      label |= Letter{satisfies(spaces_.system.expressions, atoms_[atom], state)} << atom;
    spaces_.states.push_back(state);
    spaces_.labels.push_back(label);
    return entry->second;
  }

  void expand(Node node, Arcs& arcs) {
    const State state = spaces_.states[node];
    const std::vector<Step> steps = steps_from(spaces_.system, state);
    if (steps.empty()) arcs.push_back({node, Spaces::rest, node});
    for (const Step& step : steps) {
      const StepResult result = take(spaces_.system, state, step);
      if (const auto* next = std::get_if<State>(&result))
        arcs.push_back({node, operation_of(step), node_of(*next)});
    }
    require_at_most(max_transitions, arcs.size(), "transitions");
  }

private:
  Operation operation_of(const Step& step) {
    const auto [entry, fresh] =
        operations_.try_emplace({step.action, step.edges}, spaces_.steps.size());
    if (fresh) spaces_.steps.push_back(step);
    require_at_most(max_operations, spaces_.steps.size(), "operations");
    return entry->second;
  }

  Spaces& spaces_;
  std::span<const ExprId> atoms_;
  std::map<std::vector<Value>, Node> nodes_;
  std::map<std::pair<ActionId, std::vector<std::uint32_t>>, Operation> operations_;
};

}  // namespace

std::string Spaces::name(Operation operation) const {
  return "'" + display_name(system.actions[steps[operation].action]) + "'";
}

Spaces explore(const System& system, std::span<const ExprId> atoms, Context& context) {
  require_at_most(Automaton::max_atoms, atoms.size(), "visible atoms");
  Spaces spaces{.system = system, .steps = {Step{}}};
  Exploration exploration{spaces, atoms};
  for_each_initial_state(system, context, [&](const State& state) {
    spaces.initial.push_back(exploration.node_of(state));
    return true;
  });
  Arcs arcs;
  for (Node node = 0; node < spaces.states.size(); ++node) {
    context.poll();
    exploration.expand(node, arcs);
  }
  std::ranges::sort(arcs);
  spaces.full = Graph{spaces.states.size()};
  for (const Arc& arc : arcs) {
    spaces.full.add(arc);
    if (spaces.labels[arc.source] != spaces.labels[arc.target]) spaces.visible.set(arc.operation);
  }
  return spaces;
}

void reduce(Spaces& spaces, const AmpleSets& ample_sets, Context& context) {
  spaces.reduced = Graph{spaces.states.size()};
  spaces.kept.reset();
  context.report_progress(spaces.states.size(), "states");
  std::vector<Node> open;
  const auto keep = [&](Node node) {
    if (!spaces.kept[node]) open.push_back(node);
    spaces.kept.set(node);
  };
  for (const Node node : spaces.initial) keep(node);
  while (!open.empty()) {
    context.poll();
    const Node node = open.back();
    open.pop_back();
    AmpleSet is_ample;
    for (const Arc& arc : spaces.full.from(node)) {
      if (arc.operation != Spaces::rest) {
        if (!is_ample) is_ample = ample_sets(spaces.states[node]);
        if (!is_ample(spaces.steps[arc.operation])) continue;
      }
      spaces.reduced.add(arc);
      keep(arc.target);
    }
  }
}

}  // namespace unplait::audit
