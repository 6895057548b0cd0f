#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

using testing::HasSubstr;

/// Only a valve that has failed runs dry.
constexpr const char* valves = R"(const n = 1
agent valve(v: 1..n) {
  states shut, opened, stuck, stuck_opened
  open: shut -> opened
  flow: opened -> shut
  fail: shut -> stuck
  open: stuck -> stuck_opened
  dry: stuck_opened -> stuck
})";

class DiagnoseTest : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write("v.plait", valves);
  }
  [[nodiscard]] Exit diagnose(const std::string& arguments) const {
    return unplait("diagnose v.plait --fault 'valve(1).fail'" + observed + arguments);
  }
  [[nodiscard]] Exit diagnosable(const std::string& arguments) const {
    return unplait("check v.plait --diagnosable 'valve(1).fail' " + arguments);
  }
  static void expect(const Exit& ended, int status, const std::string& text) {
    EXPECT_EQ(ended.status, status) << ended.out << ended.err;
    EXPECT_THAT(status == 2 ? ended.err : ended.out, HasSubstr(text));
  }
  /// Replays the report after a change to it, or to the model.
  [[nodiscard]] Exit replay_after(const std::string& edit) const {
    return shell("cp r.json s.json; cp v.plait w.plait; " + edit + "; $U replay w.plait s.json");
  }

  const std::string observed =
      " --observe 'valve(_).open' --observe 'valve(_).flow' --observe '@valve( _ ).dry' ";
};

TEST_F(DiagnoseTest, NoPartIsExplainedByARunThatTimingMayRuleOut) {
  write("t.net", "tr f [5,5] p -> q\ntr b [0,1] p -> r\ntr a [0,1] q -> r\npl p (1)\n");
  const std::string asked = "diagnose t.net --observe a --observe b --seen a,a";
  expect(unplait(asked), 1, "explained: violated");
  EXPECT_THAT(unplait(asked).out, testing::Not(HasSubstr("longest-part")));
  expect(unplait(asked + " --untimed"), 1, "longest-part: holds");
}

TEST_F(DiagnoseTest, SaysWhetherEachFaultIsCertainPossibleOrExcluded) {
  expect(diagnose("--seen 'valve(1).open, valve(1).dry'"), 0, "fault: certain");
  expect(diagnose("--seen 'valve(1).open' --json"), 0, R"("fault": "possible")");
  expect(diagnose("--seen 'valve(1).open, valve(1).flow'"), 0, "fault: excluded");
  expect(diagnose(
             "-D n=2 --fault 'valve(n).fail' --seen 'valve(2).open' --seen 'valve(2).dry' --json"),
         0, "\"fault\": \"excluded\",\n    \"fault-2\": \"certain\"");
  expect(diagnose("--seen 'valve(1).open' --report p.html"), 0, "The fault is at step 1.");
  EXPECT_THAT(read("p.html"), HasSubstr("explanation without it"));
}

TEST_F(DiagnoseTest, GivesTheLongestPartThatARunExplains) {
  const std::string seen =
      "--seen 'valve(1).open, valve(1).dry, valve(1).open, valve(1).flow, valve(1).open'";
  expect(diagnose(seen), 1, "explains 3 of 5 alarms, and stops before valve(1).flow (alarm 4)");
  expect(diagnose(seen + " --json"), 1, R"("alarms-explained": "3")");
  expect(diagnose("--seen 'valve(1).dry'"), 1, "explains 0 of 1 alarm");
}

TEST_F(DiagnoseTest, ReadsListsAndTablesAsPeopleSaveThem) {
  for (const char* text :
       {"\xEF\xBB\xBF# log\r\nvalve(1).open\r\n\r\n valve( 1 ).dry ;\r\n",
        "Night "
        "shift;;\n\nNo;Alarm;Note\n1;\"valve(1).open\";\"a;\n\"\"b\"\"\"\n;;\n2;valve(1).dry\n",
        "Time (UTC)\tSensor ID\talarm\n9:05\tb\tvalve(1).dry\n9:00\ta\tvalve(1).open\n"}) {
    write("log", text);
    expect(diagnose("--seen-file log"), 0, "fault: certain");
    EXPECT_EQ(shell("iconv -f UTF-8 -t UTF-16LE log >wide").status, 0);
    expect(diagnose("--seen-file wide"), 0, "fault: certain");
  }
}

TEST_F(DiagnoseTest, TakesPromelaWhoseNamesHaveCommas) {
  write("m.pml",
        "bit broken;\nactive proctype Wear() { broken = 1 }\nactive proctype Bell() { broken; skip "
        "}\n");
  expect(unplait("diagnose m.pml --fault Wear --observe Bell --seen 'Bell at line 3, option 1'"), 0,
         "fault: certain");
}

TEST_F(DiagnoseTest, RefusesWhatWouldGiveAnEmptyAnswer) {
  expect(diagnose("--seen ''"), 2, "there is no alarm to explain");
  expect(diagnose("--seen 'valve(1).open, valve(1).fail'"), 2,
         "--seen:1:16: error: 'valve(1).fail' raises no alarm");
  expect(diagnose("--seen 'valve(1).opne'"), 2, "did you mean 'valve(1).open'");
  expect(diagnose("--seen 'valve(1).open' --seen 'valve(1).open'"), 2, "another sensor has");
  expect(diagnose("--seen 'valve(1).open' --fault leak"), 2, "unknown action 'leak'");
  write("log", "time,alarm\n2024-05-02 10:00,valve(1).dry\n2024-05-01 11:00,valve(1).open\n");
  expect(diagnose("--seen-file log"), 2, "log:3:1: error: this is earlier");
  expect(diagnosable(""), 2, "--observe");
  expect(unplait("check v.plait" + observed), 2, "--observe applies only");
}

