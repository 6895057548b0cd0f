#include "engine/unfold/concurrency.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

namespace unplait::unfolding {
namespace {

constexpr std::size_t slots_per_step = 8;
constexpr std::size_t small_cut = 16;  // quicker to load than to compare
constexpr EnrichedId vacant{~std::uint32_t{0}};

}  // namespace

Concurrency::Concurrency(const SafeNet& net, const Lineage& lineage)
    : lineage_{lineage}, offered_(net.places.size()), places_(net.places.size()) {}

std::size_t Concurrency::visit(Rank rank, const Snapshot& base) {
  const Lineage::Member& member = lineage_[rank];
  rank_ = rank;
  base_ = member.base;
  tests_ = base.row.size() + base.readings.size() + base.cut.size() / 4;
  where_.extend_to(lineage_.conditions());
  forget_links();
  load_cut(base.cut);
  readings_.assign(base.readings.begin(), base.readings.end());
  for (const Rank earlier : lineage_.outside(member)) fire(lineage_[earlier]);
  fire(member);
  link_readings();

  row_.clear();
  for (const Rank other : base.row) {
    if (belongs(lineage_[other])) add_to_row(other);
  }
  for (const std::vector<EnrichedId>* part : {&cut_, &readings_}) {
    for (const EnrichedId id : *part) {
      if (lineage_.newest_child(id) > base_) test_children(id);
    }
  }
  while (!passed_.empty()) {
    std::ranges::pop_heap(passed_, std::greater{});
    const Rank other = passed_.back();
    passed_.pop_back();
    add_to_row(other);
  }
  return tests_ + links_.size();
}

void Concurrency::forget_links() {
  for (const Link& link : std::span{links_}.subspan(1)) {
    const PlaceId place = lineage_[link.condition].place;
    where_[link.condition] = 0;
    offered_[place] &= in_cut;
    places_[place] = {places_[place].slot};
  }
  links_.resize(1);
}

inline void Concurrency::lift(EnrichedId id) {
  where_[id] = 0;
  offered_[lineage_[id].place] = 0;
}

inline void Concurrency::put(EnrichedId id, std::uint32_t slot) {
  const PlaceId place = lineage_[id].place;
  cut_[slot] = id;
  places_[place].slot = slot;
  where_[id] = in_cut;
  offered_[place] = in_cut;
}

/// Histories that are admitted in turn are mostly near each other, so few slots differ.
void Concurrency::load_cut(std::span<const EnrichedId> cut) {
  const std::size_t common = cut.size() <= small_cut ? 0 : std::min(cut.size(), cut_.size());
  if (slots_.size() < common) slots_.resize(common);
  std::uint32_t* changed = slots_.data();
  const EnrichedId* held = cut_.data();
  for (std::size_t from = 0; from < common; from += slots_per_step) {
    const std::size_t to = std::min(from + slots_per_step, common);
    if (to == from + slots_per_step &&
        std::memcmp(held + from, &cut[from], slots_per_step * sizeof(EnrichedId)) == 0)
      continue;
    for (std::size_t slot = from; slot < to; ++slot) {
      *changed = static_cast<std::uint32_t>(slot);
      changed += held[slot] != cut[slot] ? 1 : 0;
    }
  }
  const std::span<const std::uint32_t> slots{slots_.data(), changed};
  for (const std::uint32_t slot : slots) lift(cut_[slot]);
  for (std::size_t slot = common; slot < cut_.size(); ++slot) lift(cut_[slot]);
  cut_.resize(cut.size());
  for (const std::uint32_t slot : slots) put(cut[slot], slot);
  for (auto slot = static_cast<std::uint32_t>(common); slot < cut.size(); ++slot) {
    put(cut[slot], slot);
  }
}

void Concurrency::fire(const Lineage::Member& member) {
  const auto preset = lineage_.needs(member).first(member.consumed);
  if (slots_.size() < preset.size()) slots_.resize(preset.size());
  std::uint32_t* end = slots_.data();
  for (const EnrichedId id : preset) {
    *end++ = places_[lineage_[id].place].slot;
    lift(id);
  }
  const std::uint32_t* next = slots_.data();
  for (const EnrichedId id : member.fresh()) {
    if (lineage_.is_reading(id)) {
      readings_.push_back(id);
    } else if (next != end) {
      put(id, *next++);
    } else {
      cut_.emplace_back();
      put(id, static_cast<std::uint32_t>(cut_.size() - 1));
    }
  }
  const std::span<const std::uint32_t> spare{next, static_cast<std::size_t>(end - next)};
  for (const std::uint32_t slot : spare) cut_[slot] = vacant;
  for (const std::uint32_t slot : spare) {
    while (!cut_.empty() && cut_.back() == vacant) cut_.pop_back();
    if (slot >= cut_.size()) continue;
    put(cut_.back(), slot);
    cut_.pop_back();
  }
}

void Concurrency::link_readings() {
  std::erase_if(readings_, [&](EnrichedId id) { return where_[lineage_[id].source] == 0; });
  for (const EnrichedId id : readings_) {
    AtPlace& place = places_[lineage_[id].place];
    where_[id] = in_cut;
    ++place.cut_readers;
    links_.push_back({id, std::exchange(place.reading, static_cast<std::uint32_t>(links_.size()))});
  }
}

inline bool Concurrency::belongs(const Lineage::Member& member) const {
  if (where_[member.ends[0]] * where_[member.ends[1]] == 0) return false;
  for (std::size_t at = 1; at + 1 < member.needs; ++at) {
    if (where_[lineage_.needs(member)[at]] == 0) return false;
  }
  if (readings_.empty()) return true;
  // An event that only reads leaves its inputs marked, even when it is within the history.
  return where_[member.fresh()[0]] == 0 && has_all_readers(member);
}

/// A reader of a consumed condition must come first, so a history that lacks one is in conflict.
bool Concurrency::has_all_readers(const Lineage::Member& member) const {
  const auto needs = lineage_.needs(member);
  std::size_t missing = 0;
  for (const EnrichedId id : needs.first(member.consumed)) {
    if (where_[id] == in_cut) missing += places_[lineage_[id].place].cut_readers;
  }
  for (const EnrichedId id : needs.subspan(member.inputs)) missing -= where_[id] == in_cut ? 1 : 0;
  return missing == 0;
}

inline void Concurrency::add_to_row(Rank rank) {
  const Lineage::Member& member = lineage_[rank];
  row_.push_back(rank);
  for (const EnrichedId id : member.fresh()) {
    const Lineage::Token token = lineage_[id];
    const bool reading = token.source != id;
    std::uint32_t& head = reading ? places_[token.place].reading : places_[token.place].generating;
    links_.push_back({id, std::exchange(head, static_cast<std::uint32_t>(links_.size()))});
    where_[id] = in_row;
    offered_[token.place] |= reading ? 0 : in_row;
  }
  for (const EnrichedId id : member.fresh()) {
    if (lineage_.newest_child(id) > base_) test_children(id);
  }
}

/// Children that are older than the base are in its row, if they belong at all.
void Concurrency::test_children(EnrichedId id) {
  for (Rank child = lineage_.newest_child(id); child > base_;
       child = lineage_[child].older_sibling) {
    ++tests_;
    if (child >= rank_ || !belongs(lineage_[child])) continue;
    passed_.push_back(child);
    std::ranges::push_heap(passed_, std::greater{});
  }
}

}  // namespace unplait::unfolding
