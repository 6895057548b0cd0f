// Random products of automata, and random causal properties of them.
#pragma once

#include "model/causal.hpp"
#include "random/dice.hpp"

namespace unplait::random {

enum class Cycles { without, with };

/// Agents that have only a location. Some actions are shared, and some test a bystander.
System product(Dice& dice, Cycles cycles);

enum class CausalForm { every_event, next_precedes, along_agent, whole_runs };

Causal causal(System& product, Dice& dice, CausalForm form);

}  // namespace unplait::random
