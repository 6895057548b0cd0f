#include "engine/deduce/generalisation.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/deduce/relevance.hpp"
#include "engine/deduce/samples.hpp"
#include "view/formula/goals.hpp"
#include "view/formula/witness.hpp"

namespace unplait::deduce {
namespace {

constexpr std::size_t most_guessed_lemmas = 300;
constexpr std::size_t most_elements_in_reasons = 12;

using smt::Term;

/// For each move that can matter: that it leads to one of these states.
std::vector<std::pair<MoveId, Term>> ways_into(Term states, formula::FormulaView& view) {
  std::vector<std::pair<MoveId, Term>> ways;
  for (const MoveId move : view.writers(view.variables_in(states))) {
    const formula::Transition& transition = view.transition(move);
    ways.emplace_back(move, transition.enabled && transition.update.apply(states));
  }
  return ways;
}

Term some_way(const std::vector<std::pair<MoveId, Term>>& ways, formula::FormulaView& view) {
  std::vector<Term> terms;
  terms.reserve(ways.size());
  for (const auto& way : ways) terms.push_back(way.second);
  return view.terms().any(terms);
}

Step way_taken(const std::vector<std::pair<MoveId, Term>>& ways, const smt::Model& model,
               formula::FormulaView& view) {
  const MoveId move =
      std::ranges::find_if(ways, [&](const auto& way) { return model.holds(way.second); })->first;
  return formula::step_in(model, view.moves()[move], view.transition(move).locals, view.system());
}

class Generaliser {
public:
  Generaliser(const System& system, std::span<const Goal> goals, std::span<const ExprId> given,
              Context& context)
      : system_{system},
        goals_{goals},
        given_{given},
        view_{system, context},
        solver_{view_.terms()},
        renamings_{system} {
    solver_.add(view_.typing());
    if (!why_solver_needed(system)) samples_.emplace(system, renamings_, context);
    for (const ExprId condition : given)
      add_lemma({}, !view_.satisfying(condition), view_.satisfying(condition));
  }

  std::optional<Generalisation> run() {
    if (!drop_refuted()) return std::nullopt;
    for (bool again = true; again;) {
      again = false;
      goals_need_.clear();
      for (const Goal& goal : goals_) {
        if (!exclude(goal)) return std::nullopt;
      }
      // Only what the goals need, by the solver's cores, must be inductive.
      std::vector<std::size_t> needed{goals_need_.begin(), goals_need_.end()};
      const std::size_t dropped = dropped_;
      for (std::size_t at = 0; at < needed.size() && !again; ++at) {
        if (!make_inductive(needed[at])) return std::nullopt;
        again = dropped_ > dropped;
        for (const std::size_t other : lemmas_[needed[at]].needs.value_or(Needs{})) {
          if (std::ranges::count(needed, other) == 0) needed.push_back(other);
        }
      }
      if (!again &&
          !std::ranges::any_of(needed, [&](std::size_t at) { return lemmas_[at].is_dropped; }))
        return result(needed);
      again = true;
    }
    return std::nullopt;
  }

private:
  using Needs = std::set<std::size_t>;

  struct Lemma {
    Pattern pattern;  ///< Empty for a given one.
    Term broken;      ///< For one choice of elements.
    Term switch_on;
    bool is_dropped = false;
    std::optional<Needs> needs;  ///< Once it is inductive with these.
  };

  Generalisation result(const std::vector<std::size_t>& needed) const {
    Generalisation found;
    for (const std::size_t at : needed) {
      if (at < given_.size()) found.given.push_back(at);
      if (at >= given_.size()) found.found.push_back(renamings_.words(lemmas_[at].pattern));
    }
    return found;
  }

