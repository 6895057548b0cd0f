#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

using SizesTest = ProgramTest;

constexpr const char* five_guests = R"(type Guest
var inside(Guest): bool = false
var seated: 0..5 = 0
action enter(g: Guest) when not inside(g) and seated < 5 do inside(g) := true, seated := seated + 1
safety room: seated <= 4
safety private: seated <= 1
safety counted(g: Guest): inside(g) -> seated > 0
)";

TEST_F(SizesTest, EachViolationHasItsOwnLeastSizeAndAllOfItReplays) {
  write("crowd.plait", five_guests);
  const std::string asked =
      "check crowd.plait --property room --property private --property counted";
  const Exit exit = unplait(asked + " --report page.html --junit cases.xml");
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.out, testing::ContainsRegex(
                            "room: violated.*least size: Guest=5.*private: violated.*least size: "
                            "Guest=2.*counted: holds .proved for every size"));
  unplait(asked + " --json >saved.json");
  EXPECT_EQ(unplait("replay crowd.plait saved.json").status, 0);
  EXPECT_EQ(shell("sed 's/seated + 1/seated/' crowd.plait >other.plait; $U replay other.plait "
                  "saved.json | grep -c fails")
                .out,
            "3\n");
}

TEST_F(SizesTest, AnErrorInAnotherQuestionIsAnErrorOfTheModel) {
  const std::string model = R"(type Node
var up(Node): bool = false
var z: 0..1 = 0
action go(i: Node) when forall j: Node. not up(j) do up(i) := true
safety alone: forall i: Node, j: Node. up(i) and up(j) -> i == j
safety ratio: )";
  const std::string asked = "check m.plait --property alone --property ratio --assertions";
  write("m.plait", model + "1 / (z + 1) == 1");
  EXPECT_EQ(unplait(asked + " --certificate m.cert --json >saved.json").status, 0);
  EXPECT_EQ(unplait("replay m.plait saved.json --certificate m.cert").status, 0);
  EXPECT_EQ(unplait("replay m.plait saved.json --certificate none.cert").status, 2);

  write("m.plait", model + "1 / z == 1");
  EXPECT_THAT(unplait(asked).out,
              testing::ContainsRegex("alone: unknown.*assertions: violated.*division by zero"));
  for (const char* command : {"\"$U\"-check m.plait m.cert", "\"$U\" replay m.plait saved.json"})
    EXPECT_EQ(shell(std::string{command} + " | grep -c 'does not exclude'").out, "3\n") << command;
}

TEST_F(SizesTest, SmallInstancesNeverGiveHolds) {
  write("sum.plait",
        "type N\nvar a(N): bool = false\naction t(i: N) do a(i) := true\nsafety few: (sum i: N. "
        "a(i)) < 40\n");
  const Exit exit = unplait("check sum.plait --property few --time-limit 2");
  EXPECT_EQ(exit.status, 3);
  write("many.plait",
        "type N\nvar g: bool = false\naction t when forall i: N, j: N, k: N. i != j and j != k and "
        "i != k -> exists l: N. l != i and l != j and l != k do g := false\naction u when exists "
        "i: N, j: N, k: N, l: N. i != j and i != k and i != l and j != k and j != l and k != l do "
        "g := true\nsafety never: not g\n");
  EXPECT_THAT(unplait("check many.plait --property never").out,
              testing::HasSubstr("least size: N=4"));
}

