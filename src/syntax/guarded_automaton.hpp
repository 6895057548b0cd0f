// Büchi automata as models write them, with a condition on each edge.
#pragma once

#include <span>

#include "model/temporal.hpp"

namespace unplait {

/// A union of conjunctions. Of each edge, only the atoms count.
using Cubes = std::vector<Automaton::Edge>;

[[nodiscard]] Cubes product(const Cubes& left, const Cubes& right);

struct GuardedEdge {
  AutomatonStateId source;
  AutomatonStateId target;
  ExprId guard;  ///< False where it fails to evaluate.
  Marks marks = 0;
};

/// Gives the automaton, which has its states, the edges and their atoms. Guards are split into
/// their Boolean parts where that stays small: a test for stutter-invariance must see that `p` and
/// `not p` are related. Throws an Obstacle if there are too many atoms even so.
void add_guarded_edges(Automaton& automaton, std::span<const GuardedEdge> edges,
                       const Expressions& expressions);

}  // namespace unplait
