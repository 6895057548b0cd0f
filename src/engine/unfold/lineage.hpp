// The histories that others can build on, ranked in the order of their admission. Each hangs below
// its base, so they form a tree.
//
// It repeats what a search needs of `Histories`. Threads can so read it while that table grows.
#pragma once

#include <array>

#include "engine/unfold/histories.hpp"
#include "engine/unfold/safe_net.hpp"

namespace unplait::unfolding {

/// The empty history has rank 0. It is nobody's child, so 0 also ends a list of children.
using Rank = Id<struct RankTag>;

class alignas(64) Lineage {
public:
  struct Member {
    std::array<EnrichedId, 2> ends;  ///< Its first and last need, which mostly decide a test.
    HistoryId history;
    Rank older_sibling;  ///< Among those that hang on one condition of the base.
    Rank base;
    std::uint32_t first_need = 0;
    std::uint32_t consumed = 0;  ///< Its needs are the preset, the context, and what it closes.
    std::uint32_t inputs = 0;
    std::uint32_t needs = 0;
    std::uint32_t first_outside = 0;
    std::uint32_t outside = 0;
    std::uint32_t first_fresh = 0;
    std::uint32_t end_fresh = 0;

    [[nodiscard]] IdRange<EnrichedId> fresh() const { return {first_fresh, end_fresh}; }
  };

  struct Token {
    PlaceId place;
    Rank owner;
    EnrichedId source;  ///< The generating condition that is read, or else itself.
  };

  Lineage(const SafeNet& net, const Histories& histories) : net_{net}, histories_{histories} {}

  void add(HistoryId history, IdRange<EnrichedId> fresh);

  const Member& operator[](Rank rank) const { return members_[rank]; }
  const Token& operator[](EnrichedId id) const { return tokens_[id]; }
  /// A history hangs on the first condition of its base that it needs.
  [[nodiscard]] Rank newest_child(EnrichedId id) const { return children_[id]; }
  [[nodiscard]] bool is_reading(EnrichedId id) const { return tokens_[id].source != id; }
  [[nodiscard]] std::span<const EnrichedId> needs(const Member& member) const {
    return {needs_.begin() + member.first_need, member.needs};
  }
  /// The other events that the base lacks, each after those in its past.
  [[nodiscard]] std::span<const Rank> outside(const Member& member) const {
    return {outside_.begin() + member.first_outside, member.outside};
  }
  [[nodiscard]] Rank rank_of(HistoryId history) const { return ranks_[history]; }
  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] std::size_t conditions() const { return tokens_.size(); }

private:
  void describe(Member& member, Rank rank);

  const SafeNet& net_;
  const Histories& histories_;
  PagedTable<Rank, Member> members_;
  PagedTable<EnrichedId, Token> tokens_;
  PagedTable<EnrichedId, Rank> children_;
  PagedTable<HistoryId, Rank> ranks_;
  PagedVector<EnrichedId> needs_;
  PagedVector<Rank> outside_;
};

}  // namespace unplait::unfolding
