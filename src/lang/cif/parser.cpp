#include "lang/cif/parser.hpp"

#include <algorithm>
#include <utility>

#include "lang/cif/grammar.hpp"
#include "lang/cif/ignored.hpp"
#include "lang/cif/statements.hpp"
#include "lang/cif/words.hpp"

namespace unplait::cif {
namespace {

class Parser {
public:
  Parser(FileId file, const Sources& sources, SyntaxTree& tree, Diagnostics& diagnostics)
      : tokens_{lexicon(), file, sources, diagnostics},
        parser_{grammar_, tokens_, tree},
        file_{file} {
    check_words(tokens_, file_);
  }

  FileSyntax file() {
    std::optional<Token> space;
    for (skip_at_top(); !tokens_.at_end(); skip_at_top()) {
      const Span start = tokens_.peek().span;
      if (tokens_.accept("import")) {
        list([&] {
          if (tokens_.peek().kind != Token::Kind::string) tokens_.fail_expected("a path in quotes");
          file_.imports.push_back(tokens_.take());
        });
        file_.about_files.push_back(tokens_.since(start));
      } else if (at({"@@requirement:reachable"})) {
        file_.members.push_back(reachability());
        file_.heading.push_back(tokens_.since(start));
      } else if (!space && tokens_.accept("namespace")) {
        space = tokens_.expect_name();
        tokens_.expect(";");
        file_.about_files.push_back(tokens_.since(start));
      } else {
        member(file_.members, 0);
      }
    }
    if (space) wrap_in(*space);
    return std::move(file_);
  }

private:
  using Kind = Declaration::Kind;
  using Members = std::vector<Declaration>;

  [[nodiscard]] bool at(std::initializer_list<std::string_view> words) const {
    return is_next(tokens_, words);
  }
  void skip() { skip_ignored(tokens_, file_); }
  void skip_at_top() {
    while (tokens_.peek().text.starts_with("@@") && !at({"@@requirement:reachable"}))
      file_.heading.push_back(skip_annotation(tokens_, file_));
    skip();
  }
  [[nodiscard]] bool at_name(std::size_t ahead = 0) const {
    return tokens_.peek(ahead).kind == Token::Kind::name;
  }

  template <class Item>
  void list(const Item& item) {
    tokens_.comma_separated(item);
    if (!tokens_.accept(";")) tokens_.fail_expected("',' or ';'");
  }

  /// Adds a copy of the pattern under the name that comes next.
  Declaration& named(Members& into, Declaration pattern) {
    skip_annotations(tokens_, file_);
    const Token name = identifier(tokens_);
    pattern.name = name.text;
    pattern.span = name.span;
    return into.emplace_back(std::move(pattern));
  }

  void wrap_in(const Token& space) {
    std::size_t depth = 0;
    for (std::string_view path = space.text; !path.empty();) {
      check_nesting(tokens_, ++depth);
      const std::size_t start = path.rfind('.') + 1;
      Declaration group{Kind::group, unescaped(path.substr(start)), space.span};
      group.members = std::exchange(file_.members, {});
      file_.members.push_back(std::move(group));
      path = path.substr(0, start == 0 ? 0 : start - 1);
    }
  }

  /// Takes `plant`, `requirement` or `supervisor`. Without one it gives that of the automaton.
  std::string_view label() {
    if (!at({"plant", "requirement", "supervisor"})) return automaton_label_;
    if (at({"requirement"})) file_.requirement_words.push_back(tokens_.peek().span);
    return tokens_.take().text;
  }

  Declaration reachability() {
    const Span start = tokens_.take().span;
    tokens_.expect("(");
    Declaration wanted{.kind = Kind::reachable, .values = {parser_.parse()}};
    tokens_.accept(",");
    tokens_.expect(")");
    wanted.span = tokens_.since(start);
    return wanted;
  }

  /// `requirement R:` starts an automaton or an invariant; what follows the colon tells which.
  [[nodiscard]] bool at_labelled_automaton() const {
    return at({"plant", "requirement", "supervisor"}) &&
           (tokens_.peek(1).is("automaton") || tokens_.peek(1).is("def") ||
            (tokens_.peek(2).is(":") && !starts_expression(tokens_.peek(3))));
  }

