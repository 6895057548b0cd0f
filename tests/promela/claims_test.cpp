// Claims from files of their own, and assertions about traces. The verdicts are SPIN's.
#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

class ClaimFileTest : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write("m.pml",
          "#define high (n == 2)\nbyte n;\n"
          "active proctype P() { n++; back: goto on; on: n++; end: false }\nnever { true; false }");
  }

  Exit check(const std::string& claim, const std::string& flags = "") const {
    write("claim", claim);
    return unplait("check m.pml -N claim " + flags);
  }
};

TEST_F(ClaimFileTest, SeesTheModelsMacrosAndLabels) {
  EXPECT_EQ(check("never { do :: high -> break :: else od }").status, 1);
  EXPECT_EQ(check("never { do :: n == 3 -> break :: else od }").status, 0);
  EXPECT_EQ(check("\xEF\xBB\xBF/* caf\xE9 */\r\nltl { <> high }\r\n").status, 0);
  // A jump is a step only if a claim names its label.
  EXPECT_EQ(check("never { do :: P@back -> break :: else od }").status, 1);
  EXPECT_EQ(check("never { _nr_pr == 2 }").status, 1);
}

TEST_F(ClaimFileTest, KeepsItsMacrosToItself) {
  write("other",
        "#ifndef TOP\n#define TOP 2\n#endif\nnever { do :: n == TOP -> break :: else od }");
  EXPECT_THAT(
      check("#define TOP 3\nnever { do :: n == TOP -> break :: else od }", "--never other").out,
      testing::AllOf(testing::HasSubstr("never: holds"), testing::HasSubstr("never-2: violated")));
  EXPECT_EQ(unplait("check m.pml -N other -D TOP=3").status, 0);
}

TEST_F(ClaimFileTest, MayBeAPipeOrInHoa) {
  write("bad.hoa",
        "/* a /* b */ */ HOA: v1 Start: 0 AP: 1 \"n < 2\" Acceptance: 1 Inf(0)\n"
        "--BODY-- State: 0 [0] 0 {0} --END--");
  EXPECT_EQ(shell("cat bad.hoa | \"$U\" check m.pml --never /dev/stdin").status, 0);
  EXPECT_EQ(shell("echo 'never { n == 0 }' | \"$U\" check m.pml --never /dev/stdin").status, 1);
}

TEST_F(ClaimFileTest, IsReadAgainForAReport) {
  EXPECT_EQ(check("never { do :: P@back -> break :: else od }", "--json > report.json").status, 1);
  EXPECT_EQ(unplait("replay m.pml report.json").status, 0);
  EXPECT_EQ(unplait("simulate m.pml --trace report.json").status, 0);
  write("claim", "never { do :: P@back && n == 7 -> break :: else od }");
  EXPECT_EQ(unplait("replay m.pml report.json").status, 1);
}

TEST_F(ClaimFileTest, HasOneClaimAndNothingElse) {
  for (const auto& [claim, error] : std::vector<std::pair<std::string, std::string>>{
           {"", "claim:1:1: error: expected a never claim"},
           {"byte m;\nnever { m }", "claim:1:1: error: expected a never claim"},
           {"never { n }\nnever { n }", "claim:2:1: error: the file of a claim can have nothing"},
           {"never {\n  m }", "claim:2:3: error: unknown variable 'm'"},
           {"never { n", "claim:1:10: error: "}})
    EXPECT_THAT(check(claim).err, testing::HasSubstr(error));
}

class TraceAssertionTest : public ProgramTest {
protected:
  Exit check(const std::string& body, const std::string& assertion,
             const std::string& flags = "") const {
    write("m.pml",
          "chan c = [2] of { byte }; chan r = [0] of { byte }; byte g;\n"
          "active proctype P() { " +
              body + " }\n" + assertion);
    return unplait("check m.pml --property " + assertion.substr(0, assertion.find(' ')) + " " +
                   flags);
  }
};

