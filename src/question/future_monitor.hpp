// A monitor that guesses how a run breaks a formula about the future, and checks its guesses.
//
// One event of the run takes the token `#chosen`, and with it the obligation to break the formula.
// Each agent keeps a bit for what its next event owes. A step collects the bits of the agents that
// move, meets what it can, and hands the rest on to them. It never blocks: where a guess turns out
// wrong, it marks the run as void.
//
// A promise could be handed on for ever. So each gets one of two shades when it is made, and keeps
// it. Invariant: all promises of a run are kept exactly if the shades can be guessed so that each
// is absent again and again. That is the breakpoint of Miyano and Hayashi ("Alternating finite
// automata on omega-words", TCS 32, 1984), guessed so that no step need look at other agents.
//
// Checked by: FutureDifferentialTest.
#pragma once

#include "question/obligations.hpp"

namespace unplait {

/// Gives the formula that a run of the monitored system breaks if all its guesses are right. Throws
/// an Obstacle if the monitor would be too large.
[[nodiscard]] Formula add_future_monitor(System& system, const Obligations& obligations);

}  // namespace unplait
