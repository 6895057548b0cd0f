#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

class CircuitsTest : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    std::filesystem::copy(UNPLAIT_SOURCE_DIR "/examples/circuits", folder);
  }

  void expect(const std::string& command, int status, const std::string& words) const {
    const Exit exit = unplait(command);
    EXPECT_EQ(exit.status, status) << command;
    EXPECT_THAT(exit.out + exit.err, testing::HasSubstr(words)) << command;
  }

  void graph(const std::string& rest) const {
    write("m.g", ".inputs a\r\n.outputs b\r\n.dummy e\r\n.graph\r\n" + rest);
  }
};

TEST_F(CircuitsTest, ADirectiveThatCouldChangeTheBehaviourIsRefused) {
  for (const std::string line : {".capacity p=1", ".markng {p}"}) {
    write("m.g", ".outputs x\n.graph\np x+\nx+ x-\nx- p\n" + line + "\n.marking {p}\n.end\n");
    const Exit exit = unplait("check m.g");
    EXPECT_EQ(exit.status, 2) << line;
    EXPECT_THAT(exit.err, testing::HasSubstr("m.g:6:1: error"));
  }
}

TEST_F(CircuitsTest, AConflictIsToldReplayedAndDumped) {
  expect("check halver.g", 1, "code: tick=1, ack=0, half=0");
  expect("check halver.g --csc --json >r.json", 1, "");
  expect("replay halver.g r.json", 0, "the evidence stands");
  expect("replay halver_coded.g r.json", 1, "the evidence fails");
  expect("simulate halver.g --steps 2 -o run.vcd", 0, "written");
  EXPECT_THAT(read("run.vcd"), testing::EndsWith("0%\n0&\n0'\n$end\n#1\n1%\n#2\n1&\n#3\n"));
  expect("check halver_coded.g --output-persistency --certificate c", 0, "certified");
  EXPECT_EQ(shell("\"$U\"-check halver_coded.g c").status, 0);
}

TEST_F(CircuitsTest, AQuestionWithoutAMeaningGetsNoVerdict) {
  graph("a+ b+\nb+ a+\n.marking {<b+,a+>}");
  expect("check m.g --deadlock-free", 1, "deadlock-free: unknown");
  expect("check m.g --usc", 1, "a is already 1");
  expect("count m.g", 3, "does not rise and fall in turn");
  graph("a e\ne a\n.marking {<e,a~>}");
  expect("check m.g", 3, "csc: unknown");
  expect("check m.g --csc", 2, "with a dummy");
  expect("check mutex.ll_net --usc", 2, "no signal transition graph");
  graph("p b\nb p q\n.marking {p}");
  expect("check m.g --csc", 3, "1-safe");
}

TEST_F(CircuitsTest, AnEdgeOutOfTurnMakesNoConflict) {
  graph("p b+\nb+ a+\na+ a-\na- b+/1\n.marking {p}");
  expect("check m.g", 1, "signal-consistency: violated");
  expect("check m.g --csc", 1, "csc: unknown");
}

TEST_F(CircuitsTest, AnEmptyCheckDoesNotHold) {
  graph("a+ b+\nb+ a-\na- b-\nb- a+\n.end");
  expect("check m.g", 1, "csc: unknown");
  expect("check m.g --signal-consistency", 2, "no edge has its tokens");
  graph("p b+\nq b+\nb+ b-\nb- p q\n.marking {p}");
  expect("check m.g", 1, "csc: unknown");
  expect("check m.g --usc", 2, "no edge has its tokens");
  graph("a+ a-\na- a+\n.marking {<a-,a+>}");
  expect("check m.g", 3, "output-persistency: unknown");
  expect("check m.g --csc", 2, "no edge of an output");
  expect("check m.g --sound", 2, "has no cases");
  graph("a+ a-\na- a+\nb+ b-\nb- b+\n.marking {<a-,a+>}");
  expect("check m.g", 3, "csc: unknown");
  expect("check m.g --output-persistency", 3, "no edge of an output");
  expect("check m.g --usc", 0, "usc: holds");
}

TEST_F(CircuitsTest, AnOutputThatAChoiceKeepsFromFiringIsNotChecked) {
  const std::string choice = "p a+ a+/1\na+ q\na+/1 r\nq a- b+\nr a-/1 b+\na- p\na-/1 p\n";
  graph(choice + ".marking {p}");
  for (const char* flag : {"output-persistency", "input-properness", "csc --certify"})
    expect(std::string{"check m.g --"} + flag, 3, "unknown");
  expect("check m.g --csc", 3, "no edge of an output or an internal signal can fire");
  expect("check m.g --signal-consistency", 0, "signal-consistency: holds");
}

TEST_F(CircuitsTest, AProofDoesNotStandOnceNoOutputCanFire) {
  const std::string cycles = "a+ a-\na- a+\nb+ b-\nb- b+\n";
  graph(cycles + ".marking {<a-,a+> <b-,b+>}");
  ASSERT_EQ(unplait("check m.g --output-persistency --engine deduce --json >saved.json").status, 0);
  expect("replay m.g saved.json", 0, "output-persistency");
  graph(cycles + ".marking {<a-,a+>}");
  expect("replay m.g saved.json", 1, "no edge of an output");
}

TEST_F(CircuitsTest, ACertificateHasARunToAnOutput) {
  const std::string recheck = "\"$U\"-check m.g c";
  const std::string cycles = "a+ a-\na- a+ q\nq b+\np b+\nb+ b-\nb- p\n";
  graph(cycles + ".marking {<a-,a+> p}");
  expect("check m.g --output-persistency --engine structure --certificate c", 0, "certified");
  EXPECT_EQ(shell(recheck).status, 0);
  graph(cycles + ".marking {<a-,a+>}");
  const Exit dead = shell(recheck);
  EXPECT_EQ(dead.status, 1);
  EXPECT_THAT(dead.out, testing::HasSubstr("the premise 'local edge'"));
}

TEST_F(CircuitsTest, BadInputIsRefusedWithItsLine) {
  for (const char* line : {"c+ a+\n.end", "p q\n.end", "p a+(2)\n.end", "p/1 a+\n.end",
                           ".marking {p}", ".inputs p\n.end", "a+ b+"}) {
    graph(line);
    expect("check m.g", 2, "m.g:5:");
  }
}

}  // namespace
}  // namespace unplait
