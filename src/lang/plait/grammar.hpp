// The tokens, types and expressions of `.plait`. docs/plait.md has the grammar.
//
// Only the words of expressions and edges are reserved. Any other keyword is known by its place,
// so that a later version can add one without breaking a model that uses it as a name.
//
// The language's own forms are `custom` nodes:
//   "if"                      condition, then, else
//   "forall" "exists" "sum"   binder, body
//   ":"                       a binder: name, type
//   ".."                      a range: least, and greatest unless there is none
//   "{"                       an enumeration: its literals
//   "list"                    a list type: that of its items
#pragma once

#include <string>

#include "syntax/expression_parser.hpp"
#include "syntax/nodes.hpp"

namespace unplait::plait {

[[nodiscard]] const Lexicon& lexicon();
[[nodiscard]] const Grammar& grammar();

/// A name may be any text, if it is in quotes.

SyntaxId parse_name(ExpressionParser& parser);
SyntaxId parse_type(ExpressionParser& parser);
SyntaxId parse_binder(ExpressionParser& parser);

}  // namespace unplait::plait
