// What a syntax node is, in the spellings that the languages share.
#pragma once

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

[[nodiscard]] inline bool is_form(const SyntaxNode& node, std::string_view form) {
  return node.kind == SyntaxNode::Kind::custom && node.text == form;
}

/// Plain, or in quotes.
[[nodiscard]] inline bool is_name(const SyntaxNode& node) {
  return node.kind == SyntaxNode::Kind::name || node.kind == SyntaxNode::Kind::string;
}
[[nodiscard]] inline std::string name_of(const SyntaxNode& node) {
  return node.kind == SyntaxNode::Kind::string ? string_value(node.text) : std::string{node.text};
}

}  // namespace unplait
