// Conditions on single variables of a symmetric model, and what renaming its elements makes of
// them.
#pragma once

#include "model/evaluate.hpp"
#include "model/symmetry.hpp"

namespace unplait::deduce {

using Element = std::pair<ScalarsetId, Value>;

struct Literal {
  enum class Kind : std::uint8_t {
    among,  ///< `value` has a bit for each value of a small type, from its least.
    equal,
    unequal,
    at_most,
    less,
    at_least,
  };

  Kind kind = Kind::equal;
  VariableId variable;
  Value value = 0;
  std::optional<VariableId> other;  ///< Stands in place of the value.

  auto operator<=>(const Literal&) const = default;
};

/// A conjunction. As a lemma: no renaming of it is ever true.
using Pattern = std::vector<Literal>;

class Renamings {
public:
  /// Throws an Obstacle if there are too many.
  explicit Renamings(const System& system);

  [[nodiscard]] std::size_t size() const { return variables_.size(); }
  [[nodiscard]] Literal apply(std::size_t renaming, Literal literal) const;
  /// The least of the state's images.
  [[nodiscard]] State canonical(const State& state) const;

  [[nodiscard]] bool holds(const Literal& literal, const State& state) const;
  /// Null for a variable that no condition can name.
  [[nodiscard]] const VariableFamily* family_of(VariableId id) const { return families_[id]; }
  /// Sorted.
  [[nodiscard]] std::vector<Element> elements_in(std::span<const Literal> literals) const;
  /// The lemma, in the model's language.
  [[nodiscard]] std::string words(const Pattern& pattern) const;

private:
  [[nodiscard]] Value image(std::size_t renaming, VariableId holder, Value value) const;
  [[nodiscard]] std::vector<Value> subscripts_of(VariableId id) const;
  [[nodiscard]] std::optional<Element> element_held(VariableId holder, Value value) const;
  [[nodiscard]] std::string name_of(Element element, const std::vector<Element>& bound) const;
  [[nodiscard]] std::string name_of(VariableId id, const std::vector<Element>& bound) const;
  [[nodiscard]] std::string words(const Literal& literal, bool truth,
                                  const std::vector<Element>& bound) const;

  const System& system_;
  const Symmetry& symmetry_;
  Table<VariableId, const VariableFamily*> families_;
  std::vector<Table<ScalarsetId, std::vector<Value>>> elements_;  // of each renaming, from 1
  std::vector<Table<VariableId, VariableId>> variables_;
};

}  // namespace unplait::deduce
