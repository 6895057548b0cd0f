// Nets with reset arcs and priorities. They become ordinary assignments and guards, so whatever
// needs a plain net declines them, unless the result happens to be one.
//
// Checked by: NetFileTest.ResetsAndPrioritiesFollowTheTokenGame.
#pragma once

#include "base/diagnostics.hpp"
#include "model/net_outline.hpp"

namespace unplait {

/// While the arcs of one of the first transitions allow it to fire, none of the second is enabled.
using Precedence = std::pair<std::vector<TransitionId>, std::vector<TransitionId>>;

/// Precedence is transitive. Throws BadInput if it has a cycle, or is too large.
[[nodiscard]] System lower_extended(Net net, const std::vector<ResetArc>& resets,
                                    const std::vector<Precedence>& precedences,
                                    Diagnostics& diagnostics);

}  // namespace unplait
