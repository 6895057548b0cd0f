#include "model/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_set>

#include "base/hash.hpp"

namespace unplait {
namespace {

[[noreturn]] void overflow() { throw Obstacle{"an integer does not fit in 64 bits"}; }

bool is_shift_count(Value count) { return 0 <= count && count <= 62; }

bool can_fail(Op op, std::optional<Value> right) {
  switch (op) {
    case Op::divide:
    case Op::remainder: return right.value_or(0) == 0;
    case Op::shift_left:
    case Op::shift_right: return !is_shift_count(right.value_or(-1));
    default: return false;
  }
}

}  // namespace

TooDeep::TooDeep()
    : Obstacle{fmt::format("an expression is nested more than {} deep", Expressions::max_depth)} {}

const char* describe(Fault fault) {
  constexpr std::array causes{"the list is empty",
                              "an argument is outside its domain",
                              "a value is outside its type",
                              "an index is outside its array",
                              "the channel does not exist, or does not suit the statement",
                              "the assertion is false",
                              "a d_step blocks after its first statement",
                              "no case of a switch applies"};
  return causes.at(static_cast<std::size_t>(fault));
}

Value checked_add(Value left, Value right) {
  Value result = 0;
  if (__builtin_add_overflow(left, right, &result)) overflow();
  return result;
}

Value checked_multiply(Value left, Value right) {
  Value result = 0;
  if (__builtin_mul_overflow(left, right, &result)) overflow();
  return result;
}

std::optional<Value> apply(Op op, Value left, Value right) {
  if (can_fail(op, right)) return std::nullopt;
  switch (op) {
    case Op::multiply: return checked_multiply(left, right);
    case Op::divide: return right == -1 ? checked_multiply(left, -1) : left / right;
    case Op::remainder: return right == -1 ? 0 : left % right;
    case Op::bit_and: return left & right;
    case Op::bit_or: return left | right;
    case Op::bit_xor: return left ^ right;
    case Op::shift_left: return checked_multiply(left, Value{1} << right);
    case Op::shift_right: return left >> right;
    case Op::equal: return left == right;
    case Op::less_equal: return left <= right;
    default: throw InternalError{"not a binary operator"};
  }
}

Expressions::Expressions() {
  constant(0);
  constant(1);
}

std::optional<Value> Expressions::constant_value(ExprId id) const {
  if (nodes_[id].op != Op::constant) return std::nullopt;
  return nodes_[id].value;
}

std::vector<ExprId> Expressions::conjuncts(ExprId id) const {
  std::vector<ExprId> result;
  std::unordered_set<ExprId> opened;
  const auto open = [&](const auto& self, ExprId at) -> void {
    for (const ExprId operand : operands(at)) {
      if (nodes_[operand].op != Op::all) {
        result.push_back(operand);
      } else if (opened.insert(operand).second) {
        self(self, operand);
      }
    }
  };
  if (nodes_[id].op == Op::all) {
    result.reserve(nodes_[id].operand_count);
    open(open, id);
  } else if (id != truth) {
    result.push_back(id);
  }
  return result;
}

ExprId Expressions::constant(Value value) {
  return intern({.op = Op::constant, .boolean = value == 0 || value == 1, .value = value}, {});
}

ExprId Expressions::variable(VariableId variable, bool boolean) {
  return intern({.op = Op::variable, .boolean = boolean, .value = variable.index()}, {});
}

ExprId Expressions::element(VariableId first, std::uint32_t length, ExprId index) {
  if (const auto fixed = constant_value(index); fixed && 0 <= *fixed && *fixed < length) {
    return variable(VariableId{first.index() + static_cast<std::size_t>(*fixed)});
  }
  const bool boolean = nodes_[variable(first)].boolean;
  return intern({.op = Op::element,
                 .boolean = boolean,
                 .can_fail = true,
                 .length = length,
                 .value = first.index()},
                std::array{index});
}

ExprId Expressions::lookup(ExprId function, ExprId argument, bool boolean) {
  return intern({.op = Op::lookup, .boolean = boolean}, std::array{function, argument});
}

ExprId Expressions::store(ExprId function, ExprId argument, ExprId value) {
  return intern({.op = Op::store}, std::array{function, argument, value});
}

ExprId Expressions::provided(ExprId condition, ExprId value, Fault fault) {
  if (condition == truth) return value;
  const Expr failure{
      .op = Op::undefined, .boolean = true, .can_fail = true, .value = static_cast<Value>(fault)};
  return if_then_else(condition, value, intern(failure, {}));
}

ExprId Expressions::with_operands(ExprId id, std::span<const ExprId> operands) {
  const Expr node = nodes_[id];
  switch (node.op) {
    case Op::constant:
    case Op::variable:
    case Op::undefined: return id;
    case Op::element: return element(node.variable(), node.length, operands[0]);
    case Op::lookup: return lookup(operands[0], operands[1], node.boolean);
    case Op::store: return store(operands[0], operands[1], operands[2]);
    case Op::logical_not: return logical_not(operands[0]);
    case Op::all:
    case Op::any: return junction(node.op, operands);
    case Op::if_then_else: return if_then_else(operands[0], operands[1], operands[2]);
    case Op::sum: return sum(operands);
    case Op::negate: return negate(operands[0]);
    default: return binary(node.op, operands[0], operands[1]);
  }
}

ExprId Expressions::logical_not(ExprId operand) {
  if (const auto value = constant_value(operand)) return *value == 0 ? truth : falsity;
  if (nodes_[operand].op == Op::logical_not) return as_condition(operands(operand)[0]);
  return intern({.op = Op::logical_not, .boolean = true}, std::array{operand});
}

ExprId Expressions::as_condition(ExprId operand) {
  return nodes_[operand].boolean ? operand : not_equal(operand, falsity);
}

ExprId Expressions::junction(Op op, std::span<const ExprId> operands) {
  const ExprId neutral = op == Op::all ? truth : falsity;
  const ExprId decisive = op == Op::all ? falsity : truth;
  std::vector<ExprId> kept;
  kept.reserve(operands.size());
  bool fallible = false;
  for (const ExprId operand : operands) {
    const auto value = constant_value(operand);
    if (!value) {
      kept.push_back(operand);
      fallible = fallible || nodes_[operand].can_fail;
    } else if ((*value != 0) == (op == Op::any)) {
      if (!fallible) return decisive;
      kept.push_back(decisive);
      break;
    }
  }
  if (kept.empty()) return neutral;
  if (kept.size() == 1) return as_condition(kept[0]);
  return intern({.op = op, .boolean = true}, kept);
}

ExprId Expressions::if_then_else(ExprId condition, ExprId then, ExprId otherwise) {
  if (const auto value = constant_value(condition)) return *value != 0 ? then : otherwise;
  if (then == otherwise && !nodes_[condition].can_fail) return then;
  const bool boolean = nodes_[then].boolean && nodes_[otherwise].boolean;
  return intern({.op = Op::if_then_else, .boolean = boolean},
                std::array{condition, then, otherwise});
}

ExprId Expressions::sum(std::span<const ExprId> operands) {
  std::vector<ExprId> terms;
  Value offset = 0;
  for (const ExprId operand : operands) {
    if (const auto value = constant_value(operand)) {
      offset = checked_add(offset, *value);
    } else {
      terms.push_back(operand);
    }
  }
  if (offset != 0 || terms.empty()) terms.push_back(constant(offset));
  return terms.size() == 1 ? terms[0] : intern({.op = Op::sum}, terms);
}

ExprId Expressions::add(ExprId left, ExprId right) { return sum(std::array{left, right}); }

ExprId Expressions::negate(ExprId operand) {
  if (const auto value = constant_value(operand)) return constant(checked_multiply(*value, -1));
  if (nodes_[operand].op == Op::negate) return operands(operand)[0];
  return intern({.op = Op::negate}, std::array{operand});
}

ExprId Expressions::binary(Op op, ExprId left, ExprId right) {
  const auto left_value = constant_value(left);
  const auto right_value = constant_value(right);
  if (left_value && right_value) {
    if (const auto result = apply(op, *left_value, *right_value)) return constant(*result);
  }
  if (op == Op::equal && left_value) std::swap(left, right);  // one spelling: `x == 1`
  return intern({.op = op,
                 .boolean = op == Op::equal || op == Op::less_equal,
                 .can_fail = can_fail(op, right_value)},
                std::array{left, right});
}

ExprId Expressions::intern(Expr node, std::span<const ExprId> operands) {
  std::uint64_t hash = hash_next(static_cast<std::uint64_t>(node.op) << 56, node.value);
  std::size_t weight = 1;
  for (const ExprId operand : operands) {
    const Expr& below = nodes_[operand];
    hash = hash_next(hash, operand.index());
    weight += below.weight;
    node.can_fail = node.can_fail || below.can_fail;
    node.depth = std::max(node.depth, static_cast<std::uint16_t>(below.depth + 1));
  }
  if (node.depth > max_depth) throw TooDeep{};

  const ExprId fresh{nodes_.size()};
  const ExprId id = index_.intern(hash, fresh, [&](ExprId other) {
    const Expr& known = nodes_[other];
    return known.op == node.op && known.value == node.value && known.length == node.length &&
           std::ranges::equal(this->operands(other), operands);
  });
  if (id != fresh) return id;

  constexpr std::size_t heaviest = std::numeric_limits<std::uint16_t>::max();
  node.weight = static_cast<std::uint16_t>(std::min(weight, heaviest));
  node.first_operand = static_cast<std::uint32_t>(operands_.size());
  node.operand_count = static_cast<std::uint32_t>(operands.size());
  operands_.insert(operands_.end(), operands.begin(), operands.end());
  return nodes_.add(node);
}

}  // namespace unplait
