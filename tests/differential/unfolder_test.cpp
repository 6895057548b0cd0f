// The unfolder's methods and threads, each forced on nets that are too small to call for them.
#include "engine/unfold/unfolder.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "net/read_arcs.hpp"
#include "oracle/naive_prefix.hpp"
#include "random/nets.hpp"

namespace unplait::unfolding {
namespace {

using random::Dice;
using random::Inhibitors;

constexpr Method by_rows{.clocks_from = SIZE_MAX};
constexpr Sharing eagerly{.share = 1, .least_shares = 2, .least_prefix = 0};

/// Clocks from the start, or after a few histories.
Method by_clocks(std::uint64_t seed) { return {.clocks_from = seed % 2 == 0 ? 0 : seed % 24}; }

struct Outcome {
  Figures figures;
  std::optional<Rounds> second_token;
  bool complete = false;
  OccurrenceNet prefix;
};

Outcome outcome_of(const Net& net, const Method& method, AdequateOrder order = AdequateOrder::total,
                   unsigned threads = 1) {
  Context context{{.threads = threads}};
  Unfolder unfolder{net, {order}, {.max_events = 2000}, context, method};
  unfolder.advance(SIZE_MAX);
  return {unfolder.figures(), unfolder.second_token(), unfolder.complete(),
          unfolder.annotated_prefix()};
}

/// Two nets side by side, and transitions that fire one of each together. It is safe if they are.
Net coupled(Dice& dice) {
  Net net = random::safe_net(dice, Inhibitors::without);
  Net other = random::safe_net(dice, Inhibitors::without);
  const std::size_t offset = net.places.size();
  const std::size_t own = net.transitions.size();
  for (const Place& place : other.places) net.places.add({.tokens = place.tokens});
  for (const TransitionId id : other.transitions.ids()) {
    const bool joins = id.index() % 3 == 0 && id.index() < own;
    Transition& target = net.transitions[joins ? id : net.transitions.add({})];
    for (const auto arcs : {&Transition::inputs, &Transition::outputs, &Transition::reads}) {
      for (const Arc& arc : other.transitions[id].*arcs) {
        (target.*arcs).push_back({PlaceId{arc.place.index() + offset}, arc.weight});
      }
    }
  }
  return net;
}

bool gives_second_token(const Net& net, const Rounds& run) {
  const System system = lower(net);
  const Trace trace = as_trace(run, system);
  State state = trace.initial;
  for (const Step& step : trace.steps) {
    const StepResult next = take(system, state, step);
    if (!std::holds_alternative<State>(next)) return false;
    state = std::get<State>(next);
  }
  return *std::max_element(state.begin(), state.end()) > 1;
}

TEST(UnfolderDifferentialTest, EachMethodBuildsThePrefixOfTheDefinition) {
  int with_several_histories = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(800); ++seed) {
    Dice dice{seed};
    const Net net = random::safe_net(dice, Inhibitors::without);
    const AdequateOrder order = seed % 5 == 0 ? AdequateOrder::size : AdequateOrder::total;
    const auto expected = oracle::prefix_figures(net, order, 150);
    if (!expected) continue;
    with_several_histories += (*expected)[0].value != (*expected)[1].value ? 1 : 0;
    for (const Method& method : {by_rows, by_clocks(seed)}) {
      ASSERT_EQ(outcome_of(net, method, order).figures, *expected) << "seed " << seed;
    }
  }
  EXPECT_GE(with_several_histories, 100);
}

TEST(UnfolderDifferentialTest, MethodsAgreeBeyondTheOracle) {
  int large = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(400); ++seed) {
    Dice dice{seed};
    const Net net = with_read_arcs(coupled(dice), seed % 3 == 0 ? ReadArcs::loops : ReadArcs::keep);
    const Outcome rows = outcome_of(net, by_rows);
    ASSERT_FALSE(rows.second_token) << "seed " << seed;
    if (!rows.complete) continue;
    large += rows.prefix.events.size() > 50 ? 1 : 0;
    ASSERT_EQ(outcome_of(net, by_clocks(seed)).figures, rows.figures) << "seed " << seed;
  }
  EXPECT_GE(large, 20);
}

