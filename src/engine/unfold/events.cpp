#include "engine/unfold/events.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/hash.hpp"

namespace unplait::unfolding {
namespace {

constexpr std::size_t longest_list = 8;
constexpr std::size_t most_shown_histories = 8;

}  // namespace

Events::Events(const SafeNet& net, const Histories& histories)
    : net_{net},
      histories_{histories},
      conditions_(std::ranges::count_if(net.places, &SafePlace::marked)) {
  for (const ConditionId id : IdRange<ConditionId>{0, conditions_}) plain_.add(id);
}

void Events::admit(HistoryId history) {
  const EventId event = net_.contextual ? event_of(history) : EventId{events_.size()};
  if (event.index() == events_.size()) {
    events_.add({history, ConditionId{pool_position(conditions_)}});
    conditions_ += net_.transitions[histories_[history].transition].postset.size();
  }
  admitted_.push_back({history, event});

  const auto is_own = [&] {
    return plain_.size() < histories_.enriched_conditions() &&
           histories_[EnrichedId{plain_.size()}].history == history;
  };
  if (!is_own()) return;
  const SafeTransition& transition = net_.transitions[histories_[history].transition];
  const std::size_t first = events_[event].first_output.index();
  for (std::size_t at = 0; at < transition.postset.size(); ++at)
    plain_.add(ConditionId{first + at});
  for (std::size_t input = transition.consumed; is_own(); ++input) {
    if (transition.inputs[input] != histories_[EnrichedId{plain_.size()}].place) continue;
    plain_.add(plain_[histories_.parents(history)[input]]);
  }
}

EventId Events::event_of(HistoryId history) {
  const TransitionId transition = histories_[history].transition;
  const std::size_t arity = net_.transitions[transition].inputs.size();
  const auto inputs = [&](HistoryId id) { return histories_.parents(id).first(arity); };
  const auto condition = [&](EnrichedId id) { return plain_[id]; };

  std::uint64_t hash = hash_next(0, transition.index());
  ConditionId newest;
  for (const EnrichedId input : inputs(history)) {
    hash = hash_next(hash, condition(input).index());
    newest = std::max(newest, condition(input));
  }
  const auto matches = [&](EventId known) {
    const HistoryId other = events_[known].first_history;
    return histories_[other].transition == transition &&
           std::ranges::equal(inputs(history), inputs(other), {}, condition, condition);
  };
  const EventId fresh{events_.size()};
  const auto tag = static_cast<std::uint32_t>(hash);
  lists_.extend_to(newest.index() + 1);
  std::size_t length = 0;
  for (std::uint32_t link = lists_[newest]; link != 0; ++length) {
    const EventId known{link - 1};
    if (listed_[known].hash == tag && matches(known)) return known;
    link = listed_[known].next;
  }
  if (length == longest_list) return index_.intern(hash, fresh, matches);
  listed_.extend_to(fresh.index() + 1);
  listed_[fresh] = {tag, std::exchange(lists_[newest], fresh.index() + 1)};
  return fresh;
}

Table<TransitionId, std::optional<HistoryId>> Events::first_histories() const {
  Table<TransitionId, std::optional<HistoryId>> first(net_.transitions.size());
  for (const Record& record : events_) {
    auto& known = first[histories_[record.first_history].transition];
    if (!known) known = record.first_history;
  }
  return first;
}

void Events::add_event(const Record& record, OccurrenceNet& prefix) const {
  const EventId id{prefix.events.size()};
  const SafeTransition& transition = net_.transitions[histories_[record.first_history].transition];
  const auto parents = histories_.parents(record.first_history);
  Event event{.transition = transition.origin};
  for (std::size_t input = 0; input < transition.inputs.size(); ++input) {
    const ConditionId condition = plain_[parents[input]];
    const bool consumed = input < transition.consumed;
    (consumed ? event.preset : event.context).push_back(condition);
    Condition& taken = prefix.conditions[condition];
    UNPLAIT_ASSERT(taken.place == transition.inputs[input] && !histories_[parents[input]].reading);
    (consumed ? taken.consumers : taken.readers).push_back(id);
  }
  UNPLAIT_ASSERT(record.first_output.index() == prefix.conditions.size());
  for (const PlaceId place : transition.postset) {
    event.postset.push_back(prefix.conditions.add({place, id}));
  }
  prefix.events.add(std::move(event));
}

OccurrenceNet Events::occurrence_net(const Net& net, const Cutoffs& cutoffs) const {
  OccurrenceNet prefix{.name = net.name};
  for (const PlaceId id : net_.places.ids()) {
    const SafePlace& place = net_.places[id];
    const std::string& name = display_name(net.places[place.origin]);
    prefix.place_names.add(place.complement ? "not " + name : name);
    if (place.marked) prefix.conditions.add({id});
  }
  for (const Transition& transition : net.transitions) {
    prefix.transition_names.add(display_name(transition));
  }
  prefix.conditions.reserve(conditions_);
  prefix.events.reserve(events_.size());
  for (const Record& record : events_) add_event(record, prefix);

  Table<HistoryId, std::optional<EventId>> event_by_history(histories_.size());
  for (const auto& [history, id] : admitted_) {
    event_by_history[history] = id;
    Event& event = prefix.events[id];
    ++event.histories;
    if (!cutoffs.is_cutoff(history)) continue;
    if (event.cutoffs == 0) event.partner = event_by_history[cutoffs.partner(history)];
    ++event.cutoffs;
  }
  return prefix;
}

void Events::annotate(OccurrenceNet& prefix, const Cutoffs& cutoffs, const Context& context) const {
  Table<HistoryId, EventId> event_by_history(histories_.size());
  Table<HistoryId, HistoryId> visited_by(histories_.size());
  std::vector<HistoryId> open;
  for (const auto& [history, id] : admitted_) {
    event_by_history[history] = id;
    Event& event = prefix.events[id];
    if (event.histories == 1 || event.shown.size() == most_shown_histories) continue;
    context.poll();
    ShownHistory& shown = event.shown.emplace_back();
    shown.is_cutoff = cutoffs.is_cutoff(history);
    for (open.assign(1, history); !open.empty();) {
      const HistoryId within = open.back();
      open.pop_back();
      if (within == Histories::empty || std::exchange(visited_by[within], history) == history)
        continue;
      shown.events.push_back(event_by_history[within]);
      for (const EnrichedId parent : histories_.parents(within)) {
        open.push_back(histories_[parent].history);
      }
    }
    std::ranges::sort(shown.events);
  }
}

}  // namespace unplait::unfolding
