#include "syntax/guarded_automaton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace unplait {
namespace {

/// A disjunction of edges, of which only the letters count.

class GuardSplitter {
public:
  /// `levels` of conjunctions and disjunctions are opened.
  GuardSplitter(const Expressions& expressions, int levels)
      : expressions_{expressions}, levels_{levels} {}

  /// Whether the edges fitted.
  bool add(Automaton& automaton, std::span<const GuardedEdge> edges) {
    for (const GuardedEdge& edge : edges) {
      const auto cubes = split(edge.guard, true, levels_);
      if (!cubes) return false;
      for (const Automaton::Edge& cube : *cubes) {
        automaton.edges[edge.source].push_back(
            {cube.positive, cube.negative, edge.marks, edge.target});
      }
    }
    automaton.atoms = atoms_;
    return true;
  }

private:
  static constexpr std::size_t max_cubes = 256;

  std::optional<Cubes> split(ExprId id, bool positive, int levels) {
    const Expr& node = expressions_[id];
    if (node.op == Op::constant) return Cubes((node.value != 0) == positive ? 1 : 0);
    // A failure makes the whole guard false, which the negation of a false atom would hide.
    if (node.can_fail && !(positive && node.op == Op::all)) return literal(id, positive);
    if (node.op == Op::logical_not) return split(expressions_.operands(id)[0], !positive, levels);
    if ((node.op != Op::all && node.op != Op::any) || levels == 0) return literal(id, positive);

    const bool conjunction = (node.op == Op::all) == positive;
    Cubes result(conjunction ? 1 : 0);
    for (const ExprId operand : expressions_.operands(id)) {
      const auto part = split(operand, positive, levels - 1);
      if (!part) return std::nullopt;
      if (conjunction) result = product(result, *part);
      if (!conjunction) result.insert(result.end(), part->begin(), part->end());
      if (result.size() > max_cubes) return std::nullopt;
    }
    return result;
  }

  std::optional<Cubes> literal(ExprId id, bool positive) {
    const std::size_t index = std::ranges::find(atoms_, id) - atoms_.begin();
    if (index == Automaton::max_atoms) return std::nullopt;
    if (index == atoms_.size()) atoms_.push_back(id);
    const Letter bit = Letter{1} << index;
    return Cubes{{.positive = positive ? bit : 0, .negative = positive ? 0 : bit}};
  }

  const Expressions& expressions_;
  int levels_;
  std::vector<ExprId> atoms_;
};

}  // namespace

Cubes product(const Cubes& left, const Cubes& right) {
  Cubes result;
  for (const Automaton::Edge& one : left) {
    for (const Automaton::Edge& other : right) {
      const Automaton::Edge both{one.positive | other.positive, one.negative | other.negative};
      if ((both.positive & both.negative) == 0) result.push_back(both);
    }
  }
  return result;
}

void add_guarded_edges(Automaton& automaton, std::span<const GuardedEdge> edges,
                       const Expressions& expressions) {
  for (const int levels : {4, 2, 1, 0}) {
    Automaton attempt = automaton;
    if (!GuardSplitter{expressions, levels}.add(attempt, edges)) continue;
    automaton = std::move(attempt);
    return;
  }
  throw Obstacle{
      fmt::format("the automaton has more than {} different guards", Automaton::max_atoms)};
}

}  // namespace unplait
