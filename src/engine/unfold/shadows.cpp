#include "engine/unfold/shadows.hpp"

#include <map>
#include <unordered_set>

#include "model/evaluate.hpp"
#include "model/reads.hpp"

namespace unplait::unfolding {
namespace {

/// For each variable, the largest parts of the conditions that read nothing else. An entry without
/// a value stands for the variable itself.
using OwnParts = std::map<VariableId, std::vector<std::optional<ExprId>>>;

OwnParts own_parts(const Expressions& expressions, std::span<const ExprId> conditions) {
  OwnParts parts;
  ReadCollector reads{expressions};
  std::unordered_set<ExprId> seen;
  std::vector<ExprId> open{conditions.begin(), conditions.end()};
  while (!open.empty()) {
    const ExprId id = open.back();
    open.pop_back();
    if (!seen.insert(id).second) continue;
    if (const VariableSet read = reads.of(id); read.size() == 1) {
      parts[read[0]].emplace_back(id);
      continue;
    }
    if (expressions[id].op == Op::element) {
      for (const VariableId variable : run_of(expressions[id])) parts[variable].emplace_back();
    }
    for (const ExprId operand : expressions.operands(id)) open.push_back(operand);
  }
  return parts;
}

}  // namespace

ValueSets shadow_values(const Expressions& expressions, std::span<const ExprId> conditions,
                        const ValueSets& values) {
  ValueSets shadows(values.size());
  State state(values.size());
  const auto result = [&](ExprId part) -> std::optional<Value> {
    try {
      return evaluate(expressions, part, state);
    } catch (const RunTimeError&) {
      return std::nullopt;
    }
  };
  for (const auto& [variable, parts] : own_parts(expressions, conditions)) {
    std::map<std::vector<std::optional<Value>>, Value> least;
    for (const Value value : values[variable]) {
      state[variable] = value;
      std::vector<std::optional<Value>> results;
      for (const auto part : parts) results.push_back(part ? result(*part) : value);
      shadows[variable].push_back(least.try_emplace(std::move(results), value).first->second);
    }
  }
  return shadows;
}

}  // namespace unplait::unfolding
