// The truths of formulas about the past at a step of one action, as conditions on the state before.
//
// Invariant: each agent keeps a bit for each past operator, which is about its own latest event. A
// step reads and writes only the bits of the agents that move. The one exception is the table of
// question/rank_table.hpp.
//
// Adsul, Gastin, Kulkarni and Weil, "An expressively complete local past propositional dynamic
// logic over Mazurkiewicz traces and its applications", LICS 2024.
// Checked by: CausalDifferentialTest.
#pragma once

#include "model/causal.hpp"
#include "question/monitor_variables.hpp"
#include "question/rank_table.hpp"

namespace unplait {

class PastTruths {
public:
  PastTruths(System& system, const EventFormulas& parts, MonitorVariables& variables)
      : truths(parts.size()), system_{system}, parts_{parts}, variables_{variables} {}

  /// Forgets the last step.
  void turn_to(ActionId action);
  /// Its operands must have their truths.
  void evaluate(EventFormulaId id);

  /// In increasing order.
  [[nodiscard]] const std::vector<AgentId>& movers() const { return movers_; }
  [[nodiscard]] bool moves(AgentId agent) const;
  [[nodiscard]] bool is_step_of(EventFormulaId actions) const;

  void assign(ExprId target, ExprId value);
  /// What the step does to the monitor, with these assignments in place of those to their targets.
  [[nodiscard]] std::vector<Update> effect(const Update& instead = {}) const;

  Table<EventFormulaId, ExprId> truths;

private:
  ExprId truth_of(EventFormulaId id);

  System& system_;
  const EventFormulas& parts_;
  MonitorVariables& variables_;
  std::map<EventFormulaId, RankTable> tables_;
  ActionId action_;
  std::vector<AgentId> movers_;
  Update update_;
  Update afterwards_;
};

}  // namespace unplait
