#include "lang/promela/grammar.hpp"

#include <array>
#include <map>

#include "syntax/nodes.hpp"

namespace unplait::promela {
namespace {

using NodeKind = SyntaxNode::Kind;

constexpr std::size_t tightest = 100;  // a level above every operator's

SyntaxId take_name(ExpressionParser& parser) {
  const Token& name = parser.tokens().expect_name();
  return parser.add(NodeKind::name, name.text, name.span);
}

SyntaxId parse_remote(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.peek().span;
  std::vector parts{take_name(parser)};
  if (tokens.accept("[")) {
    parts.push_back(parser.parse());
    tokens.expect("]");
  }
  if (!tokens.peek().is("@") && !tokens.peek().is(":")) tokens.fail_expected("'@' or ':'");
  const std::string_view form = tokens.take().text;
  parts.insert(parts.begin() + 1, take_name(parser));
  SyntaxId result = parser.add(NodeKind::custom, form, start, parts);
  if (form == ":" && tokens.accept("[")) {
    const SyntaxId index = parser.parse();
    tokens.expect("]");
    result = parser.add(NodeKind::index, "[", start, std::array{result, index});
  }
  return result;
}

SyntaxId parse_reference(ExpressionParser& parser, const Vocabulary& vocabulary) {
  TokenCursor& tokens = parser.tokens();
  if (vocabulary.proctypes.contains(tokens.peek().text) &&
      vocabulary.local(tokens.peek().text).empty())
    return parse_remote(parser);
  const SyntaxId place = parse_place(parser, vocabulary);
  if (!(tokens.peek().is("?") || tokens.peek().is("??")) || !tokens.peek(1).is("[")) return place;
  const std::string_view form = tokens.take().text;
  tokens.take();
  std::vector<SyntaxId> parts = parse_message(parser, true);
  parts.insert(parts.begin(), place);
  tokens.expect("]");
  return parser.add(NodeKind::custom, form, parser.tree()[place].span, parts);
}

/// Where `->` is also an operator, the colon alone shows that it is a conditional.
SyntaxId parse_parenthesised(ExpressionParser& parser) {
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.take().span;
  SyntaxId inner = parser.parse();
  std::vector<SyntaxId> parts;
  if (tokens.accept("->")) {
    parts = {inner, parser.parse()};
  } else if (const SyntaxNode& node = parser.tree()[inner];
             tokens.peek().is(":") && node.text == "->" && node.child_count == 2) {
    parts.assign(parser.tree().children(inner).begin(), parser.tree().children(inner).end());
  }
  if (!parts.empty()) {
    tokens.expect(":");
    parts.push_back(parser.parse());
    inner = parser.add(NodeKind::custom, "->", start, parts);
  }
  tokens.expect(")");
  parser.tree().parenthesise(inner, tokens.since(start));
  return inner;
}

std::optional<SyntaxId> parse_operand(ExpressionParser& parser, const Vocabulary& vocabulary) {
  static const std::set<std::string_view> constants{"true", "false", "skip", "timeout", "np_"};
  static const std::set<std::string_view> functions{
      "len", "empty", "nempty", "full", "nfull", "eval", "enabled", "get_priority", "pc_value"};
  TokenCursor& tokens = parser.tokens();
  const Token& first = tokens.peek();
  if (first.kind == Token::Kind::name) return parse_reference(parser, vocabulary);
  if (first.is("(")) return parse_parenthesised(parser);
  if (first.is("run"))
    tokens.diagnostics().fail(first.span,
                              "'run' is supported only alone, or assigned to a variable");
  if (constants.contains(first.text))
    return parser.add(NodeKind::custom, tokens.take().text, first.span);
  if (!functions.contains(first.text)) return std::nullopt;
  tokens.take();
  tokens.expect("(");
  const SyntaxId argument = parser.parse();
  tokens.expect(")");
  return parser.add(NodeKind::custom, first.text, first.span, std::array{argument});
}

Grammar c_operators() {
  using enum Grammar::Level::Form;
  return {.levels = {{left, {"||"}},
                     {left, {"&&"}},
                     {left, {"|"}},
                     {left, {"^"}},
                     {left, {"&"}},
                     {left, {"==", "!="}},
                     {left, {"<", "<=", ">", ">="}},
                     {left, {"<<", ">>"}},
                     {left, {"+", "-"}},
                     {left, {"*", "/", "%"}},
                     {prefix, {"!", "~", "-"}}}};
}

}  // namespace

Grammar expression_grammar(const Vocabulary& vocabulary) {
  Grammar grammar = c_operators();
  grammar.literals = {"true",  "false",  "timeout", "np_",   "len",
                      "empty", "nempty", "full",    "nfull", "enabled"};
  grammar.own_primary = [&](ExpressionParser& parser) { return parse_operand(parser, vocabulary); };
  return grammar;
}

Grammar formula_grammar(const Vocabulary& vocabulary) {
  using enum Grammar::Level::Form;
  Grammar grammar = expression_grammar(vocabulary);
  auto& levels = grammar.levels;
  levels.insert(levels.begin() + 2, {{left, {"U", "W", "V"}}, {prefix, {"[]", "<>", "X"}}});
  levels.insert(levels.begin(), {left, {"->", "<->"}});
  return grammar;
}

void spell_temporal(Token& token) {
  static const std::map<std::string_view, std::string_view> operators{
      {"always", "[]"},     {"eventually", "<>"}, {"next", "X"}, {"X", "X"},
      {"until", "U"},       {"stronguntil", "U"}, {"U", "U"},    {"weakuntil", "W"},
      {"W", "W"},           {"release", "V"},     {"V", "V"},    {"implies", "->"},
      {"equivalent", "<->"}};
  const auto found = operators.find(token.text);
  if (found != operators.end()) token = {Token::Kind::symbol, token.span, found->second};
}

bool is_temporal(const SyntaxNode& node) {
  const bool is_operator = node.kind == NodeKind::prefix || node.kind == NodeKind::infix;
  return is_operator && (node.text == "[]" || node.text == "<>" || std::isalpha(node.text[0]) != 0);
}

bool reads_timeout(const SyntaxTree& tree, SyntaxId id) {
  return has_node(tree, id, [](const SyntaxNode& node) { return is_form(node, "timeout"); });
}

SyntaxId parse_place(ExpressionParser& parser, const Vocabulary& vocabulary) {
  TokenCursor& tokens = parser.tokens();
  const Token& name = tokens.expect_name();
  const std::string_view local = vocabulary.local(name.text);
  SyntaxId place = local.empty() ? parser.add(NodeKind::name, name.text, name.span)
                                 : parser.add(NodeKind::literal, local, name.span);
  while (true) {
    if (tokens.accept("[")) {
      const SyntaxId index = parser.parse();
      tokens.expect("]");
      place = parser.add(NodeKind::index, "[", name.span, std::array{place, index});
    } else if (tokens.accept(".")) {
      place = parser.add(NodeKind::member, ".", name.span, std::array{place, take_name(parser)});
    } else {
      return place;
    }
  }
}

std::vector<SyntaxId> parse_message(ExpressionParser& parser, bool patterns) {
  TokenCursor& tokens = parser.tokens();
  std::vector<SyntaxId> fields;
  std::size_t open = 0;
  while (true) {
    // The whole list may stand in parentheses.
    std::size_t ahead = 1;
    for (std::size_t depth = tokens.peek().is("(") ? 1 : 0; depth > 0; ++ahead) {
      const Token& token = tokens.peek(ahead);
      if (token.is("(") || token.is("[")) ++depth;
      if (token.is(")") || token.is("]") || token.kind == Token::Kind::end) --depth;
      if (depth == 1 && token.is(",") && tokens.accept("(")) {
        ++open;
        break;
      }
    }
    fields.push_back(parser.parse(patterns ? tightest : 0));
    if (tokens.accept("(")) {
      ++open;
    } else if (!tokens.accept(",")) {
      break;
    }
  }
  for (; open > 0; --open) tokens.expect(")");
  return fields;
}

}  // namespace unplait::promela
