#include "model/expression.hpp"

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <random>

#include "model/definedness.hpp"
#include "model/evaluate.hpp"

namespace unplait {
namespace {

class ExpressionTest : public testing::Test {
protected:
  Value value(ExprId id, Value of_x) const { return evaluate(table, id, State(1, of_x)); }

  Expressions table;
  ExprId x = table.variable(VariableId{0});
};

TEST_F(ExpressionTest, EqualExpressionsShareOneId) {
  EXPECT_EQ(table.add(x, table.constant(2)), table.add(x, table.constant(2)));
  EXPECT_NE(table.add(x, table.constant(2)), table.add(x, table.constant(3)));
}

TEST_F(ExpressionTest, DivisionRoundsTowardsZero) {
  EXPECT_EQ(value(table.binary(Op::divide, x, table.constant(2)), -7), -3);
  EXPECT_EQ(value(table.binary(Op::remainder, x, table.constant(2)), -7), -1);
  EXPECT_EQ(value(table.binary(Op::remainder, x, table.constant(-2)), 7), 1);
}

TEST_F(ExpressionTest, ConditionsAreZeroOrOne) {
  EXPECT_EQ(value(table.all({x, Expressions::truth}), 5), 1);
  EXPECT_EQ(value(table.logical_not(table.logical_not(x)), 5), 1);
}

TEST_F(ExpressionTest, FoldingKeepsRunTimeErrors) {
  const ExprId inverse = table.binary(Op::divide, Expressions::truth, x);
  EXPECT_THROW(value(table.all({inverse, Expressions::falsity}), 0), RunTimeError);
  EXPECT_EQ(value(table.all({x, inverse}), 0), 0);
}

TEST_F(ExpressionTest, OverflowIsALimitAndNeverAValue) {
  EXPECT_THROW(value(table.add(x, x), std::numeric_limits<Value>::max()), Obstacle);
  EXPECT_THROW(value(table.negate(x), std::numeric_limits<Value>::min()), Obstacle);
}

TEST_F(ExpressionTest, SharedPartsAreEvaluatedOnce) {
  ExprId doubled = x;
  for (int round = 0; round < 60; ++round) doubled = table.add(doubled, doubled);
  EXPECT_EQ(value(doubled, 1), Value{1} << 60);
}

TEST_F(ExpressionTest, DefinednessHoldsExactlyWhereEvaluationSucceeds) {
  table.variable(VariableId{1});
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 dice{seed};
    std::vector<ExprId> pool{x, table.add(x, table.constant(-1)), table.add(x, table.constant(2))};
    const auto pick = [&] { return pool[dice() % pool.size()]; };
    for (int round = 0; round < 8; ++round) {
      const std::array parts{pick(), pick(), pick()};
      const std::array choices{table.all(parts),
                               table.any(parts),
                               table.if_then_else(parts[0], parts[1], parts[2]),
                               table.provided(parts[0], parts[1], Fault::value),
                               table.element(VariableId{0}, 2, parts[0]),
                               table.binary(Op::divide, parts[0], parts[1]),
                               table.binary(Op::remainder, parts[0], parts[1]),
                               table.binary(Op::shift_right, parts[0], parts[1]),
                               table.sum(parts)};
      const ExprId id = pool.emplace_back(choices[dice() % choices.size()]);
      const ExprId defined = definedness(table, id);
      const ExprId is_evaluated = table.any({id, Expressions::truth});
      for (const Value of_x : {-2, -1, 0, 1, 2, 62, 63}) {
        const State state(2, of_x);
        ASSERT_EQ(evaluate(table, defined, state) != 0, satisfies(table, is_evaluated, state))
            << "seed " << seed;
      }
    }
  }
}

TEST_F(ExpressionTest, DepthIsLimited) {
  ExprId deep = x;
  for (std::size_t depth = 1; depth < Expressions::max_depth; ++depth) deep = table.add(deep, x);
  EXPECT_EQ(value(deep, 1), Expressions::max_depth);
  EXPECT_THROW(table.add(deep, x), TooDeep);
}

}  // namespace
}  // namespace unplait
