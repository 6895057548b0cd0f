#include "syntax/causal_lowering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/agents.hpp"
#include "syntax/causal_grammar.hpp"
#include "syntax/event_names.hpp"
#include "syntax/formula_lowering.hpp"
#include "syntax/impossible_atoms.hpp"
#include "syntax/nodes.hpp"
#include "syntax/spelling.hpp"
#include "syntax/temporal_grammar.hpp"

namespace unplait {
namespace {

class CausalLowering {
public:
  CausalLowering(const SyntaxTree& tree, const CausalLanguage& language, const System& system,
                 Diagnostics& diagnostics)
      : tree_{&tree},
        language_{language},
        system_{system},
        diagnostics_{diagnostics},
        owners_{sole_owners(system)} {}

  Causal lower(SyntaxId root) {
    const auto has_agents = [](const Action& action) { return !action.agents.empty(); };
    if (std::ranges::none_of(system_.actions, has_agents)) {
      fail(root, "causality runs through agents, and no action of this model has one");
    }
    const auto children = tree().children(root);
    if (is_form(root, "along")) {
      result_.form = along(root);
    } else if (is_form(root, "next")) {
      result_.form = next_precedes(add({Kind::state}), root);
    } else if (is_implication(root) && children.size() == 2 && is_form(children[1], "next")) {
      result_.form = next_precedes(part(children[0]), children[1]);
    } else {
      result_.form = AtEveryEvent{part(root)};
    }
    if (std::ranges::any_of(result_.parts, &EventFormula::looks_ahead)) judge_on_whole_runs(root);
    refuse_impossible_atoms();
    return std::move(result_);
  }

private:
  using Kind = EventFormula::Kind;

  [[nodiscard]] const SyntaxTree& tree() const { return *tree_; }

  [[noreturn]] void fail(SyntaxId id, std::string message) const {
    diagnostics_.fail(tree()[id].span, std::move(message));
  }
  [[nodiscard]] bool is_form(SyntaxId id, std::string_view form) const {
    return unplait::is_form(tree()[id], form);
  }
  [[nodiscard]] std::optional<Connective> connective(SyntaxId id) const {
    if (tree()[id].kind != SyntaxNode::Kind::infix) return std::nullopt;
    return connective_of(tree(), id, language_.grammar, diagnostics_);
  }
  [[nodiscard]] bool is_implication(SyntaxId id) const {
    return connective(id) == Connective::implication;
  }

  EventFormulaId add(EventFormula formula) { return result_.parts.add(std::move(formula)); }

  EventFormulaId negation(EventFormulaId operand) { return add({Kind::negation, {operand}}); }

  void judge_on_whole_runs(SyntaxId root) {
    if (std::holds_alternative<AlongAgent>(result_.form))
      fail(root, "the atoms of 'along(AGENT: LTL)' cannot look ahead; say it all without LTL");
    if (const auto* next = std::get_if<NextPrecedes>(&result_.form)) {
      const EventFormulaId excuse = negation(next->trigger);
      const EventFormulaId comparison = add({Kind::next_precedes, {next->first, next->second}});
      result_.form = OnWholeRuns{add({Kind::disjunction, {excuse, comparison}})};
    } else {
      result_.form = OnWholeRuns{std::get<AtEveryEvent>(result_.form).formula};
    }
  }

  EventFormulaId ahead(Kind kind, bool is_dual, SyntaxId operand) {
    if (!is_dual) return add({kind, {part(operand)}});
    return negation(add({kind, {negation(part(operand))}}));
  }

