#include "view/formula/words.hpp"

#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "solver/smt/bits.hpp"
#include "view/formula/projection.hpp"
#include "view/formula/simplify.hpp"

namespace unplait::formula {
namespace {

constexpr std::size_t most_cubes_shown = 100;

class Speller {
public:
  explicit Speller(const FormulaView& view) : view_{view}, system_{view.system()} {}

  std::string cube(const Cube& cube, bool alone) {
    unknowns_.clear();
    std::vector<Literal> left = cube.literals();
    std::ranges::stable_sort(left, {}, [&](const Literal& literal) { return rank(literal); });
    std::vector<std::string> parts;
    while (!left.empty()) {
      // All that is said of one sum is said at once.
      const Linear form = normalised(left[0].sum);
      std::vector<Literal> group;
      const auto has_form = [&](const Literal& literal) { return normalised(literal.sum) == form; };
      std::ranges::copy_if(left, std::back_inserter(group), has_form);
      std::erase_if(left, has_form);
      say(form, group, parts);
    }
    std::string text = parts.empty() ? "true" : join(parts, " and ");
    std::vector<std::string> binders;
    binders.reserve(unknowns_.size());
    for (const Term& unknown : unknowns_) binders.push_back(atom(unknown) + ": int");
    if (!binders.empty()) text = fmt::format("exists {}. {}", join(binders, ", "), text);
    return alone || (parts.size() <= 1 && binders.empty()) ? text : '(' + text + ')';
  }

private:
  using Test = Literal::Test;

  /// Agents' states come first, and then the order is that of the declarations.
  [[nodiscard]] std::pair<bool, std::size_t> rank(const Literal& literal) const {
    const VariableSet variables = view_.variables_in(literal.sum.coefficients.begin()->first);
    if (variables.empty()) return {true, system_.variables.size()};
    return {system_.variables[variables[0]].role != Role::location, variables[0].index()};
  }

  /// Without its constant, and with a first coefficient that is positive.
  static Linear normalised(const Linear& sum) {
    Linear result;
    result.add({sum.coefficients}, sum.coefficients.begin()->second < 0 ? -1 : 1);
    return result;
  }

  [[nodiscard]] const Variable* holder(Term term) const {
    const auto id = view_.variable_of(term.kind() == smt::Kind::select ? term.operands()[0] : term);
    return id ? &system_.variables[*id] : nullptr;
  }

  void say(const Linear& form, const std::vector<Literal>& group, std::vector<std::string>& parts) {
    const Term first = form.coefficients.begin()->first;
    if (group[0].is_boolean())
      return parts.push_back((group[0].test == Test::is_true ? "" : "not ") + atom(first));
    std::optional<Value> least;
    std::optional<Value> greatest;
    std::set<Value> holes;
    for (const Literal& literal : group) {
      const bool same_way = literal.sum.of(first) > 0;
      const Value value = same_way ? -literal.sum.constant : literal.sum.constant;
      if (literal.test == Test::unequal) holes.insert(value);
      if (literal.test == Test::equal || (literal.test == Test::at_most && same_way))
        greatest = value;
      if (literal.test == Test::equal || (literal.test == Test::at_most && !same_way))
        least = value;
    }
    const Variable* variable = form.coefficients.size() == 1 ? holder(first) : nullptr;
    if (variable != nullptr && variable->type.kind == Type::Kind::enumeration) {
      return among(first, *variable, {least.value_or(0), greatest.value_or(variable->type.max)},
                   holes, parts);
    }
    if (variable != nullptr && greatest == variable->type.min) least = greatest;
    if (least && least == greatest) return parts.push_back(comparison(form, "==", *least));
    if (least && greatest)
      parts.push_back(fmt::format("{} <= {} <= {}", *least, sum(form), *greatest));
    if (least && !greatest) parts.push_back(comparison(form, ">=", *least));
    if (!least && greatest) parts.push_back(comparison(form, "<=", *greatest));
    for (const Value hole : holes) parts.push_back(comparison(form, "!=", hole));
  }