  void member(Members& into, std::size_t depth) {
    check_nesting(tokens_, depth);
    Members wanted;
    for (; at({"@requirement:reachable"}); skip_annotations(tokens_, file_)) {
      wanted.push_back(reachability());
      file_.annotated[tokens_.peek().span.offset] = wanted.back().span.offset;
    }
    const Span first = tokens_.peek().span;
    bare_member(into, depth);
    into.back().extent = tokens_.since(first);
    if (wanted.empty()) return;
    const Kind kind = into.back().kind;
    if (kind != Kind::group && kind != Kind::automaton && kind != Kind::instance)
      tokens_.diagnostics().fail(wanted[0].span, "this annotation belongs before a component");
    std::ranges::move(wanted, std::back_inserter(into.back().members));
  }

  void bare_member(Members& into, std::size_t depth) {
    if (const Span start = tokens_.peek().span; tokens_.accept("group")) {
      Declaration& group = head(into, Kind::group);
      const std::uint32_t body = start.offset + tokens_.since(start).length;
      for (skip(); !at({"end"}); skip()) member(group.members, depth + 1);
      group.body = {start.file, body, tokens_.take().span.offset - body};
    } else if (at({"automaton"}) || at_labelled_automaton()) {
      automaton_label_ = label();
      tokens_.accept("automaton");
      automaton(head(into, Kind::automaton));
      into.back().label = std::exchange(automaton_label_, "");
    } else if (tokens_.accept("func")) {
      function(into);
    } else if (at_name() && tokens_.peek(1).is(":")) {
      Declaration& instance = named(into, {Kind::instance});
      tokens_.expect(":");
      instance.type = parse_name(parser_);
      tokens_.expect("(");
      if (!at({")"})) instance.values = parse_list(parser_);
      tokens_.expect(")");
      tokens_.expect(";");
    } else if (!declaration(into)) {
      tokens_.fail_expected(depth == 0 ? "a declaration" : "a declaration or 'end'");
    }
  }

  Declaration& head(Members& into, Kind kind) {
    Declaration& component = named(into, {.kind = kind, .is_definition = tokens_.accept("def")});
    if (component.is_definition) parameters(component, [&] { return component_parameter(); });
    tokens_.expect(":");
    return component;
  }

  template <class Pattern>
  void parameters(Declaration& owner, const Pattern& next_pattern) {
    tokens_.expect("(");
    if (tokens_.accept(")")) return;
    do {
      skip_annotations(tokens_, file_);
      const Declaration pattern = next_pattern();
      tokens_.comma_separated([&] {
        std::string& flags = named(owner.parameters, pattern).flags;
        while (pattern.kind == Kind::event && at({"!", "?", "~"})) flags += tokens_.take().text;
      });
    } while (tokens_.accept(";"));
    tokens_.expect(")");
  }

  Declaration typed(Kind kind) { return {.kind = kind, .type = parse_type(parser_)}; }

  Declaration component_parameter() {
    if (tokens_.accept("alg")) return typed(Kind::algebraic);
    if (tokens_.accept("location")) return {Kind::location};
    if (at({"event", "controllable", "uncontrollable"})) return event_head();
    return {.kind = Kind::instance, .type = parse_name(parser_)};
  }

  Declaration event_head() {
    Declaration event{Kind::event};
    if (tokens_.accept("controllable")) {
      event.control = Control::controllable;
    } else if (tokens_.accept("uncontrollable")) {
      event.control = Control::uncontrollable;
    }
    tokens_.accept("event");
    if (const Span span = tokens_.peek().span; tokens_.accept("void")) {
      event.type = parser_.add(SyntaxNode::Kind::custom, "void", span);
    } else if (at_name(1) || at({"int", "list", "set", "dict", "tuple", "func", "dist"})) {
      event.type = parse_type(parser_);
    }
    return event;
  }

  void function(Members& into) {
    std::vector<SyntaxId> results;
    tokens_.comma_separated([&] { results.push_back(parse_type(parser_)); });
    Declaration& function = named(into, {.kind = Kind::function, .values = results});
    parameters(function, [&] { return typed(Kind::discrete); });
    tokens_.expect(":");
    if (tokens_.peek().kind == Token::Kind::string) {
      tokens_.take();
      tokens_.expect(";");
      return;
    }
    for (skip_annotations(tokens_, file_);
         (at_name() && at_name(1)) ||
         at({"bool", "int", "real", "string", "list", "set", "dict", "tuple", "func", "dist"});
         skip_annotations(tokens_, file_)) {
      variables(function.members, typed(Kind::discrete));
    }
    function.code = parse_statements(parser_, file_);
    tokens_.expect("end");
  }

