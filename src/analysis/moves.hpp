// The units that a search schedules. An action with one participant has a move for each edge. An
// action with several is one move, however many combinations of edges it has.
#pragma once

#include <optional>
#include <span>

#include "model/system.hpp"

namespace unplait {

using MoveId = Id<struct MoveTag>;

struct Move {
  ActionId action;
  std::optional<std::uint32_t> edge;  ///< Of the only participant.
};

/// Those that the move offers one participant.
[[nodiscard]] std::span<const Edge> edges_of(const Move& move, const Participant& participant);

/// In source order.
[[nodiscard]] Table<MoveId, Move> moves_of(const System& system);

}  // namespace unplait
