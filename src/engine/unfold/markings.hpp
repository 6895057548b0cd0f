// The markings that histories reach, each stored once.
//
// A marking is never recomputed from a whole history. In a safe net firing a transition flips a
// fixed set of places, so a draft starts from a parent's marking and flips for the few events that
// the parent lacks. Its hash follows by exclusive or, and a match is confirmed bit for bit.
#pragma once

#include <vector>

#include "base/id_set.hpp"
#include "engine/unfold/histories.hpp"
#include "engine/unfold/safe_net.hpp"

namespace unplait::unfolding {

class Markings {
public:
  static constexpr MarkingId initial{0};

  explicit Markings(const SafeNet& net);

  void start_draft(MarkingId from);
  void flip(TransitionId transition);
  /// After the flip of a history's last transition: whether it marked a place that was marked.
  [[nodiscard]] bool draft_is_unsafe(TransitionId last) const;
  /// New markings get consecutive ids.
  MarkingId store_draft();

  [[nodiscard]] std::vector<PlaceId> places(MarkingId id) const;
  [[nodiscard]] std::size_t words() const { return draft_.size(); }

private:
  using Word = std::uint64_t;

  [[nodiscard]] const Word* record(MarkingId id) const {
    return records_.begin() + id.index() * draft_.size();
  }
  void flip(PlaceId place);

  const SafeNet& net_;
  std::vector<Word> draft_;  // the hash, then a bit for each place
  Table<PlaceId, Word> keys_;
  PagedVector<Word> records_;
  std::size_t count_ = 0;
  IdSet<MarkingId> index_;
};

}  // namespace unplait::unfolding