  void variables(Members& into, const Declaration& pattern) {
    list([&] {
      Declaration& variable = named(into, pattern);
      if (pattern.kind == Kind::input || pattern.kind == Kind::event) return;
      const bool derivative = pattern.kind == Kind::equation && tokens_.accept("'");
      if (pattern.kind == Kind::constant || pattern.kind == Kind::equation || at({"="})) {
        tokens_.expect("=");
        variable.values = {parser_.parse()};
      } else if (pattern.kind == Kind::discrete && tokens_.accept("in")) {
        variable.starts_with_any = tokens_.accept("any");
        if (variable.starts_with_any) return;
        tokens_.expect("{");
        variable.values = parse_list(parser_);
        tokens_.expect("}");
      }
      if (pattern.kind == Kind::continuous && tokens_.accept("der")) parser_.parse();
      if (derivative) variable.kind = Kind::continuous;
    });
  }

  bool declaration(Members& into) {
    if (at({"event", "controllable", "uncontrollable"})) {
      variables(into, event_head());
    } else if (tokens_.accept("const")) {
      variables(into, typed(Kind::constant));
    } else if (tokens_.accept("alg")) {
      variables(into, typed(Kind::algebraic));
    } else if (tokens_.accept("input")) {
      variables(into, typed(Kind::input));
    } else if (tokens_.accept("cont")) {
      variables(into, {Kind::continuous});
    } else if (tokens_.accept("type")) {
      list([&] {
        Declaration& type = named(into, {Kind::type});
        tokens_.expect("=");
        type.type = parse_type(parser_);
      });
    } else if (tokens_.accept("enum")) {
      Declaration& enumeration = named(into, {Kind::enumeration});
      tokens_.expect("=");
      list([&] { named(enumeration.members, {Kind::literal}); });
    } else {
      if (at({"initial", "marked"}) && tokens_.peek(1).is(";"))
        file_.note_laxity(tokens_.peek().span, "outside a location this needs a condition");
      return condition(into);
    }
    return true;
  }

  /// What components and locations can both hold.
  bool condition(Members& into) {
    if (at({"initial", "marked"})) {
      const Token& word = tokens_.take();
      into.push_back({word.is("initial") ? Kind::initial : Kind::marked, "", word.span});
      if (!at({";"})) into.back().values = {parse_predicates(parser_)};
      tokens_.expect(";");
    } else if (tokens_.accept("equation")) {
      variables(into, {Kind::equation});
    } else if (at({"plant", "requirement", "supervisor", "invariant"})) {
      const std::string_view word = label();
      tokens_.accept("invariant");
      list([&] {
        skip_annotations(tokens_, file_);
        into.push_back(parse_invariant(parser_, file_));
        into.back().label = word;
      });
    } else {
      return false;
    }
    return true;
  }

  void automaton(Declaration& automaton) {
    Members& members = automaton.members;
    for (skip(); !at({"location"}); skip()) {
      if (at({"alphabet", "monitor"})) {
        const Token& word = tokens_.take();
        members.push_back({word.is("monitor") ? Kind::monitor : Kind::alphabet, "", word.span});
        if (!tokens_.accept(";"))
          list([&] { members.back().events.push_back(parse_name(parser_)); });
      } else if (tokens_.accept("disc")) {
        variables(members, typed(Kind::discrete));
      } else if (!declaration(members)) {
        tokens_.fail_expected("a declaration or 'location'");
      }
    }
    while (at({"location"})) location(members);
    if (!tokens_.accept("end")) tokens_.fail_expected("'edge', 'location' or 'end'");
  }

  void location(Members& into) {
    const Declaration nameless{Kind::location, "", tokens_.take().span};
    Declaration& location = at({":", ";"}) ? into.emplace_back(nameless) : named(into, nameless);
    if (tokens_.accept(";")) return skip();
    const Span colon = tokens_.expect(":").span;
    skip();
    if (at({"location", "end"}))
      tokens_.diagnostics().fail(colon,
                                 "nothing follows this colon; end an empty location with ';'");
    for (;; skip()) {
      if (at({"edge"})) {
        location.edges.push_back(parse_edge(parser_, file_));
      } else if (condition(location.members)) {
        continue;
      } else if (!tokens_.accept("urgent")) {
        return;
      }
      tokens_.expect(";");
    }
  }

  TokenCursor tokens_;
  Grammar grammar_ = grammar();
  ExpressionParser parser_;
  FileSyntax file_;
  std::string_view automaton_label_;
};

}  // namespace

FileSyntax parse_file(FileId file, const Sources& sources, SyntaxTree& tree,
                      Diagnostics& diagnostics) {
  return Parser{file, sources, tree, diagnostics}.file();
}

}  // namespace unplait::cif
