#include "engine/symbolic/temporal_questions.hpp"

#include "engine/engine.hpp"
#include "ltl/bad_runs.hpp"
#include "model/ctl_builder.hpp"
#include "solver/dd/step_limit.hpp"

namespace unplait::symbolic {

const Bdd& TemporalQuestions::ends() {
  const Bdd& reached = exploration_.reached();
  if (!ends_) ends_ = reached - exploration_.steps().image(Direction::backward, reached, reached);
  return *ends_;
}

Bdd TemporalQuestions::satisfying(const Ctl& formula, FormulaId id) {
  const Ctl::Node& node = formula.nodes[id];
  const Bdd& reached = exploration_.reached();
  const dd::Relations& steps = exploration_.steps();
  Approximation& known = known_.try_emplace(&node, Approximation{reached}).first->second;
  Bdd& states = known.states;
  if (known.is_exact) return states;
  const auto operand = [&](std::size_t at) { return satisfying(formula, node.operands[at]); };
  switch (node.kind) {
    case Ctl::Kind::atom: states = exploration_.reached_where(node.atom); break;
    case Ctl::Kind::negation: states = reached - operand(0); break;
    case Ctl::Kind::conjunction:
      for (std::size_t at = 0; at < node.operands.size() && !states.is_false(); ++at)
        states &= operand(at);
      break;
    case Ctl::Kind::disjunction:
      states = exploration_.nothing();
      for (std::size_t at = 0; at < node.operands.size() && states != reached; ++at)
        states |= operand(at);
      break;
    case Ctl::Kind::some_next:
      states = steps.image(Direction::backward, operand(0), reached);
      break;
    case Ctl::Kind::some_until:
      states = operand(1);
      if (!states.is_false() && states != reached)
        states = steps.closure(Direction::backward, states, states | operand(0));
      break;
    case Ctl::Kind::some_always:
      states &= operand(0);
      for (Bdd before = reached; before != states;) {
        before = states;
        states = steps.image(Direction::backward, before, before) | (before & ends());
      }
      break;
  }
  known.is_exact = true;
  return states;
}

/// Within the initial states, which often spares an operand or the outermost fixed point.
Bdd TemporalQuestions::satisfying_at_first(const Ctl& formula, FormulaId id) {
  const Ctl::Node& node = formula.nodes[id];
  const Bdd& initial = exploration_.view().initial();
  const auto operand = [&](std::size_t at) {
    return satisfying_at_first(formula, node.operands[at]);
  };
  if (node.kind == Ctl::Kind::atom) return initial & exploration_.view().satisfying(node.atom);
  if (node.kind == Ctl::Kind::negation) return initial - operand(0);
  if (node.kind == Ctl::Kind::conjunction || node.kind == Ctl::Kind::disjunction) {
    const bool all = node.kind == Ctl::Kind::conjunction;
    Bdd undecided = initial;
    for (std::size_t at = 0; at < node.operands.size() && !undecided.is_false(); ++at)
      undecided = all ? undecided & operand(at) : undecided - operand(at);
    return all ? undecided : initial - undecided;
  }
  if (node.kind == Ctl::Kind::some_always && operand(0).is_false()) return exploration_.nothing();
  if (node.kind == Ctl::Kind::some_until) {
    Bdd at_once = operand(1);
    if ((operand(0) - at_once).is_false()) return at_once;
    if (initial.count(exploration_.view().encoding().bits()) == "1" &&
        satisfying(formula, node.operands[0]) == exploration_.reached())
      return satisfying(formula, node.operands[1]).is_false() ? at_once : initial;
  }
  return initial & satisfying(formula, id);
}

Claim TemporalQuestions::decide(const Ctl& formula) {
  const Bdd failing = exploration_.view().initial() - satisfying_at_first(formula, formula.root());
  Claim claim{failing.is_false() ? Outcome::holds : Outcome::violated,
              Exhausted{exploration_.figures()}};
  const auto path = path_shown_by(formula, failing.is_false());
  if (!path || exploration_.reached().is_false()) return claim;
  const Bdd& start = failing.is_false() ? exploration_.view().initial() : failing;
  const Bdd target = satisfying(formula, path->target);
  // The verdict is worth more than its witness.
  dd::within_steps(exploration_.manager(), steps_for_a_witness, [&] {
    const Bdd within = satisfying(formula, path->meanwhile) | target;
    claim.evidence = Rings{exploration_.view(), exploration_.events(), start & within, within}
                         .run_to(target)
                         .trace;
  });
  return claim;
}

Claim TemporalQuestions::decide(const Ltl& property) {
  const System& system = exploration_.system();
  if (has_inputs(system)) return Claim::unknown("decision diagrams do not check LTL with inputs");
  if (property.fairness != Fairness::none && system.transient != Expressions::falsity)
    return Claim::unknown("decision diagrams have no fairness with long atomic sequences");
  auto product = products_.find(&property);
  if (product == products_.end()) {
    Bdd stuck = ends();
    for (const auto& action : exploration_.view().actions()) stuck -= action.failing;
    product = products_
                  .try_emplace(&property, bad_runs(property, exploration_.context()),
                               property.fairness, stuck, exploration_)
                  .first;
  }
  if (auto lasso = product->second.accepted_run()) return Claim::violated(std::move(*lasso));
  return Claim::holds(Exhausted{exploration_.figures()});
}

Claim TemporalQuestions::decide_liveness() {
  const Bdd& reached = exploration_.reached();
  const RelationView& view = exploration_.view();
  const auto leading_to = [&](const Bdd& states) {
    return exploration_.steps().closure(Direction::backward, states, reached);
  };
  const auto lose = [&](ActionId action, const Bdd& states) {
    Claim claim = Claim::violated(exploration_.run_to(states).trace);
    claim.remarks.push_back(lost_remark(view.system(), action));
    return claim;
  };
  if (reached.is_false()) return Claim::holds(Exhausted{exploration_.figures()});
  for (const ActionId id : view.actions().ids()) {
    if (!reached.meets(view.actions()[id].steps.sources())) return lose(id, reached);
  }
  // Where one state leads everywhere and everything leads back to it, nothing is ever lost.
  const bool returns =
      view.initial().count(view.encoding().bits()) == "1" && leading_to(view.initial()) == reached;
  for (; !returns && live_actions_ < view.actions().size(); ++live_actions_) {
    const ActionId id{live_actions_};
    const Bdd lost = reached - leading_to(view.actions()[id].steps.sources());
    if (!lost.is_false()) return lose(id, lost);
  }
  return Claim::holds(Exhausted{exploration_.figures()});
}

Claim TemporalQuestions::answer(const Question& question) {
  if (const auto* formula = std::get_if<Ctl>(&question)) return decide(*formula);
  if (const auto* property = std::get_if<Ltl>(&question)) return decide(*property);
  return decide_liveness();
}

}  // namespace unplait::symbolic
