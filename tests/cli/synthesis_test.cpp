#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class SynthesisTest : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    std::filesystem::copy(UNPLAIT_SOURCE_DIR "/examples/synthesis", folder);
  }

  [[nodiscard]] Exit of(const std::string& model, const std::string& flags = "") const {
    write("m.cif", model);
    return unplait("synthesise m.cif " + flags);
  }
};

TEST_F(SynthesisTest, AnErrorInAPropertyThatIsOnlyCheckedIsTheModels) {
  write("m.plait", R"(var x: 0..3 = 0
controllable action up when x < 3 do x := x + 1
uncontrollable action down when x > 0 do x := x - 1
marked x == 0
safety supervisor: x < 3
reachable r: 4 / (x - 1) == 4)");
  const Exit exit = unplait("synthesise m.plait -o out.plait");
  EXPECT_EQ(exit.status, 1) << exit.err;
  EXPECT_THAT(exit.out, AllOf(HasSubstr("assertions: violated"), HasSubstr("supervisor-2: ")));
  EXPECT_THAT(read("out.plait"), HasSubstr("action up"));
}

TEST_F(SynthesisTest, FilesNamespacesAndSharedGroupsBecomeOneModel) {
  write("parts.cif", R"(@@doc("parts")
@@requirement:reachable($end.$edge = ON)
namespace line.cell;
svgfile "line.svg";
enum Mode = OFF, ON;
plant $end:
  controllable c_on, c_off;
  disc Mode $edge;
  location: initial; marked $edge = OFF;
    edge c_on when $edge = OFF do $edge := ON;
    edge c_off when $edge = ON do $edge := OFF;
end // no line end follows)");
  const Exit exit = of(R"(@@controller:properties(confluence: true)
import "parts.cif";
svgfile "other.svg";
controllable $sub;
@doc("shared") group line:
  plant sup: location A: initial; marked; edge $sub goto B; location B: edge back goto A; end
  uncontrollable back;
  requirement def Apart(): location: initial; marked; invariant not sup.B or cell.$end.$edge = cell.ON; end
end
apart: line.Apart();
plant sup: location: initial; marked; end
)",
                       "-o out.cif");
  // Of the four states, only that of B and OFF is ruled out.
  EXPECT_THAT(exit.out, AllOf(HasSubstr("states: 3\n"), HasSubstr("requirement: holds"),
                              HasSubstr("\nnonblocking: holds"), HasSubstr("controllable: holds")))
      << exit.err;
  EXPECT_THAT(read("out.cif"),
              AllOf(HasSubstr("edge $sub when line.cell.end.edge = line.cell.ON;"),
                    HasSubstr("supervisor automaton sup2"), HasSubstr("supervisor def Apart"),
                    Not(HasSubstr("import")), Not(HasSubstr("controller:properties"))));
  std::filesystem::remove(folder / "parts.cif");
  EXPECT_THAT(unplait("count out.cif").out, HasSubstr("states: 3\n"));
}

TEST_F(SynthesisTest, AGuardReadsNoCellBeyondTheSizeOfItsList) {
  const Exit exit = of(R"(namespace a.b;
plant p:
  controllable c_good, c_bad, c_send; uncontrollable u_drop;
  disc list[0..2] bool q = [];
  disc bool harmed;
  location: initial; marked;
    edge c_good do q := q + [false];
    edge c_bad do q := q + [true];
    edge c_send do harmed := size(q) > 0 and q[0];
    edge u_drop when size(q) > 0 do q := del(q, 0);
end
requirement invariant not p.harmed;
)",
                       "-o out.cif");
  EXPECT_THAT(exit.out, AllOf(HasSubstr("states: 7\n"), HasSubstr("assertions: holds")))
      << exit.err;
}

TEST_F(SynthesisTest, AGoalThatFailsToEvaluateIsKeptAwayFrom) {
  const Exit exit = of(R"(@@requirement:reachable(2 div p.t[$time] = 1)
plant p:  // caf)"
                       "\xe9"
                       R"(
  controllable c, d;
  disc tuple(int[0..2] $time; bool b) t = (2, false);
  location: initial; marked;
    edge c when t[$time] > 0 do t := (max(0, t[$time] - 1), false);
    edge d do t := (2, false);
end
)",
                       "-o out.cif");
  EXPECT_THAT(exit.out, AllOf(HasSubstr("states: 2\n"), HasSubstr("assertions: holds")))
      << exit.err;
  EXPECT_THAT(read("out.cif"), AllOf(HasSubstr("when p.t[$time] "), HasSubstr("caf?")));
}

TEST_F(SynthesisTest, FairnessToAnEventThatTheSupervisorMayStopIsRefused) {
  write("m.plait", R"(agent A { states idle, done  marked idle
  controllable wait: idle -> idle
  controllable go: idle -> done }
ltl finishes under weak fairness of A.go: F A.done)");
  const Exit exit = unplait("synthesise m.plait -o out.plait");
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, AllOf(HasSubstr("m.plait:4:"), HasSubstr("depends on the supervisor")));
}

