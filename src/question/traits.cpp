#include "question/traits.hpp"

#include <algorithm>

#include "base/overloaded.hpp"
#include "model/errors.hpp"

namespace unplait {
namespace {

template <class Tree>
std::vector<const ExprId*> leaves_of(const Tree& formula) {
  std::vector<const ExprId*> atoms;
  for (const auto& node : formula.nodes) {
    if (node.kind == Tree::Kind::atom) atoms.push_back(&node.atom);
  }
  return atoms;
}

std::vector<const ExprId*> leaves_of(const Automaton& automaton) {
  std::vector<const ExprId*> atoms;
  atoms.reserve(automaton.atoms.size());
  for (const ExprId& atom : automaton.atoms) atoms.push_back(&atom);
  return atoms;
}

}  // namespace

Traits traits_of(const Question& question) {
  using enum Outcome;
  using enum Dependence;
  const Overloaded traits{
      [](const DeadlockFree&) {
        return Traits{runs, Goal{Goal::Deadlock{}}, {}, {}, true};
      },
      [](const Invariant& asked) {
        return Traits{atoms,
                      Goal{Goal::Condition{asked.condition, false}},
                      holds,
                      {&asked.condition},
                      asked.within_steps};
      },
      [](const Reachable& asked) {
        return Traits{.depends_on = atoms,
                      .goal = Goal{Goal::Condition{asked.condition, true}, holds},
                      .lasting = violated,
                      .atoms = {&asked.condition},
                      .clocks = asked.clocks};
      },
      [](const Assertions&) {
        return Traits{model, Goal{Goal::Failure{{}, true}}, holds, {}, true};
      },
      [](const ErrorFree& asked) {
        return Traits{model,
                      Goal{Goal::Failure{{asked.evaluation}, false}},
                      holds,
                      {&asked.evaluation},
                      true};
      },
      [](const OneSafe&) {
        return Traits{model, Goal{Goal::SecondToken{}}, holds};
      },
      [](const QuasiLive&) {
        return Traits{
            .lasting = violated, .sees_transient_states = true, .needs_every_action = true};
      },
      [](const StablePlace&) { return Traits{.lasting = holds}; },
      [](const UpperBound& asked) { return Traits{.depends_on = atoms, .atoms = {&asked.sum}}; },
      [](const Ltl& asked) {
        const bool is_fair = asked.fairness != Fairness::none;
        const auto leaves = [](const auto& one) { return leaves_of(one); };
        return Traits{.depends_on = is_fair ? model : runs,
                      .atoms = std::visit(leaves, asked.specification),
                      .needs_every_action = is_fair};
      },
      [](const Ctl& asked) {
        const bool is_fair = asked.fairness != Fairness::none;
        return Traits{.depends_on = is_fair ? model : branches,
                      .atoms = leaves_of(asked),
                      .needs_every_action = is_fair};
      },
      [](const OneOf<Live, Diagnosable, Supervisable, StateCoding> auto&) {
        return Traits{.sees_transient_states = true, .needs_every_action = true};
      },
      [](const Diagnosis& asked) {
        return Traits{.lasting = asked.thesis == Diagnosis::Thesis::explained ? violated : holds,
                      .sees_transient_states = true,
                      .needs_every_action = true};
      },
      [](const OneOf<Unsupported, StateCount> auto&) {
        return Traits{.sees_transient_states = true};
      },
      [](const OneOf<Causal, NoFinding, Confluence, BoundedResponse, FiniteResponse,
                     NonblockingUnderControl> auto&) { return Traits{}; }};
  return std::visit(traits, question);
}

std::vector<ExprId*> atoms_of(Question& question) {
  std::vector<ExprId*> atoms;
  for (const ExprId* atom : traits_of(question).atoms) atoms.push_back(const_cast<ExprId*>(atom));
  return atoms;
}

bool pass_over(ExprId states, Question& question, Expressions& expressions) {
  const std::optional<Goal> goal = traits_of(question).goal;
  const auto* sought = goal ? std::get_if<Goal::Condition>(&goal->states) : nullptr;
  if (sought == nullptr) return false;
  ExprId& atom = *atoms_of(question).at(0);
  atom = sought->wanted ? expressions.all({expressions.logical_not(states), atom})
                        : expressions.any({states, atom});
  return true;
}

bool Goal::Failure::counts(const System& system, const State& state, const Step& step) const {
  return of_asserts || is_error(system, state, step);
}

std::optional<Step> Goal::Failure::last_step(const System& system, const State& state) const {
  for (const ExprId condition : conditions) {
    if (!satisfies(system.expressions, condition, state)) return std::nullopt;
  }
  for (const Step& step : steps_from(system, state)) {
    if (std::holds_alternative<RunTimeError>(take(system, state, step)) &&
        counts(system, state, step))
      return step;
  }
  return std::nullopt;
}

std::optional<Goal> goal_of(const Question& question, const System& system) {
  std::optional<Goal> goal = traits_of(question).goal;
  auto* failure = goal ? std::get_if<Goal::Failure>(&goal->states) : nullptr;
  if (failure != nullptr && failure->of_asserts)
    std::ranges::transform(system.assertions, std::back_inserter(failure->conditions),
                           &Assertion::condition);
  return goal;
}

}  // namespace unplait