TEST_F(DiagnoseTest, AnAnswerThatRestsOnASearchNeedsItsPremises) {
  write("v.plait", std::string{valves} + " var x: 0..1 = 0  action count do x := x + 1");
  const Exit ended = diagnose("--seen 'valve(1).open, valve(1).dry'");
  expect(ended, 1, "fault: unknown");
  expect(ended, 1, "assertions: violated");
  write("v.plait", std::string{valves} + " var x: 0..1 = 0  action leak when x == 1 do x := 0");
  expect(unplait("check v.plait --diagnosable leak" + observed), 3, "the fault can never occur");
}

TEST_F(DiagnoseTest, DecidesDiagnosabilityWithAndWithoutFairness) {
  expect(diagnosable(observed), 0, "diagnosable: holds");
  expect(diagnosable("--observe 'valve(_).open'"), 1, "Both runs raise the same alarms for ever.");
  expect(diagnosable("-D n=2 --report p.html" + observed), 1, "valve(1).fail (fault)");
  EXPECT_THAT(read("p.html"), HasSubstr("With the fault"));
  expect(diagnosable("-D n=2 --fairness weak --certificate c" + observed), 0, "certified");
  const std::string recheck = "\"$U\"-check v.plait c";
  expect(shell(recheck), 0, "--observe 'valve(_).open'");
  EXPECT_EQ(shell("sed -i '/^weak-fairness/d' c; " + recheck).status, 1);
}

TEST_F(DiagnoseTest, AFaultThatHasNoStepIsNotDiagnosable) {
  const auto ask = [&](const std::string& guard, const std::string& rest) {
    write("m.plait",
          "var n: 0..5 = 0  var broken: bool = false\n"
          "action tick when not broken do n := 1 - n\n"
          "action alarm when broken do n := 0\n"
          "action fault when " +
              guard + " do broken := true\n" + rest);
    return unplait("check m.plait --diagnosable fault --observe tick --observe alarm");
  };
  expect(ask("6 / (n + 1) == 3", ""), 0, "diagnosable: holds");
  expect(ask("6 / (n + 1) == 5", ""), 3, "the fault can never occur");
  expect(ask("n == 1", "constraint n < 2"), 0, "diagnosable: holds");
  expect(ask("n == 1", "constraint not broken"), 3, "a constraint on states stops it");
}

TEST_F(DiagnoseTest, FairnessDoesNotForceTheFault) {
  write(
      "n.plait",
      "place sound = 1  action fail when sound >= 1 do sound := sound - 1  action tick when true");
  expect(unplait("check n.plait --diagnosable fail --observe tick --fairness weak"), 1,
         "fail (fault)");
}

TEST_F(DiagnoseTest, ReplayChecksBothRunsAndTheirAlarms) {
  write("r.json", diagnosable("-D n=2 --json" + observed).out);
  expect(replay_after("true"), 0, "the evidence stands");
  expect(replay_after(R"(sed -i 's/"kind": "diagnosable"/&, "fairness": "weak"/' s.json)"), 1,
         "unfair");
  expect(replay_after(R"(sed -i 's/"fault": "valve(1).fail"/"fault": "valve(1).flow"/' s.json)"), 1,
         "the fault");
  expect(replay_after(R"(sed -i 's/"observe": \[/&"valve(1).fail",/' s.json)"), 1,
         "different alarms");
  expect(unplait("simulate v.plait --trace r.json"), 0, "valve(1).fail");
}

TEST_F(DiagnoseTest, ReplayChecksExplanations) {
  write("r.json", diagnose("--seen 'valve(1).open' --json").out);
  expect(replay_after("true"), 0, "fault-certain (violated): the evidence stands");
  expect(replay_after(R"(sed -i 's/"alarms": \[/&"valve(1).dry",/' s.json)"), 1, "no sensor saw");
  expect(replay_after(R"(sed -i 's/^ *"valve(1).open"$/&,&/' s.json)"), 1, "too few");
  expect(replay_after(R"(sed -i 's/"kind": "fault-certain"/"kind": "fault-excluded"/' s.json)"), 1,
         "lacks the fault");
  expect(replay_after(R"(sed -i 's/"kind": "fault-excluded"/"kind": "fault-certain"/' s.json)"), 1,
         "has the fault");
  write("w.plait",
        "var a, b: bool = false  action fail do a := true  action ring when a do b := true");
  write("s.json", unplait("diagnose w.plait --fault fail --observe ring --seen ring --json").out);
  expect(shell("sed -i 's/when a//' w.plait; $U replay w.plait s.json"), 1, "causes no alarm");
}

TEST_F(DiagnoseTest, NoRowOfAlarmsIsLostOrReadBackward) {
  const auto refusal = [&](const std::string& table) {
    write("log.csv", table);
    return unplait("diagnose fibre_ring.plait --observe 'receiver(_).alarm' --seen-file log.csv")
        .err;
  };
  EXPECT_THAT(refusal("sensor,alarm\nwest,receiver(0).alarm\n#1,receiver(1).alarm\n"),
              testing::HasSubstr("log.csv:3:1: error: this may be a row or a comment"));
  EXPECT_THAT(refusal("time,alarm\n1:00:01 PM,receiver(0).alarm\n11:59:00 AM,receiver(1).alarm\n"),
              testing::HasSubstr("earlier than a row above it"));
}

}  // namespace
}  // namespace unplait
