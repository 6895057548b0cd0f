// Evaluates event formulas on the partial order of one run, by their definitions and with no
// monitor.
//
// An infinite run is unrolled. From some turn of its loop on, each formula has the same truths in
// every turn. That turn gets enough of its future to be judged, and later ones repeat it.
// Checked by: CausalDifferentialTest and FutureDifferentialTest.
#pragma once

#include "check/causal_order.hpp"
#include "evidence/claim.hpp"
#include "model/causal.hpp"

namespace unplait {

class EventTruths {
public:
  /// The run must replay. Without a loop it ends. Throws an Obstacle if it is too long to unroll.
  EventTruths(const System& system, const EventFormulas& parts, const Lasso& run);

  [[nodiscard]] std::size_t events() const { return steps_.size(); }
  [[nodiscard]] const CausalOrder& order() const { return order_; }
  [[nodiscard]] const std::vector<bool>& operator[](EventFormulaId id) const { return truths_[id]; }
  [[nodiscard]] bool moves(AgentId agent, std::size_t event) const;
  [[nodiscard]] std::vector<std::size_t> events_where(EventFormulaId part) const;
  /// Of a chain of events.
  [[nodiscard]] std::optional<std::size_t> next_after(const std::vector<std::size_t>& chain,
                                                      std::size_t event) const;

private:
  [[nodiscard]] std::optional<std::size_t> last_before(const std::vector<std::size_t>& chain,
                                                       std::size_t event) const;
  [[nodiscard]] std::vector<std::size_t> outermost(EventFormulaId part, bool first) const;
  void fill(const EventFormula& part, std::vector<bool>& result) const;
  void fill_along_agent(const EventFormula& part, std::vector<bool>& result) const;

  const System& system_;
  std::size_t judged_ = 0;  // the events whose future is long enough
  std::vector<Step> steps_;
  CausalOrder order_;
  Table<EventFormulaId, std::vector<bool>> truths_;
};

}  // namespace unplait
