// The condition under which an expression evaluates without a run-time error.
//
// Invariant: that condition is itself never a run-time error, since it evaluates an operand only
// behind the operand's own definedness.
// Checked by: ExpressionTest.
#pragma once

#include "model/system.hpp"

namespace unplait {

[[nodiscard]] ExprId definedness(Expressions& table, ExprId id);

/// True where the condition evaluates to true. It never fails.
[[nodiscard]] ExprId surely(Expressions& expressions, ExprId condition);

/// True where each participant has an edge whose guard is surely true.
[[nodiscard]] ExprId surely_ready(Expressions& expressions, const Action& action);

}  // namespace unplait
