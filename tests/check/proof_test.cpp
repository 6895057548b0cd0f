#include <gtest/gtest.h>

#include "check/checker.hpp"
#include "model/net.hpp"

namespace unplait {
namespace {

/// One token moves from `a` to `b`.
class ProofTest : public testing::Test {
protected:
  static System mover() {
    Net net;
    const PlaceId from = net.places.add({.name = "a", .tokens = 1});
    const PlaceId to = net.places.add({.name = "b"});
    net.transitions.add({.name = "t", .inputs = {{from, 1}}, .outputs = {{to, 1}}});
    return lower(net);
  }

  std::string flaw(Value most_in_b, const Proof& proof) {
    Expressions& table = system.expressions;
    const Invariant question{
        table.less_equal(table.variable(VariableId{1}), table.constant(most_in_b))};
    const auto found = Checker{system}.find_flaw(question, Claim::holds(proof));
    return found ? found->cause : "none";
  }

  System system = mover();
};

TEST_F(ProofTest, EachObligationIsEnforced) {
  EXPECT_EQ(flaw(1, {{"(= (+ $a $b) 1)"}}), "none");
  EXPECT_EQ(flaw(1, {{"(= (+ $a $b) 0)"}}), "an initial state breaks the invariant");
  EXPECT_EQ(flaw(1, {{"(<= $b 1)"}}), "'t' breaks the invariant");
  EXPECT_EQ(flaw(1, {{"(<= $a 1)"}}), "the invariant does not exclude the goal");
  EXPECT_EQ(flaw(0, {{"(= (+ $a $b) 1)"}}), "the invariant does not exclude the goal");
}

TEST_F(ProofTest, NeitherDepthNorTheStateEquationProvesWhatIsFalse) {
  EXPECT_EQ(flaw(1, {.counts_firings = true}), "none");
  EXPECT_EQ(flaw(0, {.counts_firings = true}), "the invariant does not exclude the goal");
  EXPECT_EQ(flaw(0, {.depth = 2}), "the goal is reached in 1 steps");
  EXPECT_EQ(flaw(1, {.depth = 1}), "the step of the induction fails");
}

TEST_F(ProofTest, AnInvariantIsOneTermOverTheVariables) {
  for (const std::string text :
       {"(= $c 0)", "true) (assert false", "#| a |# (= (+ $a $b) 1)", "true ; a"})
    EXPECT_EQ(flaw(1, {{text}}), "the invariant is no condition on the model's state") << text;
}

}  // namespace
}  // namespace unplait
