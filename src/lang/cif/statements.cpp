#include "lang/cif/statements.hpp"

#include <array>

#include "lang/cif/grammar.hpp"

namespace unplait::cif {
namespace {

/// Where CIF takes a name and no expression, it takes no parentheses around one.
void check_bare(SyntaxId id, ExpressionParser& parser, FileSyntax& file) {
  const SyntaxNode& node = parser.tree()[id];
  if (node.parenthesised) file.note_laxity(node.span, "CIF allows no parentheses here");
  const auto parts = parser.tree().children(id);
  if (node.kind == SyntaxNode::Kind::index) check_bare(parts[0], parser, file);
  if (!is_form(node, "(") && !is_form(node, "{")) return;
  for (const SyntaxId part : parts) check_bare(part, parser, file);
}

SyntaxId parse_updates(ExpressionParser& parser, FileSyntax& file, std::size_t depth) {
  using enum SyntaxNode::Kind;
  TokenCursor& tokens = parser.tokens();
  check_nesting(tokens, depth);
  const Span first = tokens.peek().span;
  std::vector<SyntaxId> updates;
  tokens.comma_separated([&] {
    const Span start = tokens.peek().span;
    if (!tokens.accept("if")) {
      const SyntaxId target = parser.parse();
      check_bare(target, parser, file);
      tokens.expect(":=");
      return updates.push_back(parser.add(custom, ":=", start, std::array{target, parser.parse()}));
    }
    std::vector<SyntaxId> parts;
    do {
      parts.push_back(parse_predicates(parser));
      tokens.expect(":");
      parts.push_back(parse_updates(parser, file, depth + 1));
    } while (tokens.accept("elif"));
    parts.push_back(tokens.accept("else") ? parse_updates(parser, file, depth + 1)
                                          : parser.add(custom, "do", start));
    tokens.expect("end");
    updates.push_back(parser.add(custom, "if", start, parts));
  });
  return parser.add(custom, "do", first, updates);
}

SyntaxId parse_event(ExpressionParser& parser) {
  using enum SyntaxNode::Kind;
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.peek().span;
  if (tokens.accept("tau")) return parser.add(literal, "tau", start);
  std::vector<SyntaxId> parts{parse_name(parser)};
  if (tokens.accept("?")) return parser.add(custom, "?", start, parts);
  if (!tokens.accept("!")) return parts[0];
  if (starts_expression(tokens.peek())) parts.push_back(parser.parse());
  return parser.add(custom, "!", start, parts);
}

class StatementParser {
public:
  StatementParser(ExpressionParser& parser, FileSyntax& file)
      : parser_{parser}, file_{file}, tokens_{parser.tokens()} {}

  std::vector<Instruction> run() {
    block(nullptr, 0);
    return std::move(code_);
  }

private:
  using enum Instruction::Kind;

  struct Loop {
    std::size_t head;
    std::vector<std::size_t> exits;
  };

  std::size_t emit(Instruction instruction) {
    code_.push_back(instruction);
    return code_.size() - 1;
  }

  void land(const std::vector<std::size_t>& jumps) {
    for (const std::size_t at : jumps) code_[at].destination = code_.size();
  }

  std::size_t test() {
    const SyntaxId condition = parse_predicates(parser_);
    tokens_.expect(":");
    return emit({jump_unless, condition});
  }

  /// Several expressions make a tuple.
  SyntaxId values() {
    const Span start = tokens_.peek().span;
    const std::vector<SyntaxId> items = parse_list(parser_);
    return items.size() == 1 ? items[0] : parser_.add(SyntaxNode::Kind::custom, "(", start, items);
  }

  void block(Loop* loop, std::size_t depth) {
    check_nesting(tokens_, depth);
    do {
      statement(loop, depth);
    } while (!tokens_.peek().is("end") && !tokens_.peek().is("elif") && !tokens_.peek().is("else"));
  }

  void statement(Loop* loop, std::size_t depth) {
    if (tokens_.accept("while")) {
      Loop inner{code_.size(), {test()}};
      block(&inner, depth + 1);
      emit({.kind = jump, .destination = inner.head});
      land(inner.exits);
      tokens_.expect("end");
    } else if (tokens_.accept("if")) {
      std::vector<std::size_t> exits;
      do {
        const std::size_t skip = test();
        block(loop, depth + 1);
        exits.push_back(emit({jump}));
        land({skip});
      } while (tokens_.accept("elif"));
      if (tokens_.accept("else")) block(loop, depth + 1);
      land(exits);
      tokens_.expect("end");
    } else {
      simple_statement(loop);
      tokens_.expect(";");
    }
  }

  void simple_statement(Loop* loop) {
    if (tokens_.accept("return")) {
      emit({give, values()});
    } else if (loop != nullptr && tokens_.accept("break")) {
      loop->exits.push_back(emit({jump}));
    } else if (loop != nullptr && tokens_.accept("continue")) {
      emit({.kind = jump, .destination = loop->head});
    } else {
      const SyntaxId target = values();
      check_bare(target, parser_, file_);
      tokens_.expect(":=");
      emit({assign, values(), target});
    }
  }

  ExpressionParser& parser_;
  FileSyntax& file_;
  TokenCursor& tokens_;
  std::vector<Instruction> code_;
};

}  // namespace

EdgeSyntax parse_edge(ExpressionParser& parser, FileSyntax& file) {
  TokenCursor& tokens = parser.tokens();
  const Span start = tokens.expect("edge").span;
  EdgeSyntax edge;
  if (tokens.peek().is("when") || tokens.peek().is("now") || tokens.peek().is("do")) {
    edge.events.push_back(parser.add(SyntaxNode::Kind::literal, "tau", start));
  } else {
    tokens.comma_separated([&] { edge.events.push_back(parse_event(parser)); });
  }
  if (tokens.accept("when")) edge.guard = parse_predicates(parser);
  tokens.accept("now");
  if (tokens.accept("do")) edge.updates = parse_updates(parser, file, 0);
  if (tokens.accept("goto")) edge.target = identifier(tokens);
  edge.span = tokens.since(start);
  return edge;
}

Declaration parse_invariant(ExpressionParser& parser, FileSyntax& file) {
  TokenCursor& tokens = parser.tokens();
  Declaration result{Declaration::Kind::invariant};
  if (tokens.peek().kind == Token::Kind::name && tokens.peek(1).is(":")) {
    result.name = identifier(tokens).text;
    tokens.take();
  }
  const Span start = tokens.peek().span;
  SyntaxId value = parser.parse();
  std::optional<SyntaxId> events;
  if (tokens.accept("needs")) {
    events = std::exchange(value, parser.parse());
  } else if (tokens.accept("disables")) {
    value = parser.add(SyntaxNode::Kind::prefix, "not", start, std::array{value});
    events = parser.parse();
  }
  result.values = {value};
  result.span = tokens.since(start);
  if (!events) return result;
  const auto items = parser.tree().children(*events);
  const bool is_set = is_form(parser.tree()[*events], "{") && !items.empty();
  check_bare(*events, parser, file);
  if (is_set && !result.name.empty())
    file.note_laxity(result.span, "an invariant about a set of events cannot have a name");
  result.events = is_set ? std::vector(items.begin(), items.end()) : std::vector{*events};
  return result;
}

std::vector<Instruction> parse_statements(ExpressionParser& parser, FileSyntax& file) {
  return StatementParser{parser, file}.run();
}

}  // namespace unplait::cif
