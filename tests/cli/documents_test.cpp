// The files of --junit and --report. tests/browser looks at the page itself.
#include <gmock/gmock.h>

#include "cli/program.hpp"
#include "syntax/xml.hpp"

namespace unplait {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DocumentsTest : public ProgramTest {
protected:
  /// The suite's totals, and then each case's name and the element within it.
  std::vector<std::string> junit(const std::string& name) const {
    Sources sources;
    Diagnostics diagnostics;
    const XmlDocument document{sources.add(name, read(name)), sources, diagnostics, "testsuites"};
    const XmlElement suite = document.root().child("testsuite");
    std::vector<std::string> lines{""};
    for (const char* total : {"tests", "failures", "errors"}) lines[0] += suite.attribute(total);
    for (const XmlElement test : suite.children("testcase")) {
      lines.push_back(std::string{test.attribute("name")} + ' ' +
                      std::string{test.children().at(0).name()});
    }
    return lines;
  }
};

TEST_F(DocumentsTest, JunitHasACaseForEachResultAndChangesNothingElse) {
  const std::string asked = "check philosophers.pnml --one-safe --deadlock-free --engine unfold";
  const Exit exit = unplait(asked + " --junit out.xml --report out.html");
  EXPECT_EQ(exit.status, 1);
  EXPECT_EQ(exit.out, unplait(asked).out);
  EXPECT_THAT(junit("out.xml"), ElementsAre("210", "one-safe system-out", "deadlock-free failure"));
  EXPECT_THAT(read("out.xml"), HasSubstr("thinking_0, fork_0 -&gt; waiting_0"));
}

TEST_F(DocumentsTest, ARunThatALimitEndsLeavesThemToo) {
  const Exit exit = unplait(
      "check pump.ll_net --deadlock-free --engine explicit --time-limit 0.1 --junit out.xml "
      "--report out.html");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(junit("out.xml"), ElementsAre("101", "deadlock-free error"));
  EXPECT_THAT(read("out.html"), HasSubstr("time limit"));
}

TEST_F(DocumentsTest, SoDoesOneThatIsStuckInReading) {
  const Exit exit =
      shell("mkfifo slow.pnml; $U check slow.pnml --one-safe --time-limit 0.1 --junit out.xml");
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(junit("out.xml"), ElementsAre("202", "one-safe error", "finished error"));
}

TEST_F(DocumentsTest, AFailedReplayIsAFailure) {
  unplait("check philosophers.pnml --json >saved.json");
  shell("sed -i s/take_left_1/take_left_0/ saved.json");
  EXPECT_EQ(unplait("replay philosophers.pnml saved.json --junit out.xml").status, 1);
  EXPECT_THAT(junit("out.xml"), ElementsAre("110", "deadlock-free failure"));
}

TEST_F(DocumentsTest, NamesStayText) {
  write("odd.ll_net", "PEP\nPTNet\nFORMAT_N2\nPL\n\"]]><a&\x01\xE9\xEF\xBF\xBF\"M1\nTR\nTP\nPT\n");
  EXPECT_EQ(unplait("check odd.ll_net --junit out.xml").status, 1);
  const Exit parsed = shell(
      "python3 -c 'import xml.etree.ElementTree as x; "
      "print(ascii(x.parse(\"out.xml\").find(\".//failure\").text))'");
  EXPECT_THAT(parsed.out, HasSubstr("start: ]]><a&?"));
}

TEST_F(DocumentsTest, ABadNameIsRefusedBeforeAnyWork) {
  const std::string endless = "check pump.ll_net --engine explicit --time-limit 20 ";
  for (const auto& [flag, cause] : {std::pair{"--report out.json", "must be .html"},
                                    {"--junit ./pump.ll_net", "the command reads it"},
                                    {"--proofs pump.ll_net", "the command reads it"},
                                    {"--proofs nowhere/p.smt2", "No such file"},
                                    {"--report a.html --junit ./a.html", "two outputs"},
                                    {"--junit .", "Is a directory"},
                                    {"--report nowhere/out.html", "No such file"}}) {
    const Exit exit = unplait(endless + flag);
    EXPECT_EQ(exit.status, 2);
    EXPECT_THAT(exit.err, HasSubstr(cause));
  }
}

TEST_F(DocumentsTest, NoOutputReplacesWhatWasRead) {
  write("part.pml", "byte x;");
  write("m.pml", "#include \"part.pml\"\ninit { x++ }");
  const std::string net = read("mutex.ll_net");
  EXPECT_EQ(unplait("check m.pml --junit part.pml").status, 2);
  EXPECT_EQ(unplait("unfold mutex.ll_net -o mutex.ll_net").status, 2);
  EXPECT_EQ(read("part.pml"), "byte x;");
  EXPECT_EQ(read("mutex.ll_net"), net);
}

TEST_F(DocumentsTest, AFileKeepsItsLinkAndItsPermissions) {
  ASSERT_EQ(shell("touch real.xml; chmod 600 real.xml; ln -s real.xml link.xml; $U check "
                  "mutex.ll_net --one-safe --junit link.xml")
                .status,
            0);
  EXPECT_THAT(read("real.xml"), HasSubstr("one-safe"));
  EXPECT_EQ(shell("readlink link.xml; stat -c %a real.xml").out, "real.xml\n600\n");
}

TEST_F(DocumentsTest, AFailedWriteLeavesTheOldFile) {
  write("out.html", "old");
  EXPECT_EQ(shell("ulimit -f 8; $U check phone.plait --static --report out.html").status, 2);
  EXPECT_EQ(shell("cat out.html*").out, "old");
}

TEST_F(DocumentsTest, WithoutGraphvizThePageSaysWhyItHasNoDrawing) {
  EXPECT_EQ(shell("PATH=. $U check philosophers.pnml --report out.html").status, 1);
  EXPECT_THAT(read("out.html"), HasSubstr("'dot' is not on the PATH"));
}

}  // namespace
}  // namespace unplait
