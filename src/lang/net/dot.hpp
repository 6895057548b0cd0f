// Draws a net in Graphviz's DOT language.
#pragma once

#include <string>

#include "model/net_outline.hpp"

namespace unplait {

/// A read arc has no arrowhead, an inhibitor arc ends in a circle, and a reset arc in two heads.
[[nodiscard]] std::string write_net_dot(const Net& net, const std::vector<ResetArc>& resets = {});

}  // namespace unplait
