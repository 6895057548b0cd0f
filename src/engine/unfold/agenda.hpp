// The possible extensions that wait for their turn. How they wait is a policy of the order.
//
// Invariant: no history is taken before a smaller one that is equivalent to it has been found.
#pragma once

#include <memory>

#include "engine/unfold/cutoffs.hpp"

namespace unplait::unfolding {

class Agenda {
public:
  virtual ~Agenda() = default;

  virtual void add(HistoryId id) = 0;
  /// Requires that one is waiting.
  virtual HistoryId take() = 0;
  /// Whether one is waiting that comes before any extension of the one last taken.
  [[nodiscard]] virtual bool has_peer() const = 0;
};

/// Buckets by size for an order that puts size first, and otherwise a heap.
[[nodiscard]] std::unique_ptr<Agenda> make_agenda(const CuttingContext& cutting,
                                                  const Histories& histories, Order& order,
                                                  const Cutoffs& cutoffs);

}  // namespace unplait::unfolding