  EventFormulaId part(SyntaxId id) {
    const auto children = tree().children(id);
    const auto joint = connective(id);
    const std::string_view word = tree()[id].text;
    const bool is_operator = tree()[id].kind == SyntaxNode::Kind::prefix || is_form(id, "once") ||
                             is_form(id, "earlier");
    if (is_operator && language_.is_callable && language_.is_callable(word))
      fail(id, fmt::format("'{0}' is an operator here, and the model's name too; rename that, or "
                           "write \"{0}\" for it",
                           word));
    if (is_negation(tree()[id])) return negation(part(children[0]));
    if (tree()[id].kind == SyntaxNode::Kind::prefix && (word == "eventually" || word == "always"))
      return ahead(Kind::eventually, word == "always", children[0]);
    if (joint == Connective::conjunction) return junction(Kind::conjunction, children, false);
    if (joint == Connective::disjunction) return junction(Kind::disjunction, children, false);
    if (joint == Connective::implication && children.size() == 2) {
      return junction(Kind::disjunction, children, true);
    }
    if (joint == Connective::equivalence) {
      EventFormulaId result = part(children[0]);
      for (const SyntaxId next : children.subspan(1)) {
        result = add({Kind::equivalence, {result, part(next)}});
      }
      return result;
    }
    if (language_.for_each && (is_form(id, "forall") || is_form(id, "exists"))) {
      std::vector<EventFormulaId> instances;
      language_.for_each(children[0], [&] { instances.push_back(part(children[1])); });
      return add({is_form(id, "forall") ? Kind::conjunction : Kind::disjunction, instances});
    }
    std::optional<EventFormulaId> named;
    const auto enter = [&](const SyntaxTree& inner, SyntaxId body) {
      const SyntaxTree* outer = std::exchange(tree_, &inner);
      named = part(body);
      tree_ = outer;
    };
    if (is_causal_form(tree()[id])) return causal_part(id);
    require_plain(id);
    return language_.enter_definition && language_.enter_definition(id, enter) ? *named : state(id);
  }

  EventFormulaId atom(SyntaxId id, EventFormula formula) {
    const Span span = tree()[id].span;
    auto& [where, instances] = atoms_[{span.file, span.offset}];
    where = span;
    return instances.emplace_back(add(std::move(formula)));
  }

  /// An atom under a quantifier need be possible in only one instance.
  void refuse_impossible_atoms() const {
    const auto impossible = impossible_atoms(result_, system_);
    for (const auto& [place, written] : atoms_) {
      if (std::ranges::all_of(written.second, [&](EventFormulaId id) { return impossible[id]; }))
        diagnostics_.fail(written.first,
                          "this is false at every event where it is read: an event is one action, "
                          "and sees only the agents that move in it");
    }
  }

  [[nodiscard]] std::optional<bool> constant_truth(EventFormulaId id) const {
    const EventFormula& part = result_.parts[id];
    if (part.kind == Kind::state && part.agents.empty()) {
      const auto value = system_.expressions.constant_value(part.condition);
      return value ? std::optional{*value != 0} : std::nullopt;
    }
    if (part.kind == Kind::negation) {
      const auto inner = constant_truth(part.operands[0]);
      return inner ? std::optional{!*inner} : std::nullopt;
    }
    if (part.kind != Kind::conjunction && part.kind != Kind::disjunction) return std::nullopt;
    const bool deciding = part.kind == Kind::disjunction;
    std::optional<bool> result = !deciding;
    for (const EventFormulaId operand : part.operands) {
      const auto inner = constant_truth(operand);
      if (inner == deciding) return deciding;
      if (!inner) result.reset();
    }
    return result;
  }

  /// Stops at a constant that decides it, so that what follows may name an action that is not
  /// there.
  EventFormulaId junction(Kind kind, std::span<const SyntaxId> children, bool negate_first) {
    std::vector<EventFormulaId> operands;
    for (const SyntaxId child : children) {
      const bool negated = negate_first && operands.empty();
      const EventFormulaId operand = part(child);
      const bool decides = constant_truth(operand) == ((kind == Kind::disjunction) != negated);
      operands.push_back(negated ? negation(operand) : operand);
      if (decides) break;
    }
    return add({kind, std::move(operands)});
  }

