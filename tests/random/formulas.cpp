#include "random/formulas.hpp"

#include <array>
#include <functional>

#include "model/formula_builder.hpp"

namespace unplait::random {
namespace {

FormulaId grow(FormulaBuilder& builder, Dice& dice, std::span<const ExprId> atoms, int depth,
               bool with_next) {
  using enum Formula::Kind;
  if (depth <= 0 || dice.percent(8)) {
    if (dice.percent(3))
      return builder.atom(dice.percent(50) ? Expressions::truth : Expressions::falsity);
    const FormulaId leaf = builder.atom(dice.pick(atoms));
    return dice.percent(30) ? builder.negation(leaf) : leaf;
  }
  const auto operand = [&] { return grow(builder, dice, atoms, depth - 1, with_next); };
  if (with_next && dice.percent(18)) return builder.apply(next, {operand()});
  if (dice.percent(50)) {
    const auto kind = dice.pick(std::array{negation, eventually, eventually, always, always});
    return builder.apply(kind, {operand()});
  }
  const auto kind = dice.pick(
      std::array{conjunction, conjunction, disjunction, disjunction, until, weak_until, release});
  return builder.apply(kind, {operand(), operand()});
}

}  // namespace

Formula formula(Dice& dice, std::span<const ExprId> atoms, int depth, bool with_next) {
  FormulaBuilder builder;
  grow(builder, dice, atoms, depth, with_next);
  return builder.take();
}

Ctl tree_formula(Dice& dice, std::span<const ExprId> atoms, int depth) {
  Ctl made;
  const std::function<FormulaId(int)> grow = [&](int left) {
    if (left == 0 || dice.percent(10)) {
      const ExprId atom = dice.percent(20) ? Expressions::truth : dice.pick(atoms);
      return made.nodes.add({Ctl::Kind::atom, atom, {}});
    }
    const auto kind = static_cast<Ctl::Kind>(dice.between(2, 6));
    std::vector<FormulaId> operands{grow(left - 1)};
    if (kind != Ctl::Kind::some_next && kind != Ctl::Kind::some_always)
      operands.push_back(grow(left - 1));
    const FormulaId id = made.nodes.add({kind, {}, operands});
    return dice.percent(50) ? id : made.nodes.add({Ctl::Kind::negation, {}, {id}});
  };
  grow(depth);
  return made;
}

Automaton automaton(Dice& dice, std::span<const ExprId> atoms, int states) {
  Automaton made{.atoms = {atoms.begin(), atoms.end()}};
  made.acceptance_sets = dice.pick(std::array{0U, 1U, 1U, 1U, 2U});
  const auto some_state = [&] { return AutomatonStateId{dice.below(states)}; };
  made.initial = {AutomatonStateId{0}};
  if (dice.percent(20)) made.initial.push_back(some_state());
  made.edges.resize(states);
  for (auto& edges : made.edges) {
    edges.resize(dice.between(1, 4));
    for (Automaton::Edge& edge : edges) {
      for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        if (dice.percent(60))
          (dice.percent(50) ? edge.positive : edge.negative) |= Letter{1} << atom;
      }
      edge.marks = dice.below(made.all_marks() + 1);
      edge.target = some_state();
    }
  }
  return made;
}

}  // namespace unplait::random