  /// Names the values that it may have or those that it may not, whichever are fewer.
  void among(Term term, const Variable& variable, Interval values, const std::set<Value>& holes,
             std::vector<std::string>& parts) {
    std::vector<std::string> allowed;
    std::vector<std::string> excluded;
    const std::string name = atom(term);
    const bool is_state = variable.role == Role::location;
    for (Value value = 0; value <= variable.type.max; ++value) {
      const std::string literal = variable.type.spell(value);
      if (values.contains(value) && !holes.contains(value)) {
        allowed.push_back(fmt::format("{}{}{}", name, is_state ? "." : " == ", literal));
      } else {
        excluded.push_back(is_state ? fmt::format("not {}.{}", name, literal)
                                    : fmt::format("{} != {}", name, literal));
      }
    }
    if (allowed.size() > excluded.size()) {
      parts.insert(parts.end(), excluded.begin(), excluded.end());
    } else {
      parts.push_back(allowed.size() == 1 ? allowed[0] : '(' + join(allowed, " or ") + ')');
    }
  }

  /// What is subtracted goes to the right.
  std::string comparison(const Linear& form, std::string_view relation, Value bound) {
    Linear left;
    Linear right{{}, bound};
    for (const auto& [term, coefficient] : form.coefficients) {
      (coefficient > 0 ? left : right).coefficients[term] = std::abs(coefficient);
    }
    if (!right.coefficients.empty() &&
        ((relation == "<=" && bound == -1) || (relation == ">=" && bound == 1))) {
      right.constant = 0;
      relation.remove_suffix(1);
    }
    const std::string text = sum(left);
    return fmt::format("{} {} {}", text, relation, sum(right));
  }

  std::string sum(const Linear& form) {
    std::string text;
    const auto append = [&](Value factor, const std::string& name) {
      text += factor < 0 ? (text.empty() ? "-" : " - ") : (text.empty() ? "" : " + ");
      const std::string digits = std::to_string(factor).substr(factor < 0 ? 1 : 0);
      text += name.empty() ? digits : digits == "1" ? name : digits + " * " + name;
    };
    for (const auto& [term, coefficient] : form.coefficients) append(coefficient, atom(term));
    if (form.constant != 0 || text.empty()) append(form.constant, "");
    return text;
  }

  /// Of a term that a cube has already put into this form.
  static Linear linear(Term term) {
    const std::vector<Term> parts = term.operands();
    Linear result;
    if (term.kind() == smt::Kind::number) return {{}, *term.value()};
    if (term.kind() == smt::Kind::sum) {
      for (const Term& part : parts) result.add(linear(part), 1);
    } else if (term.kind() == smt::Kind::product && parts.size() == 2 && parts[0].value()) {
      result.add(linear(parts[1]), *parts[0].value());
    } else {
      result.coefficients[term] = 1;
    }
    return result;
  }

  std::string operand(Term term) {
    const std::string text = sum(linear(term));
    return text.find(' ') == std::string::npos ? text : '(' + text + ')';
  }

  std::string element(VariableId function, Term argument) {
    const std::string& name = system_.variables[function].name;
    Linear position = linear(argument);
    const auto list = std::ranges::find(system_.lists, function, &List::items);
    if (list == system_.lists.end()) return applied(name, sum(position));
    position.add(linear(view_.symbol(list->start)), -1);
    if (position == Linear{}) return "head(" + name + ')';
    if (position == Linear{{{view_.symbol(list->length), 1}}, -1}) return "last(" + name + ')';
    return fmt::format("item({}, {})", name, sum(position));
  }

  static bool is_within(Term term, Value mask) {
    const auto word = smt::as_bits(term);
    return word && word->mask <= mask;
  }

