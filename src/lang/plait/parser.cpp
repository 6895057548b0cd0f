#include "lang/plait/parser.hpp"

#include <fmt/core.h>

#include <utility>

#include "lang/plait/grammar.hpp"
#include "lang/plait/keywords.hpp"
#include "lang/plait/lists.hpp"
#include "lang/plait/sends.hpp"
#include "question/query.hpp"
#include "syntax/causal_grammar.hpp"
#include "syntax/spelling.hpp"
#include "syntax/temporal_grammar.hpp"

namespace unplait::plait {
namespace {

constexpr std::size_t max_parameters = 16;
constexpr std::size_t max_statement_depth = 64;

/// What a parameter list may hold besides binders.
enum class Bare : std::uint8_t { nothing, types, arguments };

class Parser {
public:
  Parser(FileId file, const Sources& sources, SyntaxTree& tree, Diagnostics& diagnostics)
      : tokens_{with_causal_operators(lexicon()), file, sources, diagnostics},
        expressions_{grammar(), tokens_, tree} {}

  void file(FileSyntax& file) {
    if (word("model")) file.name = name().name;
    while (!tokens_.at_end()) file.declarations.push_back(declaration());
    if (file.declarations.empty() && file.name.empty()) tokens_.fail_expected("a declaration");
  }

  ConstantSyntax setting() {
    ConstantSyntax result{name(), after("=")};
    if (!tokens_.at_end()) tokens_.fail_expected("an operator");
    return result;
  }

private:
  /// Takes a keyword that is not reserved. Before an arrow or a comma, it is a state.
  bool word(std::string_view keyword) {
    const Token& next = tokens_.peek(1);
    if (tokens_.peek().kind != Token::Kind::name || tokens_.peek().text != keyword) return false;
    if (in_body_ && (next.is("->") || next.is(",") || next.is(":"))) return false;
    tokens_.take();
    return true;
  }

  template <class Enumeration>
  std::optional<Enumeration> one_of(std::span<const std::string_view> words) {
    for (std::size_t index = 0; index < words.size(); ++index) {
      if (word(words[index])) return static_cast<Enumeration>(index);
    }
    return std::nullopt;
  }

  SyntaxId after(std::string_view symbol) {
    tokens_.expect(symbol);
    return expressions_.parse();
  }

  Head name() {
    const SyntaxNode node = expressions_.tree()[parse_name(expressions_)];
    return {name_of(node), node.span};
  }

  void names(std::vector<SyntaxId>& into) {
    tokens_.comma_separated([&] { into.push_back(parse_name(expressions_)); });
  }

  Head head(Bare bare = Bare::nothing) {
    Head result = name();
    if (!tokens_.accept("(")) return result;
    tokens_.comma_separated([&] {
      const bool binds = bare == Bare::nothing || tokens_.peek(1).is(":");
      result.parameters.push_back(binds                 ? parse_binder(expressions_)
                                  : bare == Bare::types ? parse_type(expressions_)
                                                        : expressions_.parse());
    });
    tokens_.expect(")");
    if (result.parameters.size() > max_parameters) {
      tokens_.diagnostics().fail(result.span,
                                 fmt::format("this has more than {} parameters", max_parameters));
    }
    return result;
  }

  Head captioned_head() {
    Head result = head(Bare::types);
    if (word("as")) result.caption = name().name;
    return result;
  }

  Declaration declaration() {
    if (word("const")) return ConstantSyntax{name(), after("=")};
    if (word("def")) return DefinitionSyntax{head(), after("=")};
    if (word("array")) return ArraySyntax{name(), after("="), after("..")};
    if (word("agent")) return agent();
    if (word("event")) return events();
    if (word("restrict")) return restriction();
    if (word("choice")) return intended_choice();
    if (word("type")) {
      Head declared = name();
      if (!tokens_.accept("=")) return TypeSyntax{std::move(declared)};
      return TypeSyntax{std::move(declared), parse_type(expressions_)};
    }
    if (const auto role = one_of<Role>(role_words)) return variables(*role);
    const Span start = tokens_.peek().span;
    if (const auto kind = one_of<PropertySyntax::Kind>(property_words)) {
      PropertySyntax declared = property(*kind);
      declared.span = tokens_.since(start);
      return declared;
    }
    if (const auto kind = one_of<ConditionSyntax::Kind>(condition_words)) {
      return ConditionSyntax{*kind, expressions_.parse()};
    }
    const auto control = one_of<Control>(control_words);
    if (word("action")) return action(control.value_or(Control::unspecified));
    if (control) tokens_.fail_expected("'action'");
    refuse_stray_clause();
    fail_declaration();
  }

