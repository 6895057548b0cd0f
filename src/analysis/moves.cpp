#include "analysis/moves.hpp"

namespace unplait {

std::span<const Edge> edges_of(const Move& move, const Participant& participant) {
  const std::span edges{participant.edges};
  return move.edge ? edges.subspan(*move.edge, 1) : edges;
}

Table<MoveId, Move> moves_of(const System& system) {
  Table<MoveId, Move> moves;
  for (const ActionId id : system.actions.ids()) {
    const auto& participants = system.actions[id].participants;
    if (participants.size() != 1) {
      moves.add({id, std::nullopt});
      continue;
    }
    for (std::uint32_t edge = 0; edge < participants[0].edges.size(); ++edge) moves.add({id, edge});
  }
  return moves;
}

}  // namespace unplait
