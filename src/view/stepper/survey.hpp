// Breadth-first search meets large values late, when replacing the layout is dear. A short random
// walk goes deep at once, and so foresees most of them.
#pragma once

#include "view/stepper/extents.hpp"
#include "view/stepper/stepper.hpp"

namespace unplait::stepping {

/// Adds to the extents what some walks from a reachable state show.
void survey(const System& system, const State& start, Extents& extents, Context& context);

}  // namespace unplait::stepping
