#include "check/causal.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "differential/causal_outcome.hpp"
#include "differential/disagreement.hpp"
#include "engine/explicit/explicit_engine.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/unfold/unfold_engine.hpp"
#include "lang/plait/writer.hpp"
#include "random/products.hpp"

namespace unplait {
namespace {

using random::CausalForm;

/// Evaluates the property directly on each partial order of at most `more` further steps. A run
/// that ends is, for LTL, a lasso with no loop.
bool some_run_breaks(const System& system, const Causal& property, Trace& run, const State& state,
                     int more) {
  const std::vector<Step> steps = steps_from(system, state);
  if (std::holds_alternative<AlongAgent>(property.form)) {
    if (steps.empty()) return !find_causal_flaw(system, property, Lasso{run});
  } else if (steps.empty() || more == 0) {
    return find_breach(system, property, {run}).has_value();
  }
  return more > 0 && std::ranges::any_of(steps, [&](const Step& step) {
           run.steps.push_back(step);
           const State next = std::get<State>(take(system, state, step));
           const bool found = some_run_breaks(system, property, run, next, more - 1);
           run.steps.pop_back();
           return found;
         });
}

bool some_run_breaks(const Task& task, int length) {
  Trace run{default_state(task.system)};
  const auto& property = std::get<Causal>(task.properties[PropertyId{0}].question);
  return some_run_breaks(task.system, property, run, run.initial, length);
}

Task causal_task(std::uint64_t seed, random::Cycles cycles) {
  random::Dice dice{seed};
  Task task{random::product(dice, cycles)};
  constexpr std::array forms{CausalForm::every_event, CausalForm::every_event,
                             CausalForm::next_precedes, CausalForm::along_agent};
  task.properties.add({"p", random::causal(task.system, dice, forms[seed % 4])});
  return task;
}

bool compares_last_events(const Task& task) {
  const auto& parts = std::get<Causal>(task.properties[PropertyId{0}].question).parts;
  return std::ranges::count(parts, EventFormula::Kind::last_precedes, &EventFormula::kind) > 0;
}

/// Unknown if the unfolder declines, which it may only for LTL over last events.
Outcome unfolder_outcome(const Task& task, std::uint64_t seed) {
  constexpr std::array kinds{AdequateOrder::total, AdequateOrder::silex, AdequateOrder::sizes};
  const Outcome outcome = causal_outcome(UnfoldEngine{{.order = kinds[seed % 3]}}, task);
  EXPECT_TRUE(outcome != Outcome::unknown || (seed % 4 == 3 && compares_last_events(task)))
      << "seed " << seed;
  return outcome;
}

TEST(CausalDifferentialTest, VerdictsEqualADirectEvaluationOnEveryPartialOrder) {
  Tally tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(400); ++seed) {
    const Task task = causal_task(seed, random::Cycles::without);
    const Outcome expected = some_run_breaks(task, 100) ? Outcome::violated : Outcome::holds;
    ++(expected == Outcome::holds ? tally.holds : tally.violated);
    const Outcome unfolded = unfolder_outcome(task, seed);
    ASSERT_TRUE(unfolded == expected || unfolded == Outcome::unknown) << write_plait(task);
    ASSERT_EQ(causal_outcome(ExplicitEngine{{.compile = false}}, task), expected)
        << write_plait(task);
    if (seed % 8 != 2 || compares_last_events(task)) continue;
    ASSERT_EQ(causal_outcome(SymbolicEngine{}, task), expected) << write_plait(task);
  }
  EXPECT_GE(tally.holds, 100);
  EXPECT_GE(tally.violated, 100);
}

TEST(CausalDifferentialTest, WithCyclesEnginesAgreeAndMissNoShortViolation) {
  Tally tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(200); ++seed) {
    const Task task = causal_task(seed, random::Cycles::with);
    const Outcome searched =
        causal_outcome(ExplicitEngine{{.compile = false, .most_states = 20'000}}, task);
    if (searched == Outcome::unknown) continue;
    ++(searched == Outcome::holds ? tally.holds : tally.violated);
    const Outcome unfolded = unfolder_outcome(task, seed);
    ASSERT_TRUE(unfolded == searched || unfolded == Outcome::unknown) << write_plait(task);
    ASSERT_FALSE(searched == Outcome::holds && some_run_breaks(task, 4)) << write_plait(task);
  }
  EXPECT_GE(tally.holds, 40);
  EXPECT_GE(tally.violated, 40);
}

}  // namespace
}  // namespace unplait