TEST_F(SizesTest, WhatBreaksOnlyAtSizeSixIsNeverProved) {
  const std::string six =
      "var c(N): 0..5 = any\nvar z: 0..1 = 0\ndef has(k: 0..5) = exists i: N. c(i) == k\n"
      "action idle do z := z\nlemma low(i: N): c(i) < 3\ninitial has(0) and has(1) and has(2)\n";
  const std::string fails =
      " (not (has(3) and has(4) and has(5)) or 1 / z == 1) and forall i: N. c(i) < 3";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"type R = {of: N}\nvar c(N): 0..5 = any\ndef has(k: 0..5) = exists r: R. c(r.of) == k\n"
       "safety s: not forall k: 0..5. has(k)",
       "--property s"},
      {"var left: nat = sum i: N. 1\nsafety s: left < 6", "--property s"},
      {"const n = sum i: N. 1\nvar g: bool = false\nsafety s: n < 6", "--property s"},
      {"def n = sum i: N. 1\nvar g: 0..99 = 0\naction t(k: 1..n) do g := k\nsafety s: g < 6",
       "--property s"},
      {"var a: set of 0..1 = if (sum i: N. 1) < 6 then {} else {1}\nsafety s: a == {}",
       "--property s"},
      {"var x(N): 0..5 = any\naction t(n: nat) when n < 6 and forall i: N. x(i) != n",
       "--deadlock-free"},
      {six + "initial" + fails, "--assertions"},
      {six + "constraint" + fails, "--assertions"}};
  for (const auto& [model, question] : cases) {
    write("m.plait", "type N\n" + model + '\n');
    EXPECT_THAT(unplait("check m.plait --time-limit 250 " + question).out,
                testing::HasSubstr("size: N=6"))
        << model;
  }
}

TEST_F(SizesTest, AProofIsNeverAboutAFewSmallSizesAlone) {
  const std::string head = "type N\nvar c(N): bool = any\nvar g: bool = false\nsafety s: not g\n";
  write("few.plait", head + "initial forall i: N, j: N. i != j -> c(i) != c(j)\n");
  const Exit exit = unplait("check few.plait --property s");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.out, testing::HasSubstr("with N=8, the model has no initial state"));
  write("many.plait", head + "initial exists i: N, j: N. c(i) != c(j)\n");
  EXPECT_EQ(unplait("check many.plait --property s").status, 0);
}

TEST_F(SizesTest, TheCertificateOfOneSizeIsNoneForAll) {
  write("crowd.plait", five_guests);
  EXPECT_EQ(unplait("check crowd.plait --property room -D Guest=1 --certificate one.cert").status,
            0);
  EXPECT_EQ(shell("grep -v ^setting one.cert >all.cert; ${U}-check crowd.plait all.cert").status,
            1);
  EXPECT_EQ(unplait("check crowd.plait --property counted --certificate own.cert").status, 0);
  EXPECT_EQ(shell("${U}-check crowd.plait own.cert").status, 0);
  EXPECT_EQ(
      shell(
          "sed 's/\"counted\"/\"room\"/' own.cert >forged.cert; ${U}-check crowd.plait forged.cert")
          .status,
      1);
}

TEST_F(SizesTest, ALemmaThatIsNotInductiveIsShownWithItsStep) {
  write("lock.plait", R"(type N
var sent(N), held(N): bool = false
var free: bool = true
action grant(i: N) when free do free := false, sent(i) := true
action take(i: N) when sent(i) do sent(i) := false, held(i) := true
lemma taken(i: N): held(i) -> not free
)");
  const Exit exit = unplait("check lock.plait --property taken");
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(
      exit.out,
      testing::HasSubstr(
          "'taken' is not inductive: with N=1, take(1) breaks it from the state sent(1) = true"));
}

TEST_F(SizesTest, PointersOverlapsAndErrorsAreSettledForEverySize) {
  write("follow.plait", R"(type N
var leader(i: N): N = i
var up(N): bool = true
event tick
agent P(i: N) {
  states alone, led
  Join(j: N): alone -> led on tick when j != i and up(j) do leader(i) := j
  Stay: alone -> alone on tick when forall j: N. j == i
}
safety own(i: N): P(i).alone -> leader(i) == i
)");
  EXPECT_EQ(unplait("check follow.plait --safety --assertions").status, 0);
  write("overlap.plait",
        "type N\nvar a(N): bool = any\nevent e\nagent P(i: N) { states s\n"
        "A: s -> s on e when a(i)\nB: s -> s on e when exists j: N. j != i and a(j) }\n");
  EXPECT_THAT(unplait("check overlap.plait --consistency").out,
              testing::HasSubstr("least size: N=2"));
}

