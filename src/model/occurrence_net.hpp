// A prefix of an unfolding as plain data: what queries encode, and what is written to files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/net.hpp"

namespace unplait {

using ConditionId = Id<struct ConditionTag>;
using EventId = Id<struct EventTag>;

struct Condition {
  PlaceId place;
  std::optional<EventId> producer;  ///< None for an initial token.
  std::vector<EventId> consumers;
  std::vector<EventId> readers;
};

struct ShownHistory {
  std::vector<EventId> events;  ///< In increasing order, with the one whose history it is.
  bool is_cutoff = false;
};

/// With read arcs an event has several histories, and each may or may not be a cut-off.
struct Event {
  TransitionId transition;
  std::vector<ConditionId> preset;
  std::vector<ConditionId> context;
  std::vector<ConditionId> postset;
  std::uint32_t histories = 0;
  std::uint32_t cutoffs = 0;
  /// The event whose history made this one's first cut-off; none stands for the initial marking.
  std::optional<EventId> partner;
  std::vector<ShownHistory> shown;  ///< For a drawing: its first histories, if it has several.

  [[nodiscard]] bool is_cutoff() const { return cutoffs == histories; }
};

/// An event comes after the producers of what it consumes and reads.
struct OccurrenceNet {
  std::string name;
  Table<PlaceId, std::string> place_names;
  Table<PlaceId, std::string> place_lanes;  ///< The process of each place, for a product.
  Table<TransitionId, std::string> transition_names;
  Table<ConditionId, Condition> conditions;
  Table<EventId, Event> events;
};

}  // namespace unplait
