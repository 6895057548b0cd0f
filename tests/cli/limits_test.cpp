#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

using testing::HasSubstr;
using LimitsTest = ProgramTest;

TEST_F(LimitsTest, ATimeLimitKeepsTheAnswersSoFar) {
  const Exit exit = unplait(
      "check pump.ll_net --reachable 'tank >= 3' "
      "--reachable 'tank >= 4000000000000' --time-limit 1");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.out, HasSubstr("reachable: holds"));
  EXPECT_THAT(exit.out, HasSubstr("reachable-2: unknown ("));
  EXPECT_THAT(exit.out, HasSubstr(": time limit of 1 s reached"));
}

TEST_F(LimitsTest, AMemoryLimitGivesNoFigures) {
  const Exit exit = unplait("count pump.ll_net --engine explicit --memory-limit 24M --json");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.out, HasSubstr("memory limit of 24 MiB reached"));
  EXPECT_THAT(exit.out, HasSubstr("\"figures\": {}"));
}

// Forty independent switches have 2^40 states, and a diagram of a few nodes.
TEST_F(LimitsTest, ATightMemoryLimitLeavesRoomForDecisionDiagrams) {
  std::string model;
  for (int at = 0; at < 40; ++at)
    model += "process P" + std::to_string(at) + " { state a, b; init a; trans a -> b {}; }\n";
  write("switches.dve", model + "system async;\n");
  for (int mebibytes = 20; mebibytes <= 40; mebibytes += 2) {
    EXPECT_THAT(unplait("count switches.dve --memory-limit " + std::to_string(mebibytes) + "M").out,
                HasSubstr("states: 1,099,511,627,776"));
  }
}

TEST_F(LimitsTest, ASignalPrintsWhatIsKnown) {
  for (const std::string signal : {"INT", "TERM"}) {
    // The pipe opens only once the program reads it, and by then it takes signals.
    const Exit exit = shell(
        "rm -f p; mkfifo p; \"$U\" count p --format ll_net --engine explicit & cat pump.ll_net >p; "
        "kill -" +
        signal + " $!; wait $!");
    EXPECT_EQ(exit.status, 3);
    EXPECT_THAT(exit.out, HasSubstr("unfinished: interrupted"));
  }
}

TEST_F(LimitsTest, TheTimeLimitHoldsWhileReadingBlocks) {
  const Exit exit = shell("mkfifo p.pnml; \"$U\" check p.pnml --one-safe --time-limit 0.05");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.out, HasSubstr("one-safe: unknown (time limit of 0.05 s reached)"));
}

TEST_F(LimitsTest, OneOfManyThatBlocksKeepsToItsLimitAndTakesSignals) {
  Exit exit = shell("mkfifo p.pnml; \"$U\" check p.pnml mutex.ll_net --one-safe --time-limit 1");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.out, HasSubstr("p.pnml: one-safe unknown (time limit of 1 s reached)\n"
                                  "mutex.ll_net: one-safe holds"));
  exit = shell("\"$U\" check p.pnml mutex.ll_net & exec 3>p.pnml; kill $!; wait $!");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.out, HasSubstr("mutex.ll_net: unfinished: interrupted"));
}

TEST_F(LimitsTest, TheTimeLimitEndsGraphviz) {
  write("dot", "#!/bin/sh\necho $$ >pid\nexec sleep 60\n");
  const Exit exit =
      shell("chmod +x dot; PATH=$PWD:$PATH \"$U\" convert mutex.ll_net -o m.svg --time-limit 1");
  EXPECT_EQ(exit.status, 3);
  EXPECT_NE(read("pid"), "");
  EXPECT_NE(shell("test -d /proc/$(cat pid)").status, 0);
  EXPECT_EQ(shell("ls m.svg*").out, "");
}

}  // namespace
}  // namespace unplait
