// Questions about alarms by their definitions, on the state graph of the model itself.
#pragma once

#include "oracle/state_graph.hpp"

namespace unplait::oracle {

/// Walks backward from every state, and takes only the steps that a later one needs.
bool holds(const System& system, const StateGraph& graph, const Diagnosis& asked);

/// Looks in the pairs of states for a component in which both runs can stay for ever.
bool holds(const System& system, const StateGraph& graph, const Diagnosable& asked);

}  // namespace unplait::oracle
