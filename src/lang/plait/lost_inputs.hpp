// A constraint may rule out a value of an input altogether, and then no check ever sees it.
// Checked by: RequirementTrapsTest.
#pragma once

#include "base/diagnostics.hpp"
#include "model/system.hpp"

namespace unplait::plait {

/// Passes over what takes more than a short search.
void warn_of_lost_input_values(const System& system, Diagnostics& diagnostics);

}  // namespace unplait::plait
