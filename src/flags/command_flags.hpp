// Which flags each command has.
#pragma once

#include "flags/flags.hpp"

namespace unplait {

void add_flags(Command command, Flags& flags);

}  // namespace unplait
