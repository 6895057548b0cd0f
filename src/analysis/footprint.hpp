// What a move tests, reads and writes, in enough detail to tell when two moves commute.
//
// Invariant: every answer errs towards dependence.
// Checked by: ExplicitDifferentialTest, with reduction on.
#pragma once

#include "analysis/moves.hpp"
#include "analysis/ranges.hpp"
#include "model/reads.hpp"

namespace unplait {

struct Write {
  VariableId variable;
  Interval before;
  Interval after;
  bool rises = true;  ///< The value may become greater.
  bool falls = true;
  bool increment =
      false;  ///< Adds a constant and stays in range, so it commutes with others that do.
};

struct Footprint {
  /// The move has no step, not even a run-time error, exactly if one of these evaluates to false.
  /// The system's constraint is left aside.
  std::vector<ExprId> tests;
  std::vector<Bound> bounds;  ///< What the tests say about single variables, sorted by variable.
  VariableSet tested;
  VariableSet reads;          ///< What else the steps depend on, increments aside.
  std::vector<Write> writes;  ///< Sorted by variable. What surely changes nothing is no write.
  bool may_fail = false;

  [[nodiscard]] const Write* write_to(VariableId variable) const;
};

/// May add the tests to the system's expressions.
[[nodiscard]] Table<MoveId, Footprint> footprints_of(System& system);

}  // namespace unplait