  EventFormulaId causal_part(SyntaxId id) {
    const auto children = tree().children(id);
    if (is_form(id, "@")) return atom(id, {.kind = Kind::action, .actions = actions(id)});
    if (is_form(id, "once")) return add({Kind::once, {part(children[0])}});
    if (is_form(id, "earlier")) return add({Kind::earlier, {part(children[0])}});
    if (is_form(id, "previous")) {
      return add({Kind::previous, {part(children[1])}, {agent(children[0])}});
    }
    if (is_form(id, "since")) {
      return add({Kind::since, {part(children[1]), part(children[2])}, {agent(children[0])}});
    }
    if (is_form(id, "last") || is_form(id, "next")) {
      return add({is_form(id, "last") ? Kind::last_precedes : Kind::next_precedes,
                  {chain(children[0]), chain(children[1])}});
    }
    if (is_form(id, "next of"))
      return atom(id, {Kind::next, {part(children[1])}, {agent(children[0])}});
    if (is_form(id, "until"))
      return atom(id, {Kind::until, {part(children[1]), part(children[2])}, {agent(children[0])}});
    if (is_form(id, "along"))
      fail(id,
           "'along' without 'since' must be the whole property; within a formula, write "
           "'until(AGENT: f, g)'");
    return ahead(Kind::later, is_form(id, "strictly always"), children[0]);
  }

  void require_plain(SyntaxId id) const {
    const SyntaxNode& node = tree()[id];
    if (is_causal_form(node)) fail(id, "this is about events, and cannot stand inside a value");
    const bool is_operator =
        node.kind == SyntaxNode::Kind::infix || node.kind == SyntaxNode::Kind::prefix;
    if (is_operator && !has_operator(language_.grammar, node.text)) {
      fail(id, node.text == "eventually" || node.text == "always"
                   ? "this is about events, and cannot stand inside a value"
                   : "operators of LTL stand only directly within 'along(AGENT: ...)'; the causal "
                     "future has 'eventually(f)' and 'always(f)'");
    }
    for (const SyntaxId child : tree().children(id)) require_plain(child);
  }

  EventFormulaId state(SyntaxId id) {
    const ExprId condition = language_.condition(id);
    if (system_.expressions[condition].can_fail) fail(id, "this condition may fail to evaluate");
    std::set<AgentId> agents;
    for (const VariableId variable : variables_in(system_.expressions, condition)) {
      const auto owner = variable.index() < owners_.size() ? owners_[variable] : std::nullopt;
      if (!owner) {
        fail(id, fmt::format("'{}' is shared; an event sees only its agents' own variables",
                             system_.variables[variable].name));
      }
      agents.insert(*owner);
    }
    return atom(id, {Kind::state, {}, {agents.begin(), agents.end()}, {}, condition});
  }

  [[nodiscard]] std::string pattern(SyntaxId id) const {
    std::string text;
    std::string name;  // without the arguments
    for (const SyntaxId piece : tree().children(id)) {
      const SyntaxNode& node = tree()[piece];
      if (!is_form(piece, "(")) {
        for (std::string* one : {&text, &name}) {
          *one += one->empty() ? "" : ".";
          *one += node.kind == SyntaxNode::Kind::string ? string_value(node.text) : node.text;
        }
        continue;
      }
      const auto arguments = tree().children(piece);
      for (std::size_t at = 0; at < arguments.size(); ++at) {
        text += at == 0 ? "(" : ", ";
        require_plain(arguments[at]);
        if (tree()[arguments[at]].text == "_") {
          text += any_argument;
        } else {
          text += language_.argument ? language_.argument(name, arguments, at)
                                     : tree()[arguments[at]].text;
        }
      }
      text += ')';
    }
    return text;
  }

  template <class Named>
  [[noreturn]] void fail_unknown(SyntaxId id, const char* what, const Named& all) const {
    std::string name = pattern(id);
    std::ranges::replace(name, any_argument, '_');
    std::vector<std::string_view> known;
    for (const auto& one : all) known.push_back(one.name);
    fail(id, unknown_name(what, name, known));
  }

