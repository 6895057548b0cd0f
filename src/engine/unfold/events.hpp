// The events and conditions of the prefix. Histories with the same transition and the same input
// conditions belong to one event.
#pragma once

#include <optional>

#include "base/context.hpp"
#include "base/id_set.hpp"
#include "engine/unfold/cutoffs.hpp"
#include "engine/unfold/safe_net.hpp"

namespace unplait::unfolding {

class Events {
public:
  /// The initial conditions come first, in the order of their places.
  Events(const SafeNet& net, const Histories& histories);

  /// Adds a history to its event. Its enriched conditions, if it has any, must be the next ones.
  void admit(HistoryId history);

  [[nodiscard]] std::size_t histories() const { return admitted_.size(); }
  [[nodiscard]] std::size_t events() const { return events_.size(); }
  [[nodiscard]] std::size_t conditions() const { return conditions_; }

  /// For each transition, the first history that was admitted for it.
  [[nodiscard]] Table<TransitionId, std::optional<HistoryId>> first_histories() const;

  /// `net` is the one that the safe net was made from, and gives the names.
  [[nodiscard]] OccurrenceNet occurrence_net(const Net& net, const Cutoffs& cutoffs) const;
  /// Spells out the first few histories of each event that has several.
  void annotate(OccurrenceNet& prefix, const Cutoffs& cutoffs, const Context& context) const;

private:
  struct Record {
    HistoryId first_history;
    ConditionId first_output;
  };
  struct Admission {
    HistoryId history;
    EventId event;
  };

  /// The first few events with one newest input are in a list, which is near in memory. Only the
  /// others are hashed. Links are one more than the event's id.
  struct Listed {
    std::uint32_t hash;
    std::uint32_t next;
  };

  [[nodiscard]] EventId event_of(HistoryId history);
  void add_event(const Record& record, OccurrenceNet& prefix) const;

  const SafeNet& net_;
  const Histories& histories_;
  PagedTable<EventId, Record> events_;
  PagedVector<Admission> admitted_;
  PagedTable<EnrichedId, ConditionId> plain_;  // each without its history
  PagedTable<ConditionId, std::uint32_t> lists_;
  PagedTable<EventId, Listed> listed_;
  IdSet<EventId> index_;
  std::size_t conditions_ = 0;
};

}  // namespace unplait::unfolding
