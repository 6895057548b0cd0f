// The words that CIF reserves, though they are names to the lexer: they mean something only in a
// call, or in a declaration of input or output.
#pragma once

#include "lang/cif/syntax.hpp"
#include "syntax/token_cursor.hpp"

namespace unplait::cif {

[[nodiscard]] bool is_library_function(std::string_view word);
[[nodiscard]] bool is_distribution(std::string_view word);
/// Whether a declaration of input or output starts with it.
[[nodiscard]] bool starts_output(const Token& token);

[[nodiscard]] bool is_reserved_word(std::string_view word);
/// Whether it is a name to the lexer that is none here. `next` follows it.
[[nodiscard]] bool is_reserved(const Token& token, const Token& next);
[[nodiscard]] std::string why_no_name(const Token& token);

/// Notes a reserved word in the place of a name, and a number with a leading zero. The words
/// of annotations and of declarations of input and output are left alone.
void check_words(const TokenCursor& tokens, FileSyntax& file);

}  // namespace unplait::cif
