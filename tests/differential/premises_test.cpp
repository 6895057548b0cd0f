// The premises of an answer, on random systems and random plants with requirements.
#include "command/premises.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "analysis/fallibility.hpp"
#include "check/checker.hpp"
#include "differential/disagreement.hpp"
#include "lang/cif/reader.hpp"
#include "lang/reading.hpp"
#include "model/errors.hpp"
#include "portfolio/plan.hpp"
#include "random/systems.hpp"

namespace unplait {
namespace {

TEST(PremisesDifferentialTest, OnlyFallibleActionsFail) {
  int errors = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(500); ++seed) {
    random::Dice dice{seed};
    const System system = random::system(dice);
    const auto graph = oracle::explore(system, 300);
    const std::vector<ActionId> fallible = fallible_actions(system);
    for (std::size_t state = 0; graph && state < graph->states.size(); ++state) {
      for (const oracle::Move& move : graph->moves[state]) {
        if (move.target || !is_error(system, graph->states[state], move.step)) continue;
        ++errors;
        ASSERT_EQ(std::ranges::count(fallible, move.step.action), 1) << "seed " << seed;
      }
    }
  }
  EXPECT_GT(errors, 100);
}

TEST(PremisesDifferentialTest, EveryEngineFindsRunTimeErrors) {
  EngineOptions options;
  options.deduce.most_work = 256;
  for (const auto& engine : all_engines(options)) {
    Tally tally;
    bool applies = false;
    for (std::uint64_t seed = 0; seed < random::seed_count(60); ++seed) {
      random::Dice dice{seed};
      Task task{random::system(dice)};
      task.properties.add({"errors", ErrorFree{Expressions::truth}});
      if (engine->declines(task)) continue;
      applies = true;
      ASSERT_EQ(disagreement(*engine, task, tally), "") << engine->name() << ", seed " << seed;
    }
    EXPECT_TRUE(!applies || (tally.holds > 2 && tally.violated > 2))
        << engine->name() << ' ' << tally.holds << ' ' << tally.violated;
  }
}

TEST(PremisesDifferentialTest, NothingHoldsOfASystemWithAnError) {
  Tally tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(150); ++seed) {
    random::Dice dice{seed};
    Task task = random::system_task(random::system(dice), dice);
    const Property asked = task.properties[PropertyId{seed % task.properties.size()}];
    task.properties = {};
    const PropertyId id = task.properties.add(asked);
    const auto graph = oracle::explore(task.system, 300);
    if (!graph || graph->states.empty()) continue;
    const bool fails =
        oracle::answer(task.system, *graph, ErrorFree{Expressions::truth}) == Outcome::violated;

    const Premises premises{{}, task};
    Board board{task.properties.size()};
    Context context;
    pursue(task, {}, board, context);
    Result result{asked.name, {}, asked.question, board.answer(id, "open")};
    premises.qualify(result, board, "open");

    Outcome expected = oracle::answer(task.system, *graph, asked.question);
    if (fails && expected == Outcome::holds) expected = Outcome::unknown;
    ASSERT_EQ(result.answer.verdict.outcome(), expected) << "seed " << seed;
    ++(expected == Outcome::holds      ? tally.holds
       : expected == Outcome::violated ? tally.violated
                                       : tally.unknown);
  }
  EXPECT_GT(std::min({tally.holds, tally.violated, tally.unknown}), 3);
}

/// Two plants and a requirement, each with three locations, over four events. The last two events
/// are uncontrollable. A further requirement forbids one location of the first plant.
struct ControlProblem {
  static constexpr int events = 4;
  static constexpr int stopped = -1;
  using Locations = std::array<int, 3>;

  explicit ControlProblem(random::Dice& dice) : forbidden{dice.between(1, 5)} {
    for (auto& automaton : next) {
      for (auto& row : automaton) {
        for (int& target : row)
          target = dice.percent(&automaton == &next[2] ? 90 : 60) ? dice.between(0, 2) : stopped;
      }
    }
  }

  [[nodiscard]] std::string text() const {
    std::string text = "controllable e0, e1; uncontrollable e2, e3;\n";
    for (int automaton = 0; automaton < 3; ++automaton) {
      text += fmt::format("{} a{}: alphabet e0, e1, e2, e3;\n",
                          automaton < 2 ? "plant" : "requirement", automaton);
      for (int location = 0; location < 3; ++location) {
        text +=
            fmt::format("location l{}: {} marked;\n", location, location == 0 ? "initial;" : "");
        for (int event = 0; event < events; ++event) {
          const int target = next[automaton][location][event];
          if (target != stopped) text += fmt::format("edge e{} goto l{};\n", event, target);
        }
      }
      text += "end\n";
    }
    return forbidden < 3 ? text + fmt::format("requirement not a0.l{};", forbidden) : text;
  }

  [[nodiscard]] bool is_controllable() const {
    std::set<Locations> seen{Locations{}};
    std::vector<Locations> open{Locations{}};
    while (!open.empty()) {
      const Locations at = open.back();
      open.pop_back();
      for (int event = 0; event < events; ++event) {
        const Locations to{next[0][at[0]][event], next[1][at[1]][event], next[2][at[2]][event]};
        if (to[0] == stopped || to[1] == stopped) continue;
        const bool is_allowed = to[2] != stopped && to[0] != forbidden;
        if (!is_allowed && event >= 2) return false;
        if (is_allowed && seen.insert(to).second) open.push_back(to);
      }
    }
    return true;
  }

  int forbidden;
  std::array<std::array<std::array<int, events>, 3>, 3> next{};
};

TEST(ControllabilityTest, EqualsItsDefinition) {
  Tally tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(400); ++seed) {
    random::Dice dice{seed};
    const ControlProblem problem{dice};
    Reading in{problem.text()};
    System system = read_cif(in.file, in.sources, in.diagnostics).task.system;
    const Invariant asked = controllability(system);
    const bool holds =
        oracle::answer(system, *oracle::explore(system, 100), asked) == Outcome::holds;
    ASSERT_EQ(holds, problem.is_controllable()) << problem.text();
    ++(holds ? tally.holds : tally.violated);
  }
  EXPECT_GT(std::min(tally.holds, tally.violated), 50);
}

}  // namespace
}  // namespace unplait
