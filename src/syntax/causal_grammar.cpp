#include "syntax/causal_grammar.hpp"

#include <array>

#include "syntax/temporal_grammar.hpp"

namespace unplait {
namespace {

constexpr auto causal_form = SyntaxNode::Kind::custom;

bool at_causal_word(const TokenCursor& tokens, std::string_view word) {
  return tokens.peek().kind != Token::Kind::string && tokens.peek().text == word;
}

void expect_causal_word(TokenCursor& tokens, std::string_view word) {
  if (!at_causal_word(tokens, word)) tokens.fail_expected('\'' + std::string{word} + '\'');
  tokens.take();
}

/// Such as `phone(2).Lift`.
SyntaxId parse_pattern(ExpressionParser& parser, Span start) {
  TokenCursor& tokens = parser.tokens();
  std::vector<SyntaxId> parts;
  do {
    const bool quoted = tokens.peek().kind == Token::Kind::string;
    const Token& name = quoted ? tokens.take() : tokens.expect_name();
    parts.push_back(parser.add(quoted ? SyntaxNode::Kind::string : SyntaxNode::Kind::name,
                               name.text, name.span));
    const Span open = tokens.peek().span;
    if (!tokens.accept("(")) continue;
    std::vector<SyntaxId> arguments;
    tokens.comma_separated([&] { arguments.push_back(parser.parse()); });
    tokens.expect(")");
    parts.push_back(parser.add(causal_form, "(", open, arguments));
  } while (tokens.accept("."));
  return parser.add(causal_form, "@", start, parts);
}

SyntaxId parse_in_parentheses(ExpressionParser& parser) {
  parser.tokens().expect("(");
  const SyntaxId inner = parser.parse();
  parser.tokens().expect(")");
  return inner;
}

/// Whether a word, a parenthesis, a pattern and a colon come next. Without the colon it is a call.
bool at_agent_form(const TokenCursor& tokens) {
  std::size_t depth = 0;
  for (std::size_t ahead = 2; tokens.peek(ahead).kind != Token::Kind::end; ++ahead) {
    const Token& token = tokens.peek(ahead);
    if (depth == 0 && token.kind == Token::Kind::symbol && !token.is("(") && !token.is("."))
      return token.is(":");
    depth += token.is("(") ? 1 : 0;
    depth -= token.is(")") ? 1 : 0;
  }
  return false;
}

SyntaxId parse_for_agent(ExpressionParser& parser, const Token& word) {
  TokenCursor& tokens = parser.tokens();
  tokens.expect("(");
  std::vector<SyntaxId> parts{parse_pattern(parser, tokens.peek().span)};
  tokens.expect(":");
  parts.push_back(parser.parse());
  const bool since = word.text == "along" && at_causal_word(tokens, "since");
  if (since) {
    tokens.take();
    parts.push_back(parser.parse());
  }
  if (word.text == "until") {
    tokens.expect(",");
    parts.push_back(parser.parse());
  }
  tokens.expect(")");
  const std::string_view form = since ? "since" : word.text == "next" ? "next of" : word.text;
  return parser.add(causal_form, form, word.span, parts);
}

std::optional<SyntaxId> parse_causal_form(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  const Token& first = tokens.peek();
  if (tokens.accept("@")) return parse_pattern(parser, first.span);
  if (at_causal_word(tokens, "strictly") && tokens.peek(2).is("(") &&
      (tokens.peek(1).text == "eventually" || tokens.peek(1).text == "always")) {
    tokens.take();
    const bool always = tokens.take().text == "always";
    return parser.add(causal_form, always ? "strictly always" : "strictly eventually", first.span,
                      std::array{parse_in_parentheses(parser)});
  }
  if (!tokens.peek(1).is("(")) return std::nullopt;
  const auto takes = [&](std::string_view one, std::string_view other) {
    if (!at_causal_word(tokens, one) && !at_causal_word(tokens, other)) return false;
    tokens.take();
    return true;
  };
  if (takes("once", "earlier")) {
    return parser.add(causal_form, first.text, first.span,
                      std::array{parse_in_parentheses(parser)});
  }
  if (takes("previous", "along")) return parse_for_agent(parser, first);
  const bool is_ahead = at_causal_word(tokens, "next") || at_causal_word(tokens, "until");
  if (is_ahead && at_agent_form(tokens)) return parse_for_agent(parser, tokens.take());
  if (is_ahead && !tokens.peek(2).is("@") && !tokens.peek(2).is("(")) return std::nullopt;
  if (!takes("last", "next")) return std::nullopt;
  const SyntaxId left = parse_in_parentheses(parser);
  expect_causal_word(tokens, "precedes");
  expect_causal_word(tokens, first.text);
  return parser.add(causal_form, first.text, first.span,
                    std::array{left, parse_in_parentheses(parser)});
}

}  // namespace

Lexicon with_causal_operators(Lexicon lexicon) {
  lexicon.punctuation.insert(lexicon.punctuation.end(), {"@", ",", ":", "."});
  return with_temporal_operators(std::move(lexicon));
}

Grammar with_causal_operators(Grammar grammar) {
  grammar = with_temporal_operators(std::move(grammar));
  for (Grammar::Level& level : grammar.levels) {
    if (!level.at_word) continue;
    level.at_word = [temporal = level.at_word](const TokenCursor& tokens) {
      return !at_causal_word(tokens, "next") && temporal(tokens);
    };
  }
  grammar.own_primary = [own = grammar.own_primary](ExpressionParser& parser) {
    const auto form = parse_causal_form(parser);
    return form || !own ? form : own(parser);
  };
  return grammar;
}

bool is_causal_form(const SyntaxNode& node) {
  constexpr auto words = std::to_array<std::string_view>(
      {"@", "once", "earlier", "previous", "along", "since", "last", "next", "next of", "until",
       "strictly eventually", "strictly always"});
  return node.kind == causal_form && std::ranges::count(words, node.text) > 0;
}

}  // namespace unplait
