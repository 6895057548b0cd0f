// The flags that say what is asked.
#pragma once

#include "flags/flags.hpp"

namespace unplait {

/// Those of `check`, with their settings.
void add_questions(Flags& flags);
/// The one question whose monitor `convert` adds.
void add_monitor(Flags& flags);
CLI::Option* add_observed(Flags& flags);

}  // namespace unplait
