#include "pose/fair_net.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lang/net/expression.hpp"
#include "model/formula_builder.hpp"

namespace unplait {
namespace {

/// Each one doubles the formula's automaton. Strong fairness needs two.
constexpr std::ptrdiff_t most_fairness_premises = 8;

struct FairNetScope : NetScope {
  std::vector<FairTransition> fair;
};

/// Whether the root's having this truth may rest on a node of which `matters(kind, truth)` holds.
template <class Tree, class Matters>
bool may_rest_on(const Tree& tree, bool truth, Matters matters) {
  // For each node, whether its being false, and its being true, may count.
  Table<FormulaId, std::array<bool, 2>> counts(tree.nodes.size());
  counts[tree.root()].at(truth ? 1 : 0) = true;
  for (std::size_t at = tree.nodes.size(); at-- > 0;) {
    const auto& node = tree.nodes[FormulaId{at}];
    auto [if_false, if_true] = counts[FormulaId{at}];
    if ((if_false && matters(node.kind, false)) || (if_true && matters(node.kind, true)))
      return true;
    if (node.kind == Tree::Kind::negation) std::swap(if_false, if_true);
    for (const FormulaId operand : node.operands)
      counts[operand] = {counts[operand][0] || if_false, counts[operand][1] || if_true};
  }
  return false;
}

bool may_need_endless_run(const Ctl& tree, bool truth) {
  return may_rest_on(tree, truth, [](Ctl::Kind kind, bool holds) {
    return holds && kind == Ctl::Kind::some_always;
  });
}

/// If not, a finite part of a run breaks the formula.
bool may_need_endless_run(const Formula& formula) {
  return may_rest_on(formula, false, [](Formula::Kind kind, bool holds) {
    using enum Formula::Kind;
    return holds ? kind == always || kind == weak_until || kind == release
                 : kind == eventually || kind == until;
  });
}

template <class Asked>
auto* formula_in(Asked& question) {
  auto* temporal = std::get_if<Ltl>(&question);
  return temporal != nullptr ? std::get_if<Formula>(&temporal->specification) : nullptr;
}

/// The transitions whose fairness does not follow from the question's own.
std::vector<FairTransition> still_owed(const Question& question, const Scope& scope) {
  const auto* net = dynamic_cast<const FairNetScope*>(&scope);
  const Fairness* fairness = fairness_in(question);
  if (net == nullptr || fairness == nullptr) return {};
  const auto* tree = std::get_if<Ctl>(&question);
  if (tree != nullptr && !may_need_endless_run(*tree, true) && !may_need_endless_run(*tree, false))
    return {};
  const Formula* formula = formula_in(question);
  if (formula != nullptr && !may_need_endless_run(*formula)) return {};
  std::vector<FairTransition> owed = net->fair;
  if (*fairness == Fairness::weak)
    std::erase_if(owed, [](const FairTransition& one) { return !one.is_strong; });
  return owed;
}

ExprId arcs_allow(const FairTransition& transition, const System& system) {
  return system.actions[transition.action].participants[0].edges[0].guard;
}

/// Finds the formula of LTL that all runs satisfy exactly where one of CTL holds, as
/// `G (p -> F q)` for `AG (p -> AF q)`.
class LinearForm {
public:
  explicit LinearForm(const Ctl& tree) : tree_{tree} {
    for (const Ctl::Node& node : tree.nodes) {
      is_temporal_.push_back(node.kind == some_next || node.kind == some_until ||
                             node.kind == some_always || temporal_operands(node) > 0);
    }
  }

  std::optional<Formula> find() && {
    return of(tree_.root(), true) ? std::optional{builder_.take()} : std::nullopt;
  }

private:
  using enum Ctl::Kind;

  [[nodiscard]] std::ptrdiff_t temporal_operands(const Ctl::Node& node) const {
    return std::ranges::count_if(node.operands,
                                 [&](FormulaId id) -> bool { return is_temporal_[id.index()]; });
  }

  [[nodiscard]] std::optional<Formula::Kind> operator_for(const Ctl::Node& node, bool truth) const {
    if (node.kind == conjunction || node.kind == disjunction) {
      if ((node.kind == conjunction) == truth) return Formula::Kind::conjunction;
      if (temporal_operands(node) > 1) return std::nullopt;
      return Formula::Kind::disjunction;
    }
    if (truth || node.kind == some_next || is_temporal_[node.operands[0].index()])
      return std::nullopt;
    return node.kind == some_always ? Formula::Kind::eventually : Formula::Kind::release;
  }

  std::optional<FormulaId> of(FormulaId id, bool truth) {
    const Ctl::Node& node = tree_.nodes[id];
    if (node.kind == negation) return of(node.operands[0], !truth);
    if (node.kind == atom)
      return truth ? builder_.atom(node.atom) : builder_.negation(builder_.atom(node.atom));
    const auto kind = operator_for(node, truth);
    if (!kind) return std::nullopt;
    std::vector<FormulaId> parts;
    parts.reserve(node.operands.size());
    for (const FormulaId operand : node.operands) {
      const auto part = of(operand, truth);
      if (!part) return std::nullopt;
      parts.push_back(*part);
    }
    return builder_.apply(*kind, std::move(parts));
  }

