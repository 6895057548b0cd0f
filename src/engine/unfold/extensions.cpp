#include "engine/unfold/extensions.hpp"

#include <algorithm>
#include <functional>

namespace unplait::unfolding {

ExtensionSearch::ExtensionSearch(const SafeNet& net, const Lineage& lineage,
                                 const Concurrency& concurrency, const Context& context)
    : net_{net},
      lineage_{lineage},
      concurrency_{concurrency},
      context_{context},
      tried_(net.transitions.size()) {}

void ExtensionSearch::search(Rank rank, Finds& finds) {
  rank_ = rank;
  finds_ = &finds;
  const auto fresh = lineage_[rank].fresh();
  for (const EnrichedId id : fresh) {
    if (!concurrency_.row_offers(lineage_[id].place) || lineage_.is_reading(id)) continue;
    concurrency_.for_each_of_row(lineage_[id].place, [&](EnrichedId rival) {
      finds.rivals = std::array{id, rival};
    });
    return;
  }
  open_.extend_to(lineage_.size());
  uses_.extend_to(lineage_.conditions());
  const auto row = concurrency_.snapshot().row;
  for (const Rank other : row) open_[other] = true;
  // Generating conditions come first, so a transition that takes one needs no other tie to the
  // new history. The others must have it as a reader.
  for (const EnrichedId id : fresh) {
    const PlaceId place = lineage_[id].place;
    if (lineage_.is_reading(id)) {
      try_all(net_.consumers(place), id);
    } else {
      try_all(net_.takers(place), std::nullopt);
    }
  }
  for (const Rank other : row) open_[other] = false;
}

inline void ExtensionSearch::try_all(std::span<const Taker> takers,
                                     std::optional<EnrichedId> reader) {
  const auto is_offered = [&](PlaceId place) { return concurrency_.offers(place); };
  for (const auto [id, other] : takers) {
    if (!is_offered(other) || tried_[id] == rank_.index() + 1) continue;
    tried_[id] = rank_.index() + 1;
    if (!std::ranges::all_of(net_.transitions[id].inputs, is_offered)) continue;
    transition_ = id;
    try_transition(reader);
  }
}

void ExtensionSearch::try_transition(std::optional<EnrichedId> reader) {
  const auto inputs = net_.transitions[transition_].inputs;
  parents_.clear();
  choices_.clear();
  candidates_.clear();
  for (std::uint32_t input = 0; input < inputs.size(); ++input) {
    const PlaceId place = inputs[input];
    if (!concurrency_.row_offers(place)) {
      parents_.push_back(concurrency_.of_cut(place));
      uses_[parents_.back()] = Use::chosen;
      chosen_.push_back(parents_.back());
      continue;
    }
    parents_.emplace_back();
    const auto first = static_cast<std::uint32_t>(candidates_.size());
    concurrency_.for_each_of_row(place, [&](EnrichedId id) { candidates_.push_back(id); });
    if (concurrency_.cut_offers(place)) candidates_.push_back(concurrency_.of_cut(place));
    choices_.push_back({input, first, static_cast<std::uint32_t>(candidates_.size())});
  }
  if (reader) parents_.push_back(*reader);
  finds_->work += inputs.size();
  choose_inputs(0);
  undo({});
}

/// Forward checking: decides the input with the fewest candidates, and narrows the others. The
/// last candidate needs no copy to return to, so a large preset costs no memory or recursion.
/// The caller undoes what is left chosen.
void ExtensionSearch::choose_inputs(std::size_t first_choice) {
  const std::size_t end = choices_.size();
  for (std::size_t next = first_choice; next < end; ++next) {
    context_.poll();
    const auto open = std::span{choices_}.subspan(next);
    std::iter_swap(open.begin(), std::ranges::min_element(open, {}, [](const Choice& choice) {
                     return choice.last - choice.first;
                   }));
    const Choice choice = open.front();
    const std::size_t candidates_end = candidates_.size();
    const Level before = level();
    for (std::uint32_t at = choice.first; at + 1 < choice.last; ++at) {
      parents_[choice.input] = candidates_[at];
      if (choose(candidates_[at])) {
        std::size_t other = next + 1;
        while (other < end && narrow_copy(choices_[other])) ++other;
        if (other == end) choose_inputs(end);
        choices_.resize(end);
        candidates_.resize(candidates_end);
      }
      undo(before);
    }
    parents_[choice.input] = candidates_[choice.last - 1];
    if (!choose(parents_[choice.input])) return;
    // Choosing for a last input is as quick as narrowing it.
    for (std::size_t other = next + 1; next + 2 < end && other < end; ++other) {
      if (!narrow(choices_[other])) return;
    }
  }
  gather_readers();
}

bool ExtensionSearch::narrow(Choice& choice) {
  std::uint32_t kept = choice.first;
  for (std::uint32_t at = choice.first; at < choice.last; ++at) {
    candidates_[kept] = candidates_[at];
    kept += may_choose(candidates_[at]) ? 1 : 0;
  }
  choice.last = kept;
  return kept > choice.first;
}

bool ExtensionSearch::narrow_copy(Choice choice) {
  const auto first = static_cast<std::uint32_t>(candidates_.size());
  for (std::uint32_t at = choice.first; at < choice.last; ++at) {
    const EnrichedId candidate = candidates_[at];
    if (may_choose(candidate)) candidates_.push_back(candidate);
  }
  choices_.push_back({choice.input, first, static_cast<std::uint32_t>(candidates_.size())});
  return candidates_.size() > first;
}

void ExtensionSearch::gather_readers() {
  readings_.clear();
  if (!net_.contextual) return record();
  const auto preset = net_.transitions[transition_].preset();
  for (std::size_t input = 0; input < preset.size(); ++input) {
    if (!concurrency_.is_read(preset[input])) continue;
    concurrency_.for_each_reading(parents_[input], [&](EnrichedId id) { readings_.push_back(id); });
  }
  const std::size_t first = candidates_.size();
  for (const EnrichedId id : readings_) {
    if (is_open(id)) candidates_.push_back(id);
  }
  if (candidates_.size() > first + 1) {
    // One history may read several of the consumed conditions.
    const auto readers = std::span{candidates_}.subspan(first);
    const auto owner = [&](EnrichedId id) { return lineage_[id].owner; };
    std::ranges::sort(readers, std::greater{});
    candidates_.resize(candidates_.size() - std::ranges::unique(readers, {}, owner).size());
  }
  choose_readers(first);
  candidates_.resize(first);
}

/// Records the parents with each set of concurrent candidates in which none contains another. The
/// newest comes first, so only one that is already taken could be contained.
void ExtensionSearch::choose_readers(std::size_t first_candidate) {
  record();
  const Level before = level();
  for (std::size_t at = first_candidate; at < candidates_.size(); ++at) {
    context_.poll();
    const EnrichedId reader = candidates_[at];
    if (!is_open(reader)) continue;
    if (take(lineage_[reader].owner)) {
      parents_.push_back(reader);
      choose_readers(at + 1);
      parents_.pop_back();
    }
    undo(before);
  }
}

void ExtensionSearch::record() {
  Finds& finds = *finds_;
  for (const EnrichedId id : parents_) finds.conditions.push_back(id);
  std::uint32_t closed = 0;
  for (const EnrichedId id : readings_) {
    if (is_open(id)) continue;
    finds.conditions.push_back(id);
    ++closed;
  }
  for (const Rank rank : taken_) finds.outside.push_back(lineage_[rank].history);
  finds.records.push_back({transition_, lineage_[rank_].history,
                           static_cast<std::uint32_t>(parents_.size()), closed,
                           static_cast<std::uint32_t>(taken_.size())});
}

inline bool ExtensionSearch::choose(EnrichedId id) {
  if (uses_[id] == Use::consumed || (is_open(id) && !take(lineage_[id].owner))) return false;
  uses_[id] = Use::chosen;
  chosen_.push_back(id);
  return true;
}

/// Leaves the question of late readers to `choose`.
inline bool ExtensionSearch::may_choose(EnrichedId id) {
  if (!is_open(id)) return uses_[id] != Use::consumed;
  const std::size_t before = taken_.size();
  const bool fits = list_past(lineage_[id].owner);
  unlist(before);
  return fits;
}

/// Even if it fails, it may leave something to undo.
bool ExtensionSearch::take(Rank rank) {
  const std::size_t before = taken_.size();
  if (!list_past(rank)) {
    unlist(before);
    return false;
  }
  bool fits = true;
  for (const Rank added : std::span{taken_}.subspan(before)) {
    const Lineage::Member& member = lineage_[added];
    for (const EnrichedId id : lineage_.needs(member).first(member.consumed)) {
      uses_[id] = Use::consumed;
    }
    fits = fits && (!net_.contextual || closes_all_readers(member));
  }
  return fits;
}

/// Lists an open history and its open past as taken. False if one of them needs what was consumed
/// before, or consumes what is chosen.
bool ExtensionSearch::list_past(Rank rank) {
  std::size_t next = taken_.size();
  open_[rank] = false;
  taken_.push_back(rank);
  for (; next < taken_.size(); ++next) {
    const Lineage::Member& member = lineage_[taken_[next]];
    const auto needs = lineage_.needs(member);
    finds_->work += 2;
    for (std::size_t at = 0; at < needs.size(); ++at) {
      if (uses_[needs[at]] > (at < member.consumed ? Use::free : Use::chosen)) return false;
      const Rank owner = lineage_[needs[at]].owner;
      if (std::exchange(open_[owner], false)) taken_.push_back(owner);
    }
  }
  return true;
}

/// The readers that it closes are all taken, so it is enough to count.
bool ExtensionSearch::closes_all_readers(const Lineage::Member& member) const {
  std::size_t readers = 0;
  for (const EnrichedId consumed : lineage_.needs(member).first(member.consumed)) {
    concurrency_.for_each_reading(consumed, [&](EnrichedId id) { readers += is_open(id) ? 0 : 1; });
  }
  return readers == member.needs - member.inputs;
}

inline void ExtensionSearch::unlist(std::size_t taken) {
  for (; taken_.size() > taken; taken_.pop_back()) open_[taken_.back()] = true;
}

inline void ExtensionSearch::undo(Level to) {
  for (; chosen_.size() > to.chosen; chosen_.pop_back()) uses_[chosen_.back()] = Use::free;
  for (; taken_.size() > to.taken; taken_.pop_back()) {
    const Lineage::Member& member = lineage_[taken_.back()];
    open_[taken_.back()] = true;
    for (const EnrichedId id : lineage_.needs(member).first(member.consumed)) uses_[id] = Use::free;
  }
}

}  // namespace unplait::unfolding
