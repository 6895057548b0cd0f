#include "lang/cif/grammar.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>

#include "lang/cif/syntax.hpp"
#include "lang/cif/words.hpp"

namespace unplait::cif {
namespace {

constexpr auto custom_form = SyntaxNode::Kind::custom;

bool digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && '0' <= text[at] && text[at] <= '9';
}

bool letter_at(std::string_view text, std::size_t at) {
  const char byte = at < text.size() ? text[at] : ' ';
  return ('a' <= byte && byte <= 'z') || ('A' <= byte && byte <= 'Z') || byte == '_';
}

/// Where the identifiers end that start at `start` and are joined by the separator; 0 if none does.
std::size_t end_of_path(std::string_view text, std::size_t start, char separator) {
  std::size_t end = 0;
  for (std::size_t at = start;; at = end + 1) {
    if (at < text.size() && text[at] == '$') ++at;
    if (!letter_at(text, at)) return end;
    while (letter_at(text, at) || digit_at(text, at)) ++at;
    end = at;
    if (end == text.size() || text[end] != separator) return end;
  }
}

std::size_t end_of_number(std::string_view text) {
  std::size_t end = 0;
  const auto digits_from = [&](std::size_t at) {
    while (digit_at(text, at)) end = ++at;
  };
  const auto is_among = [&](std::size_t at, std::string_view set) {
    return at < text.size() && set.find(text[at]) != std::string_view::npos;
  };
  digits_from(0);
  if (is_among(end, ".")) digits_from(end + 1);
  if (is_among(end, "eE")) digits_from(end + (is_among(end + 1, "+-") ? 2 : 1));
  return end;
}

std::pair<Token::Kind, std::size_t> own_token(std::string_view text) {
  if (digit_at(text, 0)) return {Token::Kind::number, end_of_number(text)};
  if (text[0] == '@')
    return {Token::Kind::symbol, end_of_path(text, text.starts_with("@@") ? 2 : 1, ':')};
  return {Token::Kind::name, end_of_path(text, text[0] == '.' || text[0] == '^' ? 1 : 0, '.')};
}

SyntaxId conditional(ExpressionParser& parser, Span start) {
  TokenCursor& tokens = parser.tokens();
  std::vector<SyntaxId> parts;
  do {
    parts.push_back(parse_predicates(parser));
    tokens.expect(":");
    parts.push_back(parser.parse());
  } while (tokens.accept("elif"));
  tokens.expect("else");
  parts.push_back(parser.parse());
  tokens.expect("end");
  return parser.add(custom_form, "if", start, parts);
}

SyntaxId selection(ExpressionParser& parser, Span start) {
  TokenCursor& tokens = parser.tokens();
  std::vector<SyntaxId> parts{parser.parse()};
  tokens.expect(":");
  while (tokens.accept("case")) {
    parts.push_back(parser.parse());
    tokens.expect(":");
    parts.push_back(parser.parse());
  }
  if (tokens.accept("else")) parts.push_back(parser.parse());
  if (parts.size() == 1) tokens.fail_expected("'case'");
  tokens.expect("end");
  return parser.add(custom_form, "switch", start, parts);
}

SyntaxId collection(ExpressionParser& parser, const Token& open, std::string_view close) {
  TokenCursor& tokens = parser.tokens();
  std::string_view form = open.text;
  std::vector<SyntaxId> items;
  if (form == "(" || !tokens.peek().is(close)) {
    tokens.comma_separated([&] {
      items.push_back(parser.parse());
      if (close == "}" && items.size() == 1 && tokens.peek().is(":")) form = ":";
      if (form != ":") return;
      tokens.expect(":");
      items.push_back(parser.parse());
    });
  }
  tokens.expect(close);
  if (form != "(" || items.size() > 1) return parser.add(custom_form, form, open.span, items);
  parser.tree().parenthesise(items[0], tokens.since(open.span));
  return items[0];
}

std::optional<SyntaxId> factor(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  const Token& first = tokens.peek();
  if (first.kind == Token::Kind::name) {
    if (!tokens.peek(1).is("'")) return parse_name(parser);
    tokens.take();
    return parser.add(custom_form, tokens.take().text, first.span);
  }
  if (first.kind == Token::Kind::string)
    return parser.add(SyntaxNode::Kind::string, tokens.take().text, first.span);
  if (tokens.accept("(")) return collection(parser, first, ")");
  if (tokens.accept("[")) return collection(parser, first, "]");
  if (tokens.accept("{")) return collection(parser, first, "}");
  if (tokens.accept("if")) return conditional(parser, first.span);
  if (tokens.accept("switch")) return selection(parser, first.span);
  if (!tokens.accept("<")) return std::nullopt;
  const SyntaxId type = parse_type(parser);
  tokens.expect(">");
  if (is_next(tokens, {"-", "+", "not"}) || is_library_function(tokens.peek().text))
    tokens.diagnostics().fail(tokens.peek().span, "after a cast this needs parentheses");
  // A cast binds tighter than an index. The parser bounds the depth of a run of casts.
  auto operand = tokens.peek().is("<") ? std::nullopt : factor(parser);
  if (!operand) operand = parser.parse(std::numeric_limits<std::size_t>::max());
  return parser.add(custom_form, "<", first.span, std::array{type, *operand});
}

/// What follows a `[`.
SyntaxId index_or_slice(ExpressionParser& parser, SyntaxId base) {
  static constexpr auto slices = std::to_array<std::string_view>({"[:]", "[:b]", "[a:]", "[a:b]"});
  TokenCursor& tokens = parser.tokens();
  const Span start = parser.tree()[base].span;
  std::vector<SyntaxId> parts{base};
  const bool has_begin = !tokens.peek().is(":");
  if (has_begin) parts.push_back(parser.parse());
  if (!tokens.accept(":")) {
    tokens.expect("]");
    return parser.add(SyntaxNode::Kind::index, "[", start, parts);
  }
  const bool has_end = !tokens.peek().is("]");
  if (has_end) parts.push_back(parser.parse());
  tokens.expect("]");
  return parser.add(custom_form, slices[(has_begin ? 2 : 0) + (has_end ? 1 : 0)], start, parts);
}

/// It takes the indices and arguments too, since a slice may be among them.
std::optional<SyntaxId> own_primary(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  std::optional<SyntaxId> result = factor(parser);
  while (result && is_next(tokens, {"[", "("})) {
    if (tokens.take().is("[")) {
      result = index_or_slice(parser, *result);
      continue;
    }
    std::vector<SyntaxId> parts{*result};
    while (!tokens.accept(")")) {
      if (parts.size() > 1 && !tokens.accept(",")) tokens.fail_expected("',' or ')'");
      parts.push_back(parser.parse());
    }
    result = parser.add(SyntaxNode::Kind::call, "(", parser.tree()[parts[0]].span, parts);
  }
  return result;
}

}  // namespace

