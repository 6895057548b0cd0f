#include "lang/plait/causal_writer.hpp"

#include <fmt/core.h>

namespace unplait::plait {
namespace {

class CausalWriter {
public:
  CausalWriter(const Causal& property, const System& system, ExpressionWriter& expressions)
      : property_{property}, system_{system}, expressions_{expressions} {}

  std::string text() {
    if (const auto* every = std::get_if<AtEveryEvent>(&property_.form)) {
      return ": " + part(every->formula);
    }
    if (const auto* next = std::get_if<NextPrecedes>(&property_.form)) {
      return fmt::format(": {} -> next({}) precedes next({})", part(next->trigger),
                         part(next->first), part(next->second));
    }
    const auto& along = std::get<AlongAgent>(property_.form);
    return fmt::format("{}: along({}: {})",
                       along.fairness == Fairness::weak ? " under weak fairness" : "",
                       agent(along.agent), temporal(along.formula, along.formula.root()));
  }

private:
  [[nodiscard]] std::string agent(AgentId id) const { return name_text(system_.agents[id].name); }

  static std::string joined(const std::vector<std::string>& items, std::string_view word) {
    if (items.empty()) return word == "and" ? "true" : "false";
    if (items.size() == 1) return items[0];
    std::string list;
    for (const std::string& item : items) {
      list += list.empty() ? '(' + item : fmt::format(" {} {}", word, item);
    }
    return list + ')';
  }

  std::string part(EventFormulaId id) {
    using enum EventFormula::Kind;
    const EventFormula& formula = property_.parts[id];
    std::vector<std::string> items;
    items.reserve(formula.operands.size());
    for (const EventFormulaId operand : formula.operands) items.push_back(part(operand));
    for (const ActionId one : formula.actions) {
      items.push_back('@' + name_text(system_.actions[one].name));
    }
    switch (formula.kind) {
      case state: return atom(formula.condition);
      case action:
      case disjunction: return joined(items, "or");
      case conjunction: return joined(items, "and");
      case equivalence: return joined(items, "<->");
      case negation: return fmt::format("(not {})", items[0]);
      case previous: return fmt::format("previous({}: {})", agent(formula.agents[0]), items[0]);
      case since:
        return fmt::format("along({}: {} since {})", agent(formula.agents[0]), items[0], items[1]);
      case once: return fmt::format("once({})", items[0]);
      case earlier: return fmt::format("earlier({})", items[0]);
      case last_precedes: return fmt::format("last({}) precedes last({})", items[0], items[1]);
    }
    return {};
  }

  /// A connective at the top would be read back as one of the causal logic.
  std::string atom(ExprId condition) {
    const Op op = system_.expressions[condition].op;
    const bool connective = op == Op::logical_not || op == Op::all || op == Op::any;
    return fmt::format("(({}){})", expressions_.condition(condition), connective ? " == true" : "");
  }

  std::string temporal(const Formula& formula, FormulaId id) {
    using enum Formula::Kind;
    const Formula::Node& node = formula.nodes[id];
    std::vector<std::string> items;
    items.reserve(node.operands.size());
    for (const FormulaId operand : node.operands) items.push_back(temporal(formula, operand));
    switch (node.kind) {
      case Formula::Kind::atom: return part(EventFormulaId{node.atom.index()});
      case negation: return fmt::format("(not {})", items[0]);
      case conjunction: return joined(items, "and");
      case disjunction: return joined(items, "or");
      case next: return fmt::format("(X {})", items[0]);
      case eventually: return fmt::format("(F {})", items[0]);
      case always: return fmt::format("(G {})", items[0]);
      case until: return joined(items, "U");
      case weak_until: return joined(items, "W");
      case release: return joined(items, "R");
    }
    return {};
  }

  const Causal& property_;
  const System& system_;
  ExpressionWriter& expressions_;
};

}  // namespace

std::string causal_text(const Causal& property, ExpressionWriter& expressions) {
  return CausalWriter{property, expressions.system(), expressions}.text();
}

}  // namespace unplait::plait
