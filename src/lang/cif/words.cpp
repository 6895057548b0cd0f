#include "lang/cif/words.hpp"

#include <fmt/core.h>

#include <array>

namespace unplait::cif {
namespace {

// Each is sorted.
// clang-format off
constexpr auto distribution_words = std::to_array<std::string_view>({
    "bernoulli", "beta", "binomial", "constant", "erlang", "exponential", "gamma", "geometric",
    "lognormal", "normal", "poisson", "random", "triangle", "uniform", "weibull"});
constexpr auto function_words = std::to_array<std::string_view>({
    "abs", "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "ceil", "cos", "cosh", "del",
    "empty", "exp", "floor", "fmt", "ln", "log", "max", "min", "pop", "pow", "round", "scale",
    "sign", "sin", "sinh", "size", "sqrt", "tan", "tanh"});
constexpr auto inner_output_words = std::to_array<std::string_view>({
    "attr", "file", "final", "for", "id", "post", "pre", "text", "to", "value"});
constexpr auto first_output_words = std::to_array<std::string_view>({
    "print", "printfile", "svgcopy", "svgfile", "svgin", "svgmove", "svgout"});
// clang-format on

}  // namespace

bool is_distribution(std::string_view word) {
  return std::ranges::binary_search(distribution_words, word);
}

bool is_library_function(std::string_view word) {
  return std::ranges::binary_search(function_words, word) || is_distribution(word);
}

bool starts_output(const Token& token) {
  return token.kind == Token::Kind::symbol &&
         std::ranges::binary_search(first_output_words, token.text);
}

bool is_reserved_word(std::string_view word) {
  return std::ranges::binary_search(inner_output_words, word) || is_library_function(word);
}

bool is_reserved(const Token& token, const Token& next) {
  return token.kind == Token::Kind::name &&
         (std::ranges::binary_search(inner_output_words, token.text) ||
          (!next.is("(") && is_library_function(token.text)));
}

std::string why_no_name(const Token& token) {
  return fmt::format("'{0}' is a keyword of CIF; as a name, write '${0}'", token.text);
}

void check_words(const TokenCursor& tokens, FileSyntax& file) {
  bool is_in_output = false;
  int open_in_annotation = 0;
  for (std::size_t at = 0; tokens.peek(at).kind != Token::Kind::end; ++at) {
    const Token& token = tokens.peek(at);
    const std::string_view text = token.text;
    if (token.kind == Token::Kind::number) {
      if (text.size() > 1 && text[0] == '0' && '0' <= text[1] && text[1] <= '9')
        file.note_laxity(token.span, "a number in CIF has no leading zero");
    } else if (open_in_annotation > 0) {
      open_in_annotation += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    } else if (text.starts_with('@') && tokens.peek(at + 1).is("(")) {
      open_in_annotation = 1;
      ++at;
    } else if (token.kind == Token::Kind::symbol) {
      is_in_output = is_in_output ? !token.is(";") : starts_output(token);
    } else if (!is_in_output && is_reserved(token, tokens.peek(at + 1))) {
      file.note_laxity(token.span, why_no_name(token));
    }
  }
}

}  // namespace unplait::cif
