#include "engine/deduce/renaming.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/sorted.hpp"
#include "base/text.hpp"

namespace unplait::deduce {
namespace {

constexpr std::size_t most_renamings = 720;

Value values_in(const Type& type) { return type.max - type.min + 1; }

}  // namespace

Renamings::Renamings(const System& system)
    : system_{system},
      symmetry_{*system.symmetry},
      families_(system.variables.size()),
      elements_(1) {
  for (const VariableFamily& family : symmetry_.families) {
    std::size_t members = 1;
    for (const auto& subscript : family.subscripts) members *= values_in(subscript.type);
    for (std::size_t at = 0; at < members; ++at)
      families_[VariableId{family.first.index() + at}] = &family;
  }
  for (const Scalarset& type : symmetry_.scalarsets) {
    std::vector<Value> order(type.size);
    std::iota(order.begin(), order.end(), 1);
    const auto earlier = std::exchange(elements_, {});
    do {
      for (const auto& one : earlier) elements_.emplace_back(one).add(order);
      if (elements_.size() > most_renamings)
        throw Obstacle{"there are too many elements to generalise from"};
    } while (std::ranges::next_permutation(order).found);
  }
  for (const auto& renaming : elements_) {
    Table<VariableId, VariableId>& images = variables_.emplace_back();
    for (const VariableId id : system.variables.ids()) {
      const std::vector<Value> values = subscripts_of(id);
      std::size_t offset = 0;
      for (std::size_t at = 0; at < values.size(); ++at) {
        const auto& [type, scalarset] = families_[id]->subscripts[at];
        offset = offset * values_in(type) +
                 (scalarset ? renaming[*scalarset][values[at] - 1] : values[at]) - type.min;
      }
      images.add(values.empty() ? id : VariableId{families_[id]->first.index() + offset});
    }
  }
}

std::vector<Value> Renamings::subscripts_of(VariableId id) const {
  if (families_[id] == nullptr) return {};
  const auto& subscripts = families_[id]->subscripts;
  std::vector<Value> values(subscripts.size());
  Value offset = id.index() - families_[id]->first.index();
  for (std::size_t at = values.size(); at-- > 0; offset /= values_in(subscripts[at].type))
    values[at] = subscripts[at].type.min + offset % values_in(subscripts[at].type);
  return values;
}

std::optional<Element> Renamings::element_held(VariableId holder, Value value) const {
  const auto type = families_[holder] != nullptr ? families_[holder]->holds : std::nullopt;
  if (!type || value < 1 || value > symmetry_.scalarsets[*type].size) return std::nullopt;
  return Element{*type, value};
}

Value Renamings::image(std::size_t renaming, VariableId holder, Value value) const {
  const auto element = element_held(holder, value);
  return element ? elements_[renaming][element->first][value - 1] : value;
}

Literal Renamings::apply(std::size_t renaming, Literal literal) const {
  literal.value = image(renaming, literal.variable, literal.value);
  literal.variable = variables_[renaming][literal.variable];
  if (literal.other) literal.other = variables_[renaming][*literal.other];
  return literal;
}

State Renamings::canonical(const State& state) const {
  State least = state;
  State renamed = state;
  for (std::size_t renaming = 1; renaming < size(); ++renaming) {
    for (const VariableId id : state.ids())
      renamed[variables_[renaming][id]] = image(renaming, id, state[id]);
    if (std::ranges::lexicographical_compare(renamed, least)) std::swap(least, renamed);
  }
  return least;
}

bool Renamings::holds(const Literal& literal, const State& state) const {
  const Value left = state[literal.variable];
  const Value right = literal.other ? state[*literal.other] : literal.value;
  switch (literal.kind) {
    case Literal::Kind::among:
      return ((right >> (left - system_.variables[literal.variable].type.min)) & 1) != 0;
    case Literal::Kind::equal: return left == right;
    case Literal::Kind::unequal: return left != right;
    case Literal::Kind::at_most: return left <= right;
    case Literal::Kind::less: return left < right;
    case Literal::Kind::at_least: return left >= right;
  }
  return false;
}

std::vector<Element> Renamings::elements_in(std::span<const Literal> literals) const {
  std::vector<Element> found;
  for (const Literal& literal : literals) {
    if (const auto held = element_held(literal.variable, literal.value)) found.push_back(*held);
    for (const VariableId id : {literal.variable, literal.other.value_or(literal.variable)}) {
      const std::vector<Value> values = subscripts_of(id);
      for (std::size_t at = 0; at < values.size(); ++at) {
        if (const auto type = families_[id]->subscripts[at].scalarset)
          found.emplace_back(*type, values[at]);
      }
    }
  }
  sort_and_unique(found);
  return found;
}

std::string Renamings::name_of(Element element, const std::vector<Element>& bound) const {
  const std::string initial = lower_case(symmetry_.scalarsets[element.first].name.substr(0, 1));
  return fmt::format("{}{}", initial >= "a" && initial <= "z" ? initial : "x",
                     std::ranges::find(bound, element) - bound.begin() + 1);
}

std::string Renamings::name_of(VariableId id, const std::vector<Element>& bound) const {
  const VariableFamily& family = *families_[id];
  const std::vector<Value> values = subscripts_of(id);
  std::string text = family.words[0];
  for (std::size_t at = 0; at < values.size(); ++at) {
    const auto& [type, scalarset] = family.subscripts[at];
    text += scalarset ? name_of({*scalarset, values[at]}, bound) : type.spell(values[at]);
    text += family.words[at + 1];
  }
  return text;
}

std::string Renamings::words(const Literal& literal, bool truth,
                             const std::vector<Element>& bound) const {
  const Type& type = system_.variables[literal.variable].type;
  std::string name = name_of(literal.variable, bound);
  if (literal.kind != Literal::Kind::among) {
    constexpr auto symbols =
        std::to_array<std::string_view>({"!=", "==", "==", "!=", ">", "<=", ">=", "<", "<", ">="});
    const auto held = element_held(literal.variable, literal.value);
    const bool is_none = families_[literal.variable]->holds && literal.value == 0;
    return fmt::format("{} {} {}", name,
                       symbols.at(2 * static_cast<std::size_t>(literal.kind) - (truth ? 1 : 2)),
                       literal.other ? name_of(*literal.other, bound)
                       : held        ? name_of(*held, bound)
                       : is_none     ? "none"
                                     : type.spell(literal.value));
  }
  if (type.kind == Type::Kind::boolean) return (literal.value == 2) == truth ? name : "not " + name;
  std::vector<std::string> inside;
  std::vector<std::string> outside;
  for (Value value = type.min; value <= type.max; ++value) {
    const bool is_inside = (((literal.value >> (value - type.min)) & 1) != 0) == truth;
    (is_inside ? inside : outside)
        .push_back(fmt::format("{} {} {}", name, is_inside ? "==" : "!=", type.spell(value)));
  }
  if (inside.size() == 1) return inside[0];
  return outside.size() <= inside.size() ? join(outside, " and ")
                                         : '(' + join(inside, " or ") + ')';
}

std::string Renamings::words(const Pattern& pattern) const {
  const std::vector<Element> bound = elements_in(pattern);
  std::vector<std::string> binders;
  std::vector<std::string> premises;
  for (const Element& one : bound) {
    binders.push_back(name_of(one, bound) + ": " + symmetry_.scalarsets[one.first].name);
    for (const Element& other : bound) {
      if (one.first == other.first && one < other)
        premises.push_back(name_of(one, bound) + " != " + name_of(other, bound));
    }
  }
  for (const Literal& literal : std::span{pattern}.first(pattern.size() - 1))
    premises.push_back(words(literal, true, bound));
  return (binders.empty() ? "" : "forall " + join(binders, ", ") + ". ") +
         (premises.empty() ? "" : join(premises, " and ") + " -> ") +
         words(pattern.back(), false, bound);
}

}  // namespace unplait::deduce