  Term term_of(const Literal& literal) {
    const Type& type = system_.variables[literal.variable].type;
    if (literal.kind == Literal::Kind::among) {
      std::vector<Term> values;
      for (Value value = type.min; value <= type.max; ++value) {
        if (((literal.value >> (value - type.min)) & 1) != 0)
          values.push_back(view_.has_value(literal.variable, value));
      }
      return view_.terms().any(values);
    }
    const Term left = view_.symbol(literal.variable);
    const Term right = literal.other ? view_.symbol(*literal.other) : left.number(literal.value);
    switch (literal.kind) {
      case Literal::Kind::equal: return equal(left, right);
      case Literal::Kind::unequal: return !equal(left, right);
      case Literal::Kind::at_most: return less_equal(left, right);
      case Literal::Kind::less: return !less_equal(right, left);
      default: return less_equal(right, left);
    }
  }

  void add_lemma(Pattern pattern, Term broken, Term holds) {
    const Term on = view_.terms().fresh(smt::Sort::boolean);
    solver_.add(!on || holds);
    lemmas_.push_back({std::move(pattern), broken, on});
  }

  void add_lemma(const Pattern& pattern) {
    std::vector<Term> instances;
    for (std::size_t renaming = 0; renaming < renamings_.size(); ++renaming) {
      std::vector<Term> parts;
      for (const Literal& literal : pattern)
        parts.push_back(term_of(renamings_.apply(renaming, literal)));
      const Term instance = view_.terms().all(parts);
      if (std::ranges::count(instances, instance) == 0) instances.push_back(instance);
    }
    add_lemma(pattern, instances[0], !view_.terms().any(instances));
  }

  /// A state of the condition that the lemmas allow. Without one, adds the lemmas that it took.
  std::optional<smt::Model> find_state(Term condition, Needs& needs) {
    const smt::Solver::Scope scope{solver_, condition};
    std::vector<Term> switches;
    for (const Lemma& lemma : lemmas_) {
      if (!lemma.is_dropped) switches.push_back(lemma.switch_on);
    }
    if (solver_.is_satisfiable(switches)) return solver_.model();
    for (const Term& used : solver_.core())
      needs.insert(std::ranges::find(lemmas_, used, &Lemma::switch_on) - lemmas_.begin());
    return std::nullopt;
  }

  void drop(std::size_t at) {
    lemmas_[at].is_dropped = true;
    ++dropped_;
    for (Lemma& lemma : lemmas_) {
      if (lemma.needs && lemma.needs->contains(at)) lemma.needs.reset();
    }
  }

  /// False if a sample is a goal.
  bool drop_refuted() {
    if (!samples_) return true;
    const auto some_sample = [&](ExprId condition, bool truth) {
      return std::ranges::any_of(samples_->states(), [&](const State* state) {
        return satisfies(system_.expressions, condition, *state) == truth;
      });
    };
    for (std::size_t at = 0; at < lemmas_.size(); ++at) {
      if (!lemmas_[at].is_dropped &&
          (at < given_.size() ? some_sample(given_[at], false)
                              : samples_->find(lemmas_[at].pattern).has_value()))
        drop(at);
    }
    return std::ranges::none_of(goals_, [&](const Goal& goal) {
      const auto* sought = std::get_if<Goal::Condition>(&goal.states);
      return sought != nullptr && some_sample(sought->condition, sought->wanted);
    });
  }

  /// Rules the state out by a lemma with the fewest elements, or learns that it can be reached.
  bool block(const State& state, const Relevant& reasons) {
    if (!samples_ || lemmas_.size() > given_.size() + most_guessed_lemmas) return false;
    const Pattern literals = literals_of(system_, renamings_, reasons, state);
    if (const auto match = samples_->find(literals))
      return samples_->explore_from(*match->state) && drop_refuted();
    const std::vector<Element> elements = renamings_.elements_in(literals);
    if (elements.size() > most_elements_in_reasons) return false;
    std::vector<unsigned> subsets(std::size_t{1} << elements.size());
    std::iota(subsets.begin(), subsets.end(), 0);
    std::ranges::stable_sort(subsets, {}, [](unsigned subset) { return std::popcount(subset); });
    for (const unsigned subset : subsets) {
      Pattern within = literals;
      std::erase_if(within, [&](const Literal& literal) {
        return std::ranges::any_of(renamings_.elements_in({&literal, 1}), [&](const Element& one) {
          return ((subset >> (std::ranges::find(elements, one) - elements.begin())) & 1) == 0;
        });
      });
      const auto pattern = samples_->generalise(std::move(within));
      if (!pattern) continue;
      if (!leaves_an_element(*pattern)) return false;
      add_lemma(*pattern);
      return true;
    }
    return false;
  }