TEST_F(SizesTest, AGuardOnAllOthersNeedNotMeanADeadlock) {
  const std::string lock =
      "type Node\nvar inside(Node): bool = false\nvar turn: Node = any\n"
      "action leave(i: Node) when inside(i) do inside(i) := false, turn := any\n"
      "action enter(i: Node) when turn == i and forall j: Node. not inside(j) do inside(i) := "
      "true\n";
  write("m.plait", lock);
  EXPECT_EQ(shell("$U check m.plait --deadlock-free --completeness | grep -c ': holds'").out,
            "2\n");
  write("agents.plait",
        "type Node\nagent P(i: Node) { states idle, busy\n"
        "enter: idle -> busy when forall j: Node. P(j).idle\n"
        "wait: idle -> idle when exists j: Node. P(j).busy\nleave: busy -> idle }\n");
  EXPECT_EQ(unplait("check agents.plait --completeness").status, 0);
}

TEST_F(SizesTest, ADeadlockThatTakesARingOfFourIsNeverRuledOut) {
  write("m.plait",
        "type N\nvar c(N): 0..3 = any\n"
        "action t(i: N) when forall j: N. c(j) != (c(i) + 1) % 4 do c(i) := c(i)\n");
  for (const std::string question : {"--deadlock-free", "--completeness"})
    EXPECT_THAT(unplait("check m.plait " + question).out, testing::HasSubstr("least size: N=4"));
}

TEST_F(SizesTest, RecordsHoldElements) {
  write("m.plait", R"(type Node
type Message = {kind: {ask, grant}, to: Node}
var net: set of Message = {}
var asked(Node), served(Node): bool = false
action send(i: Node) do net := net + {{kind: ask, to: i}}, asked(i) := true
action answer(m: Message) when m in net and m.kind == ask do net := net + {{kind: grant, to: m.to}}
action take(m: Message) when m in net and m.kind == grant do served(m.to) := true
safety wanted(i: Node): served(i) -> asked(i)
safety few(m: Message, n: Message): m in net and n in net -> m.to == n.to
)");
  EXPECT_THAT(unplait("check m.plait --property wanted --property few").out,
              testing::ContainsRegex(
                  "wanted: holds .proved for every size.*few: violated.*least size: Node=2"));
  // A node is at one of 4 stages. So 3 nodes have 4^3 states, in (4 + 2 choose 3) orbits.
  EXPECT_THAT(unplait("count m.plait -D Node=3").out, testing::HasSubstr("states: 64"));
  EXPECT_THAT(unplait("check m.plait -D Node=3 --property wanted --engine explicit").out,
              testing::HasSubstr(" 20"));
}

TEST_F(SizesTest, WhatTellsElementsApartIsRefused) {
  for (const std::string use :
       {"safety s: x == 1", "safety s: forall i: N. i < x", "safety s: x + 1 > 0",
        "var n(i: N): int = i", "action t do forall i: N. x := i",
        "safety s: (if g then 1 else x) == 1", "action t do g := x", "array r = g .. h",
        "agent p(i: N) { def mine = g } action t do forall j: N. p(j).mine := f(j)"}) {
    write("m.plait", "type N\nvar x: N = any\nvar g, f(N), h: bool = false\n" + use + '\n');
    const Exit exit = unplait("check m.plait -D N=2");
    EXPECT_EQ(exit.status, 2) << use;
    EXPECT_THAT(exit.err, testing::HasSubstr("m.plait:4:"));
  }
  for (const std::string command :
       {"count german.plait", "check german.plait --ltl 'F job == shared'"})
    EXPECT_THAT(unplait(command).err, testing::HasSubstr("give a size, as in -D Node=3"));
}

}  // namespace
}  // namespace unplait
