// Turns a tree that was parsed with path quantifiers into a formula of CTL.
//
// Checked by: ContestTest.
#pragma once

#include <functional>

#include "model/temporal.hpp"
#include "syntax/expression_parser.hpp"

namespace unplait {

/// `own` is the grammar without temporal operators. Throws BadInput.
[[nodiscard]] Ctl lower_ctl(const SyntaxTree& tree, SyntaxId root, const Grammar& own,
                            const std::function<ExprId(SyntaxId)>& condition,
                            Diagnostics& diagnostics);

}  // namespace unplait
