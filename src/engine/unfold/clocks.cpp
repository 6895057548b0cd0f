#include "engine/unfold/clocks.hpp"

#include <algorithm>
#include <bit>

#include "base/hash.hpp"

namespace unplait::unfolding {
namespace {

constexpr std::size_t least_memos = 1024;
constexpr std::size_t nodes_per_memo = 8;
constexpr std::size_t memo_spread = 32;
constexpr std::uint8_t takes_token = 1;
constexpr std::uint8_t gives_token = 2;

/// Numbers the places depth first, so that those of one transition mostly share a small subtree.
Table<PlaceId, std::uint32_t> keys_by_nearness(const SafeNet& net) {
  Table<PlaceId, std::uint32_t> keys(net.places.size());
  Table<TransitionId, bool> seen(net.transitions.size());
  std::vector<TransitionId> open;
  std::size_t count = 0;
  const auto number = [&](PlaceId place) {
    if (keys[place] != 0) return;
    keys[place] = pool_position(2 * count++ + 1);
    for (const Taker taker : net.takers(place)) open.push_back(taker.transition);
  };
  for (const PlaceId start : net.places.ids()) {
    number(start);
    while (!open.empty()) {
      const TransitionId id = open.back();
      open.pop_back();
      if (seen[id]) continue;
      seen[id] = true;
      for (const PlaceId place : net.transitions[id].inputs) number(place);
      for (const PlaceId place : net.transitions[id].postset) number(place);
    }
  }
  return keys;
}

std::uint32_t half_width(std::uint32_t key) { return key & (~key + 1); }

/// The key of the smallest node that covers both.
std::uint32_t covering(std::uint32_t one, std::uint32_t other) {
  const std::uint32_t half = std::bit_floor((one ^ other) | half_width(one) | half_width(other));
  return (one & ~(half - 1)) | half;
}

}  // namespace

Clocks::Clocks(const SafeNet& net)
    : net_{net}, keys_{keys_by_nearness(net)}, stamps_{net}, arcs_(net.places.size()) {
  nodes_.add({});
  memos_.extend(least_memos);
}

ClockId Clocks::leaf(ClockId clock, PlaceId place) const {
  const std::uint32_t key = keys_[place];
  for (; clock != ClockId{} && !nodes_[clock].is_leaf(); ++work_) {
    clock = ClockId{nodes_[clock].parts[key > nodes_[clock].key ? 1 : 0]};
  }
  return nodes_[clock].key == key ? clock : ClockId{};
}

Clocks::State Clocks::at(ClockId clock, PlaceId place) const {
  const ClockId found = leaf(clock, place);
  return found == ClockId{} ? State{Stamps::root(place), {}} : nodes_[found].state();
}

inline std::uint32_t Clocks::key_above(ClockId one, ClockId other) const {
  return covering(nodes_[one].key, nodes_[other].key);
}

inline Clocks::Halves Clocks::halves(ClockId clock, std::uint32_t key) const {
  const Node& node = nodes_[clock];
  if (node.key == key) return {ClockId{node.parts[0]}, ClockId{node.parts[1]}};
  return node.key < key ? Halves{clock, {}} : Halves{ClockId{}, clock};
}

inline ClockId Clocks::branch(std::uint32_t key, Halves parts) {
  const Node& left = nodes_[parts[0]];
  const Node& right = nodes_[parts[1]];
  return nodes_.add({key,
                     {parts[0].index(), parts[1].index()},
                     left.events + right.events,
                     left.hash ^ right.hash});
}

/// The entry lies near those of nodes that are about as old as `newer`, since these are mostly
/// asked for together.
inline Clocks::Memo& Clocks::memo(ClockId older, ClockId newer) {
  return memos_[(newer.index() + scramble(older.index()) % memo_spread) & (memos_.size() - 1)];
}

bool Clocks::have_one_marking(ClockId one, ClockId other) const {
  if (one == other) return true;
  ++work_;
  // A leaf's hash is 0 exactly if its token is as at the start.
  if (nodes_[one].hash != nodes_[other].hash) return false;
  if (one == ClockId{}) std::swap(one, other);
  const std::uint32_t key = other == ClockId{} ? nodes_[one].key : key_above(one, other);
  if (key % 2 == 1) return true;
  const Halves first = halves(one, key);
  const Halves second = halves(other, key);
  return have_one_marking(first[0], second[0]) && have_one_marking(first[1], second[1]);
}

bool Clocks::leaves_agree(State one, State other) const {
  if (one.stamp == other.stamp) return true;
  if (stamps_[one.stamp].depth > stamps_[other.stamp].depth) std::swap(one, other);
  return stamps_.follows(other.stamp, one.stamp, one.readers);
}

bool Clocks::agree(ClockId one, ClockId other) {
  if (one > other) std::swap(one, other);
  if (one == other || one == ClockId{}) return true;
  work_ += 3;
  Memo& known = memo(one, other);
  if (known.one == one && known.other == other) return known.agrees;
  const std::uint32_t key = key_above(one, other);
  if (key % 2 == 1) return leaves_agree(nodes_[one].state(), nodes_[other].state());
  const Halves first = halves(one, key);
  const Halves second = halves(other, key);
  const bool agrees = agree(first[0], second[0]) && agree(first[1], second[1]);
  known = {one, other, {}, agrees};
  return agrees;
}

ClockId Clocks::join_leaves(ClockId one, ClockId other) {
  const State first = nodes_[one].state();
  const State second = nodes_[other].state();
  if (first.stamp != second.stamp) {
    return stamps_[first.stamp].depth > stamps_[second.stamp].depth ? one : other;
  }
  const ReadersId readers = stamps_.unite(first.readers, second.readers);
  if (readers == first.readers) return one;
  if (readers == second.readers) return other;
  Node united = nodes_[one];
  united.parts[1] = readers.index();
  united.events += stamps_[readers].weight - stamps_[first.readers].weight;
  return nodes_.add(united);
}

ClockId Clocks::join(ClockId one, ClockId other) {
  if (one > other) std::swap(one, other);
  if (one == other || one == ClockId{}) return other;
  work_ += 3;
  Memo& known = memo(one, other);
  if (known.one == one && known.other == other && known.joined != ClockId{}) return known.joined;
  const std::uint32_t key = key_above(one, other);
  if (key % 2 == 1) return join_leaves(one, other);
  const Halves first = halves(one, key);
  const Halves second = halves(other, key);
  const Halves parts{join(first[0], second[0]), join(first[1], second[1])};
  // Keeping a node where it can is what lets later operations skip it.
  const ClockId joined = parts == first ? one : parts == second ? other : branch(key, parts);
  known = {one, other, joined, true};
  return joined;
}

/// The leaves are in the order of their keys.
ClockId Clocks::overwrite(ClockId clock, std::span<const Node> leaves) {
  if (leaves.empty()) return clock;
  work_ += 3;
  std::uint32_t key = covering(leaves.front().key, leaves.back().key);
  if (clock != ClockId{}) key = covering(key, nodes_[clock].key);
  if (key % 2 == 1) return nodes_.add(leaves.front());
  const Halves parts = halves(clock, key);
  const auto middle = std::ranges::lower_bound(leaves, key, {}, &Node::key);
  return branch(key, {overwrite(parts[0], {leaves.begin(), middle}),
                      overwrite(parts[1], {middle, leaves.end()})});
}

std::optional<ClockId> Clocks::fire(ClockId before, TransitionId id, HistoryId history) {
  if (nodes_.size() > nodes_per_memo * memos_.size()) memos_.extend(memos_.size());
  const SafeTransition& transition = net_.transitions[id];
  leaves_.clear();
  const auto copy_leaf = [&](PlaceId place) -> Node& {
    const ClockId found = leaf(before, place);
    return leaves_.emplace_back(
        found != ClockId{} ? nodes_[found] : Node{keys_[place], {Stamps::root(place).index(), 0}});
  };
  bool safe = true;
  const auto change = [&](PlaceId place) {
    const std::uint8_t arcs = std::exchange(arcs_[place], 0);
    if (arcs == 0) return;
    Node& node = copy_leaf(place);
    const auto [stamp, readers] = node.state();
    const bool marked = (arcs & gives_token) != 0;
    safe = safe && (arcs != gives_token || !stamps_[stamp].marked);
    node.parts = {stamps_.add(stamp, history, readers, marked).index(), 0};
    node.events += leaves_.size() == 1 ? 1 : 0;
    const auto hash = static_cast<std::uint32_t>(scramble(node.key)) | 1U;
    node.hash = marked == net_.places[place].marked ? 0 : hash;
  };
  for (const PlaceId place : transition.preset()) arcs_[place] = takes_token;
  for (const PlaceId place : transition.postset) arcs_[place] |= gives_token;
  for (const PlaceId place : transition.preset()) change(place);
  for (const PlaceId place : transition.postset) change(place);
  if (!safe) return std::nullopt;

  for (const PlaceId place : transition.inputs.subspan(transition.consumed)) {
    if (net_.consumers(place).empty()) continue;  // nothing waits for this reader
    Node& node = copy_leaf(place);
    const bool is_home = leaves_.size() == 1;
    node.parts[1] = stamps_.add(history, node.state().readers, is_home).index();
    node.events += is_home ? 1 : 0;
  }
  std::ranges::sort(leaves_, {}, &Node::key);
  return overwrite(before, leaves_);
}

}  // namespace unplait::unfolding
