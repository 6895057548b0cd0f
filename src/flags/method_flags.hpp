// The flags that say how an answer is sought.
#pragma once

#include "flags/flags.hpp"

namespace unplait {

void add_engine(Flags& flags);
/// What only `check` has: the transformations, a second opinion, and deduction.
void add_check_method(Flags& flags);
void add_unfolding(Flags& flags);
void add_read_arcs(Flags& flags);
void add_search(Flags& flags);

}  // namespace unplait