  [[noreturn]] void fail_declaration() {
    std::vector<std::string_view> known{"const",  "type",  "def",      "array", "agent",
                                        "action", "event", "restrict", "choice"};
    known.insert(known.end(), role_words.begin(), role_words.end());
    known.insert(known.end(), control_words.begin() + 1, control_words.end());
    known.insert(known.end(), condition_words.begin(), condition_words.end());
    known.insert(known.end(), property_words.begin(), property_words.end());
    const auto similar = did_you_mean(tokens_.peek().text, known);
    tokens_.fail_expected(similar ? fmt::format("a declaration such as '{}'", *similar)
                                  : "a declaration");
  }

  VariableSyntax variables(Role role) {
    VariableSyntax result{role};
    tokens_.comma_separated([&] { result.heads.push_back(captioned_head()); });
    if (role != Role::place || tokens_.peek().is(":")) {
      tokens_.expect(":");
      result.type = parse_type(expressions_);
    }
    if (tokens_.accept("=")) {
      if (tokens_.peek().is("[") || tokens_.peek().is("[]")) {
        result.items = list();
      } else if (!tokens_.accept("any")) {
        result.initial = in_body_ ? expressions_.parse() : parse_before_in(expressions_);
      }
    } else if (role == Role::place) {
      result.initial = expressions_.add(SyntaxNode::Kind::number, "0", result.heads[0].span);
    } else if (role != Role::input) {
      tokens_.fail_expected("'=' and an initial value, or '= any'");
    }
    if (!in_body_ && word("in")) result.owner = expressions_.parse();
    return result;
  }

  ListSyntax list() {
    ListSyntax result;
    if (tokens_.take().is("[]") || tokens_.accept("]")) return result;
    tokens_.comma_separated([&] {
      if (!result.back && tokens_.accept("...")) {
        result.back.emplace();
      } else {
        (result.back ? *result.back : result.front).push_back(expressions_.parse());
      }
    });
    tokens_.expect("]");
    return result;
  }

  EventSyntax events() {
    EventSyntax result;
    tokens_.comma_separated([&] { result.heads.push_back(head(Bare::types)); });
    return result;
  }

  RestrictionSyntax restriction() {
    RestrictionSyntax result;
    if (in_body_ && (tokens_.peek(1).is(":") || tokens_.peek(1).is(","))) {
      names(result.states);
      tokens_.expect(":");
    }
    result.condition = expressions_.parse();
    return result;
  }

  ChoiceSyntax intended_choice() {
    ChoiceSyntax result;
    names(result.protocols);
    return result;
  }

  AgentSyntax agent() {
    AgentSyntax result{head()};
    if (word("in")) result.parent = expressions_.parse();
    result.body = body(false);
    return result;
  }

  Body body(bool automaton) {
    Body result;
    tokens_.expect("{");
    in_body_ = true;
    while (!tokens_.accept("}")) {
      if (word("states")) {
        names(result.states);
      } else if (word("initial")) {
        names(result.initial);
      } else if (automaton && word("accept")) {
        names(result.acceptance.emplace_back());
      } else if (automaton || !member(result)) {
        result.edges.push_back(edge());
      }
    }
    in_body_ = false;
    return result;
  }

  bool member(Body& agent) {
    if (word("final")) {
      names(agent.final);
    } else if (word("marked")) {
      names(agent.marked);
    } else if (word("assert")) {
      agent.assertions.push_back(expressions_.parse());
    } else if (!at_label() && word("restrict")) {
      agent.restrictions.push_back(restriction());
    } else if (!at_label() && word("choice")) {
      agent.choices.push_back(intended_choice());
    } else if (word("def")) {
      agent.members.emplace_back(DefinitionSyntax{head(), after("=")});
    } else if (word("var")) {
      agent.members.emplace_back(variables(Role::data));
    } else if (word("input")) {
      agent.members.emplace_back(variables(Role::input));
    } else {
      return false;
    }
    return true;
  }

