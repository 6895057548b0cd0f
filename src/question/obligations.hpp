// What an event and its future must satisfy to break a causal formula, in negation normal form.
//
// Each future operator is unrolled into what holds here, and what the agents' next events owe. A
// past operator over a future one reads a guess, which in turn is an obligation. Past operators are
// monotone, so a guess need be checked only in the direction that the formula uses.
//
// Diekert and Gastin, "Pure future local temporal logics are expressively complete for Mazurkiewicz
// traces", Information and Computation 204 (2006).
// Checked by: FutureDifferentialTest.
#pragma once

#include <map>

#include "model/causal.hpp"

namespace unplait {

using ObligationId = Id<struct ObligationTag>;

struct Obligation {
  enum class Kind : std::uint8_t {
    known,  ///< `parts[0]`, which the past decides, has the truth `positive`.
    all,
    any,
    /// If there is a next event of `agent`, or of each agent that moves, it owes the operand.
    duty,
    /// There is a next event of `agent`, or of some agent that moves, and it owes the operand.
    promise,
    /// If an event of `parts[1]` follows, one of `parts[0]` comes between; or does not, unless
    /// `positive`.
    comparison,
  };

  Kind kind = Kind::all;
  std::vector<ObligationId> operands;  ///< Those of `all` and `any` come before their users.
  std::vector<EventFormulaId> parts;
  std::optional<AgentId> agent;
  bool positive = true;
  bool recurs = false;  ///< One run may start it at more than one event.
  bool renews = false;  ///< A promise that its operand may put off again.
};

struct Obligations {
  /// The part of `past` is true only where the obligation is met, or false only there.
  struct Guess {
    ObligationId obligation;
    bool positive;
  };

  EventFormulas past;
  std::map<EventFormulaId, Guess> guesses;
  Table<ObligationId, Obligation> all;
  ObligationId root;
};

/// A conjunction of formulas about the future is broken in one of several ways. Apart, their
/// monitors add up, where together they multiply.
[[nodiscard]] std::size_t ways_to_break(const EventFormulas& parts, EventFormulaId formula);

/// In one of those ways, or else in any.
[[nodiscard]] Obligations obligations_to_break(const System& system, const EventFormulas& parts,
                                               EventFormulaId formula,
                                               std::optional<std::size_t> way);

}  // namespace unplait
