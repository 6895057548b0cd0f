#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>

#include "check/checker.hpp"
#include "lang/plait/writer.hpp"
#include "oracle/alarms.hpp"
#include "portfolio/registry.hpp"
#include "random/nets.hpp"
#include "random/products.hpp"
#include "random/systems.hpp"
#include "transform/diagnosed.hpp"

namespace unplait {
namespace {

constexpr std::array diagnosing_engines{EngineKind::unfold, EngineKind::symbolic,
                                        EngineKind::explicit_search};

System random_plant(std::uint64_t seed, random::Dice& dice) {
  if (seed % 5 == 0) return lower(random::perturbed_net(dice));
  if (seed % 5 == 1) return random::product(dice, random::Cycles::with);
  System system = random::system(dice);
  if (seed % 5 == 2) random::add_environment(system, dice);
  if (seed % 5 == 3) system.actions[dice.pick(system.actions.ids())].control = Control::environment;
  return system;
}

/// Some actions share an alarm.
Alarms random_alarms(const System& system, random::Dice& dice) {
  Alarms alarms;
  const int share = dice.between(30, 90);
  for (const Action& action : system.actions) {
    if (!dice.percent(share)) {
      alarms.raised.add(std::nullopt);
    } else if (!alarms.names.empty() && dice.percent(20)) {
      alarms.raised.add(dice.pick(alarms.names.ids()));
    } else {
      alarms.raised.add(alarms.names.add(action.name));
    }
  }
  return alarms;
}

std::vector<ActionId> random_walk_in(const oracle::StateGraph& graph, random::Dice& dice) {
  std::vector<ActionId> walk;
  for (std::size_t state = 0; walk.size() < 9 && !graph.moves[state].empty();) {
    const oracle::Move move = dice.pick(graph.moves[state]);
    if (!move.target) break;
    walk.push_back(move.step.action);
    state = *move.target;
  }
  return walk;
}

/// It can occur, and mostly raises no alarm.
std::vector<ActionId> random_fault(const System& system, const std::vector<ActionId>& walk,
                                   Alarms& alarms, random::Dice& dice) {
  std::set<ActionId> fault{dice.pick(walk)};
  if (dice.percent(20)) fault.insert(dice.pick(system.actions.ids()));
  if (dice.percent(85)) alarms.raised[*fault.begin()].reset();
  return {fault.begin(), fault.end()};
}

/// Its evidence has passed the checker.
Claim claim_about_alarms(EngineKind kind, const Task& task) {
  const PropertyId id{0};
  const Question& question = task.properties[id].question;
  Claim answer = Claim::unknown("declined");
  Context context;
  EngineOptions options;
  options.unfold.max_events = 1500;
  const ClaimSink sink = [&](PropertyId, const Claim& claim) {
    const auto flaw = Checker{task.system}.find_flaw(question, claim);
    EXPECT_FALSE(flaw) << describe(*flaw);
    answer = claim;
  };
  try {
    const Variant variant =
        is_one_of<Diagnosis>(question) ? with_alarms(task, id) : twinned(task, id);
    const auto engine =
        on_variant(all_engines(options).at(static_cast<std::size_t>(kind)), variant);
    if (!engine->declines(task) && !engine->declines(task, id))
      engine->check(task, std::array{id}, sink, context);
  } catch (const Obstacle& obstacle) {
    if (answer.outcome == Outcome::unknown) answer.reason = obstacle.what();
  }
  return answer;
}

Diagnosis random_diagnosis(const System& system, const std::vector<ActionId>& walk,
                           random::Dice& dice) {
  Diagnosis asked{.alarms = random_alarms(system, dice)};
  asked.fault = random_fault(system, walk, asked.alarms, dice);
  asked.seen.resize(dice.between(1, 3));
  for (ActionId action : walk) {
    if (dice.percent(8)) action = dice.pick(system.actions.ids());
    const auto alarm = asked.alarms.of(action);
    if (!alarm) continue;
    asked.seen[alarm->index() % asked.seen.size()].push_back(*alarm);
    ++asked.length;
  }
  if (dice.percent(20)) asked.length = dice.below(asked.length + 1);
  return asked;
}

TEST(DiagnosisDifferentialTest, EachEngineFindsExactlyTheExplanationsOfTheDefinition) {
  using enum Diagnosis::Thesis;
  std::map<std::tuple<EngineKind, Diagnosis::Thesis, Outcome>, int> tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(300); ++seed) {
    random::Dice dice{seed};
    const System system = random_plant(seed, dice);
    const auto graph = oracle::explore(system, 150);
    if (!graph || graph->states.empty() || system.variables.size() + system.agents.size() > 53)
      continue;
    const std::vector<ActionId> walk = random_walk_in(*graph, dice);
    if (walk.empty()) continue;
    Diagnosis asked = random_diagnosis(system, walk, dice);
    for (const Diagnosis::Thesis thesis : {explained, certain, excluded}) {
      asked.thesis = thesis;
      Task task{system};
      task.properties.add({"diagnosis", asked});
      const bool holds = oracle::holds(system, *graph, asked);
      for (const EngineKind kind : diagnosing_engines) {
        SCOPED_TRACE(testing::Message{} << "seed " << seed << ", engine "
                                        << static_cast<int>(kind));
        const Claim claim = claim_about_alarms(kind, task);
        ++tally[{kind, thesis, claim.outcome}];
        if (claim.outcome == Outcome::unknown && kind == EngineKind::unfold) continue;
        ASSERT_EQ(claim.outcome, holds ? Outcome::holds : Outcome::violated)
            << claim.reason << '\n'
            << write_plait({system});
      }
    }
  }
  for (const EngineKind kind : diagnosing_engines) {
    for (const Diagnosis::Thesis thesis : {explained, certain, excluded}) {
      EXPECT_GE((tally[{kind, thesis, Outcome::holds}]), 25);
      EXPECT_GE((tally[{kind, thesis, Outcome::violated}]), 25);
    }
  }
}

TEST(DiagnosisDifferentialTest, TheTwinPlantHasABadRunExactlyIfTwoRunsLookAlike) {
  std::map<std::tuple<EngineKind, Fairness, Outcome>, int> tally;
  int helped_by_fairness = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(500); ++seed) {
    random::Dice dice{seed};
    const System system = random_plant(seed, dice);
    const auto graph = oracle::explore(system, 30);
    // With a run-time error nothing holds, but that is left to the premises.
    if (!graph || graph->states.empty() ||
        oracle::answer(system, *graph, ErrorFree{}) != Outcome::holds)
      continue;
    const std::vector<ActionId> walk = random_walk_in(*graph, dice);
    if (walk.empty()) continue;
    Diagnosable asked{random_alarms(system, dice)};
    asked.fault = random_fault(system, walk, asked.alarms, dice);
    for (const Fairness fairness : {Fairness::none, Fairness::weak}) {
      asked.fairness = fairness;
      Task task{system};
      task.properties.add({"diagnosable", asked});
      const bool holds = oracle::holds(system, *graph, asked);
      helped_by_fairness += !holds ? 0 : fairness == Fairness::weak ? 1 : -1;
      for (const EngineKind kind : diagnosing_engines) {
        // The unfolder pays for each party that it must be fair to.
        if (kind == EngineKind::unfold && (system.actions.size() > 6 || has_inputs(system)))
          continue;
        SCOPED_TRACE(testing::Message{} << "seed " << seed << ", engine "
                                        << static_cast<int>(kind));
        const Claim claim = claim_about_alarms(kind, task);
        ++tally[{kind, fairness, claim.outcome}];
        const bool is_excused =
            kind == EngineKind::unfold ||
            (has_inputs(system) && (is_driven(system) || system.constraint != Expressions::truth));
        if (claim.outcome == Outcome::unknown && is_excused) continue;
        ASSERT_EQ(claim.outcome, holds ? Outcome::holds : Outcome::violated)
            << claim.reason << '\n'
            << write_plait({system});
      }
    }
  }
  EXPECT_GE(helped_by_fairness, 5);
  for (const EngineKind kind : diagnosing_engines) {
    for (const Fairness fairness : {Fairness::none, Fairness::weak}) {
      const int least = kind == EngineKind::unfold ? 5 : 25;
      EXPECT_GE((tally[{kind, fairness, Outcome::holds}]), least);
      EXPECT_GE((tally[{kind, fairness, Outcome::violated}]), least);
    }
  }
}

}  // namespace
}  // namespace unplait
