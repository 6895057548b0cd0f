// Lowers what a `.plait` file says about its states.
#pragma once

#include "lang/plait/lowering.hpp"

namespace unplait::plait {

/// The initial and final states, the constraint and the assertions.
void add_conditions(Lowering& lowering);

}  // namespace unplait::plait