TEST(UnfolderDifferentialTest, ClocksFindASecondTokenExactlyInUnsafeNets) {
  int safe = 0;
  int unsafe = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(2000); ++seed) {
    Dice dice{seed};
    const Net net = random::perturbed_net(dice);
    const Outcome found = outcome_of(net, by_clocks(seed));
    if (found.second_token) {
      ASSERT_TRUE(gives_second_token(net, *found.second_token)) << "seed " << seed;
      ++unsafe;
    } else if (found.complete) {
      ASSERT_TRUE(oracle::reachable_markings(net, 1)) << "seed " << seed;
      ++safe;
    }
  }
  EXPECT_GE(safe, 300);
  EXPECT_GE(unsafe, 300);
}

TEST(UnfolderDifferentialTest, ThreadsChangeNothing) {
  const auto same = [](const Event& one, const Event& other) {
    const auto parts = [](const Event& event) {
      return std::tie(event.transition, event.preset, event.context, event.postset, event.histories,
                      event.cutoffs, event.partner);
    };
    return parts(one) == parts(other);
  };
  int unsafe = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(200); ++seed) {
    Dice dice{seed};
    const Net net = seed % 3 == 0 ? random::perturbed_net(dice) : coupled(dice);
    const Outcome alone = outcome_of(net, {});
    const Outcome shared =
        outcome_of(net, {.sharing = eagerly}, AdequateOrder::total, seed % 2 == 0 ? 2 : 3);
    ASSERT_EQ(shared.figures, alone.figures) << "seed " << seed;
    ASSERT_EQ(shared.second_token, alone.second_token) << "seed " << seed;
    ASSERT_TRUE(std::equal(shared.prefix.events.begin(), shared.prefix.events.end(),
                           alone.prefix.events.begin(), same))
        << "seed " << seed;
    unsafe += alone.second_token ? 1 : 0;
  }
  EXPECT_GE(unsafe, 10);
}

/// The events of the set that must come before `last`: producers, and readers of what is consumed.
std::set<EventId> history_within(const OccurrenceNet& prefix, const std::vector<EventId>& events,
                                 EventId last) {
  std::set<EventId> found;
  for (std::vector<EventId> open{last}; !open.empty();) {
    const EventId id = open.back();
    open.pop_back();
    if (!found.insert(id).second) continue;
    for (const auto* inputs : {&prefix.events[id].preset, &prefix.events[id].context}) {
      for (const ConditionId input : *inputs) {
        if (const auto producer = prefix.conditions[input].producer) open.push_back(*producer);
      }
    }
    for (const ConditionId input : prefix.events[id].preset) {
      for (const EventId reader : prefix.conditions[input].readers) {
        if (std::ranges::count(events, reader) > 0) open.push_back(reader);
      }
    }
  }
  return found;
}

TEST(UnfolderDifferentialTest, AnEventShowsDistinctHistoriesOfItsOwn) {
  int shown = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(200); ++seed) {
    Dice dice{seed};
    const OccurrenceNet prefix = outcome_of(random::safe_net(dice, Inhibitors::without), {}).prefix;
    for (const EventId id : prefix.events.ids()) {
      const Event& event = prefix.events[id];
      std::set<std::vector<EventId>> distinct;
      for (const auto& [events, is_cutoff] : event.shown) {
        ASSERT_TRUE(std::ranges::equal(history_within(prefix, events, id), events)) << seed;
        distinct.insert(events);
        ++shown;
      }
      ASSERT_EQ(distinct.size(), event.histories == 1 ? 0 : std::min(event.histories, 8U)) << seed;
      if (event.shown.size() < event.histories) continue;
      ASSERT_EQ(std::ranges::count_if(event.shown, &ShownHistory::is_cutoff), event.cutoffs);
    }
  }
  EXPECT_GE(shown, 200);
}

}  // namespace
}  // namespace unplait::unfolding
