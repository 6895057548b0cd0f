#include "transform/ctl_folding.hpp"

#include <map>

#include "model/ctl_builder.hpp"
#include "model/semantics.hpp"

namespace unplait {
namespace {

/// Folds constants, and what the one initial state decides near the root.
class CtlFolder {
public:
  CtlFolder(const Ctl& formula, const System& system)
      : formula_{formula}, expressions_{system.expressions}, initial_{default_state(system)} {
    for (Ctl::Node node : formula.nodes) {
      for (FormulaId& operand : node.operands) operand = built_[operand];
      built_.add(node.kind == Ctl::Kind::atom ? builder_.atom(node.atom)
                                              : builder_.apply(node.kind, node.operands));
    }
  }

  Ctl take() { return builder_.take(at_first(formula_.root())); }

private:
  FormulaId constant(bool value) {
    return builder_.atom(value ? Expressions::truth : Expressions::falsity);
  }

  FormulaId at_first(FormulaId id) {
    if (const auto known = at_first_.find(id); known != at_first_.end()) return known->second;
    return at_first_[id] = fold_at_first(id);
  }

  FormulaId fold_at_first(FormulaId id) {
    const Ctl::Node& node = formula_.nodes[id];
    if (node.kind == Ctl::Kind::atom) return constant(satisfies(expressions_, node.atom, initial_));
    std::vector<FormulaId> now;
    now.reserve(node.operands.size());
    for (const FormulaId operand : node.operands) now.push_back(at_first(operand));
    const auto is = [&](std::size_t at, ExprId value) {
      return builder_.is_constant(now[at], value);
    };
    switch (node.kind) {
      case Ctl::Kind::some_next: return built_[id];
      case Ctl::Kind::some_always: return is(0, Expressions::falsity) ? now[0] : built_[id];
      case Ctl::Kind::some_until:
        return is(0, Expressions::falsity) || is(1, Expressions::truth) ? now[1] : built_[id];
      default: return builder_.apply(node.kind, now);
    }
  }

  const Ctl& formula_;
  const Expressions& expressions_;
  State initial_;
  CtlBuilder builder_;
  Table<FormulaId, FormulaId> built_;
  std::map<FormulaId, FormulaId> at_first_;
};

/// Nothing if the subformula has a temporal operator.
std::optional<ExprId> as_condition(const Ctl& formula, FormulaId id, Expressions& expressions) {
  const Ctl::Node& node = formula.nodes[id];
  if (node.kind >= Ctl::Kind::some_next) return std::nullopt;
  if (node.kind == Ctl::Kind::atom) return node.atom;
  std::vector<ExprId> parts;
  for (const FormulaId operand : node.operands) {
    const auto part = as_condition(formula, operand, expressions);
    if (!part) return std::nullopt;
    parts.push_back(*part);
  }
  if (node.kind == Ctl::Kind::negation) return expressions.logical_not(parts[0]);
  return node.kind == Ctl::Kind::conjunction ? expressions.all(parts) : expressions.any(parts);
}

}  // namespace

Question plainest(const Ctl& given, System& system) {
  Expressions& expressions = system.expressions;
  Ctl formula = CtlFolder{given, system}.take();
  if (const auto constant = as_condition(formula, formula.root(), expressions))
    return Invariant{*constant};
  for (const bool holds : {true, false}) {
    const auto path = path_shown_by(formula, holds);
    if (!path || as_condition(formula, path->meanwhile, expressions) != Expressions::truth)
      continue;
    if (const auto goal = as_condition(formula, path->target, expressions))
      return holds ? Question{Reachable{*goal}} : Invariant{expressions.logical_not(*goal)};
  }
  return formula;
}

}  // namespace unplait
