#include <gtest/gtest.h>

#include <algorithm>

#include "check/causal.hpp"
#include "differential/causal_outcome.hpp"
#include "differential/disagreement.hpp"
#include "engine/explicit/explicit_engine.hpp"
#include "engine/unfold/unfold_engine.hpp"
#include "random/products.hpp"

namespace unplait {
namespace {

/// The table of docs/causal.md, word for word, on a finite run.
class Definition {
public:
  Definition(const System& system, const Causal& property, const Trace& run)
      : system_{system}, property_{property}, steps_{run.steps}, states_{run.initial} {
    for (std::size_t event = 0; event < steps_.size(); ++event) {
      states_.push_back(std::get<State>(take(system, states_.back(), steps_[event])));
      std::uint64_t past = 0;
      for (std::size_t other = 0; other < event; ++other) {
        const auto meets = [&](AgentId agent) { return moves(agent, other); };
        if (std::ranges::any_of(system.actions[steps_[event].action].agents, meets))
          past |= pasts_[other] | std::uint64_t{1} << other;
      }
      pasts_.push_back(past);
    }
  }

  [[nodiscard]] bool is_broken() const {
    const EventFormulaId root = std::get<OnWholeRuns>(property_.form).formula;
    return some([&](std::size_t event) { return !holds(root, event); });
  }

private:
  using Test = std::function<bool(std::size_t)>;

  [[nodiscard]] bool some(const Test& test) const {
    for (std::size_t event = 0; event < steps_.size(); ++event) {
      if (test(event)) return true;
    }
    return false;
  }
  [[nodiscard]] bool moves(AgentId agent, std::size_t event) const {
    return std::ranges::count(system_.actions[steps_[event].action].agents, agent) > 0;
  }

  [[nodiscard]] bool holds(EventFormulaId id, std::size_t at) const {
    using enum EventFormula::Kind;
    const EventFormula& part = property_.parts[id];
    if (!part.agents.empty() && !moves(part.agents[0], at)) return false;
    const auto f = [&](std::size_t event) { return holds(part.operands[0], event); };
    const auto g = [&](std::size_t event) { return holds(part.operands[1], event); };
    // In the direction that the operator looks.
    const auto leads = [&](std::size_t from, std::size_t to) {
      return ((part.looks_ahead() ? pasts_[to] >> from : pasts_[from] >> to) & 1) != 0;
    };
    const auto own = [&](std::size_t event) { return moves(part.agents[0], event); };
    const auto between = [&](std::size_t to, const Test& test) {
      return some([&](std::size_t mid) { return leads(at, mid) && leads(mid, to) && test(mid); });
    };
    const auto nearest = [&](const Test& test, const Test& then) {
      return some([&](std::size_t to) {
        return leads(at, to) && test(to) && !between(to, test) && then(to);
      });
    };
    switch (part.kind) {
      case action: return std::ranges::count(part.actions, steps_[at].action) > 0;
      case state: return satisfies(system_.expressions, part.condition, states_[at]);
      case negation: return !f(at);
      case conjunction: return f(at) && g(at);
      case disjunction: return f(at) || g(at);
      case equivalence: return f(at) == g(at);
      case previous:
      case next: return nearest(own, f);
      case since:
      case until:
        return g(at) ||
               (f(at) && some([&](std::size_t to) {
                  return leads(at, to) && own(to) && g(to) &&
                         !between(to, [&](std::size_t mid) { return own(mid) && !f(mid); });
                }));
      case once:
      case eventually: return f(at) || some([&](std::size_t to) { return leads(at, to) && f(to); });
      case earlier:
      case later: return some([&](std::size_t to) { return leads(at, to) && f(to); });
      case last_precedes:
        return nearest(f, [&](std::size_t a) {
          return nearest(g, [&](std::size_t b) { return leads(b, a); });
        });
      case next_precedes:
        return !nearest(g, [&](std::size_t b) {
          return !nearest(f, [&](std::size_t a) { return leads(a, b); });
        });
    }
    return false;
  }

