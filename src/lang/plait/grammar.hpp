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
//   "list"                    a list type: that of its items, and its bound if it has one
//   "set" "optional"          a type: that of its members, or of its values other than `none`
//   "fields"                  a record type: a binder for each field
//   "let"                     name, value, body
//   "members"                 a set: its members
//   "filter"                  a set: binder, condition
//   "record"                  a record: the name and the value of each field in turn
//   "taken"                   `@a`: a prefix that no grammar has, so that LTL sees no atom in it
#pragma once

#include <string>

#include "syntax/expression_parser.hpp"
#include "syntax/nodes.hpp"

namespace unplait::plait {

[[nodiscard]] const Lexicon& lexicon();
[[nodiscard]] const Grammar& grammar();

/// A name may be any text, if it is in quotes.
[[nodiscard]] bool is_name(const Token& token);
/// Whether this word, which is not reserved, comes next with a name behind it.
[[nodiscard]] bool at_word_and_name(const TokenCursor& tokens, std::string_view word);

SyntaxId parse_name(ExpressionParser& parser);
SyntaxId parse_type(ExpressionParser& parser);
SyntaxId parse_binder(ExpressionParser& parser);
/// An operand without any operator, such as `phone(1).Lift`.
SyntaxId parse_operand(ExpressionParser& parser);
/// An expression that ends at the word `in`, unless that is within brackets.
SyntaxId parse_before_in(ExpressionParser& parser);

/// What is applied, and its arguments. Anything but a call has none.
[[nodiscard]] std::pair<SyntaxId, std::span<const SyntaxId>> split_call(const SyntaxTree& tree,
                                                                        SyntaxId id);

[[nodiscard]] bool at_let(const TokenCursor& tokens);
/// `let NAME = VALUE in`. Gives the name and the value.
std::pair<SyntaxId, SyntaxId> parse_let(ExpressionParser& parser);

}  // namespace unplait::plait
