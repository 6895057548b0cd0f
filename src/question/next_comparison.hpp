// Watches that an A comes, or does not come, between an event and the first B after it.
//
// For one such event, each agent keeps a colour: whether it is after that event, after an A after
// that, or after a B. Agents that meet take the greatest.
//
// For many, agents would have to tell whose news is about the same one. So each event sends a token
// along a guessed path to its first B, with the set of agents that are after the event. Tokens that
// meet have the same first B, and join their sets. That leaves a row for each agent that holds one.
// Invariant: a B that is after the event, and that its token does not reach, refutes the guess.
// Every step updates the rows, so as places they order steps that were concurrent.
//
// Checked by: FutureDifferentialTest.
#pragma once

#include "question/monitor_step.hpp"
#include "question/obligations.hpp"
#include "question/past_truths.hpp"

namespace unplait {

class NextComparison {
public:
  NextComparison(System& system, const Obligations& obligations, ObligationId id,
                 const MonitorVariables& variables);

  /// `starts` is where the present event owes the comparison.
  void add_step(const PastTruths& past, ExprId starts, MonitorStep& step) const;

private:
  void pass_colours(const PastTruths& past, ExprId starts, MonitorStep& step) const;
  void pass_rows(const PastTruths& past, ExprId starts, MonitorStep& step) const;
  [[nodiscard]] std::size_t bits_of_a_row() const;
  [[nodiscard]] std::vector<ExprId> read_rows(std::size_t count) const;
  void write_rows(const std::vector<ExprId>& rows, MonitorStep& step) const;

  Expressions& expressions_;
  const Obligation& asked_;
  ObligationId id_;
  const MonitorVariables& variables_;
  std::vector<AgentId> linked_;  // by shared actions to the B's, in increasing order
};

}  // namespace unplait
