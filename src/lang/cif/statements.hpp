// Parses edges with their updates, invariants, and the statements of functions.
//
// Updates are forms in the syntax tree: `do` a list of them, `:=` (target, value), and `if`
// (condition, list, ..., the list for otherwise).
#pragma once

#include "lang/cif/syntax.hpp"
#include "syntax/expression_parser.hpp"

namespace unplait::cif {

/// From the word `edge` up to the semicolon.
[[nodiscard]] EdgeSyntax parse_edge(ExpressionParser& parser, FileSyntax& file);

[[nodiscard]] Declaration parse_invariant(ExpressionParser& parser, FileSyntax& file);

/// Up to the function's `end`.
[[nodiscard]] std::vector<Instruction> parse_statements(ExpressionParser& parser, FileSyntax& file);

}  // namespace unplait::cif
