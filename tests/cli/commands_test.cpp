#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace unplait {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using CommandsTest = ProgramTest;

std::string verdicts(const Exit& exit) {
  const json report = json::parse(exit.out);
  std::string all;
  for (const json& result : report.at("results")) {
    all +=
        result.at("name").get<std::string>() + "=" + result.at("verdict").get<std::string>() + " ";
  }
  return all;
}

std::string figure(const Exit& exit, const std::string& name) {
  return json::parse(exit.out).at("figures").value(name, "absent");
}

TEST_F(CommandsTest, CheckLooksForADeadlockUnlessAskedOtherwise) {
  const Exit stuck = unplait("check philosophers.pnml");
  EXPECT_EQ(stuck.status, 1);
  EXPECT_THAT(stuck.out, testing::StartsWith("deadlock-free: violated"));
  EXPECT_THAT(stuck.out, HasSubstr("end: waiting_0, waiting_1, waiting_2\n"));
  EXPECT_EQ(stuck.err, "");
  EXPECT_EQ(unplait("check mutex.ll_net").status, 0);
}

TEST_F(CommandsTest, QuestionsKeepTheirOrderOnEveryEngine) {
  for (const std::string engine : {"auto", "unfold", "explicit"}) {
    const Exit exit = unplait(
        "check --invariant 'critical_0 + critical_1 <= 1' mutex.ll_net --quasi-live --reachable "
        "'critical_1 >= 1' --invariant 'critical_0 <= 0' --one-safe --one-safe --json "
        "--engine " +
        engine);
    EXPECT_EQ(exit.status, 1);
    EXPECT_EQ(verdicts(exit),
              "invariant=holds quasi-live=holds reachable=holds invariant-2=violated "
              "one-safe=holds one-safe-2=holds ");
    const json results = json::parse(exit.out).at("results");
    EXPECT_EQ(results[0].at("assurance"), "certified");
    EXPECT_EQ(results[3].at("assurance"), "replayed");
    EXPECT_TRUE(engine == "auto" || results[3].at("engine") == engine);
  }
}

TEST_F(CommandsTest, AnUnrelatedCounterLeavesAnAnswerCertified) {
  write("m.plait",
        "var x: int = 0  var y: int = 0  action up do x := x + 2, y := y + 2\n"
        "var noise: int = 0  action hum do noise := noise + 1");
  const json report = json::parse(unplait("check m.plait --invariant 'x == y' --json").out);
  EXPECT_EQ(report.at("results").at(0).at("assurance"), "certified");
}

TEST_F(CommandsTest, WithoutTransformationsNoStepIsMerged) {
  write("m.pml", "byte done; active [2] proctype w() { byte a, b; a = 1; b = a + 1; done++ }");
  const json all = json::parse(unplait("count m.pml --json").out).at("figures").at("states");
  const auto states = [&](const std::string& flag) {
    const Exit exit = unplait("check m.pml --deadlock-free --engine symbolic --json " + flag);
    return json::parse(exit.out).at("results").at(0).at("evidence").at("statistics").at("states");
  };
  EXPECT_NE(states(""), all);
  EXPECT_EQ(states("--no-transform"), all);
  EXPECT_EQ(states("--confirm"), all);
}

// Of the 27 ways to think, wait or eat, those where an eater's right neighbour thinks: 8 with no
// eater, and 3 * 2 with one.
TEST_F(CommandsTest, CountGivesExactFigures) {
  const Exit exit = unplait("count philosophers.pnml --engine explicit --json");
  EXPECT_EQ(exit.status, 0);
  EXPECT_EQ(figure(exit, "states"), "14");
  EXPECT_EQ(figure(exit, "deadlocks"), "1");
}

TEST_F(CommandsTest, CountOfASmallModelHasAllFiguresWithoutANamedEngine) {
  const Exit exit = unplait("count philosophers.pnml --json");
  EXPECT_EQ(figure(exit, "states"), "14");
  EXPECT_EQ(figure(exit, "deadlocks"), "1");
}

TEST_F(CommandsTest, UnfoldWritesEachFormat) {
  for (const std::string extension : {"dot", "svg", "pnml", "ll_net", "cuf", "mci"}) {
    const Exit exit = unplait("unfold philosophers.pnml --json -o prefix." + extension);
    EXPECT_EQ(exit.status, 0) << exit.err;
    EXPECT_EQ(figure(exit, "events"), "9");  // each transition once
    EXPECT_EQ(figure(exit, "cutoffs"), "3");
    EXPECT_NE(read("prefix." + extension), "");
  }
  EXPECT_THAT(read("prefix.svg"), HasSubstr("</svg>"));
  EXPECT_EQ(figure(unplait("info prefix.ll_net --json"), "transitions"), "9");
}

TEST_F(CommandsTest, UnfoldStopsAtASecondToken) {
  const Exit exit = unplait("unfold pump.ll_net --json -o prefix.dot");
  EXPECT_EQ(exit.status, 1);
  EXPECT_EQ(verdicts(exit), "one-safe=violated ");
  EXPECT_FALSE(exists("prefix.dot"));
}