  /// A pattern on all elements of the instance may be unreachable just for want of another.
  [[nodiscard]] bool leaves_an_element(const Pattern& pattern) const {
    return std::ranges::none_of(renamings_.elements_in(pattern),
                                [&, all = renamings_.elements_in(pattern)](const Element& one) {
                                  return std::ranges::count(all, one.first, &Element::first) ==
                                         system_.symmetry->scalarsets[one.first].size;
                                });
  }

  bool exclude(const Goal& goal) {
    const Term states = formula::states_of(goal, view_).condition;
    while (const auto model = find_state(states, goals_need_)) {
      const State state = formula::state_in(*model, states, view_);
      Relevant reasons;
      const auto* sought = std::get_if<Goal::Condition>(&goal.states);
      if (sought != nullptr && samples_) add_reasons(system_, sought->condition, state, reasons);
      if (sought == nullptr)
        std::ranges::copy(view_.variables_in(states), std::inserter(reasons, reasons.end()));
      if (!block(state, reasons)) return false;
    }
    return true;
  }

  bool make_inductive(std::size_t at) {
    if (lemmas_[at].needs || lemmas_[at].is_dropped) return true;
    const Term broken = lemmas_[at].broken;
    if (const auto model = solver_.solve(view_.initial() && broken)) {
      drop(at);
      if (samples_) samples_->explore_from(formula::state_in(*model, broken, view_));
      return drop_refuted();
    }
    const auto ways = ways_into(broken, view_);
    for (Needs needs; !lemmas_[at].is_dropped;) {
      const auto model = find_state(some_way(ways, view_), needs);
      if (!model) {
        lemmas_[at].needs = std::move(needs);
        return true;
      }
      if (samples_ &&
          block_step(at, formula::state_in(*model, broken, view_), way_taken(ways, *model, view_)))
        continue;
      if (at >= given_.size()) return false;
      drop(at);
    }
    return true;
  }

  bool block_step(std::size_t at, const State& state, const Step& step) {
    const StepResult result = take(system_, state, step);
    if (!std::holds_alternative<State>(result)) return false;
    Relevant after;
    if (at < given_.size()) add_reasons(system_, given_[at], std::get<State>(result), after);
    for (const Literal& literal : lemmas_[at].pattern)
      after.insert({literal.variable, literal.other.value_or(literal.variable)});
    return block(state, reasons_before(system_, step, state, std::move(after)));
  }

  const System& system_;
  std::span<const Goal> goals_;
  std::span<const ExprId> given_;
  formula::FormulaView view_;
  smt::Solver solver_;
  Renamings renamings_;
  std::optional<Samples> samples_;
  std::vector<Lemma> lemmas_;  // the given ones first
  Needs goals_need_;
  std::size_t dropped_ = 0;
};

}  // namespace

std::optional<Generalisation> generalise(const System& system, std::span<const Goal> goals,
                                         std::span<const ExprId> given, Context& context) {
  if (!std::ranges::all_of(goals,
                           [&](const Goal& goal) { return formula::has_formula(goal, system); }))
    return std::nullopt;
  return Generaliser{system, goals, given, context}.run();
}

std::optional<Induced> find_breaking_step(const System& system, std::span<const ExprId> conditions,
                                          Context& context) {
  formula::FormulaView view{system, context};
  smt::Solver solver{view.terms()};
  solver.add(view.typing());
  for (const ExprId condition : conditions) solver.add(view.satisfying(condition));
  for (std::size_t at = 0; at < conditions.size(); ++at) {
    const auto ways = ways_into(!view.satisfying(conditions[at]), view);
    const Term asked = some_way(ways, view);
    if (const auto model = formula::small_model(asked, solver))
      return Induced{formula::state_in(*model, asked, view), way_taken(ways, *model, view), at};
  }
  return std::nullopt;
}

}  // namespace unplait::deduce
