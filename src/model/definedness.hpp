// The condition under which an expression evaluates without a run-time error.
//
// Invariant: that condition is itself never a run-time error, since it evaluates an operand only
// behind the operand's own definedness.
// Checked by: ExpressionTest.
#pragma once

#include "model/expression.hpp"

namespace unplait {

[[nodiscard]] ExprId definedness(Expressions& table, ExprId id);

}  // namespace unplait
