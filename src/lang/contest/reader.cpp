#include "lang/contest/reader.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "lang/contest/path_formula.hpp"
#include "lang/contest/tree_formula.hpp"

namespace unplait {
namespace {

struct Census {
  std::size_t quantifiers = 0;
  std::size_t path_operators = 0;
};

class FormulaReader {
public:
  FormulaReader(const XmlDocument& xml, System& system, const Folding* folding,
                Diagnostics& diagnostics)
      : xml_{xml},
        diagnostics_{diagnostics},
        expressions_{system.expressions},
        states_{xml, system, diagnostics, folding} {}

  Question question(XmlElement formula) try {
    const XmlElement root = only_operand(formula);
    if (root.name() == "place-bound") return UpperBound{states_.tokens(root)};
    Census census;
    validate(root, census);
    diagnostics_.throw_if_errors();  // or a second pass would report each unknown name again
    if (auto reachability = as_reachability(root, census)) return std::move(*reachability);
    if (root.name() == "all-paths" && census.quantifiers == 1)
      return Ltl{read_path_formula(only_operand(root), states_, expressions_)};
    if (auto tree = read_tree_formula(root, states_)) return std::move(*tree);
    return Unsupported{"the formula is in neither LTL nor CTL"};
  } catch (const Obstacle& obstacle) {
    xml_.fail(formula, obstacle.what());
  }

private:
  [[nodiscard]] XmlElement only_operand(XmlElement element) const {
    return states_.operands(element)[0];
  }

  /// A formula that will not be answered is still held to the grammar and to the net's names.
  void validate(XmlElement element, Census& census) {
    const std::string_view name = element.name();
    if (is_quantifier(name)) {
      ++census.quantifiers;
    } else if (is_path_operator(name)) {
      ++census.path_operators;
    } else if (!StateFormulaReader::is_connective(element)) {
      states_.condition(element);
      return;
    }
    if (name == "until" && (!element.child("before") || !element.child("reach"))) {
      xml_.fail(element, "<until> needs a <before> and a <reach>");
    }
    for (const XmlElement operand : states_.operands(element)) {
      validate(name == "until" ? only_operand(operand) : operand, census);
    }
  }

  std::optional<Question> as_reachability(XmlElement root, Census census) {
    bool negated = false;
    for (; root.name() == "negation"; root = only_operand(root)) negated = !negated;
    const std::string_view name = root.name();
    if (!is_quantifier(name) || census.quantifiers != 1) return std::nullopt;
    if (census.path_operators != (is_shorthand(name) ? 0 : 1)) return std::nullopt;

    const bool universal = name == "all-paths" || name == "invariant";
    XmlElement body = only_operand(root);
    if (!is_shorthand(name)) {
      if (body.name() != (universal ? "globally" : "finally")) return std::nullopt;
      body = only_operand(body);
    }
    if (name == "impossibility") negated = !negated;
    ExprId condition = states_.condition(body);
    if (negated) condition = expressions_.logical_not(condition);
    if (universal != negated) return Invariant{condition};
    return Reachable{condition};
  }

  const XmlDocument& xml_;
  Diagnostics& diagnostics_;
  Expressions& expressions_;
  StateFormulaReader states_;
};

}  // namespace

Question read_contest_formula(const XmlDocument& xml, XmlElement formula, System& system,
                              Diagnostics& diagnostics) {
  return FormulaReader{xml, system, nullptr, diagnostics}.question(formula);
}

std::vector<Property> read_contest_properties(FileId file, Sources& sources, System& system,
                                              const Folding* folding, Diagnostics& diagnostics) {
  const XmlDocument xml{file, sources, diagnostics, "property-set"};
  FormulaReader formulas{xml, system, folding, diagnostics};
  std::vector<Property> properties;
  std::unordered_set<std::string> ids;
  for (const XmlElement element : xml.root().children()) {
    if (element.name() != "property") {
      xml.fail(element, fmt::format("expected <property>, found <{}>", element.name()));
    }
    std::string id = element.child("id").text();
    if (id.empty()) xml.fail(element, "this property has no <id>");
    if (!ids.insert(id).second) xml.fail(element, fmt::format("a second property '{}'", id));
    const std::vector<XmlElement> formula = element.children("formula");
    if (formula.size() != 1) xml.fail(element, "a property needs exactly one <formula>");
    properties.push_back({std::move(id), formulas.question(formula[0]), xml.span(element)});
  }
  diagnostics.throw_if_errors();
  if (properties.empty()) xml.fail(xml.root(), "this file has no <property>");
  return properties;
}

}  // namespace unplait