  EdgeSyntax edge() {
    const Span start = tokens_.peek().span;
    EdgeSyntax result{one_of<Control>(control_words).value_or(Control::unspecified)};
    refuse_stray_clause();
    if (!is_name(tokens_.peek())) tokens_.fail_expected("an edge, a declaration or '}'");
    if (tokens_.peek(1).is(":") || tokens_.peek(1).is("(")) {
      result.label = head(Bare::arguments);
      tokens_.expect(":");
    }
    if (!at_clauses()) {
      names(result.sources);
      tokens_.expect("->");
      result.target = parse_name(expressions_);
    }
    result.clauses = clauses(start);
    return result;
  }

  void refuse_stray_clause() {
    if (!at_clauses()) return;
    tokens_.diagnostics().fail(tokens_.peek().span,
                               "this clause follows no edge; they come once each, in the order on, "
                               "when, do, ensure, send");
  }

  /// Whether a name with a list in brackets, and then a colon, comes next.
  [[nodiscard]] bool at_label() const {
    std::size_t ahead = 1;
    for (int depth = 0; tokens_.peek(ahead).is("(") ||
                        (depth > 0 && tokens_.peek(ahead).kind != Token::Kind::end);) {
      depth += tokens_.peek(ahead).is("(") ? 1 : tokens_.peek(ahead).is(")") ? -1 : 0;
      ++ahead;
    }
    return tokens_.peek(ahead).is(":");
  }

  [[nodiscard]] bool at_trigger() const { return at_word_and_name(tokens_, "on"); }

  [[nodiscard]] bool at_clauses() const {
    return tokens_.peek().is("when") || tokens_.peek().is("do") || at_trigger() || at_send(tokens_);
  }

  /// Adds each statement of a block by itself, with all that stands around it.
  void statement(std::vector<Enclosure> around, std::size_t depth,
                 std::vector<StatementSyntax>& update) {
    using enum Enclosure::Kind;
    if (depth > max_statement_depth)
      tokens_.diagnostics().fail(
          tokens_.peek().span,
          fmt::format("this statement is nested more than {} deep", max_statement_depth));
    if (tokens_.accept("{")) {
      tokens_.comma_separated([&] { statement(around, depth + 1, update); });
      tokens_.expect("}");
    } else if (tokens_.accept("forall")) {
      tokens_.comma_separated([&] {
        const SyntaxId binder = parse_binder(expressions_);
        around.push_back({each, binder, expressions_.tree().children(binder)[0]});
      });
      tokens_.expect(".");
      if (std::cmp_greater(std::ranges::count(around, each, &Enclosure::kind), max_parameters))
        tokens_.diagnostics().fail(tokens_.peek().span,
                                   fmt::format("this has more than {} parameters", max_parameters));
      statement(std::move(around), depth + 1, update);
    } else if (tokens_.accept("if")) {
      around.push_back({then, expressions_.parse()});
      tokens_.expect("then");
      statement(around, depth + 1, update);
      around.back().kind = otherwise;
      if (tokens_.accept("else")) statement(std::move(around), depth + 1, update);
    } else if (at_let(tokens_)) {
      const auto [name, value] = parse_let(expressions_);
      around.push_back({let, value, name});
      statement(std::move(around), depth + 1, update);
    } else {
      update.push_back(single_statement());
      update.back().enclosures = std::move(around);
    }
  }

  StatementSyntax single_statement() {
    using enum StatementSyntax::Kind;
    const SyntaxId target = expressions_.parse();
    if (!tokens_.peek().is(":=") && is_list_operation(expressions_.tree(), target))
      return {list_operation, target};
    tokens_.expect(":=");
    if (tokens_.accept("any")) return {any_value, target};
    return {assignment, target, expressions_.parse()};
  }

