#include "ltl/simulation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "base/sorted.hpp"
#include "ltl/cube.hpp"

namespace unplait::ltl {
namespace {

using Edge = Automaton::Edge;
using StateMap = Table<AutomatonStateId, AutomatonStateId>;

Automaton redirected(Automaton automaton, const StateMap& to) {
  for (AutomatonStateId& state : automaton.initial) state = to[state];
  for (auto& edges : automaton.edges) {
    for (Edge& edge : edges) edge.target = to[edge.target];
  }
  return automaton;
}

class Simulation {
public:
  Simulation(const Automaton& automaton, Effort& effort)
      : automaton_{automaton}, effort_{effort}, size_{automaton.edges.size()} {
    effort.spend(size_ * size_);
    below_.assign(size_ * size_, true);
    while (refine()) {
    }
  }

  /// Whether `high` simulates `low`.
  [[nodiscard]] bool below(AutomatonStateId low, AutomatonStateId high) const {
    return below_[low.index() * size_ + high.index()];
  }
  [[nodiscard]] bool below(const Edge& low, const Edge& high) const {
    return is_subset(low.marks, high.marks) && below(low.target, high.target);
  }

private:
  bool refine() {
    bool changed = false;
    // Backwards, since a difference travels against the edges and most of those lead forwards.
    for (std::size_t pair = below_.size(); pair-- > 0;) {
      const AutomatonStateId low{pair / size_};
      const AutomatonStateId high{pair % size_};
      if (low == high || !below_[pair] || answers(high, low)) continue;
      below_[pair] = false;
      changed = true;
    }
    return changed;
  }

  bool answers(AutomatonStateId high, AutomatonStateId low) {
    return std::ranges::all_of(automaton_.edges[low], [&](const Edge& edge) {
      effort_.spend(automaton_.edges[high].size());
      labels_.clear();
      for (const Edge& answer : automaton_.edges[high]) {
        if (below(edge, answer)) labels_.push_back(label_of(answer));
      }
      return is_covered(label_of(edge), labels_, effort_);
    });
  }

  const Automaton& automaton_;
  Effort& effort_;
  std::size_t size_;
  std::vector<bool> below_;
  std::vector<Cube> labels_;
};

/// Takes letters from an edge only where the rest is still one cube.
std::vector<Edge> best_edges(const std::vector<Edge>& edges, const Simulation& order,
                             Effort& effort) {
  std::vector<Edge> kept;
  for (const Edge& edge : edges) {
    effort.spend(edges.size());
    std::vector<Cube> better;
    for (const Edge& other : edges) {
      if (order.below(edge, other) && !order.below(other, edge)) better.push_back(label_of(other));
    }
    Cube label = label_of(edge);
    if (is_covered(label, better, effort)) continue;
    for (const Cube other : better) {
      const Cube extra = other.beyond(label);
      if ((label & other).satisfiable() && std::has_single_bit(extra.atoms())) {
        label = label & extra.flipped();
      }
    }
    kept.push_back(edge_with(label, edge.marks, edge.target));
  }
  return kept;
}

}  // namespace

Automaton reduced_by_simulation(const Automaton& automaton, Effort& effort) {
  const Simulation order{automaton, effort};
  StateMap first_equal;
  for (const AutomatonStateId state : automaton.edges.ids()) {
    AutomatonStateId first{0};
    while (!order.below(state, first) || !order.below(first, state)) {
      first = AutomatonStateId{first.index() + 1};
    }
    first_equal.add(first);
  }
  Automaton reduced = redirected(automaton, first_equal);
  for (auto& edges : reduced.edges) edges = best_edges(edges, order, effort);
  const std::vector<AutomatonStateId> initial = reduced.initial;
  std::erase_if(reduced.initial, [&](AutomatonStateId state) {
    return std::ranges::any_of(initial, [&](AutomatonStateId other) {
      return other != state && order.below(state, other);
    });
  });
  return reduced;
}

Automaton reduced_by_bisimulation(const Automaton& automaton, Effort& effort) {
  using Signature = std::vector<std::array<std::uint64_t, 4>>;
  StateMap first_equal(automaton.edges.size());
  for (StateMap coarser; coarser != first_equal;) {
    coarser = first_equal;
    std::map<Signature, AutomatonStateId> classes;
    for (const AutomatonStateId state : automaton.edges.ids()) {
      effort.spend(30 + 10 * automaton.edges[state].size());
      Signature signature;
      for (const Edge& edge : automaton.edges[state]) {
        signature.push_back(
            {edge.positive, edge.negative, edge.marks, coarser[edge.target].index()});
      }
      sort_and_unique(signature);
      first_equal[state] = classes.try_emplace(std::move(signature), state).first->second;
    }
  }
  return redirected(automaton, first_equal);
}

}  // namespace unplait::ltl
