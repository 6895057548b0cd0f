#include "lang/dve/moves.hpp"

#include <fmt/core.h>

#include <set>

#include "lang/dve/expression.hpp"
#include "syntax/nodes.hpp"
#include "syntax/spelling.hpp"

namespace unplait::dve {
namespace {

bool tests_state(const SyntaxTree& tree, SyntaxId id) {
  return has_node(tree, id, [](const SyntaxNode& node) { return node.text == "."; });
}

const Queue* find_channel(const SyncSyntax& sync, const Names& names, Diagnostics& diagnostics) {
  const auto found = names.channels.find(sync.channel.text);
  if (found == names.channels.end()) {
    diagnostics.error(sync.channel.span,
                      unknown_name("channel", sync.channel.text, names_in(names.channels)));
    return nullptr;
  }
  const Queue& channel = found->second;
  const bool typed = !channel.types.empty() || channel.capacity > 0;
  if (typed && channel.types.size() != sync.items.size()) {
    diagnostics.error(sync.channel.span,
                      fmt::format("a message on '{}' has {} value(s), not {}", sync.channel.text,
                                  channel.types.size(), sync.items.size()));
  }
  return &channel;
}

}  // namespace

void add_moves(Moves& moves, const ProcessSyntax& syntax, const SyntaxTree& tree,
               const Names& names, System& system, Diagnostics& diagnostics) {
  const Process& process = names.processes.at(syntax.name.text);
  ExpressionLowering lowering{tree, names, &process, system, diagnostics};
  Expressions& expressions = system.expressions;
  const auto state = [&](const Token& name) {
    return lowering.state(process, name.text, name.span);
  };

  std::set<Value> committed;
  for (const Token& name : syntax.committed) committed.insert(state(name));
  for (const Value at : committed) moves.committed.push_back(lowering.in_state(process, at));
  for (const auto& [name, condition] : syntax.assertions) {
    const ExprId there = lowering.in_state(process, state(name));
    system.assertions.push_back(
        {expressions.implies(there, lowering.condition(condition)), tree[condition].span});
  }

  const ExprId location = expressions.variable(*system.agents[*process.agent].location);
  // A send or a receive that has no partner is in no action, but a process can be blocked on it.
  std::vector<Station> body(syntax.states.size());
  for (const EdgeSyntax& edge : syntax.edges) {
    const Value source = state(edge.source);
    body[source].statements.push_back({.span = edge.span});
    const Value target = state(edge.target);
    Move move{&edge, *process.agent, committed.contains(source),
              lowering.in_state(process, source)};
    if (source != target) move.relocation = {location, expressions.constant(target)};
    if (edge.guard) move.guard = lowering.condition(*edge.guard);
    if (edge.sync) {
      move.channel = find_channel(*edge.sync, names, diagnostics);
      for (const SyntaxId item : edge.sync->items) {
        move.items.push_back(edge.sync->sends ? lowering.value(item) : lowering.place(item));
      }
    }
    for (const auto& [place, value] : edge.effect) {
      if (move.effect.empty()) {
        move.effect_starts_blind = !tests_state(tree, place) && !tests_state(tree, value);
      }
      move.effect.push_back({lowering.place(place), lowering.value(value)});
    }
    moves.all.push_back(std::move(move));
  }
  system.script.body_of.resize(system.agents.size());
  system.script.body_of[*process.agent] = system.script.bodies.add(std::move(body));
}

}  // namespace unplait::dve
