#pragma once

#include <algorithm>
#include <span>

#include "model/system.hpp"

namespace unplait {

/// Whether one agent moves in all of them, so that their events are in a chain.
[[nodiscard]] inline bool share_an_agent(const System& system, std::span<const ActionId> actions) {
  return actions.empty() ||
         std::ranges::any_of(system.actions[actions[0]].agents, [&](AgentId agent) {
           return std::ranges::all_of(actions, [&](ActionId id) {
             return std::ranges::count(system.actions[id].agents, agent) > 0;
           });
         });
}

}  // namespace unplait
