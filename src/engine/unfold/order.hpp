// The adequate orders on histories.
//
// `total`: the history with fewer events is the smaller, and then the one with more occurrences of
// the first transition on which they differ. With equal Parikh vectors, the first Foata level that
// differs decides: the one with fewer events is smaller, and then the same rule applies within it.
//
// `silex` and `sizes` look at the word of transitions of each sequential unit. `silex` takes the
// first unit whose words differ: the shorter word is smaller, and then the lexicographically
// smaller. `sizes` compares all lengths before any word.
//
// No vector is stored. Events that both histories contain cancel out, levels included, and form a
// common prefix of each unit's words. So a comparison walks only their symmetric difference.
//
// Esparza, Römer and Vogler, "An improvement of McMillan's unfolding algorithm", FMSD 20 (2002);
// Esparza and Römer, "An unfolding algorithm for synchronous products of transition systems",
// CONCUR 1999. Checked by: UnfoldDifferentialTest.PrefixHasExactlyTheHistoriesOfTheDefinition.
#pragma once

#include <array>
#include <vector>

#include "engine/unfold/cutting_context.hpp"

namespace unplait::unfolding {

class Order {
public:
  /// `transitions` counts those of the safe net.
  Order(AdequateOrder kind, const Histories& histories, const Net& net, std::size_t transitions);

  [[nodiscard]] bool precedes(HistoryId one, HistoryId other) {
    if (is_for_products(kind_)) return precedes_by_units(one, other);
    const std::uint32_t first = histories_[one].size;
    const std::uint32_t second = histories_[other].size;
    if (first != second || one == other) return first < second;
    return kind_ == AdequateOrder::total && precedes_at_one_size(one, other);
  }
  /// The events of a history that its base lacks, each after those in its past.
  void list_beyond_base(HistoryId id, std::vector<HistoryId>& events);

private:
  /// An event that only one of the histories has: +1 for the first, -1 for the second.
  struct Difference {
    HistoryId history;
    std::uint32_t level;
    TransitionId transition;
    int sign;
  };

  bool precedes_at_one_size(HistoryId one, HistoryId other);
  bool precedes_by_units(HistoryId one, HistoryId other);
  bool follow_bases(HistoryId one, HistoryId other);
  void find_differences(HistoryId one, HistoryId other);
  /// The surplus of the first transition that has one, or 0.
  int first_surplus(std::span<const Difference> differences);

  AdequateOrder kind_;
  const Histories& histories_;
  Table<TransitionId, int> surplus_;
  Table<TransitionId, std::vector<AgentId>> units_;
  Table<AgentId, std::array<std::vector<TransitionId>, 2>> words_;  // last letter first
  std::vector<AgentId> touched_;
  PagedVector<std::uint8_t> sides_;
  std::vector<HistoryId> frontier_;
  std::vector<Difference> differences_;  // each before the events in its past
};

}  // namespace unplait::unfolding
