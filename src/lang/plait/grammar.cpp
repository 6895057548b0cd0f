#include "lang/plait/grammar.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>

#include "lang/plait/classes.hpp"

namespace unplait::plait {
namespace {

using Kind = SyntaxNode::Kind;
using enum Grammar::Level::Form;

constexpr std::size_t max_type_depth = 16;
/// Each has a parser of its own, with its own limit on nesting.
constexpr std::size_t max_lets_in_values = 4;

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

bool is_word(const Token& token, std::string_view word) {
  return token.kind == Token::Kind::name && token.text == word;
}

/// The place behind the brackets that open at `ahead`.
std::size_t behind_brackets(const TokenCursor& tokens, std::size_t ahead) {
  for (int depth = 0; tokens.peek(ahead).kind != Token::Kind::end; ++ahead) {
    depth += tokens.peek(ahead).is("(") ? 1 : tokens.peek(ahead).is(")") ? -1 : 0;
    if (depth == 0) return ahead + 1;
  }
  return ahead;
}

/// Whether an operand or a type starts there, so that the word before is no state and no label.
bool goes_on_at(const TokenCursor& tokens, std::size_t ahead) {
  const Token& next = tokens.peek(ahead);
  if (next.is("(")) return !tokens.peek(behind_brackets(tokens, ahead)).is(":");
  return is_name(next) || next.kind == Token::Kind::number || next.is("{") || next.is("-") ||
         next.is("if");
}

bool at_membership(const TokenCursor& tokens) {
  return is_word(tokens.peek(), "in") && goes_on_at(tokens, 1);
}

SyntaxId braced(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.take().span;
  std::vector<SyntaxId> parts;
  std::string_view form = "members";
  if (is_name(tokens.peek()) && is_word(tokens.peek(1), "in")) {
    form = "filter";
    const Span first = tokens.peek().span;
    const SyntaxId name = parse_name(parser);
    tokens.take();
    parts.push_back(parser.add(Kind::custom, ":", first, std::array{name, parse_type(parser)}));
    tokens.expect(":");
    parts.push_back(parser.parse());
  } else if (is_name(tokens.peek()) && tokens.peek(1).is(":")) {
    form = "record";
    tokens.comma_separated([&] {
      parts.push_back(parse_name(parser));
      tokens.expect(":");
      parts.push_back(parser.parse());
    });
  } else if (!tokens.peek().is("}")) {
    tokens.comma_separated([&] { parts.push_back(parser.parse()); });
  }
  tokens.expect("}");
  return parser.add(Kind::custom, form, start, parts);
}

SyntaxId before_in(ExpressionParser& parser, std::size_t lets);

std::pair<SyntaxId, SyntaxId> let_head(ExpressionParser& parser, std::size_t lets) {
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.take().span;
  if (lets == max_lets_in_values)
    tokens.diagnostics().fail(
        start, fmt::format("'let' is nested more than {} deep in the values of others", lets));
  const SyntaxId name = parse_name(parser);
  tokens.expect("=");
  const SyntaxId value = before_in(parser, lets + 1);
  if (!is_word(tokens.peek(), "in")) tokens.fail_expected("'in'");
  tokens.take();
  return {name, value};
}

/// `lets` counts those whose value is being parsed.
std::optional<SyntaxId> own_form(ExpressionParser& parser, std::size_t lets) {
  const Token& first = parser.tokens().peek();
  if (first.is("if")) return conditional(parser);
  if (first.is("forall") || first.is("exists") || first.is("sum")) return quantified(parser);
  if (const auto whole = parse_whole(parser)) return whole;
  if (first.is("{")) return braced(parser);
  if (parser.tokens().accept("@")) {
    const SyntaxId sign =
        parser.add(Kind::prefix, "@", first.span, std::array{parse_operand(parser)});
    return parser.add(Kind::custom, "taken", first.span, std::array{sign});
  }
  if (!at_let(parser.tokens())) return std::nullopt;
  const auto [name, value] = let_head(parser, lets);
  return parser.add(Kind::custom, "let", first.span, std::array{name, value, parser.parse()});
}

SyntaxId before_in(ExpressionParser& parser, std::size_t lets) {
  Grammar inner = grammar();
  inner.own_primary = [lets](ExpressionParser& nested) { return own_form(nested, lets); };
  const Token* counted = &parser.tokens().peek();
  int depth = 0;
  for (Grammar::Level& level : inner.levels) {
    if (!level.at_word) continue;
    level.at_word = [&](const TokenCursor& tokens) {
      for (; counted != &tokens.peek(); ++counted) {
        if (counted->is("(") || counted->is("{")) ++depth;
        if (counted->is(")") || counted->is("}")) --depth;
      }
      return depth > 0 && at_membership(tokens);
    };
  }
  return ExpressionParser{inner, parser.tokens(), parser.tree()}.parse();
}

SyntaxId nested_type(ExpressionParser& parser, std::size_t depth);

SyntaxId nested_binder(ExpressionParser& parser, std::size_t depth) {
  const Span start = parser.tokens().peek().span;
  const SyntaxId name = parse_name(parser);
  parser.tokens().expect(":");
  return parser.add(Kind::custom, ":", start, std::array{name, nested_type(parser, depth)});
}

/// Without an `or none`.
SyntaxId plain_type(ExpressionParser& parser, std::size_t depth) {
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.peek().span;
  ExpressionParser bounds{bound_grammar(), tokens, parser.tree()};
  std::vector<SyntaxId> parts;
  const bool is_list = is_word(tokens.peek(), "list");
  const std::size_t of = is_list && tokens.peek(1).is("(") ? behind_brackets(tokens, 1) : 1;
  if ((is_list || is_word(tokens.peek(), "set")) && is_word(tokens.peek(of), "of") &&
      goes_on_at(tokens, of + 1)) {
    tokens.take();
    if (of > 1) parts.push_back(bounds.parse());
    if (!is_word(tokens.peek(), "of")) tokens.fail_expected("'of'");
    tokens.take();
    parts.insert(parts.begin(), nested_type(parser, depth + 1));
    return parser.add(Kind::custom, is_list ? "list" : "set", start, parts);
  }
  if (tokens.accept("{")) {
    const bool is_record = tokens.peek(1).is(":");
    tokens.comma_separated([&] {
      parts.push_back(is_record ? nested_binder(parser, depth + 1) : parse_name(parser));
    });
    tokens.expect("}");
    return parser.add(Kind::custom, is_record ? "fields" : "{", start, parts);
  }
  parts.push_back(bounds.parse());
  if (is_name(parser.tree()[parts[0]]) && !tokens.peek().is("..")) return parts[0];
  tokens.expect("..");
  if (!tokens.accept("*")) parts.push_back(bounds.parse());
  return parser.add(Kind::custom, "..", start, parts);
}

SyntaxId nested_type(ExpressionParser& parser, std::size_t depth) {
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.peek().span;
  if (depth > max_type_depth)
    tokens.diagnostics().fail(start,
                              fmt::format("this type is nested more than {} deep", max_type_depth));
  const SyntaxId type = plain_type(parser, depth);
  if (!tokens.accept("or")) return type;
  if (!is_word(tokens.peek(), "none")) tokens.fail_expected("'none'");
  tokens.take();
  return parser.add(Kind::custom, "optional", start, std::array{type});
}

}  // namespace

const Lexicon& lexicon() {
  static const Lexicon tokens{.punctuation = {"(", ")",  "{",  "}",   ",",  ":",  ":=",  ".",  "..",
                                              "=", "->", "+",  "-",   "*",  "/",  "%",   "&",  "|",
                                              "^", "<<", "<",  "<->", ">>", "==", "!=",  "<=", ">",
                                              "!", ">=", "&&", "||",  "[",  "]",  "...", "@"},
                              .keywords = {"and", "any", "do", "else", "exists", "false", "forall",
                                           "if", "not", "or", "sum", "then", "true", "when"},
                              .line_comment = "//",
                              .block_comment_open = "/*",
                              .block_comment_close = "*/",
                              .non_ascii_letters = true};
  return tokens;
}

const Grammar& grammar() {
  static const Grammar expressions{
      .levels = {{left, {"<->"}},
                 {right, {"->"}},
                 {left, {"or", "||"}},
                 {left, {"and", "&&"}},
                 {prefix, {"not", "!"}},
                 {left, {"==", "!=", "<", "<=", ">", ">="}},
                 {non_associative, {"in"}, at_membership},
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
      .own_primary = [](ExpressionParser& parser) { return own_form(parser, 0); }};
  return expressions;
}

std::pair<SyntaxId, std::span<const SyntaxId>> split_call(const SyntaxTree& tree, SyntaxId id) {
  if (tree[id].kind != SyntaxNode::Kind::call) return {id, {}};
  return {tree.children(id)[0], tree.children(id).subspan(1)};
}

bool at_word_and_name(const TokenCursor& tokens, std::string_view word) {
  return tokens.peek().kind == Token::Kind::name && tokens.peek().text == word &&
         is_name(tokens.peek(1));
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

SyntaxId parse_type(ExpressionParser& parser) { return nested_type(parser, 0); }

SyntaxId parse_binder(ExpressionParser& parser) { return nested_binder(parser, 0); }

SyntaxId parse_operand(ExpressionParser& parser) {
  return parser.parse(std::numeric_limits<std::size_t>::max());
}

SyntaxId parse_before_in(ExpressionParser& parser) { return before_in(parser, 0); }

bool at_let(const TokenCursor& tokens) {
  return is_word(tokens.peek(), "let") && is_name(tokens.peek(1)) && tokens.peek(2).is("=");
}

std::pair<SyntaxId, SyntaxId> parse_let(ExpressionParser& parser) { return let_head(parser, 0); }

}  // namespace unplait::plait
