// Lowers what a protocol says: its event, precondition, statements and postcondition.
#pragma once

#include "lang/plait/lowering.hpp"

namespace unplait::plait {

inline constexpr std::size_t edge_cost = 15;

struct Alternatives {
  /// One for each choice of `any` in a small type. None if the parameters rule the protocol out.
  std::vector<Edge> edges;
  std::vector<VariableId> parameters;  ///< Whose values a solver chooses.
  Witnesses witnesses;                 ///< Of its being enabled.
};

/// `arrival` is the agent's own move. The edges leave it out, but the postcondition sees it.
[[nodiscard]] Alternatives lower_clauses(const Clauses& clauses, const Update& arrival,
                                         Lowering& lowering);

/// An edge that is never enabled, but still waits for the event. Requires a trigger.
[[nodiscard]] Alternatives lower_dead_clauses(const Clauses& clauses, Lowering& lowering);

}  // namespace unplait::plait
