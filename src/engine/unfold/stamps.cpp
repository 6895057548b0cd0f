#include "engine/unfold/stamps.hpp"

namespace unplait::unfolding {

Stamps::Stamps(const SafeNet& net) {
  for (const PlaceId place : net.places.ids()) {
    stamps_.add({.parent = root(place), .jump = root(place), .marked = net.places[place].marked});
  }
  readers_.add({});
}

StampId Stamps::add(StampId parent, HistoryId history, ReadersId closed, bool marked) {
  const Stamp& above = stamps_[parent];
  const Stamp& far = stamps_[above.jump];
  const bool doubles = above.depth - far.depth == far.depth - stamps_[far.jump].depth;
  return stamps_.add(
      {parent, doubles ? far.jump : parent, above.depth + 1, history, closed, marked});
}

bool Stamps::follows(StampId later, StampId earlier, ReadersId readers) const {
  const std::uint32_t depth = stamps_[earlier].depth + 1;
  while (stamps_[later].depth > depth) {
    const Stamp& stamp = stamps_[later];
    later = stamps_[stamp.jump].depth >= depth ? stamp.jump : stamp.parent;
    ++work_;
  }
  return stamps_[later].parent == earlier && includes(stamps_[later].closed, readers);
}

bool Stamps::contains(ReadersId readers, HistoryId history) const {
  for (; readers_[readers].history > history; ++work_) readers = readers_[readers].rest;
  return readers_[readers].history == history;
}

bool Stamps::includes(ReadersId whole, ReadersId part) const {
  for (; part != ReadersId{} && part != whole; whole = readers_[whole].rest, ++work_) {
    if (readers_[whole].history < readers_[part].history) return false;
    if (readers_[whole].history == readers_[part].history) part = readers_[part].rest;
  }
  return true;
}

ReadersId Stamps::unite(ReadersId one, ReadersId other) {
  if (includes(one, other)) return one;
  if (includes(other, one)) return other;
  merged_.clear();
  while (one != other && one != ReadersId{} && other != ReadersId{}) {
    if (readers_[one].history < readers_[other].history) std::swap(one, other);
    if (readers_[one].history == readers_[other].history) other = readers_[other].rest;
    merged_.push_back(std::exchange(one, readers_[one].rest));
  }
  work_ += merged_.size();
  ReadersId result = one == ReadersId{} ? other : one;
  for (; !merged_.empty(); merged_.pop_back()) {
    const Reader reader = readers_[merged_.back()];
    result = add(reader.history, result, reader.weight > readers_[reader.rest].weight);
  }
  return result;
}

}  // namespace unplait::unfolding
