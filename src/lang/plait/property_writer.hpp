// Writes declared properties in `.plait`.
#pragma once

#include "lang/plait/expression_writer.hpp"

namespace unplait::plait {

/// Throws an Obstacle for a formula that the parser would find too large.
[[nodiscard]] std::string property_text(const Property& property, ExpressionWriter& expressions);

}  // namespace unplait::plait
