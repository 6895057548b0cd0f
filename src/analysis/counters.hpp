// Sees a system as counters and linear rules, as far as it is one. Each rule allows at least the
// steps of its move, so what holds of the rules holds of the system.
// Checked by: DeduceDifferentialTest.
#pragma once

#include <map>

#include "analysis/moves.hpp"
#include "analysis/ranges.hpp"

namespace unplait {

using CounterId = Id<struct CounterTag>;

/// A variable, or for a location the 0 or 1 that says whether it has one value.
struct Counter {
  VariableId variable;
  std::optional<Value> value;
  Interval values;
  Interval initial;
  bool is_linear = true;    ///< No rule changes it in a way that is not known.
  bool is_additive = true;  ///< Each rule adds a constant to it.
};

/// What a rule adds to a counter: the constant, and multiples of counters.
struct CounterChange {
  CounterId counter;
  Value constant = 0;
  std::map<CounterId, Value> multiples;
};

struct CounterRule {
  MoveId move;
  std::map<CounterId, Interval> guard;
  std::vector<CounterChange> changes;  ///< By counter.
};

struct Counters {
  Table<CounterId, Counter> all;
  std::vector<CounterRule> rules;
  Table<VariableId, CounterId> first_of;  ///< A function has one that is not linear.
};

[[nodiscard]] Counters counters_of(const System& system);

}  // namespace unplait
