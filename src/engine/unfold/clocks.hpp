// Configurations as vector clocks: for each place, its last stamp and the readers since.
//
// Two configurations can grow into one exactly when, at each place, one's stamp follows the
// other's and closes its readers. Their union then has the later stamp of each place.
//
// A clock is a persistent Patricia tree, without the places that are still in their initial state.
// An operation on two clocks skips the subtrees that they share, and those that it has met before.
// So its cost need not follow the events in which they differ. Each node sums the events and hashes
// the marking below it. An event is counted at one place, its home.
//
// Okasaki and Gill, "Fast mergeable integer maps", Workshop on ML 1998.
// Checked by: UnfolderDifferentialTest.EachMethodBuildsThePrefixOfTheDefinition.
#pragma once

#include <array>
#include <optional>

#include "engine/unfold/stamps.hpp"

namespace unplait::unfolding {

/// 0 is the empty configuration.
using ClockId = Id<struct ClockTag>;

class Clocks {
public:
  struct State {
    StampId stamp;
    ReadersId readers;
  };
  struct Level {
    std::size_t nodes;
    Stamps::Level stamps;
  };

  explicit Clocks(const SafeNet& net);

  [[nodiscard]] const Stamps& stamps() const { return stamps_; }
  [[nodiscard]] State at(ClockId clock, PlaceId place) const;
  [[nodiscard]] std::uint32_t events(ClockId clock) const { return nodes_[clock].events; }
  [[nodiscard]] std::uint32_t marking_hash(ClockId clock) const { return nodes_[clock].hash; }
  [[nodiscard]] bool have_one_marking(ClockId one, ClockId other) const;

  bool agree(ClockId one, ClockId other);
  /// Requires that they agree.
  ClockId join(ClockId one, ClockId other);
  /// Adds the history's own event. Nothing if that gives a place a second token.
  std::optional<ClockId> fire(ClockId before, TransitionId id, HistoryId history);

  /// Only what `fire` has made can be undone.
  [[nodiscard]] Level level() const { return {nodes_.size(), stamps_.level()}; }
  void undo(Level to) {
    nodes_.shrink_to(to.nodes);
    stamps_.undo(to.stamps);
  }
  [[nodiscard]] std::uint64_t work() const { return work_ + stamps_.work(); }

private:
  /// A place has an odd key. A node's key lies between its halves, and its lowest bit is their
  /// width.
  struct Node {
    std::uint32_t key = 0;
    std::array<std::uint32_t, 2> parts{};  ///< Two clocks, or in a leaf a State.
    std::uint32_t events = 0;
    std::uint32_t hash = 0;  ///< Of the places whose token is not as at the start.

    [[nodiscard]] bool is_leaf() const { return key % 2 == 1; }
    [[nodiscard]] State state() const { return {StampId{parts[0]}, ReadersId{parts[1]}}; }
  };
  struct Memo {
    ClockId one;
    ClockId other;
    ClockId joined;  ///< 0 if it has not been asked for.
    bool agrees = false;
  };
  using Halves = std::array<ClockId, 2>;

  [[nodiscard]] ClockId leaf(ClockId clock, PlaceId place) const;
  [[nodiscard]] std::uint32_t key_above(ClockId one, ClockId other) const;
  [[nodiscard]] Halves halves(ClockId clock, std::uint32_t key) const;
  ClockId branch(std::uint32_t key, Halves parts);
  Memo& memo(ClockId older, ClockId newer);
  [[nodiscard]] bool leaves_agree(State one, State other) const;
  ClockId join_leaves(ClockId one, ClockId other);
  ClockId overwrite(ClockId clock, std::span<const Node> leaves);

  const SafeNet& net_;
  Table<PlaceId, std::uint32_t> keys_;
  Stamps stamps_;
  Stack<ClockId, Node> nodes_;
  PagedVector<Memo> memos_;
  std::vector<Node> leaves_;
  Table<PlaceId, std::uint8_t> arcs_;  // of the transition that is being fired
  mutable std::uint64_t work_ = 0;
};

}  // namespace unplait::unfolding
