// The nodes and arcs of a system of places, also where they do not say all about its steps.
#pragma once

#include "model/net.hpp"

namespace unplait {

/// Has no say in enabling, and empties the place before the outputs are added.
using ResetArc = std::pair<TransitionId, PlaceId>;

struct NetOutline {
  Net net;
  std::vector<ResetArc> resets;
  /// Why the net alone fires otherwise than the system: it has reset arcs, or further priorities.
  std::optional<std::string> departure;
};

/// Throws an Obstacle that says why the system has none.
[[nodiscard]] NetOutline net_outline(const System& system);

}  // namespace unplait
