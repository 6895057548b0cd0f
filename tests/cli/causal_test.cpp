#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

using testing::HasSubstr;
using CausalTest = ProgramTest;
using ProductsTest = ProgramTest;

TEST_F(CausalTest, ACounterexampleIsAPartialOrderAndReplays) {
  for (const std::string engine : {"unfold", "explicit", "symbolic"}) {
    const std::string asked =
        "check commit.plait --set n=2 --property commit_follows_votes --engine " + engine;
    const Exit exit = unplait(asked);
    EXPECT_EQ(exit.status, 1);
    EXPECT_THAT(exit.out, HasSubstr("lanes: A voter(0), B voter(1), C coordinator\n"));
    EXPECT_THAT(exit.out, HasSubstr("A---C report(0)"));
    EXPECT_THAT(exit.out, HasSubstr("Step 5 breaks the formula. Its causal past: "));
    unplait(asked + " --json >saved.json");
    EXPECT_THAT(unplait("replay commit.plait saved.json").out, HasSubstr("the evidence stands"));
  }
}

TEST_F(CausalTest, ReplayRejectsARunThatKeepsTheFormula) {
  unplait("check commit.plait --causal '@coordinator.commit -> once(@voter(2))' --json >a.json");
  EXPECT_EQ(unplait("replay commit.plait a.json").status, 0);
  const Exit exit =
      shell("sed 's/@voter(2)/@voter(1)/' a.json >b.json; $U replay commit.plait b.json");
  EXPECT_THAT(exit.out, HasSubstr("no event of the run breaks the formula"));
}

TEST_F(CausalTest, FairnessAppliesAlongAnAgent) {
  const std::string asked =
      "check philosophers.plait --causal 'along(philosopher(0): G (@take(0, right) -> F @put(0, "
      "_)))'";
  EXPECT_EQ(unplait(asked).status, 1);
  EXPECT_EQ(unplait(asked + " --fairness weak --engine unfold").status, 0);
}

TEST_F(CausalTest, TheFutureIsCausalAndFairnessAppliesToIt) {
  for (const std::string engine : {"explicit", "unfold"}) {
    const auto status = [&](const std::string& formula, const std::string& more) {
      return unplait(fmt::format("check service.plait --set n=1 --engine {} --causal '{}' {}",
                                 engine, formula, more))
          .status;
    };
    EXPECT_EQ(status("@ask -> eventually(@grant)", ""), 1);
    EXPECT_EQ(status("@ask -> eventually(@grant)", "--fairness weak"), 0);
    EXPECT_EQ(status("@ask -> eventually(@clock.tick)", "--fairness weak"), 1);
    EXPECT_EQ(status("@ask -> strictly always(not @clock.tick)", ""), 0);
    EXPECT_EQ(status("@ask -> next(client(0): @server(0).work)", "--fairness weak"), 1);
    EXPECT_EQ(status("@ask -> until(server(0): not @grant, @server(0).work)", "--fairness weak"),
              0);
  }
}

TEST_F(CausalTest, ALassoNamesTheEventWhoseFutureFails) {
  const std::string asked =
      "check service.plait --set n=2 --causal 'forall i: Id. @ask(i) -> eventually(@grant(0))' "
      "--fairness weak";
  const Exit exit = unplait(asked + " --report page.html");
  EXPECT_THAT(exit.out, HasSubstr("lanes: "));
  EXPECT_THAT(exit.out,
              testing::ContainsRegex("Step [0-9]+ breaks the formula. Its causal future: "));
  EXPECT_THAT(read("page.html"), HasSubstr("Its causal future"));
  unplait(asked + " --json >a.json");
  EXPECT_EQ(unplait("replay service.plait --set n=2 a.json").status, 0);
  EXPECT_THAT(shell("sed '/formula/s/@grant(0)/@grant(i)/' a.json >b.json; $U replay service.plait "
                    "--set n=2 b.json")
                  .out,
              HasSubstr("no event of the run breaks the formula"));
}

TEST_F(CausalTest, ConvertWritesTheMonitorOfAFormulaAboutTheFuture) {
  const auto status = [&](const std::string& formula) {
    const std::string asked = "convert service.plait --set n=1 --causal '" + formula + "' -o ";
    EXPECT_EQ(unplait(asked + "monitored.pnml").status, 0);
    EXPECT_EQ(unplait(asked + "monitored.plait").status, 0);
    return unplait("check monitored.plait --property causal --fairness weak").status;
  };
  EXPECT_EQ(status("@ask -> eventually(@grant)"), 0);
  EXPECT_EQ(status("@ask -> eventually(@clock.tick)"), 1);
}

TEST_F(CausalTest, TheModelsOwnNamesAreNeverOverridden) {
  write("own.plait",
        "def always(c: bool) = not c\ndef next(i: 0..1) = 1 - i\nagent P(i: 0..1) { states a, b\n "
        "a -> b }\n");
  EXPECT_THAT(unplait("check own.plait --causal 'always(P(0).a)'").err,
              HasSubstr("the model's name too"));
  EXPECT_EQ(unplait("check own.plait --causal '@P(next(0)) -> P(1).a'").status, 0);
}

