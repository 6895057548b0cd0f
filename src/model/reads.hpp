// The variables that expressions read.
#pragma once

#include <vector>

#include "model/system.hpp"

namespace unplait {

/// Sorted, and without repeats.
using VariableSet = std::vector<VariableId>;

/// Collects from any number of expressions, and visits each shared part once.
class ReadCollector {
public:
  explicit ReadCollector(const Expressions& expressions)
      : expressions_{expressions}, visited_(expressions.size()) {}

  /// An element counts as its whole run.
  void add(ExprId id);
  void add(VariableId variable) { found_.push_back(variable); }
  /// The value, and the target's index.
  void add(const Assignment& assignment);
  /// The guard and the effect.
  void add(const Edge& edge);

  /// Gives what was added, and starts afresh.
  [[nodiscard]] VariableSet take();
  [[nodiscard]] VariableSet of(ExprId id) {
    add(id);
    return take();
  }

private:
  const Expressions& expressions_;
  Table<ExprId, std::uint32_t> visited_;
  std::uint32_t round_ = 1;
  VariableSet found_;
};

/// The variables that an assignment's target may stand for, or that an element may read.
[[nodiscard]] IdRange<VariableId> run_of(const Expr& target);

/// One of the variables, all of one type, that an expression for a function is made from.
[[nodiscard]] VariableId function_variable(const Expressions& expressions, ExprId function);

[[nodiscard]] bool overlap(const VariableSet& one, const VariableSet& other);

}  // namespace unplait
