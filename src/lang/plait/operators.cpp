#include "lang/plait/grammar.hpp"
#include "lang/plait/lowering.hpp"
#include "model/errors.hpp"
#include "syntax/comparison.hpp"
#include "syntax/nodes.hpp"

namespace unplait::plait {
namespace {

using Kind = SyntaxNode::Kind;

/// Such as `a <= b < c`: there is one more operand than there are symbols.
struct Chain {
  std::vector<SyntaxId> operands;
  std::vector<std::string_view> symbols;
};

Chain chain_of(const SyntaxTree& tree, SyntaxId id) {
  const auto children = tree.children(id);
  const SyntaxNode& first = tree[children[0]];
  const bool continues =
      first.kind == Kind::infix && is_comparison(first.text) && !first.parenthesised;
  Chain chain = continues ? chain_of(tree, children[0]) : Chain{{children[0]}};
  for (const SyntaxId next : children.subspan(1)) {
    chain.operands.push_back(next);
    chain.symbols.push_back(tree[id].text);
  }
  return chain;
}

}  // namespace

Term Lowering::dispatch(SyntaxId id, SortId expected) {
  const SyntaxNode& node = tree()[id];
  switch (node.kind) {
    case Kind::number:
      return {expressions.constant(number_value(node.text, node.span, diagnostics_)), number_sort};
    case Kind::literal: return {expressions.constant(node.text == "true" ? 1 : 0), boolean_sort};
    case Kind::prefix:
    case Kind::infix:
      if (is_connective(node)) return {logical(id), boolean_sort};
      if (is_comparison(node.text)) return {comparison(id), boolean_sort};
      return {arithmetic(id), number_sort};
    case Kind::custom: return node.text == "if" ? conditional(id, expected) : quantified(id);
    default: return reference(id, expected);
  }
}

ExprId Lowering::logical(SyntaxId id) {
  const std::string_view symbol = tree()[id].text;
  const ExprId decisive = is_conjunction(tree()[id]) ? Expressions::falsity : Expressions::truth;
  std::vector<ExprId> operands;
  const auto mark = names.ledger.mark();
  for (const SyntaxId child : tree().children(id)) {
    const ExprId operand = condition(child);
    operands.push_back(symbol == "->" && operands.empty() ? expressions.logical_not(operand)
                                                          : operand);
    if (operands.back() == decisive && symbol != "<->" && !has_faults()) break;
  }
  if (is_negation(tree()[id])) {
    names.ledger.negate(mark);
    return expressions.logical_not(operands[0]);
  }
  if (symbol != "<->") names.ledger.join(mark, is_conjunction(tree()[id]), symbol == "->");
  if (is_conjunction(tree()[id])) return expressions.all(operands);
  if (symbol != "<->") return expressions.any(operands);
  ExprId result = operands[0];
  for (const ExprId next : std::span{operands}.subspan(1)) result = expressions.equal(result, next);
  return result;
}

ExprId Lowering::arithmetic(SyntaxId id) {
  std::vector<ExprId> operands;
  for (const SyntaxId child : tree().children(id)) operands.push_back(number(child));
  return calculate(expressions, tree()[id].text, std::move(operands));
}

ExprId Lowering::comparison(SyntaxId id) {
  const auto [operands, symbols] = chain_of(tree(), id);
  // A literal on the left takes its sort from the right.
  const SyntaxNode& first = tree()[operands[0]];
  const bool open = is_name(first) && !is_declared(name_of(first));
  const auto mark = names.ledger.mark();
  const SortId expected = open ? term(operands[1]).sort : number_sort;
  names.ledger.drop(mark);
  Term left = term(operands[0], expected);
  std::vector<ExprId> tests;
  for (std::size_t at = 0; at < symbols.size(); ++at) {
    if (at > 0 && (symbols[at][0] != symbols[0][0] || symbols[at] == "!=")) {
      error(tree()[id].span, "a chain of comparisons must go one way, as in 0 <= x < 9");
    }
    const Term right = value(operands[at + 1], left.sort);
    if (symbols[at] != "==" && symbols[at] != "!=")
      check_mix(number_sort, left.sort, tree()[operands[at]].span);
    if (symbols.size() == 1) names.ledger.spare_compared_pointer();
    tests.push_back(compare(expressions, symbols[at], std::exchange(left, right).id, right.id));
  }
  return expressions.all(tests);
}

Term Lowering::conditional(SyntaxId id, SortId expected) {
  const auto parts = tree().children(id);
  const ExprId test = condition(parts[0]);
  if (const auto fixed = expressions.constant_value(test)) {
    const Term taken = term(parts[*fixed != 0 ? 1 : 2], expected);
    names.ledger.pass_last();
    return taken;
  }
  const Term then = term(parts[1], expected);
  const Term otherwise =
      then.sort == number_sort ? term(parts[2], expected) : value(parts[2], then.sort);
  if (then.sort == number_sort) check_mix(number_sort, otherwise.sort, tree()[parts[2]].span);
  const bool faulty = then.sort == error_sort || otherwise.sort == error_sort;
  return {expressions.if_then_else(test, then.id, otherwise.id), faulty ? error_sort
                                                                 : then.sort == otherwise.sort
                                                                     ? then.sort
                                                                     : number_sort};
}

ExprId Lowering::quantify(bool all, const std::function<void(std::vector<ExprId>&)>& instances) {
  const auto mark = names.ledger.mark();
  std::vector<ExprId> operands;
  bool is_unordered = false;
  unlisted([&] {
    instances(operands);
    is_unordered = names.ledger.quantify(mark, all);
  });
  const ExprId result = all ? expressions.all(operands) : expressions.any(operands);
  if (!is_unordered) return result;
  // No element comes first, so an error counts even where another element decides.
  std::erase_if(operands, [&](ExprId operand) { return !expressions[operand].can_fail; });
  for (ExprId& operand : operands) operand = evaluation_of(expressions, operand);
  operands.push_back(result);
  return expressions.all(operands);
}

Term Lowering::quantified(SyntaxId id) {
  const std::string_view kind = tree()[id].text;
  const auto parts = tree().children(id);
  const auto instances = [&](std::vector<ExprId>& operands) {
    for_each(parts.first(1), [&](const std::vector<Term>&) {
      operands.push_back(kind == "sum" ? number(parts[1]) : condition(parts[1]));
    });
  };
  if (kind != "sum") return {quantify(kind == "forall", instances), boolean_sort};
  std::vector<ExprId> operands;
  instances(operands);
  return {expressions.sum(operands), number_sort};
}

}  // namespace unplait::plait