  std::string bits(Term term, const std::vector<Term>& parts) {
    using enum smt::BitTerm::Kind;
    const auto word = smt::as_bits(term);
    if (!word) return term.text();
    const auto part = [&](Term one) {
      return one.kind() == smt::Kind::other ? atom(one) : operand(one);
    };
    if (word->kind == is_negative) return fmt::format("({} > {})", part(parts[0]), word->mask / 2);
    if (word->kind == low_bits) {
      if (const auto value = parts[0].value()) return std::to_string(*value & word->mask);
      const Variable* variable = holder(parts[0]);
      const bool fits = variable != nullptr
                            ? variable->type.min >= 0 && variable->type.max <= word->mask
                            : is_within(parts[0], word->mask);
      return fits ? part(parts[0]) : fmt::format("({} & {})", part(parts[0]), word->mask);
    }
    std::vector<std::string> texts;
    std::ranges::transform(parts, std::back_inserter(texts), part);
    return '(' +
           join(texts, word->kind == conjunction   ? " & "
                       : word->kind == disjunction ? " | "
                                                   : " ^ ") +
           ')';
  }

  std::string atom(Term term) {
    if (const auto id = view_.variable_of(term)) return display_name(system_.variables[*id]);
    const std::vector<Term> parts = term.operands();
    switch (term.kind()) {
      case smt::Kind::symbol:
        if (std::ranges::count(unknowns_, term) == 0) unknowns_.push_back(term);
        return fmt::format("_{}", std::ranges::find(unknowns_, term) - unknowns_.begin() + 1);
      case smt::Kind::truth:
      case smt::Kind::falsity: return term.text();
      case smt::Kind::select: return element(*view_.variable_of(parts[0]), parts[1]);
      case smt::Kind::product: return operand(parts[0]) + " * " + operand(parts[1]);
      case smt::Kind::quotient:
        return fmt::format("div({}, {})", sum(linear(parts[0])), operand(parts[1]));
      case smt::Kind::modulo:
        return fmt::format("mod({}, {})", sum(linear(parts[0])), operand(parts[1]));
      case smt::Kind::equal: return atom(parts[0]) + " == " + atom(parts[1]);
      case smt::Kind::constant_array: return "{else: " + operand(parts[0]) + '}';
      case smt::Kind::store: {
        const std::string rest = atom(parts[0]);
        return fmt::format("{{{}: {}, {}", operand(parts[1]), operand(parts[2]),
                           rest[0] == '{' ? rest.substr(1) : "else: " + rest + '}');
      }
      default: return bits(term, parts);
    }
  }

  const FormulaView& view_;
  const System& system_;
  std::vector<Term> unknowns_;
};

}  // namespace

std::string in_words(std::span<const Cube> cubes, const FormulaView& view) {
  std::vector<std::string> parts;
  for (const Cube& cube : cubes) parts.push_back(Speller{view}.cube(cube, cubes.size() == 1));
  return parts.empty() ? "false" : join(parts, " or ");
}

std::string in_words(Term condition, Term given, FormulaView& view,
                     std::span<const Term> hidden) try {
  smt::Solver solver{view.terms()};
  std::vector<Term> fresh;
  VariableSet parameters;
  for (const Term& symbol : hidden) {
    fresh.push_back(view.terms().fresh(symbol.sort()));
    if (const auto id = view.variable_of(symbol)) parameters.push_back(*id);
  }
  const Term renamed = (condition && view.typing(parameters)).substitute(hidden, fresh);
  solver.add(given && view.typing(view.variables_in(renamed)));
  return in_words(simplify(project(renamed, fresh, solver, most_cubes_shown), given, view), view);
} catch (const smt::TooHard&) {
  return "(too intricate to show)";
}

Proof proof_of(std::span<const Term> conjuncts, FormulaView& view) {
  constexpr std::size_t most_conjuncts_in_words = 6;
  constexpr std::size_t most_parts_in_words = 60;
  Proof proof;
  for (const Term& conjunct : conjuncts) proof.invariant.push_back(conjunct.text());
  if (conjuncts.size() > most_conjuncts_in_words ||
      view.terms().all(conjuncts).parts().size() > most_parts_in_words)
    return proof;
  for (const Term& conjunct : conjuncts)
    proof.words.push_back(in_words(conjunct, view.terms().truth(true), view));
  return proof;
}

}  // namespace unplait::formula
