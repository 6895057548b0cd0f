// Translates expressions to decision diagrams over the current state.
//
// Invariant: on the codes that are states, a value is right wherever its evaluation does not fail.
// Checked by: SymbolicDifferentialTest.
#pragma once

#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "view/relation/encoding.hpp"
#include "view/relation/number.hpp"

namespace unplait::relation {

/// What earlier assignments have put in variables. Those values are within the domains.
using Bindings = std::map<VariableId, Number>;

class Translator {
public:
  /// `ranges` assumes the encoding's domains.
  Translator(const Expressions& expressions, const Encoding& encoding, Ranges& ranges,
             Bindings bindings = {})
      : table_{expressions}, encoding_{encoding}, ranges_{ranges}, bindings_{std::move(bindings)} {}

  /// These throw an Obstacle where arithmetic may pass 64 bits.
  Number number(ExprId id);
  Bdd truth(ExprId id);
  /// Where evaluation is a run-time error.
  Bdd failure(ExprId id);
  Bdd satisfies(ExprId id) { return truth(id) - failure(id); }

  /// The variable's bits as they are, which may be a code past its domain.
  [[nodiscard]] Number stored(VariableId id) const;
  /// Where an element, or a variable, stands for this variable.
  Bdd designates(ExprId target, VariableId variable);

private:
  [[nodiscard]] Bdd constant(bool value) const { return Bdd::constant(encoding_.manager(), value); }
  [[nodiscard]] Number literal(Value value) const { return {encoding_.manager(), value}; }
  [[nodiscard]] Number value_of(VariableId id) const;
  Range range(ExprId id);
  Number compute_number(ExprId id);
  Number by_cases(ExprId id);
  Bdd compute_truth(ExprId id);
  Bdd compute_failure(ExprId id);

  const Expressions& table_;
  const Encoding& encoding_;
  Ranges& ranges_;
  Bindings bindings_;
  std::unordered_map<ExprId, Number> numbers_;
  std::unordered_map<ExprId, Bdd> truths_;
  std::unordered_map<ExprId, Bdd> failures_;
};

/// Joins neighbours first, which keeps the parts small. There must be at least one.
template <class Part, class Join>
Part join_all(std::vector<Part> parts, Join join) {
  for (std::size_t stride = 1; stride < parts.size(); stride *= 2) {
    for (std::size_t at = 0; at + stride < parts.size(); at += 2 * stride)
      parts[at] = join(parts[at], parts[at + stride]);
  }
  return parts.front();
}

}  // namespace unplait::relation
