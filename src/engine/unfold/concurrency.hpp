// What is concurrent with one history: its cut, and the conditions of its row. The row has the
// older histories that it neither contains nor conflicts with. No relation is stored.
//
// A history Y is in the row of H exactly when all that Y needs is in the cut of H or comes from
// that row, and Y contains each reader in H of what it consumes. If Y is older than the base of H,
// it is in the base's row. If not, it hangs on a condition of the cut or of the row of H. So a row
// is the base's, filtered, and then grown along the lineage.
//
// Invariant: a history is tested after all those within it. A visit writes nothing that is shared,
// and reads only the base's snapshot, which can go once the base's children have been visited.
//
// The test is Fact II of Schwoon, "Towards an efficient contextual unfolder" (ACTS III, 2011), read
// from the older side. Checked by: UnfolderDifferentialTest.
#pragma once

#include <vector>

#include "engine/unfold/lineage.hpp"

namespace unplait::unfolding {

/// What a history leaves to its children.
struct Snapshot {
  std::span<const EnrichedId> cut;       ///< Generating conditions.
  std::span<const EnrichedId> readings;  ///< Its own readers of those.
  std::span<const Rank> row;             ///< In increasing order.
};

class Concurrency {
public:
  Concurrency(const SafeNet& net, const Lineage& lineage);

  /// Turns to this history. Returns the number of steps that it took.
  std::size_t visit(Rank rank, const Snapshot& base);
  [[nodiscard]] Snapshot snapshot() const { return {cut_, readings_, row_}; }

  /// Whether the cut or the row has a generating condition of the place.
  [[nodiscard]] bool offers(PlaceId place) const { return offered_[place] != 0; }
  [[nodiscard]] bool cut_offers(PlaceId place) const { return (offered_[place] & in_cut) != 0; }
  [[nodiscard]] bool row_offers(PlaceId place) const { return (offered_[place] & in_row) != 0; }
  [[nodiscard]] EnrichedId of_cut(PlaceId place) const { return cut_[places_[place].slot]; }

  /// Visits the row's generating conditions of the place.
  template <class Visit>
  void for_each_of_row(PlaceId place, Visit visit) const {
    follow(places_[place].generating, visit);
  }
  /// Visits the reading conditions, of the cut and of the row, on a generating one.
  template <class Visit>
  void for_each_reading(EnrichedId source, Visit visit) const {
    follow(places_[lineage_[source].place].reading, [&](EnrichedId id) {
      if (lineage_[id].source == source) visit(id);
    });
  }
  [[nodiscard]] bool is_read(PlaceId place) const { return places_[place].reading != 0; }

private:
  static constexpr std::uint8_t in_cut = 1;
  static constexpr std::uint8_t in_row = 2;

  struct AtPlace {
    std::uint32_t slot = 0;        ///< In the cut.
    std::uint32_t generating = 0;  ///< The heads of two chains of links.
    std::uint32_t reading = 0;
    std::uint32_t cut_readers = 0;
  };
  struct Link {
    EnrichedId condition;
    std::uint32_t next;
  };

  template <class Visit>
  void follow(std::uint32_t at, Visit visit) const {
    for (; at != 0; at = links_[at].next) visit(links_[at].condition);
  }

  void forget_links();
  void load_cut(std::span<const EnrichedId> cut);
  void lift(EnrichedId id);
  void put(EnrichedId id, std::uint32_t slot);
  void fire(const Lineage::Member& member);
  void link_readings();

  [[nodiscard]] bool belongs(const Lineage::Member& member) const;
  [[nodiscard]] bool has_all_readers(const Lineage::Member& member) const;
  void add_to_row(Rank rank);
  void test_children(EnrichedId id);

  const Lineage& lineage_;
  Rank rank_;
  Rank base_;
  std::size_t tests_ = 0;

  std::vector<EnrichedId> cut_;  // an event's outputs take the slots of its inputs
  std::vector<EnrichedId> readings_;
  std::vector<Rank> row_;
  PagedTable<EnrichedId, std::uint8_t> where_;
  Table<PlaceId, std::uint8_t> offered_;
  Table<PlaceId, AtPlace> places_;
  std::vector<Link> links_{1};
  std::vector<std::uint32_t> slots_;
  std::vector<Rank> passed_;  // a heap of those that belong, and are not yet in the row
};

}  // namespace unplait::unfolding
