// Writes causal properties in `.plait`.
#pragma once

#include "lang/plait/expression_writer.hpp"

namespace unplait::plait {

/// What follows the name in the property's declaration.
[[nodiscard]] std::string causal_text(const Causal& property, ExpressionWriter& expressions);

}  // namespace unplait::plait
