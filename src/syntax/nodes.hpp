// What a syntax node is, in the spellings that the languages share.
#pragma once

#include <algorithm>

#include "model/expression.hpp"
#include "syntax/lexer.hpp"
#include "syntax/syntax_tree.hpp"

namespace unplait {

[[nodiscard]] inline bool is_negation(const SyntaxNode& node) {
  return node.kind == SyntaxNode::Kind::prefix && (node.text == "!" || node.text == "not");
}
[[nodiscard]] inline bool is_conjunction(const SyntaxNode& node) {
  return node.kind == SyntaxNode::Kind::infix && (node.text == "&&" || node.text == "and");
}
[[nodiscard]] inline bool is_disjunction(const SyntaxNode& node) {
  return node.kind == SyntaxNode::Kind::infix && (node.text == "||" || node.text == "or");
}
/// Requires a prefix or an infix node.
[[nodiscard]] inline bool is_connective(const SyntaxNode& node) {
  return is_negation(node) || is_conjunction(node) || is_disjunction(node) || node.text == "->" ||
         node.text == "imply" || node.text == "<->";
}

/// Applies a connective, from the left.
[[nodiscard]] inline ExprId connect(Expressions& table, const SyntaxNode& node,
                                    std::span<const ExprId> operands) {
  if (is_negation(node)) return table.logical_not(operands[0]);
  if (is_conjunction(node)) return table.all(operands);
  if (is_disjunction(node)) return table.any(operands);
  ExprId result = operands[0];
  for (const ExprId next : operands.subspan(1)) {
    result = node.text == "<->" ? table.equal(table.as_condition(result), table.as_condition(next))
                                : table.implies(result, next);
  }
  return result;
}

[[nodiscard]] inline bool is_form(const SyntaxNode& node, std::string_view form) {
  return node.kind == SyntaxNode::Kind::custom && node.text == form;
}

/// Whether the node passes the test, or one below it does.
template <class Test>
[[nodiscard]] bool has_node(const SyntaxTree& tree, SyntaxId id, const Test& test) {
  return test(tree[id]) || std::ranges::any_of(tree.children(id), [&](SyntaxId child) {
           return has_node(tree, child, test);
         });
}

/// Plain, or in quotes.
[[nodiscard]] inline bool is_name(const SyntaxNode& node) {
  return node.kind == SyntaxNode::Kind::name || node.kind == SyntaxNode::Kind::string;
}
[[nodiscard]] inline std::string name_of(const SyntaxNode& node) {
  return node.kind == SyntaxNode::Kind::string ? string_value(node.text) : std::string{node.text};
}

}  // namespace unplait
