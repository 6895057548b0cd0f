#include "engine/explicit/reduced_space.hpp"

#include <map>

#include "engine/explicit/cycle_search.hpp"
#include "view/stepper/extents.hpp"

namespace unplait::search {

std::function<std::function<bool(const Step&)>(const State&)> chosen_ample_sets(
    const System& system, std::span<const ExprId> atoms, Context& context) {
  if (has_inputs(system)) throw Obstacle{"the explicit engine does not reduce a model with inputs"};
  System extended = system;
  const Footprints footprints = footprints_of(extended);
  const Table<MoveId, Move> moves = moves_of(system);
  const ExplicitOptions options{.reduction = Reduction::always};
  stepping::Extents extents{extended};
  Automaton watcher{.atoms = {atoms.begin(), atoms.end()}, .acceptance_sets = 1};
  watcher.initial = {watcher.edges.add({Automaton::Edge{}})};

  std::map<std::vector<Value>, std::vector<Move>> chosen;
  CycleSearch search{{extended, options, extents, context},
                     std::move(watcher),
                     Fairness::none,
                     &footprints,
                     [](const Claim&) {}};
  search.watch([&](const State& state, std::span<const ProductEdge> edges) {
    std::vector<Move>& ample = chosen[{state.begin(), state.end()}];
    for (const ProductEdge& edge : edges) {
      if (edge.move != ProductEdge::stutter) ample.push_back(moves[edge.move]);
    }
  });
  search.advance(SIZE_MAX);

  return [chosen = std::move(chosen)](const State& state) {
    const auto found = chosen.find({state.begin(), state.end()});
    if (found == chosen.end()) throw InternalError{"the search missed a state of its own space"};
    return [ample = found->second](const Step& step) {
      return std::ranges::any_of(ample, [&](const Move& move) {
        return move.action == step.action && (!move.edge || *move.edge == step.edges[0]);
      });
    };
  };
}

}  // namespace unplait::search