Lexicon lexicon() {
  // clang-format off
  return {
      .punctuation = {":=", ",", ";", ":", "'", "!", "?", "~", "*", "/", "<", "<=", "=", "!=", ">=",
                      ">", "+", "-", "=>", "<=>", "..", "{", "}", "(", ")", "[", "]"},
      .keywords = {"alg", "alphabet", "and", "any", "automaton", "bool", "break", "case", "const",
                   "cont", "continue", "controllable", "def", "der", "dict", "disables", "disc",
                   "dist", "div", "do", "edge", "elif", "else", "end", "enum", "equation", "event",
                   "false", "func", "goto", "group", "if", "import", "in", "initial", "input",
                   "int", "invariant", "list", "location", "marked", "mod", "monitor", "namespace",
                   "needs", "not", "now", "or", "plant", "print", "printfile", "real",
                   "requirement", "return", "sample", "self", "set", "string", "sub", "supervisor",
                   "svgcopy", "svgfile", "svgin", "svgmove", "svgout", "switch", "tau", "time",
                   "true", "tuple", "type", "uncontrollable", "urgent", "void", "when", "while"},
      .line_comment = "//",
      .block_comment_open = "/*",
      .block_comment_close = "*/",
      .own_token = own_token};
  // clang-format on
}

Grammar grammar() {
  using enum Grammar::Level::Form;
  // `||` and `&&` are tokens only in a formula of LTL.
  return {.levels = {{non_associative, {"=>", "<=>"}},
                     {left, {"or", "||"}},
                     {left, {"and", "&&"}},
                     {left, {"<", "<=", "=", "!=", ">=", ">", "in", "sub"}},
                     {left, {"+", "-"}},
                     {left, {"*", "/", "div", "mod"}},
                     {prefix, {"-", "+", "not", "sample"}}},
          .literals = {"true", "false", "self", "time", "?"},
          .indexing = true,
          .calls = true,
          .own_primary = own_primary};
}