TEST_F(CausalTest, WorksInOtherLanguages) {
  write("two.dve",
        "channel c; process P { state a, b, d; init a; trans a -> b {}, b -> d { sync c!; }; }\n"
        "process Q { state a, b, d; init a; trans a -> b { sync c?; }, b -> d {}; } system async;");
  EXPECT_EQ(unplait("check two.dve --causal 'Q.b -> once(@\"P.a->b\")'").status, 0);
  EXPECT_EQ(unplait("check two.dve --causal '@P -> once(@\"Q.a->b\")'").status, 1);
}

TEST_F(CausalTest, ConvertWritesTheGadgetAsANet) {
  const auto can_break = [&](const std::string& formula) {
    EXPECT_EQ(unplait("convert commit.plait -o gadget.ll_net --causal '" + formula + "'").status,
              0);
    return unplait("check gadget.ll_net --reachable '\"coordinator.#broken=true\" >= 1'").status;
  };
  EXPECT_EQ(can_break("@voter(0).vote -> next(@report(0)) precedes next(@coordinator.commit)"), 1);
  EXPECT_EQ(can_break("@voter(1).vote -> next(@report(0)) precedes next(@coordinator.commit)"), 0);
}

TEST_F(CausalTest, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"@aquire", "1:1: error: unknown action 'aquire'"},
      {"previous(lok: true)", "did you mean 'lock'?"},
      {"turn == 1", "'turn' is shared"},
      {"last(@hasty(_).write) precedes last(@lock)", "no agent moves in all these actions"},
      {"last(@lock) precedes next(@main)", "expected 'last'"},
      {"last(lock.free) precedes last(@main)", "expected actions"},
      {"once(along(lock: G @lock))", "must be the whole property"},
      {"along(lock: @lock -> eventually(false))", "only before the agent's first event"},
      {"along(lock: G next(lock: @lock))", "cannot look ahead"},
      {"@main -> not next(lock: true)", "false at every event"},
      {"(eventually(@lock)) == 1", "cannot stand inside a value"},
      {"G @lock", "only directly within 'along"},
      {"along(lock: X @lock)", "use 'previous'"},
      {"1 + once(@lock) == 2", "cannot stand inside a value"},
      {"@acquire(turn)", "expected a constant"}};
  for (const auto& [formula, message] : mistakes) {
    const Exit exit = unplait("check data_race.plait --causal '" + formula + "'");
    EXPECT_EQ(exit.status, 2) << formula;
    EXPECT_THAT(exit.err, HasSubstr(message));
  }
  EXPECT_THAT(unplait("check mutex.ll_net --causal true").err, HasSubstr("runs through agents"));
}

TEST_F(ProductsTest, ADrawingHasALaneForEachProcess) {
  EXPECT_EQ(unplait("unfold philosophers.plait -o prefix.dot").status, 0);
  EXPECT_THAT(read("prefix.dot"), HasSubstr("{ label=\"fork(4)\";"));
  EXPECT_THAT(read("prefix.dot"), HasSubstr("philosopher(2).hungry"));
}

TEST_F(ProductsTest, AViewThatIsTooLargeSaysWhy) {
  write("counter.plait", "var n: nat = 0\naction tick do n := n + 1\n");
  const Exit exit = unplait("check counter.plait --deadlock-free --engine unfold");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.out, HasSubstr("'n' takes more than 1024 values"));
}

TEST_F(ProductsTest, ABoundedNetUnfoldsWithAPlaceForEachCount) {
  write("three.ll_net", "PEP\nPTNet\nFORMAT_N2\nPL\n\"a\"M3\n\"b\"\nTR\n\"t\"\nTP\n1<2\nPT\n1>1\n");
  const Exit exit = unplait("unfold three.ll_net");
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.out, HasSubstr("events: 3\n"));
}

TEST_F(ProductsTest, AUnitThatIsNotSequentialIsNoticed) {
  write("unit.plait", "agent u {}\nplace a = 1 in u\nplace b = 1 in u\n");
  EXPECT_THAT(unplait("unfold unit.plait --order silex").out, HasSubstr("'u' is not sequential"));
}

TEST_F(CausalTest, AnEarlierAnswerDoesNotSettleIt) {
  for (const std::string flag : {"--confirm", "--engine symbolic", "--engine deduce"}) {
    const Exit exit = unplait(
        "check commit.plait --invariant true --causal '@coordinator.commit -> "
        "once(@voter(0).vote)' " +
        flag);
    EXPECT_EQ(exit.status, 0) << flag << exit.out << exit.err;
  }
}

TEST_F(CausalTest, DveMustParenthesiseMixedConnectives) {
  const Exit exit = unplait("check bounded_buffer.dve --causal 'true || false && false'");
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, HasSubstr("add parentheses"));
}

}  // namespace
}  // namespace unplait