  Clauses clauses(Span start) {
    Clauses result;
    if (at_trigger() && word("on")) result.trigger = head(Bare::arguments);
    if (tokens_.accept("when")) result.guard = expressions_.parse();
    for (bool more = tokens_.accept("do"); more; more = tokens_.accept("then")) {
      auto& update = result.effect.emplace_back();
      tokens_.comma_separated([&] { statement({}, 0, update); });
    }
    if (!at_label() && word("ensure")) result.postcondition = expressions_.parse();
    if (at_send(tokens_) && word("send"))
      tokens_.comma_separated([&] {
        result.sends.push_back({head(Bare::arguments), parse_receiver(expressions_)});
      });
    if (tokens_.peek().is("=")) tokens_.fail_expected("'==' to compare, or '->' to imply");
    if (tokens_.peek().is("if")) tokens_.fail_expected("'when' for a guard");
    result.span = tokens_.since(start);
    return result;
  }

  ActionSyntax action(Control control) {
    ActionSyntax result{control, captioned_head()};
    if (word("by")) tokens_.comma_separated([&] { result.agents.push_back(expressions_.parse()); });
    if (at_clauses()) {
      result.participants.push_back({clauses(result.head.span)});
    } else if (tokens_.peek().is("{") || !result.agents.empty()) {
      do {
        result.participants.push_back(choice());
      } while (tokens_.accept("and"));
    }
    return result;
  }

  std::vector<Clauses> choice() {
    if (!tokens_.accept("{")) tokens_.fail_expected("'when', 'do' or '{'");
    std::vector<Clauses> edges;
    while (tokens_.peek().is("when")) edges.push_back(clauses(tokens_.peek().span));
    if (!tokens_.accept("}")) tokens_.fail_expected("'when' or '}'");
    return edges;
  }

  PropertySyntax property(PropertySyntax::Kind kind) {
    using enum PropertySyntax::Kind;
    PropertySyntax result{kind, head()};
    if ((kind == ltl || kind == never || kind == causal) && word("under")) {
      do {
        fairness(result);
      } while (tokens_.accept("and"));
    }
    if (kind == never) {
      result.automaton = body(true);
      return result;
    }
    tokens_.expect(":");
    if (kind == check) {
      result.check = general_question();
    } else if (kind == causal) {
      result.formula = ExpressionParser{causal_, tokens_, expressions_.tree()}.parse();
    } else {
      result.formula = kind == ltl ? formula() : expressions_.parse();
    }
    return result;
  }

  void fairness(PropertySyntax& property) {
    const Span start = tokens_.peek().span;
    const bool is_strong = word("strong");
    if ((!is_strong && !word("weak")) || !word("fairness"))
      tokens_.fail_expected("'under weak fairness'");
    if (!word("of")) {
      if (is_strong) tokens_.fail_expected("'of' and the actions that are strongly fair");
      property.fairness = Fairness::weak;
      return;
    }
    if (property.kind != PropertySyntax::Kind::ltl)
      tokens_.diagnostics().fail(tokens_.since(start), "only 'ltl' takes the fairness of actions");
    tokens_.comma_separated([&] {
      property.fair_actions.push_back({is_strong, parse_operand(expressions_)});
    });
  }

  SyntaxId formula() { return ExpressionParser{temporal_, tokens_, expressions_.tree()}.parse(); }

  Question general_question() {
    for (const QueryForm& form : query_forms) {
      if (!form.check_word.empty() && word(form.check_word)) return form.pose({});
    }
    if (word("unsupported")) return Unsupported{name().name};
    tokens_.fail_expected("'deadlock_free', 'assertions', 'one_safe' or 'quasi_live'");
  }

  TokenCursor tokens_;
  ExpressionParser expressions_;
  Grammar causal_ = with_causal_operators(grammar());
  Grammar temporal_ = with_temporal_operators(grammar());
  bool in_body_ = false;
};

}  // namespace

FileSyntax parse(FileId file, const Sources& sources, Diagnostics& diagnostics) {
  FileSyntax syntax;
  Parser{file, sources, syntax.tree, diagnostics}.file(syntax);
  return syntax;
}

ConstantSyntax parse_setting(FileId setting, const Sources& sources, SyntaxTree& tree,
                             Diagnostics& diagnostics) {
  return Parser{setting, sources, tree, diagnostics}.setting();
}

}  // namespace unplait::plait
