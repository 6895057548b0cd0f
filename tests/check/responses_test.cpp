#include <gtest/gtest.h>

#include "check/checker.hpp"
#include "model/samples.hpp"

namespace unplait {
namespace {

/// From `start`, transition 0 leads to `left`, and 1 to `middle`. From there 2 leads to `left`, 3
/// to `right`, and 4 back.
class ResponseCheckerTest : public testing::Test {
protected:
  static System crossroads() {
    Net net;
    for (const char* name : {"start", "left", "middle", "right"})
      net.places.add({.name = name, .tokens = net.places.empty() ? 1 : 0});
    for (const auto& [from, to] : {std::pair{0U, 1U}, {0, 2}, {2, 1}, {2, 3}, {2, 0}}) {
      net.transitions.add({.name = "t" + std::to_string(net.transitions.size()),
                           .inputs = {{PlaceId{from}, 1}},
                           .outputs = {{PlaceId{to}, 1}}});
    }
    System made = lower(net);
    for (Action& action : made.actions) action.control = Control::controllable;
    return made;
  }

  using Firings = std::initializer_list<std::size_t>;

  std::string flaw(const Question& question, Evidence evidence) const {
    const auto found = Checker{system}.find_flaw(question, Claim::violated(std::move(evidence)));
    return found ? found->cause : "none";
  }
  Divergence fork(Firings left, Firings right) const {
    return {{default_state(system)}, samples::firings(left), samples::firings(right)};
  }
  Lasso loop(Firings steps) const { return {{default_state(system)}, samples::firings(steps)}; }

  System system = crossroads();
};

TEST_F(ResponseCheckerTest, ADivergenceNeedsTwoWholeResponsesWithDifferentEnds) {
  EXPECT_EQ(flaw(Confluence{}, fork({0}, {1, 3})), "none");
  EXPECT_EQ(flaw(Confluence{}, fork({0}, {1})), "the response can go on");
  EXPECT_EQ(flaw(Confluence{}, fork({0}, {3})), "'t3' is not enabled");
  EXPECT_EQ(flaw(Confluence{}, fork({0}, {1, 2})), "the two ends agree on the compared variables");
  EXPECT_EQ(flaw(Confluence{.compared = {VariableId{0}}}, fork({0}, {1, 3})),
            "the two ends agree on the compared variables");
  EXPECT_EQ(flaw(Confluence{Control::uncontrollable}, fork({0}, {1, 3})),
            "'t0' is not uncontrollable");
}

TEST_F(ResponseCheckerTest, AnEndlessResponseIsALoopOfOneClass) {
  EXPECT_EQ(flaw(FiniteResponse{}, loop({1, 4})), "none");
  EXPECT_EQ(flaw(FiniteResponse{}, loop({})), "the loop has no step");
  EXPECT_EQ(flaw(FiniteResponse{}, loop({1})), "the loop does not return to its first state");
  system.actions[ActionId{4}].control = Control::uncontrollable;
  EXPECT_EQ(flaw(FiniteResponse{}, loop({1, 4})), "'t4' is not controllable");
}

}  // namespace
}  // namespace unplait
