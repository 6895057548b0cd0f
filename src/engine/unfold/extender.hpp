// Finds the histories that new ones make possible. There are two methods, which find the same.
//
// A history is a pairwise concurrent choice of one generating condition for each input, and of
// readers of the consumed ones. A consumed condition with its readers is a compound condition.
//
// Invariant: each history is found once. Its readers are chosen so that no other parent contains
// one, which makes the choice unique, and it is found from its base, the parent admitted last.
//
// Baldan et al., "Efficient unfolding of contextual Petri nets", TCS 449 (2012). That algorithm
// stores every compound condition; here one is formed only for a transition that can use it.
// Checked by: UnfolderDifferentialTest.EachMethodBuildsThePrefixOfTheDefinition.
#pragma once

#include <vector>

#include "engine/unfold/histories.hpp"

namespace unplait::unfolding {

class ExtensionSink {
public:
  virtual ~ExtensionSink() = default;

  /// False if the extension is to be left out.
  virtual bool accepts(const Extension& extension) = 0;
  /// New markings get consecutive ids.
  virtual void add(const Extension& extension, MarkingId marking) = 0;
  /// A place has two tokens once the cut is marked and `last` has fired that many times.
  virtual void report_second_token(std::span<const EnrichedId> cut, TransitionId last,
                                   std::size_t times) = 0;
  [[nodiscard]] virtual bool stopped() const = 0;
  /// Does now what it would do after the batch, since other threads are busy with the search.
  virtual void work_ahead() = 0;
};

class Extender {
public:
  virtual ~Extender() = default;

  /// Takes each history that is admitted, with its enriched conditions. A cut-off has none.
  virtual void enter(HistoryId history, IdRange<EnrichedId> fresh) = 0;
  /// Gives the sink the extensions of what was entered since the last call, in that order.
  virtual void extend(ExtensionSink& sink) = 0;
  [[nodiscard]] virtual std::vector<PlaceId> marked_after(HistoryId history) const = 0;
  /// The steps taken so far, of a few nanoseconds each. It does not depend on the threads.
  [[nodiscard]] virtual std::uint64_t work() const = 0;
};

}  // namespace unplait::unfolding
