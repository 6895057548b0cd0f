// The histories of a contextual unfolding, as one shared graph.
//
// A history of an event is a configuration in which every other event must come before it. It is
// stored as its transition and its parents, which are enriched conditions: pairs of a condition
// and a history that generated or read it. Following parents recovers the whole configuration.
// Without read arcs an event has one history, its local configuration.
//
// Invariant: a history's id is greater than those of the histories within it.
//
// Baldan et al., "Efficient unfolding of contextual Petri nets", TCS 449 (2012).
#pragma once

#include <span>

#include "base/pages.hpp"
#include "model/occurrence_net.hpp"

namespace unplait::unfolding {

using HistoryId = Id<struct HistoryTag>;
using EnrichedId = Id<struct EnrichedTag>;
using MarkingId = Id<struct MarkingTag>;

template <class Key, class Row>
using PagedTable = Table<Key, Row, PagedVector<Row>>;

struct History {
  TransitionId transition;
  std::uint32_t size = 0;   ///< Its number of events.
  std::uint32_t level = 0;  ///< The length of its longest chain of events.
  MarkingId marking;
  std::uint32_t first_parent = 0;
  std::uint32_t parent_count = 0;
  HistoryId base;  ///< The parent that was admitted last.
  std::uint32_t first_outside = 0;
};

/// A history that has been found, and is not yet stored.
struct Extension {
  TransitionId transition;
  HistoryId base;
  std::uint32_t size = 1;
  std::uint32_t level = 1;
  /// One generating condition for each input of the transition, in that order, and then the
  /// reading conditions that make its consumed conditions compound.
  std::span<const EnrichedId> parents;
  /// These two may be left out: all its readers of what it consumes, and its other events that the
  /// base lacks.
  std::span<const EnrichedId> closed;
  std::span<const HistoryId> outside;
};

struct EnrichedCondition {
  HistoryId history;
  PlaceId place;
  bool reading = false;  ///< Otherwise generating.
};

class Histories {
public:
  /// Holds no event, and generates the initial conditions.
  static constexpr HistoryId empty{0};

  Histories() { histories_.add({}); }

  HistoryId add(const Extension& extension, MarkingId marking);
  EnrichedId add(const EnrichedCondition& condition) { return conditions_.add(condition); }

  const History& operator[](HistoryId id) const { return histories_[id]; }
  const EnrichedCondition& operator[](EnrichedId id) const { return conditions_[id]; }
  [[nodiscard]] std::span<const EnrichedId> parents(HistoryId id) const {
    return {parents_.begin() + histories_[id].first_parent, histories_[id].parent_count};
  }
  /// These two are as the extension gave them.
  [[nodiscard]] std::span<const EnrichedId> closed(HistoryId id) const {
    const HistoryId next{id.index() + 1};
    return {
        parents_.begin() + histories_[id].first_parent + histories_[id].parent_count,
        next.index() < size() ? parents_.begin() + histories_[next].first_parent : parents_.end()};
  }
  [[nodiscard]] std::span<const HistoryId> outside(HistoryId id) const {
    const HistoryId next{id.index() + 1};
    return {
        outside_.begin() + histories_[id].first_outside,
        next.index() < size() ? outside_.begin() + histories_[next].first_outside : outside_.end()};
  }
  [[nodiscard]] std::size_t size() const { return histories_.size(); }
  [[nodiscard]] std::size_t enriched_conditions() const { return conditions_.size(); }

  [[nodiscard]] std::uint32_t level_after(std::span<const EnrichedId> parents) const;
  /// The non-empty histories within those of the conditions, by level.
  [[nodiscard]] std::vector<HistoryId> within(std::span<const EnrichedId> conditions) const;

private:
  PagedTable<HistoryId, History> histories_;
  PagedTable<EnrichedId, EnrichedCondition> conditions_;
  PagedVector<EnrichedId> parents_;
  PagedVector<HistoryId> outside_;
};

/// A position in a pool. Ids and positions have 32 bits; a prefix that needs more is a limit.
[[nodiscard]] inline std::uint32_t pool_position(std::size_t position) {
  if (position >= std::size_t{1} << 31) throw Obstacle{"the prefix is too large to index"};
  return static_cast<std::uint32_t>(position);
}

}  // namespace unplait::unfolding