bool is_next(const TokenCursor& tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return tokens.peek().is(word); });
}

bool is_slice(const SyntaxNode& node) {
  return node.kind == custom_form && node.text.starts_with('[') && node.text.ends_with(']');
}

bool starts_expression(const Token& token) {
  static constexpr auto starts = std::to_array<std::string_view>(
      {"(", "[", "{", "<", "-", "+", "?", "not", "true", "false", "if", "switch", "time"});
  return token.kind != Token::Kind::symbol || std::ranges::count(starts, token.text) > 0;
}

std::string_view unescaped(std::string_view identifier) {
  return identifier.substr(identifier.starts_with('$') ? 1 : 0);
}

Token identifier(TokenCursor& tokens) {
  if (tokens.peek().text.find_first_of(".^") != std::string_view::npos)
    tokens.fail_expected("a name without dots");
  Token token = tokens.expect_name();
  if (is_library_function(token.text) && tokens.peek().is("("))
    tokens.diagnostics().fail(token.span, why_no_name(token));
  token.text = unescaped(token.text);
  return token;
}

std::vector<SyntaxId> parse_list(ExpressionParser& parser) {
  std::vector<SyntaxId> items;
  parser.tokens().comma_separated([&] { items.push_back(parser.parse()); });
  return items;
}

SyntaxId parse_predicates(ExpressionParser& parser) {
  const Span start = parser.tokens().peek().span;
  const std::vector<SyntaxId> items = parse_list(parser);
  return items.size() == 1 ? items[0] : parser.add(SyntaxNode::Kind::infix, "and", start, items);
}

SyntaxId parse_name(ExpressionParser& parser) {
  const Token& name = parser.tokens().expect_name();
  return parser.add(SyntaxNode::Kind::name, name.text, name.span);
}

SyntaxId parse_type(ExpressionParser& parser, std::size_t depth) {
  TokenCursor& tokens = parser.tokens();
  check_nesting(tokens, depth);
  const Token& word = tokens.peek();
  if (word.kind == Token::Kind::name) return parse_name(parser);
  std::vector<SyntaxId> parts;
  const auto inner = [&] { parts.push_back(parse_type(parser, depth + 1)); };
  if (tokens.accept("int") || tokens.accept("list")) {
    if (tokens.accept("[")) {
      parts.push_back(parser.parse());
      if (word.is("int") || tokens.peek().is("..")) {
        tokens.expect("..");
        parts.push_back(parser.parse());
      }
      tokens.expect("]");
    }
    if (word.is("list")) inner();
  } else if (tokens.accept("set") || tokens.accept("dist")) {
    inner();
  } else if (tokens.accept("dict")) {
    tokens.expect("(");
    inner();
    tokens.expect(":");
    inner();
    tokens.expect(")");
  } else if (tokens.accept("tuple")) {
    tokens.expect("(");
    do {
      const SyntaxId type = parse_type(parser, depth + 1);
      tokens.comma_separated([&] {
        const Token field = identifier(tokens);
        parts.insert(parts.end(),
                     {type, parser.add(SyntaxNode::Kind::name, field.text, field.span)});
      });
    } while (tokens.accept(";"));
    tokens.expect(")");
  } else if (tokens.accept("func")) {
    inner();
    tokens.expect("(");
    if (!tokens.peek().is(")")) tokens.comma_separated(inner);
    tokens.expect(")");
  } else if (!tokens.accept("bool") && !tokens.accept("real") && !tokens.accept("string")) {
    tokens.fail_expected("a type");
  }
  return parser.add(custom_form, word.text, word.span, parts);
}

void check_nesting(const TokenCursor& tokens, std::size_t depth) {
  if (depth <= max_nesting) return;
  tokens.diagnostics().fail(tokens.peek().span,
                            fmt::format("this is nested more than {} deep", max_nesting));
}

}  // namespace unplait::cif
