// Puts the forms of the causal logic, and those of LTL, on the expressions of any language.
// None of their words is reserved: each counts only before a parenthesis.
//
// `eventually` and `always` are those of LTL. The others are `custom` nodes:
//   "@"                                       a pattern's names and argument lists ("("), in order
//   "once" "earlier"                          a formula
//   "strictly eventually" "strictly always"   a formula
//   "previous" "next of" "along"              an agent's pattern, a formula
//   "since" "until"                           an agent's pattern, two formulas
//   "last" "next"                             the two sides of a comparison
//
// Checked by: CausalTest.
#pragma once

#include "syntax/expression_parser.hpp"

namespace unplait {

[[nodiscard]] Lexicon with_causal_operators(Lexicon lexicon);
[[nodiscard]] Grammar with_causal_operators(Grammar grammar);

/// Whether the node is one of these forms.
[[nodiscard]] bool is_causal_form(const SyntaxNode& node);

}  // namespace unplait
