#include "lang/plait/grammar.hpp"

#include <array>

namespace unplait::plait {
namespace {

using Kind = SyntaxNode::Kind;
using enum Grammar::Level::Form;

/// Has no member operator, because a dot ends the type in `forall i: 1..n. f(i)`.
const Grammar& bound_grammar() {
  static const Grammar bounds{
      .levels = {{left, {"+", "-"}}, {left, {"*", "/", "%"}}, {prefix, {"-"}}}, .calls = true};
  return bounds;
}

SyntaxId conditional(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  const Token& first = tokens.take();
  const SyntaxId condition = parser.parse();
  tokens.expect("then");
  const SyntaxId then = parser.parse();
  tokens.expect("else");
  return parser.add(Kind::custom, first.text, first.span,
                    std::array{condition, then, parser.parse()});
}

SyntaxId quantified(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  const Token& first = tokens.take();
  std::vector<SyntaxId> binders;
  tokens.comma_separated([&] { binders.push_back(parse_binder(parser)); });
  tokens.expect(".");
  SyntaxId body = parser.parse();
  for (; !binders.empty(); binders.pop_back()) {
    body = parser.add(Kind::custom, first.text, first.span, std::array{binders.back(), body});
  }
  return body;
}

std::optional<SyntaxId> own_form(ExpressionParser& parser) {
  const Token& first = parser.tokens().peek();
  if (first.is("if")) return conditional(parser);
  if (first.is("forall") || first.is("exists") || first.is("sum")) return quantified(parser);
  return std::nullopt;
}

}  // namespace

const Lexicon& lexicon() {
  static const Lexicon tokens{.punctuation = {"(", ")",  "{",  "}",   ",",  ":",  ":=", ".",  "..",
                                              "=", "->", "+",  "-",   "*",  "/",  "%",  "&",  "|",
                                              "^", "<<", "<",  "<->", ">>", "==", "!=", "<=", ">",
                                              "!", ">=", "&&", "||",  "[",  "]",  "..."},
                              .keywords = {"and", "any", "do", "else", "exists", "false", "forall",
                                           "if", "not", "or", "sum", "then", "true", "when"},
                              .line_comment = "//",
                              .block_comment_open = "/*",
                              .block_comment_close = "*/",
                              .non_ascii_letters = true};
  return tokens;
}

const Grammar& grammar() {
  static const Grammar expressions{.levels = {{left, {"<->"}},
                                              {right, {"->"}},
                                              {left, {"or", "||"}},
                                              {left, {"and", "&&"}},
                                              {prefix, {"not", "!"}},
                                              {left, {"==", "!=", "<", "<=", ">", ">="}},
                                              {left, {"|"}},
                                              {left, {"^"}},
                                              {left, {"&"}},
                                              {left, {"<<", ">>"}},
                                              {left, {"+", "-"}},
                                              {left, {"*", "/", "%"}},
                                              {prefix, {"-"}}},
                                   .literals = {"true", "false"},
                                   .member_operators = {"."},
                                   .calls = true,
                                   .own_primary = own_form};
  return expressions;
}

bool is_name(const Token& token) {
  return token.kind == Token::Kind::name || token.kind == Token::Kind::string;
}

SyntaxId parse_name(ExpressionParser& parser) {
  if (!is_name(parser.tokens().peek())) parser.tokens().fail_expected("a name");
  const Token& token = parser.tokens().take();
  return parser.add(token.kind == Token::Kind::name ? Kind::name : Kind::string, token.text,
                    token.span);
}

SyntaxId parse_type(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.peek().span;
  std::vector<SyntaxId> parts;
  if (tokens.peek().text == "list" && tokens.peek(1).text == "of" &&
      tokens.peek(2).text != "list") {
    tokens.take();
    tokens.take();
    return parser.add(Kind::custom, "list", start, std::array{parse_type(parser)});
  }
  if (tokens.accept("{")) {
    tokens.comma_separated([&] { parts.push_back(parse_name(parser)); });
    tokens.expect("}");
    return parser.add(Kind::custom, "{", start, parts);
  }
  ExpressionParser bounds{bound_grammar(), tokens, parser.tree()};
  parts.push_back(bounds.parse());
  if (is_name(parser.tree()[parts[0]]) && !tokens.peek().is("..")) return parts[0];
  tokens.expect("..");
  if (!tokens.accept("*")) parts.push_back(bounds.parse());
  return parser.add(Kind::custom, "..", start, parts);
}

SyntaxId parse_binder(ExpressionParser& parser) {
  const Span start = parser.tokens().peek().span;
  const SyntaxId name = parse_name(parser);
  parser.tokens().expect(":");
  return parser.add(Kind::custom, ":", start, std::array{name, parse_type(parser)});
}

}  // namespace unplait::plait
