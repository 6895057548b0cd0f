// Expressions, as one shared graph that every engine can inspect.
//
// Every value is an integer; a condition is true when it is not zero. Arithmetic is mathematical:
// a front end spells out wrap-around, and a result beyond 64 bits is a limit, not a value.
//
// Invariant: equal expressions have equal ids, and an operand's id is less than its user's.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/failure.hpp"
#include "base/id.hpp"
#include "base/id_set.hpp"
#include "model/functions.hpp"

namespace unplait {

using ExprId = Id<struct ExprTag>;
using VariableId = Id<struct VariableTag>;

enum class Op : std::uint8_t {
  constant,
  variable,
  element,    ///< One of a run of variables, chosen by its operand. Fails outside the run.
  lookup,     ///< A function's value at an argument.
  store,      ///< The function with, at an argument, another value.
  undefined,  ///< Always fails, for the Fault in its `value`.
  logical_not,
  all,           ///< Any number of operands; stops at the first false one.
  any,           ///< Any number of operands; stops at the first true one.
  if_then_else,  ///< Evaluates one branch only.
  sum,           ///< Any number of operands.
  negate,
  multiply,
  divide,     ///< Rounds towards zero. Fails on a zero divisor.
  remainder,  ///< Has the sign of the dividend. Fails on a zero divisor.
  bit_and,
  bit_or,
  bit_xor,
  shift_left,   ///< Fails unless the count is in 0..62.
  shift_right,  ///< Rounds down. Fails unless the count is in 0..62.
  equal,
  less_equal,
};

enum class Fault : std::uint8_t {
  empty_list,
  argument,
  value,
  index,
  channel,
  assertion,
  blocked,
  no_case
};

/// The cause of the run-time error.
[[nodiscard]] const char* describe(Fault fault);

struct Expr {
  Op op = Op::constant;
  bool boolean = false;      ///< Its value is always 0 or 1.
  bool can_fail = false;     ///< Evaluating it may be a run-time error.
  std::uint16_t depth = 1;   ///< Of the graph below it.
  std::uint16_t weight = 1;  ///< Its size as a tree, saturating.
  std::uint32_t length = 0;  ///< Of an element's run.
  Value value = 0;           ///< A constant's value, or the index of the (first) variable.
  std::uint32_t first_operand = 0;
  std::uint32_t operand_count = 0;

  [[nodiscard]] VariableId variable() const { return VariableId{static_cast<std::size_t>(value)}; }
};

/// Thrown for an expression deeper than Expressions::max_depth. A reader adds the position.
class TooDeep : public Obstacle {
public:
  TooDeep();
};

/// The result of an operator from `multiply` onward; nothing if that is a run-time error.
/// Throws an Obstacle if it does not fit in 64 bits.
[[nodiscard]] std::optional<Value> apply(Op op, Value left, Value right);
[[nodiscard]] Value checked_add(Value left, Value right);
[[nodiscard]] Value checked_multiply(Value left, Value right);

/// Building folds constants, but never folds away a run-time error. It may move the table: hold
/// no reference or operand span across a call that builds.
class Expressions {
public:
  /// Bounds the stack of every pass that recurses over an expression.
  static constexpr std::size_t max_depth = 2000;
  static constexpr ExprId falsity{0};
  static constexpr ExprId truth{1};

  Expressions();

  [[nodiscard]] const Expr& operator[](ExprId id) const { return nodes_[id]; }
  [[nodiscard]] std::span<const ExprId> operands(ExprId id) const {
    return std::span{operands_}.subspan(nodes_[id].first_operand, nodes_[id].operand_count);
  }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::optional<Value> constant_value(ExprId id) const;
  /// The conditions whose conjunction, in this order, is `id`. None of them is itself an `all`.
  [[nodiscard]] std::vector<ExprId> conjuncts(ExprId id) const;

  ExprId constant(Value value);
  /// System::add_variable calls this first, and says whether it holds only 0 or 1.
  ExprId variable(VariableId variable, bool boolean = false);
  /// Variable `first + index`, where the index must be in 0..length-1.
  ExprId element(VariableId first, std::uint32_t length, ExprId index);

  ExprId lookup(ExprId function, ExprId argument, bool boolean);
  ExprId store(ExprId function, ExprId argument, ExprId value);
  /// The value where the condition holds, and a run-time error elsewhere.
  ExprId provided(ExprId condition, ExprId value, Fault fault);
  /// The same operator on other operands.
  ExprId with_operands(ExprId id, std::span<const ExprId> operands);
  /// Shared by all copies of this table.
  [[nodiscard]] Functions& functions() const { return *functions_; }

  ExprId logical_not(ExprId operand);
  /// 1 where the operand is not zero, and 0 elsewhere.
  ExprId as_condition(ExprId operand);
  ExprId all(std::span<const ExprId> operands) { return junction(Op::all, operands); }
  ExprId any(std::span<const ExprId> operands) { return junction(Op::any, operands); }
  ExprId all(std::initializer_list<ExprId> operands) { return junction(Op::all, operands); }
  ExprId any(std::initializer_list<ExprId> operands) { return junction(Op::any, operands); }
  ExprId implies(ExprId premise, ExprId result) { return any({logical_not(premise), result}); }
  ExprId if_then_else(ExprId condition, ExprId then, ExprId otherwise);

  ExprId sum(std::span<const ExprId> operands);
  ExprId add(ExprId left, ExprId right);
  ExprId subtract(ExprId left, ExprId right) { return add(left, negate(right)); }
  ExprId negate(ExprId operand);
  /// Any operator from `multiply` onward.
  ExprId binary(Op op, ExprId left, ExprId right);

  ExprId equal(ExprId left, ExprId right) { return binary(Op::equal, left, right); }
  ExprId not_equal(ExprId left, ExprId right) { return logical_not(equal(left, right)); }
  ExprId less_equal(ExprId left, ExprId right) { return binary(Op::less_equal, left, right); }
  ExprId less(ExprId left, ExprId right) { return logical_not(less_equal(right, left)); }

private:
  ExprId junction(Op op, std::span<const ExprId> operands);
  ExprId intern(Expr node, std::span<const ExprId> operands);

  Table<ExprId, Expr> nodes_;
  std::vector<ExprId> operands_;
  IdSet<ExprId> index_;
  std::shared_ptr<Functions> functions_ = std::make_shared<Functions>();
};

}  // namespace unplait