  const System& system_;
  const Causal& property_;
  const std::vector<Step>& steps_;
  std::vector<State> states_;
  std::vector<std::uint64_t> pasts_;
};

const Causal& future_property(const Task& task) {
  return std::get<Causal>(task.properties[PropertyId{0}].question);
}

/// Goes through the runs of at most `more` further steps. Those that end are judged by the
/// definition, and those that close a loop by the checker.
bool some_whole_run_breaks(const Task& task, Trace& run, std::vector<State>& states, int more) {
  const System& system = task.system;
  for (std::size_t knot = 0; knot < run.steps.size(); ++knot) {
    if (states[knot] != states.back()) continue;
    const auto cut = run.steps.begin() + static_cast<std::ptrdiff_t>(knot);
    const Lasso lasso{{run.initial, {run.steps.begin(), cut}}, {cut, run.steps.end()}};
    if (!find_causal_flaw(system, future_property(task), lasso)) return true;
  }
  const std::vector<Step> steps = steps_from(system, states.back());
  if (steps.empty()) return Definition{system, future_property(task), run}.is_broken();
  return more > 0 && std::ranges::any_of(steps, [&](const Step& step) {
           run.steps.push_back(step);
           states.push_back(std::get<State>(take(system, states.back(), step)));
           const bool found = some_whole_run_breaks(task, run, states, more - 1);
           states.pop_back();
           run.steps.pop_back();
           return found;
         });
}

bool some_whole_run_breaks(const Task& task, int length) {
  Trace run{default_state(task.system)};
  std::vector states{run.initial};
  return some_whole_run_breaks(task, run, states, length);
}

Task with_future_property(System system, random::Dice& dice) {
  Task task{std::move(system)};
  task.properties.add({"p", random::causal(task.system, dice, random::CausalForm::whole_runs)});
  return task;
}

/// Leaves the product one run, which takes random actions and then repeats some for ever.
Lasso make_single_run(System& system, random::Dice& dice) {
  const int length = dice.between(2, 9);
  const int knot = dice.between(0, length - 1);
  Expressions& table = system.expressions;
  const ExprId counter = table.variable(
      system.add_variable({.name = "counter", .type = Type::range(0, length), .initial = 0}));
  for (Action& action : system.actions) action.participants.assign(1, {});
  Lasso lasso{{default_state(system)}};
  for (int at = 0; at < length; ++at) {
    const ActionId id = dice.pick(system.actions.ids());
    std::vector<Edge>& edges = system.actions[id].participants[0].edges;
    (at < knot ? lasso.stem.steps : lasso.loop)
        .push_back({id, {static_cast<std::uint32_t>(edges.size())}});
    edges.push_back({table.equal(counter, table.constant(at)),
                     {{{counter, table.constant(at + 1 < length ? at + 1 : knot)}}}});
  }
  for (Action& action : system.actions) {
    if (action.participants[0].edges.empty())
      action.participants[0].edges = {{Expressions::falsity}};
  }
  return lasso;
}

Outcome future_by_search(const Task& task) {
  return causal_outcome(ExplicitEngine{{.compile = false, .most_states = 20'000}}, task);
}

Outcome future_by_unfolding(const Task& task) {
  return causal_outcome(UnfoldEngine{{.max_events = 1000}}, task);
}

void count_future(Outcome outcome, Tally& tally) {
  if (outcome != Outcome::unknown) ++(outcome == Outcome::holds ? tally.holds : tally.violated);
}

TEST(FutureDifferentialTest, VerdictsEqualTheDefinitionOnEveryFiniteRun) {
  Tally searched;
  Tally unfolded;
  for (std::uint64_t seed = 0; seed < random::seed_count(2000); ++seed) {
    random::Dice dice{seed};
    const Task task = with_future_property(random::product(dice, random::Cycles::without), dice);
    const Outcome wrong = some_whole_run_breaks(task, 100) ? Outcome::holds : Outcome::violated;
    for (Tally* tally : {&searched, &unfolded}) {
      if (tally == &unfolded && seed % 8 != 0) continue;
      const Outcome found = tally == &searched ? future_by_search(task) : future_by_unfolding(task);
      ASSERT_NE(found, wrong) << "seed " << seed << '\n' << write_plait(task);
      count_future(found, *tally);
    }
  }
  EXPECT_GE(searched.holds + searched.violated, 1980);
  EXPECT_GE(std::min(searched.holds, searched.violated), 400);
  EXPECT_GE(std::min(unfolded.holds, unfolded.violated), 50);
}

TEST(FutureDifferentialTest, OnOneInfiniteRunTheMonitorAgreesWithTheChecker) {
  Tally tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(2000); ++seed) {
    random::Dice dice{seed};
    System system = random::product(dice, random::Cycles::with);
    const Lasso lasso = make_single_run(system, dice);
    const Task task = with_future_property(std::move(system), dice);
    const bool breaks = find_breach(task.system, future_property(task), lasso).has_value();
    const Outcome found = future_by_search(task);
    ASSERT_NE(found, breaks ? Outcome::holds : Outcome::violated) << write_plait(task);
    count_future(found, tally);
  }
  EXPECT_GE(tally.holds + tally.violated, 1950);
  EXPECT_GE(std::min(tally.holds, tally.violated), 400);
}

TEST(FutureDifferentialTest, WithCyclesEnginesAgreeAndMissNoShortLasso) {
  Tally tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(120); ++seed) {
    random::Dice dice{seed};
    const Task task = with_future_property(random::product(dice, random::Cycles::with), dice);
    const Outcome searched = future_by_search(task);
    ASSERT_FALSE(searched == Outcome::holds && some_whole_run_breaks(task, 4)) << write_plait(task);
    const Outcome unfolded = future_by_unfolding(task);
    if (searched == Outcome::unknown || unfolded == Outcome::unknown) continue;
    ASSERT_EQ(unfolded, searched) << write_plait(task);
    count_future(unfolded, tally);
  }
  EXPECT_GE(std::min(tally.holds, tally.violated), 15);
}

}  // namespace
}  // namespace unplait