TEST_F(SynthesisTest, BadInputGetsItsLineAndCause) {
  const std::string plant =
      "plant p: controllable c; disc int[0..3] x;\nlocation: initial; marked;\n";
  for (const auto& [model, cause] : std::vector<std::pair<std::string, std::string>>{
           {plant + "edge c when x < 2;\nedge c when x > 0 do x := 0; end",
            "m.cif:4:1: error: the controllable event 'p.c' has two edges"},
           {plant + "edge when x < 2; end", "m.cif:3:1: error: 'p.tau' is neither"},
           {plant + "end\ninvariant p.x < 2;", "m.cif:4:11: error: synthesis must know"},
           {plant + "end\nsupervisor s: location: initial; end",
            "m.cif:4:12: error: this is a supervisor"},
           {"plant p: disc int x; location: initial; end",
            "m.cif:1:19: error: synthesis needs a range"},
           {"controllable void e; plant p: location: initial; edge e!; end\nrequirement r: "
            "location: initial; edge e?; end",
            "m.cif:2:40: error: 'e' cannot be sent or received"}}) {
    const Exit exit = of(model, "-o out.cif");
    EXPECT_EQ(exit.status, 2) << model;
    EXPECT_THAT(exit.err, HasSubstr(cause));
  }
  EXPECT_FALSE(exists("out.cif"));
  EXPECT_EQ(unplait("synthesise buffer.cif -o buffer.cif").status, 2);
  EXPECT_EQ(unplait("synthesise buffer.cif -o out.plait").status, 2);
  EXPECT_EQ(unplait("synthesise mutex.ll_net").status, 2);
}

TEST_F(SynthesisTest, AnEmptySupervisorIsExplainedForEachChoice) {
  const Exit exit = of(R"(plant p:
  controllable c_left, c_right; uncontrollable u_slip, u_arrive;
  location Start: initial; edge c_left goto Left; edge c_right goto Right;
  location Left: edge u_slip goto Ditch; edge u_arrive goto Home;
  location Right: edge u_slip goto Bog; edge u_arrive goto Home;
  location Ditch: edge u_arrive goto Home;
  location Bog;
  location Home: marked;
end
requirement invariant not p.Ditch;
)",
                       "-o out.cif --report page.html");
  EXPECT_EQ(exit.status, 1);
  EXPECT_FALSE(exists("out.cif"));
  const auto explains =
      AllOf(HasSubstr("must stop, of: p.c_left, p.c_right."),
            HasSubstr("No controller can stop step 2. This state breaks the requirement 'not "
                      "p.Ditch' (m.cif:10)."),
            HasSubstr("No controller can stop step 2. From here nothing leads to a marked state."));
  EXPECT_THAT(exit.out, explains);
  const std::string page = read("page.html");
  EXPECT_THAT(page.substr(page.find("\"entries\"")), explains);
}

TEST_F(SynthesisTest, WhyTellsThePlantARequirementAndTheSupervisorApart) {
  const auto why = [&](const std::string& flags) {
    return unplait("synthesise buffer.cif --why " + flags);
  };
  EXPECT_THAT(why("first.c_start").out, HasSubstr("No controller can stop step 6. Step 6 breaks"));
  EXPECT_THAT(why("second.c_start").out, HasSubstr("  Step 1 breaks the requirement 'buffer'"));
  EXPECT_THAT(why("first.c_start --in first.Busy").out,
              HasSubstr("the plant itself does not allow"));
  EXPECT_EQ(why("first.c_start --in 'buffer.parts < 2'").status, 0);
  EXPECT_EQ(why("first.c_start --in 'first.Busy and buffer.parts = 2'").status, 3);
  EXPECT_THAT(why("first.c_strat").err, HasSubstr("did you mean 'first.c_start'"));
}

TEST_F(SynthesisTest, TheSuggestedPrioritiesMakeTheOutputConfluent) {
  const Exit free = unplait("synthesise robots.plait -o out.plait");
  // At most one robot is away from home.
  EXPECT_THAT(free.out, AllOf(HasSubstr("states: 5\n"), HasSubstr("apart: holds"),
                              HasSubstr("confluence: violated"),
                              HasSubstr("--priority 'robot(0).send > robot(1).send'")));
  const Exit ranked =
      unplait("synthesise robots.plait -o out.plait --priority 'robot(0).send > robot(1).send'");
  EXPECT_THAT(ranked.out, AllOf(HasSubstr("states: 3\n"), HasSubstr("confluence: holds"),
                                HasSubstr("never occur: robot(1).send")));

  write("robots.plait",
        read("robots.plait") +
            "recoverable first: robot(0).inside\nrecoverable second: robot(1).inside\n");
  EXPECT_THAT(unplait("synthesise robots.plait -o out.plait").out,
              HasSubstr("priorities: unknown"));
  EXPECT_THAT(
      unplait("synthesise robots.plait -o out.plait --priority 'robot(0).send > robot(1).send'")
          .out,
      HasSubstr("second: violated"));
  EXPECT_EQ(
      unplait("synthesise robots.plait -o out.plait --priority 'robot(0).send > robot(0).send'")
          .status,
      2);
}

}  // namespace
}  // namespace unplait