TEST_F(CommandsTest, ATruncatedPrefixIsWrittenButUnfinished) {
  const Exit exit = unplait("unfold philosophers.pnml --max-depth 1 --json -o prefix.dot");
  EXPECT_EQ(exit.status, 3);
  EXPECT_EQ(figure(exit, "events"), "absent");
  EXPECT_EQ(figure(exit, "truncated-events"), "3");
  EXPECT_TRUE(exists("prefix.dot"));
}

TEST_F(CommandsTest, ConvertKeepsTheStates) {
  ASSERT_EQ(unplait("convert mutex.ll_net --read-arcs loops -o plain.pnml").status, 0);
  EXPECT_EQ(figure(unplait("info mutex.ll_net --json"), "read-arcs"), "6");
  EXPECT_EQ(figure(unplait("info plain.pnml --json"), "read-arcs"), "0");
  EXPECT_EQ(unplait("count plain.pnml").out, unplait("count mutex.ll_net").out);
}

TEST_F(CommandsTest, ReplayNeedsOnlyTheModelAndTheReport) {
  write("f.xml",
        "<property-set><property><id>eats</id><formula><exists-path><finally><is-fireable>"
        "<transition>put_down_1</transition></is-fireable></finally></exists-path></formula>"
        "</property></property-set>");
  unplait(
      "check philosophers.pnml --deadlock-free --one-safe --quasi-live --properties f.xml "
      "--reachable 'eating_0 >= 1' --json >r.json");
  const Exit exit = shell("mkdir away; cd away; \"$U\" replay ../philosophers.pnml ../r.json");
  EXPECT_EQ(exit.status, 3);
  EXPECT_EQ(exit.out,
            "deadlock-free (violated): the evidence stands\n"
            "one-safe (holds): nothing to replay; it rests on an exhaustive search\n"
            "quasi-live (holds): the evidence stands\n"
            "eats (holds): the evidence stands\n"
            "reachable (holds): the evidence stands\n");
}

TEST_F(CommandsTest, ReplaySaysWhereEvidenceFails) {
  json report = json::parse(unplait("check philosophers.pnml --engine explicit --json").out);
  report["results"][0]["evidence"]["steps"][1]["action"] = "put_down_0";
  write("r.json", report.dump());
  const Exit exit = unplait("replay philosophers.pnml r.json");
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.out, HasSubstr("fails: step 2: 'put_down_0' is not enabled"));
  EXPECT_THAT(unplait("replay mutex.ll_net r.json").out,
              HasSubstr("step 1: the model has no action"));
}

TEST_F(CommandsTest, BadUsageIsExitStatusTwo) {
  for (const char* arguments :
       {"prove", "check", "check missing.pnml", "check notes.txt", "check mutex.ll_net --engine x",
        "check mutex.ll_net --property p", "check mutex.ll_net --invariant",
        "count mutex.ll_net --one-safe", "info mutex.ll_net --time-limit nan",
        "info mutex.ll_net --memory-limit -1G", "info mutex.ll_net --threads 0",
        "convert mutex.ll_net", "convert mutex.ll_net -o m.png", "convert mutex.ll_net -o no/m.dot",
        "unfold mutex.ll_net -o reads.mci"}) {
    const Exit exit = unplait(arguments);
    EXPECT_EQ(exit.status, 2) << arguments;
    EXPECT_EQ(exit.out, "") << arguments;
    EXPECT_THAT(exit.err, HasSubstr("error: ")) << arguments;
  }
}

TEST_F(CommandsTest, HelpNamesTheCommandsAndTheirFlags) {
  EXPECT_THAT(unplait("--help").out, HasSubstr("replay"));
  EXPECT_THAT(unplait("check --help").out, HasSubstr("--invariant EXPR"));
  const std::string circuit = unplait("check any.g --help").out;
  EXPECT_LT(circuit.find("\n  --csc  "), circuit.find("\n  --invariant"));
  EXPECT_THAT(circuit, HasSubstr("\n  Controllers: --confluence "));
  EXPECT_THAT(unplait("check --help --format promela").out, HasSubstr("\n  --max-processes N"));
  EXPECT_THAT(unplait("check any.g --help-all").out, HasSubstr("\n  --confluence  "));
  EXPECT_THAT(unplait("--version").out, testing::MatchesRegex("unplait [0-9.]+\n"));
}

TEST_F(CommandsTest, AMissingGraphvizIsNamed) {
  const Exit exit = shell("PATH=$PWD \"$U\" convert mutex.ll_net -o m.svg");
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, HasSubstr("install graphviz"));
}

TEST_F(CommandsTest, AFullDiskIsAnErrorAndAClosedPipeIsNot) {
  const Exit full = unplait("check mutex.ll_net >/dev/full");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("cannot write to standard output"));
  const Exit many = unplait("check mutex.ll_net philosophers.pnml >/dev/full");
  EXPECT_EQ(many.status, 2);
  EXPECT_EQ(many.err, full.err);
  const Exit closed = shell("mkfifo p; exec 3<>p 4>p 3<&-; \"$U\" check philosophers.pnml >&4");
  EXPECT_EQ(closed.status, 1);
  EXPECT_EQ(closed.err, "");
}

}  // namespace
}  // namespace unplait
