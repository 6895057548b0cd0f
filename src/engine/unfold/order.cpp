#include "engine/unfold/order.hpp"

#include <algorithm>

#include "base/sorted.hpp"

namespace unplait::unfolding {
namespace {

constexpr std::uint8_t in_first = 1;
constexpr std::uint8_t in_second = 2;
constexpr std::uint8_t in_both = in_first | in_second;
constexpr std::size_t longest_way_by_bases = 200;

}  // namespace

Order::Order(AdequateOrder kind, const Histories& histories, const Net& net,
             std::size_t transitions)
    : kind_{kind}, histories_{histories}, surplus_(transitions) {
  if (!is_for_products(kind)) return;
  words_.resize(net.units.size());
  for (const Transition& transition : net.transitions) {
    std::vector<AgentId> units;
    units.reserve(transition.inputs.size() + transition.outputs.size());
    for (const Arc& arc : transition.inputs) units.push_back(net.places[arc.place].unit.value());
    for (const Arc& arc : transition.outputs) units.push_back(net.places[arc.place].unit.value());
    sort_and_unique(units);
    units_.add(std::move(units));
  }
}

bool Order::precedes_by_units(HistoryId one, HistoryId other) {
  if (one == other || other == Histories::empty) return false;
  for (const AgentId unit : touched_) {
    for (auto& word : words_[unit]) word.clear();
  }
  touched_.clear();
  find_differences(one, other);
  for (const Difference& event : differences_) {
    for (const AgentId unit : units_[event.transition]) {
      if (words_[unit][0].empty() && words_[unit][1].empty()) touched_.push_back(unit);
      words_[unit][event.sign > 0 ? 0 : 1].push_back(event.transition);
    }
  }
  std::ranges::sort(touched_);
  std::optional<bool> by_words;
  for (const AgentId unit : touched_) {
    const auto& [first, second] = words_[unit];
    if (first.size() != second.size()) return first.size() < second.size();
    if (by_words || first == second) continue;
    by_words =
        std::lexicographical_compare(first.rbegin(), first.rend(), second.rbegin(), second.rend());
    if (kind_ == AdequateOrder::silex) break;
  }
  return by_words.value_or(false);
}

void Order::list_beyond_base(HistoryId id, std::vector<HistoryId>& events) {
  const History& history = histories_[id];
  const auto outside = histories_.outside(id);
  events.assign(outside.begin(), outside.end());
  events.push_back(id);
  if (histories_[history.base].size + events.size() != history.size) {
    find_differences(id, history.base);
    events.clear();
    for (const Difference& event : differences_) events.push_back(event.history);
  }
  std::ranges::sort(events);
}

bool Order::precedes_at_one_size(HistoryId one, HistoryId other) {
  if (!follow_bases(one, other)) find_differences(one, other);
  if (const int surplus = first_surplus(differences_)) return surplus > 0;

  std::ranges::sort(differences_, {}, &Difference::level);
  for (auto first = differences_.begin(); first != differences_.end();) {
    auto last = first;
    int extra_events = 0;
    while (last != differences_.end() && last->level == first->level) extra_events += last++->sign;
    if (extra_events != 0) return extra_events < 0;
    if (const int surplus = first_surplus({first, last})) return surplus > 0;
    first = last;
  }
  throw InternalError{"two histories have one Foata normal form"};
}

/// Lists what each history has beyond a common base, which needs no search. An event may then be
/// listed for both, and cancels out. False if the way is long, or was not recorded.
bool Order::follow_bases(HistoryId one, HistoryId other) {
  differences_.clear();
  for (int sign = 1; one != other; one = histories_[one].base) {
    if (one < other) {
      std::swap(one, other);
      sign = -sign;
    }
    const History& history = histories_[one];
    differences_.push_back({one, history.level, history.transition, sign});
    const std::size_t lacking = history.size - histories_[history.base].size - 1;
    if (differences_.size() + lacking > longest_way_by_bases) return false;
    if (lacking == 0) continue;
    if (histories_.outside(one).empty()) return false;
    for (const HistoryId id : histories_.outside(one)) {
      differences_.push_back({id, histories_[id].level, histories_[id].transition, sign});
    }
  }
  return true;
}

/// Visits the newest history first, so that each one's sides are final when its turn comes.
void Order::find_differences(HistoryId one, HistoryId other) {
  sides_.extend_to(histories_.size());
  differences_.clear();
  std::size_t unshared = 0;
  const auto reach = [&](HistoryId id, std::uint8_t side) {
    std::uint8_t& sides = sides_[id.index()];
    if (sides == 0) {
      frontier_.push_back(id);
      std::ranges::push_heap(frontier_);
      unshared += side != in_both ? 1 : 0;
    } else if (sides != in_both && sides != side) {
      --unshared;
    }
    sides |= side;
  };
  reach(Histories::empty, in_both);
  reach(one, in_first);
  reach(other, in_second);
  while (unshared > 0) {
    std::ranges::pop_heap(frontier_);
    const HistoryId id = frontier_.back();
    frontier_.pop_back();
    const std::uint8_t side = std::exchange(sides_[id.index()], 0);
    if (side != in_both) {
      --unshared;
      const History& history = histories_[id];
      differences_.push_back({id, history.level, history.transition, side == in_first ? 1 : -1});
    }
    for (const EnrichedId parent : histories_.parents(id)) reach(histories_[parent].history, side);
  }
  for (const HistoryId id : frontier_) sides_[id.index()] = 0;
  frontier_.clear();
}

int Order::first_surplus(std::span<const Difference> differences) {
  for (const Difference& event : differences) surplus_[event.transition] += event.sign;
  TransitionId first{surplus_.size()};
  int result = 0;
  for (const Difference& event : differences) {
    const int surplus = std::exchange(surplus_[event.transition], 0);
    if (surplus != 0 && event.transition < first) {
      first = event.transition;
      result = surplus;
    }
  }
  return result;
}

}  // namespace unplait::unfolding
