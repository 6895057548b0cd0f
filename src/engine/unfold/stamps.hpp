// What happens to each place, as a tree of stamps. A stamp is the state of a place after a history
// that changes it, and its parent is the state before. The roots are the initial states.
//
// Invariant: while the net is safe, the events of a configuration that change one place are
// causally ordered. So a configuration has one path of each tree, and one set of readers at its
// end.
#pragma once

#include "engine/unfold/histories.hpp"
#include "engine/unfold/safe_net.hpp"

namespace unplait::unfolding {

using StampId = Id<struct StampTag>;
/// A list of histories, the greatest id first. Lists share their tails, and 0 is the empty one.
using ReadersId = Id<struct ReadersTag>;

/// A table whose newest rows can be taken back.
template <class Key, class Row>
class Stack {
public:
  Key add(const Row& row) {
    const Key id{pool_position(size_)};
    rows_.extend_to(++size_);
    rows_[id] = row;
    return id;
  }
  void shrink_to(std::size_t size) { size_ = size; }
  const Row& operator[](Key id) const { return rows_[id]; }
  [[nodiscard]] std::size_t size() const { return size_; }

private:
  PagedTable<Key, Row> rows_;
  std::size_t size_ = 0;
};

class Stamps {
public:
  struct Stamp {
    StampId parent;
    StampId jump;  ///< An ancestor, spaced so that any is reached in logarithmic time.
    std::uint32_t depth = 0;
    HistoryId history;
    ReadersId closed;  ///< The readers of the parent that come before it.
    bool marked = false;
  };
  struct Reader {
    HistoryId history;
    ReadersId rest;
    std::uint32_t weight = 0;  ///< How many events of the list are counted at this place.
  };
  struct Level {
    std::size_t stamps;
    std::size_t readers;
  };

  explicit Stamps(const SafeNet& net);

  [[nodiscard]] static StampId root(PlaceId place) { return StampId{place.index()}; }
  const Stamp& operator[](StampId id) const { return stamps_[id]; }
  const Reader& operator[](ReadersId id) const { return readers_[id]; }
  [[nodiscard]] std::size_t size() const { return stamps_.size(); }

  StampId add(StampId parent, HistoryId history, ReadersId closed, bool marked);
  /// Whether `later` descends from `earlier`, by a step that comes after all these readers.
  [[nodiscard]] bool follows(StampId later, StampId earlier, ReadersId readers) const;

  /// The history must be newer than the rest.
  ReadersId add(HistoryId history, ReadersId rest, bool counted) {
    return readers_.add({history, rest, readers_[rest].weight + (counted ? 1 : 0)});
  }
  [[nodiscard]] bool contains(ReadersId readers, HistoryId history) const;
  ReadersId unite(ReadersId one, ReadersId other);

  [[nodiscard]] Level level() const { return {stamps_.size(), readers_.size()}; }
  void undo(Level to) {
    stamps_.shrink_to(to.stamps);
    readers_.shrink_to(to.readers);
  }
  [[nodiscard]] std::uint64_t work() const { return work_; }

private:
  [[nodiscard]] bool includes(ReadersId whole, ReadersId part) const;

  Stack<StampId, Stamp> stamps_;
  Stack<ReadersId, Reader> readers_;
  std::vector<ReadersId> merged_;
  mutable std::uint64_t work_ = 0;
};

}  // namespace unplait::unfolding