  [[nodiscard]] std::vector<ActionId> actions(SyntaxId id) const {
    std::vector<ActionId> found = actions_matching(system_, pattern(id));
    if (found.empty()) fail_unknown(id, "action", system_.actions);
    return found;
  }

  [[nodiscard]] AgentId agent(SyntaxId id) const {
    const auto found = std::ranges::find(system_.agents, pattern(id), &Agent::name);
    if (found == system_.agents.end()) fail_unknown(id, "agent", system_.agents);
    return AgentId(found - system_.agents.begin());
  }

  void collect_actions(SyntaxId id, std::set<ActionId>& all) const {
    if (is_form(id, "@")) {
      for (const ActionId action : actions(id)) all.insert(action);
    } else if (connective(id) == Connective::disjunction) {
      for (const SyntaxId child : tree().children(id)) collect_actions(child, all);
    } else {
      fail(id, "expected actions, such as '@send' or '@send or @resend'");
    }
  }

  EventFormulaId chain(SyntaxId id) {
    std::set<ActionId> all;
    collect_actions(id, all);
    std::vector<ActionId> sorted{all.begin(), all.end()};
    if (!share_an_agent(system_, sorted)) {
      fail(id, "no agent moves in all these actions, so none of their events is the last or next");
    }
    return add({.kind = Kind::action, .actions = std::move(sorted)});
  }

  NextPrecedes next_precedes(EventFormulaId trigger, SyntaxId id) {
    return {trigger, chain(tree().children(id)[0]), chain(tree().children(id)[1])};
  }

  AlongAgent along(SyntaxId id) {
    Expressions stand_ins;
    const auto stand_in = [&](SyntaxId inner) {
      return stand_ins.variable(VariableId{part(inner).index()}, true);
    };
    AlongAgent form{
        agent(tree().children(id)[0]),
        FormulaLowering{tree(), {language_.grammar, stand_in}, stand_ins, diagnostics_}.lower(
            tree().children(id)[1])};
    for (Formula::Node& node : form.formula.nodes) {
      if (node.kind == Formula::Kind::atom)
        node.atom = ExprId{stand_ins[node.atom].variable().index()};
      if (node.kind == Formula::Kind::next) {
        fail(id, "'X' would count the steps of other agents; use 'previous'");
      }
    }
    refuse_atoms_before_events(id, form.formula, form.formula.root());
    return form;
  }

  /// Outside every operator of LTL, an atom is read only where nothing has happened yet.
  void refuse_atoms_before_events(SyntaxId id, const Formula& formula, FormulaId at) const {
    const Formula::Node& node = formula.nodes[at];
    if (node.kind == Formula::Kind::atom && speaks_of_events(EventFormulaId{node.atom.index()}))
      fail(id,
           "a part of this is read only before the agent's first event; put it under 'G', or leave "
           "out 'along'");
    if (node.kind > Formula::Kind::disjunction) return;
    for (const FormulaId operand : node.operands) refuse_atoms_before_events(id, formula, operand);
  }

  [[nodiscard]] bool speaks_of_events(EventFormulaId id) const {
    const EventFormula& formula = result_.parts[id];
    return !formula.agents.empty() || !formula.actions.empty() || formula.looks_back() ||
           std::ranges::any_of(formula.operands,
                               [&](EventFormulaId one) { return speaks_of_events(one); });
  }

  const SyntaxTree* tree_;
  const CausalLanguage& language_;
  const System& system_;
  Diagnostics& diagnostics_;
  Table<VariableId, std::optional<AgentId>> owners_;
  Causal result_;
  std::map<std::pair<FileId, std::uint32_t>, std::pair<Span, std::vector<EventFormulaId>>> atoms_;
};

}  // namespace

Causal lower_causal(const SyntaxTree& tree, SyntaxId root, const CausalLanguage& language,
                    const System& system, Diagnostics& diagnostics) {
  return CausalLowering{tree, language, system, diagnostics}.lower(root);
}

}  // namespace unplait
