#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

using testing::HasSubstr;
using testing::Not;
using FrozenTest = ProgramTest;
using RequirementTrapsTest = ProgramTest;
using SavedListsTest = ProgramTest;
using SymbolicTracesTest = ProgramTest;

TEST_F(FrozenTest, AConditionOnEveryIntegerIsProvedOrBroken) {
  const std::string head =
      "var visits(int): int = 0\naction visit(p: int) do visits(p) := visits(p) + 1\n";
  write(
      "m.plait",
      head +
          "safety sane: forall p: int. visits(p) >= 0\nsafety few: forall p: int. visits(p) < 3\n");
  EXPECT_EQ(unplait("check m.plait --property sane").status, 0);
  EXPECT_EQ(unplait("check m.plait --property few").status, 1);
}

TEST_F(RequirementTrapsTest, AnInputValueThatTheConstraintsRuleOutIsReported) {
  const std::string head =
      "input speed: 0..5\nvar gear: 0..5 = 0\naction shift do gear := any\nconstraint speed == 3 "
      "-> gear == 2\n";
  write("m.plait", head);
  EXPECT_THAT(unplait("check m.plait").err, Not(HasSubstr("never let")));
  write("m.plait", head + "constraint speed == 3 -> gear == 4\n");
  EXPECT_THAT(unplait("check m.plait").err,
              HasSubstr("m.plait:1:7: warning: the constraints never let the input 'speed' be 3,"));
}

TEST_F(RequirementTrapsTest, AFindingOnBitsIsSettledAndInWords) {
  for (const int start : {2, 3, 4}) {  // the others are 6, 5 and 4
    write("m.plait", "var flags: 0..7 = " + std::to_string(start) +
                         "\nagent P { states idle\npoll: idle -> idle when (flags & 2) != 0 do "
                         "flags := 8 - flags }\n");
    const Exit exit = unplait("check m.plait --completeness");
    EXPECT_EQ(exit.status, start == 2 ? 0 : 1);
    EXPECT_THAT(exit.out, HasSubstr("(flags & 2) == 0"));
  }
}

TEST_F(SavedListsTest, AReportReplaysOnTheReadingThatItWasMadeOn) {
  std::filesystem::copy(UNPLAIT_SOURCE_DIR "/tests/cli/saved_lists", folder);
  EXPECT_EQ(unplait("replay model.plait report.json").status, 0);
  EXPECT_EQ(unplait("check model.plait --property single --json >bounded.json").status, 1);
  EXPECT_THAT(read("bounded.json"), HasSubstr("--bounded-lists"));
  EXPECT_EQ(unplait("replay model.plait bounded.json").status, 0);
}

TEST_F(SymbolicTracesTest, EveryClassOfTracesIsListedOrThoseToAGoal) {
  write("m.plait",
        "var n: int = any\ninitial n >= 0\naction up when n < 1 do n := n + 2\naction down when n "
        "> 5 do n := -1\n");
  EXPECT_EQ(
      unplait("simulate m.plait --symbolic --depth 2").out,
      "start:\n  n >= 0\nafter down:\n  n == -1\nafter down, up:\n  n == 1\nafter up:\n  n == 2\n");
  EXPECT_EQ(unplait("simulate m.plait --symbolic --depth 3 --to 'n == 1'").out,
            "start:\n  n == 1\nafter down, up:\n  n == 1\n");
}

}  // namespace
}  // namespace unplait