  const Ctl& tree_;
  std::vector<bool> is_temporal_;
  FormulaBuilder builder_;
};

/// Markings do not show which transition fires, but one that does leaves its outputs marked. So a
/// run that never marks them again is excused where the transition is owed a turn.
void excuse_neglect(Formula& formula, const std::vector<FairTransition>& owed, System& system) {
  using enum Formula::Kind;
  Expressions& expressions = system.expressions;
  const auto twice = [&](Formula::Kind outer, Formula::Kind inner, ExprId condition) {
    const FormulaId leaf = formula.nodes.add({atom, condition, {}});
    return formula.nodes.add({outer, {}, {formula.nodes.add({inner, {}, {leaf}})}});
  };
  std::vector<FormulaId> cases{formula.root()};
  cases.reserve(owed.size() + 1);
  for (const FairTransition& transition : owed) {
    const ExprId enabled = arcs_allow(transition, system);
    const ExprId idle = expressions.logical_not(transition.after);
    const FormulaId starves =
        twice(eventually, always, transition.is_strong ? idle : expressions.all({enabled, idle}));
    cases.push_back(
        transition.is_strong
            ? formula.nodes.add({conjunction, {}, {starves, twice(always, eventually, enabled)}})
            : starves);
  }
  formula.nodes.add({disjunction, {}, std::move(cases)});
}

/// The markings of the loop in the long run, when the places that it fills have enough tokens.
std::vector<State> markings_in_the_end(const Lasso& lasso, const System& system) {
  State state = lasso.stem.initial;
  for (const Step& step : lasso.stem.steps) state = std::get<State>(take(system, state, step));
  const State first = state;
  std::vector<State> markings;
  markings.reserve(lasso.loop.size());
  for (const Step& step : lasso.loop) {
    state = std::get<State>(take(system, state, step));
    markings.push_back(state);
  }
  for (const VariableId place : system.variables.ids()) {
    if (state[place] == first[place]) continue;
    for (State& marking : markings) marking[place] = INT64_MAX;
  }
  return markings;
}

std::optional<ActionId> neglected_by(const Lasso& lasso, const std::vector<FairTransition>& owed,
                                     const System& system) {
  if (lasso.loop.empty()) return std::nullopt;
  const std::vector<State> markings = markings_in_the_end(lasso, system);
  for (const FairTransition& transition : owed) {
    const auto enables = [&](const State& marking) {
      return satisfies(system.expressions, arcs_allow(transition, system), marking);
    };
    if (std::ranges::count(lasso.loop, transition.action, &Step::action) == 0 &&
        (transition.is_strong ? std::ranges::any_of(markings, enables)
                              : std::ranges::all_of(markings, enables)))
      return transition.action;
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Scope> scope_of_fair_net(std::vector<FairTransition> fair) {
  auto scope = std::make_unique<FairNetScope>();
  scope->fair = std::move(fair);
  return scope;
}

bool has_fair_transitions(const Scope& scope) {
  const auto* net = dynamic_cast<const FairNetScope*>(&scope);
  return net != nullptr && !net->fair.empty();
}

void assume_fairness(Question& question, const Scope& scope, System& system) {
  std::vector<FairTransition> owed = still_owed(question, scope);
  if (!owed.empty() && owed.size() == system.actions.size()) {
    *fairness_in(question) = Fairness::weak;
    owed = still_owed(question, scope);
  }
  if (owed.empty()) return;
  if (const auto* tree = std::get_if<Ctl>(&question)) {
    if (auto linear = LinearForm{*tree}.find()) question = Ltl{std::move(*linear), tree->fairness};
  }
  Formula* formula = formula_in(question);
  const auto premises =
      std::ssize(owed) + std::ranges::count(owed, true, &FairTransition::is_strong);
  if (formula != nullptr && premises <= most_fairness_premises)
    excuse_neglect(*formula, owed, system);
}

std::optional<std::string> why_not_fair(const Question& question, Outcome outcome,
                                        const Evidence& evidence, const Scope& scope,
                                        const System& system) {
  const std::vector<FairTransition> owed = still_owed(question, scope);
  if (owed.empty() || outcome == Outcome::unknown) return std::nullopt;
  const auto* tree = std::get_if<Ctl>(&question);
  const bool holds = outcome == Outcome::holds;
  if (tree != nullptr ? !may_need_endless_run(*tree, holds) : holds) return std::nullopt;
  const auto* lasso = std::get_if<Lasso>(&evidence);
  if (tree != nullptr || lasso == nullptr)
    return "the answer may rest on runs that the net's fair transitions rule out";
  const auto neglected = neglected_by(*lasso, owed, system);
  if (!neglected) return std::nullopt;
  return fmt::format("the run that breaks it is unfair to '{}', which the net declares fair",
                     system.actions[*neglected].name);
}

}  // namespace unplait