TEST_F(TraceAssertionTest, MustMatchEachEventInItsScope) {
  EXPECT_EQ(check("c!1; c?g; c!2", "trace { c!1; c!2 }").status, 0);
  EXPECT_EQ(check("c!1; c!1", "trace { c!1 }").status, 1);
  EXPECT_EQ(check("c!1; c!2; c??2", "trace { c?1 }").status, 1);
  EXPECT_EQ(check("c!1; c?g", "trace { do :: c!1 od; c?1 }").status, 1);
  EXPECT_EQ(check("c!1; c?<g>", "trace { c?2 }").status, 0);
  EXPECT_EQ(check("chan other; other = c; other!257", "trace { c!1 }").status, 0);
  EXPECT_EQ(check("chan other; other = c; other!2", "trace { c!1 }").status, 1);
  EXPECT_EQ(check("atomic { c!2; do :: g++ od }", "trace { c!1 }").status, 1);
}

TEST_F(TraceAssertionTest, MustBeAtAnEndWhereProcessesRest) {
  EXPECT_EQ(check("c!1; end: false", "trace { c!1; c!2 }").status, 1);
  EXPECT_EQ(check("c!1; end: false", "trace { c!1; end: c!2 }").status, 0);
  EXPECT_EQ(check("c!1", "trace { c!1; c!2 }").status, 0);
}

TEST_F(TraceAssertionTest, MatchesTheMessageOfASortedSend) {
  EXPECT_EQ(check("c!2; c!!1", "trace { c!2; c!1 }").status, 0);
  EXPECT_EQ(check("c!2; c!!1", "trace { c!2; c!2 }").status, 1);
}

TEST_F(TraceAssertionTest, NotraceIsBrokenOnlyByAWholeMatch) {
  EXPECT_EQ(check("c!1; c!2", "notrace { c!1; c!2 }").status, 1);
  EXPECT_EQ(check("c!1", "notrace { c!1; c!2 }").status, 0);
  EXPECT_EQ(check("c!2; c!1", "notrace { c!1 }").status, 0);
}

TEST_F(TraceAssertionTest, JudgesASendToARendezvousThatIsOnlyTried) {
  EXPECT_EQ(check("end: r!1", "trace { r!2 }").status, 1);
  EXPECT_EQ(check("byte x; x = 1; if :: r!1 :: x = 2 fi; x = 3", "trace { r!2 }").status, 1);
  EXPECT_EQ(check("atomic { g = 1; if :: r!1 :: g = 2 fi }", "trace { r!2 }").status, 1);
  EXPECT_EQ(check("if :: r!1 :: c!1 fi", "trace { if :: r!1 :: c!1 fi }").status, 0);
}

TEST_F(TraceAssertionTest, IsNoProcessAndChangesNoOtherAnswer) {
  EXPECT_THAT(
      check("c!2; assert(_nr_pr == 1); c?g", "trace { c!1 }", "--assertions --deadlock-free").out,
      testing::AllOf(testing::HasSubstr("trace: violated"), testing::HasSubstr("assertions: holds"),
                     testing::HasSubstr("deadlock-free: holds")));
  EXPECT_EQ(check("c!2", "trace { c!1 }", "--json > report.json").status, 1);
  EXPECT_EQ(unplait("replay m.pml report.json").status, 0);
}

TEST_F(TraceAssertionTest, RefusesWhatItCannotHonour) {
  for (const auto& [assertion, error] : std::vector<std::pair<std::string, std::string>>{
           {"trace { if :: c!_ :: c!1 fi }", "3:22: error: a 'trace' must be deterministic"},
           {"trace { do :: c!1 :: break od }", "3:22: error: a 'trace' must be deterministic"},
           {"trace { c!g }", "3:9: error: a 'trace' can match a field only with a constant"},
           {"trace { c!1, 2 }", "3:9: error: a 'trace' must give each field"},
           {"trace { g == 1 }", "3:9: error: a 'trace' can have only plain sends"},
           {"trace { accept: c!1 }", "3:9: error: a 'trace' with an accept or progress label"},
           {"notrace { end: c!1 }", "3:11: error: a 'notrace' with an end label"}})
    EXPECT_THAT(check("c!1", assertion).err, testing::HasSubstr(error));
}

}  // namespace
}  // namespace unplait
