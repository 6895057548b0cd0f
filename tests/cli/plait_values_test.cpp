#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace unplait {
namespace {

using testing::HasSubstr;
using testing::Not;

class PlaitValuesTest : public ProgramTest {};

TEST_F(PlaitValuesTest, TracesShowEachAsOneValueAlsoAfterConversion) {
  write("m.plait",
        "type M = {to: 1..2, urgent: bool}\n"
        "var s(0..0): set of 1..3 = {1}  var q: list(2) of M = []  var o: 0..1 or none = none\n"
        "var door: bool = false  var busy as \"door in use\": bool = false\n"
        "action go when o == none\n"
        "  do s(0) := s(0) + {2, 3}, add_to_tail(q, {to: 2, urgent: true}), o := 0\n"
        "safety never_goes: o == none");
  ASSERT_EQ(unplait("convert m.plait -o c.plait").status, 0);
  for (const std::string model : {"m.plait", "c.plait"}) {
    const std::string out = unplait("check " + model + " --property never_goes").out;
    EXPECT_THAT(out, HasSubstr("s(0) = {1}, q = [], o = none, door = false, door in use = false"));
    EXPECT_THAT(out, HasSubstr("s(0) += {2, 3}; q := [{to: 2, urgent: true}]; o := 0"));
  }
}

TEST_F(PlaitValuesTest, ANameAsksAllItsInstances) {
  write("m.plait", "var x: 0..2 = 0  safety is(k: 0..1): x == k  safety is_not: x == 2");
  const Exit exit = unplait("check m.plait --property is");
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.out, HasSubstr("is(0): holds"));
  EXPECT_THAT(exit.out, HasSubstr("is(1): violated"));
  EXPECT_THAT(exit.out, Not(HasSubstr("is_not")));
}

TEST_F(PlaitValuesTest, ACounterMakesNoSpecification) {
  const std::string rules = " = 0  action up when n < 2 do n := n + 1  action back do n := 0";
  write("nat.plait", "var n: nat" + rules);
  write("int.plait", "var n: int" + rules);
  EXPECT_EQ(unplait("check nat.plait").status, 0);
  EXPECT_THAT(unplait("check int.plait").out, HasSubstr("consistency: violated"));
}

}  // namespace
}  // namespace unplait
