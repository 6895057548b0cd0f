// Properties of the partial order of a run. An event is one step. It directly follows the previous
// event of each agent that moves in it, and "before" is the transitive closure of that. Shared
// variables order nothing.
#pragma once

#include <variant>
#include <vector>

#include "model/system.hpp"
#include "model/temporal.hpp"

namespace unplait {

using EventFormulaId = Id<struct EventFormulaTag>;

/// Is true or false at each event of a run.
struct EventFormula {
  enum class Kind : std::uint8_t {
    action,  ///< The event is a step of one of `actions`.
    state,   ///< All `agents` move, and `condition`, on their own variables, held just before.
    negation,
    conjunction,
    disjunction,
    equivalence,
    previous,  ///< `agents[0]` moves, and the operand held at its previous event.
    since,     ///< `agents[0]` moves. The second operand held at this or an earlier event of that
               ///< agent, and the first at all its events after that.
    once,      ///< The operand holds here, or at an event before.
    earlier,   ///< The operand holds at an event before.
    /// Of the events before this one, the last of the first operand is before the last of the
    /// second. Both must exist. Each operand is an `action` whose actions share an agent.
    last_precedes,
    next,        ///< `agents[0]` moves, and the operand holds at its next event, which exists.
    until,       ///< The mirror image of `since`.
    eventually,  ///< The operand holds here, or at an event after.
    later,       ///< The operand holds at an event after.
    /// If an event of the second operand is after this one, so is one of the first, and the first
    /// of those is before the first of these. The operands are as for `last_precedes`.
    next_precedes,
  };

  Kind kind = Kind::state;
  std::vector<EventFormulaId> operands;
  std::vector<AgentId> agents;
  std::vector<ActionId> actions;  ///< In increasing order.
  ExprId condition = Expressions::truth;

  [[nodiscard]] bool looks_back() const { return kind >= Kind::previous && !looks_ahead(); }
  [[nodiscard]] bool looks_ahead() const { return kind >= Kind::next; }
};

/// Operands come before their users. One that looks ahead, or has a part that does, has one user.
using EventFormulas = Table<EventFormulaId, EventFormula>;

/// The formula holds at every event of every run. No part looks ahead.
struct AtEveryEvent {
  EventFormulaId formula;
};

/// The formula holds at every event of every (fair) run of LTL, which goes on while it can.
struct OnWholeRuns {
  EventFormulaId formula;
};

/// Between an event that satisfies `trigger` and the next `second` after it, there is a `first`.
/// Each of the two is an `action` whose actions share an agent.
struct NextPrecedes {
  EventFormulaId trigger;
  EventFormulaId first;
  EventFormulaId second;
};

/// LTL on every run. An atom's index is that of an event formula. It stands for that formula's
/// truth at the agent's latest event, and is false before the first.
struct AlongAgent {
  AgentId agent;
  Formula formula;
};

struct Causal {
  static constexpr std::size_t max_size = 20'000'000;  ///< Of the parts times the actions.

  EventFormulas parts;
  std::variant<AtEveryEvent, NextPrecedes, AlongAgent, OnWholeRuns> form;
  Fairness fairness = Fairness::none;

  [[nodiscard]] bool speaks_of_the_future() const {
    return !std::holds_alternative<AtEveryEvent>(form);
  }
};

}  // namespace unplait
