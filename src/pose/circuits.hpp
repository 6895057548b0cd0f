// The questions about a signal transition graph. All but state coding become invariants.
// Checked by: CircuitsDifferentialTest.
#pragma once

#include "question/query.hpp"

namespace unplait {

[[nodiscard]] bool is_about_signals(Query::Kind kind);
[[nodiscard]] bool is_about_local_signals(Query::Kind kind);

/// Why a question of any kind has no meaning for what the system has, or lacks, of a circuit.
[[nodiscard]] std::optional<std::string> why_not_for_circuit(Query::Kind kind,
                                                             const System& system);

[[nodiscard]] Question question_about_signals(Query::Kind kind, System& system);

}  // namespace unplait
