#include "view/formula/expressions.hpp"

#include <numeric>

#include "solver/smt/bits.hpp"

namespace unplait::formula {
namespace {

/// The remainder that is never negative. A term has a value everywhere, so this must not fail.
ExprId euclidean_remainder(ExprId left, ExprId right, Expressions& table) {
  const ExprId zero = Expressions::falsity;
  const ExprId rest = table.binary(Op::remainder, left, right);
  const ExprId size = table.if_then_else(table.less(right, zero), table.negate(right), right);
  return table.if_then_else(
      table.equal(right, zero), zero,
      table.if_then_else(table.less(rest, zero), table.add(rest, size), rest));
}

ExprId combine_bits(Term term, const std::vector<ExprId>& parts, Expressions& table) {
  using enum smt::BitTerm::Kind;
  const auto bits = smt::as_bits(term);
  if (!bits) throw Obstacle{"the condition has an operator that no engine takes"};
  if (bits->kind == low_bits)
    return table.binary(Op::bit_and, parts[0], table.constant(bits->mask));
  if (bits->kind == is_negative) return table.less(table.constant(bits->mask / 2), parts[0]);
  const Op op = bits->kind == conjunction   ? Op::bit_and
                : bits->kind == disjunction ? Op::bit_or
                                            : Op::bit_xor;
  return std::accumulate(parts.begin() + 1, parts.end(), parts[0],
                         [&](ExprId left, ExprId right) { return table.binary(op, left, right); });
}

ExprId combine(Term term, const std::vector<ExprId>& parts, Expressions& table) {
  using enum smt::Kind;
  switch (term.kind()) {
    case truth:
    case falsity:
    case number: return table.constant(*term.value());
    case negation: return table.logical_not(parts[0]);
    case all: return table.all(parts);
    case any: return table.any(parts);
    case implication: return table.implies(parts[0], parts[1]);
    case choice: return table.if_then_else(parts[0], parts[1], parts[2]);
    case equal: return table.equal(parts[0], parts[1]);
    case distinct: return table.not_equal(parts[0], parts[1]);
    case less_equal: return table.less_equal(parts[0], parts[1]);
    case less: return table.less(parts[0], parts[1]);
    case greater_equal: return table.less_equal(parts[1], parts[0]);
    case greater: return table.less(parts[1], parts[0]);
    case sum: return table.sum(parts);
    case minus: return table.negate(parts[0]);
    case difference: return table.subtract(parts[0], table.sum(std::span{parts}.subspan(1)));
    case product:
      return std::accumulate(
          parts.begin() + 1, parts.end(), parts[0],
          [&](ExprId left, ExprId right) { return table.binary(Op::multiply, left, right); });
    case modulo: return euclidean_remainder(parts[0], parts[1], table);
    case quotient: {
      const ExprId multiple =
          table.subtract(parts[0], euclidean_remainder(parts[0], parts[1], table));
      return table.if_then_else(parts[1], table.binary(Op::divide, multiple, parts[1]),
                                Expressions::falsity);
    }
    case select: return table.lookup(parts[0], parts[1], term.sort() == smt::Sort::boolean);
    case store: return table.store(parts[0], parts[1], parts[2]);
    default: return combine_bits(term, parts, table);
  }
}

}  // namespace

ExprId expression_of(Term term, const FormulaView& view, Expressions& expressions) {
  std::unordered_map<Term, ExprId> known;
  for (const Term& part : term.parts()) {
    std::vector<ExprId> operands;
    for (const Term& operand : part.operands()) operands.push_back(known.at(operand));
    const auto id = view.variable_of(part);
    known.emplace(part, id ? expressions.variable(*id) : combine(part, operands, expressions));
  }
  return known.at(term);
}

}  // namespace unplait::formula
