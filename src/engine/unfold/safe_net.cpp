#include "engine/unfold/safe_net.hpp"

#include <algorithm>
#include <array>

namespace unplait::unfolding {
namespace {

using Complements = Table<PlaceId, std::optional<PlaceId>>;

struct Draft {
  std::vector<PlaceId> preset;
  std::vector<PlaceId> context;
  std::vector<PlaceId> postset;
  bool dead = false;
  bool heavy = false;
};

bool has(const std::vector<PlaceId>& places, PlaceId place) {
  return std::ranges::find(places, place) != places.end();
}

/// What the transition needs, and what it does to the original places.
void draft_tests(const Transition& transition, const Complements& complements, Draft& draft) {
  draft.preset.clear();
  draft.context.clear();
  draft.postset.clear();
  draft.dead = draft.heavy = false;
  for (const Arc& arc : transition.inputs) {
    draft.dead = draft.dead || arc.weight > 1;
    draft.preset.push_back(arc.place);
  }
  for (const Arc& arc : transition.reads) {
    draft.dead = draft.dead || arc.weight > 1;
    if (!has(draft.preset, arc.place)) draft.context.push_back(arc.place);
  }
  for (const Arc& arc : transition.inhibitors) {
    if (arc.weight > 1) continue;
    draft.dead = draft.dead || has(draft.preset, arc.place) || has(draft.context, arc.place);
    draft.context.push_back(*complements[arc.place]);
  }
  for (const Arc& arc : transition.outputs) {
    draft.heavy = draft.heavy || arc.weight > 1 || has(draft.context, arc.place);
    draft.postset.push_back(arc.place);
  }
}

/// Keeps the complements in step. Returns the places that the transition now needs to be empty,
/// although the original would have marked them a second time.
std::vector<PlaceId> maintain_complements(const Complements& complements, Draft& draft) {
  std::vector<PlaceId> guarded;
  const std::size_t consumed = draft.preset.size();
  for (const PlaceId place : draft.postset) {
    if (!complements[place] || has(draft.preset, place)) continue;
    if (std::erase(draft.context, *complements[place]) == 0) guarded.push_back(place);
    draft.preset.push_back(*complements[place]);
  }
  for (const PlaceId place : std::span{draft.preset}.first(consumed)) {
    if (!complements[place] || has(draft.postset, place)) continue;
    draft.postset.push_back(*complements[place]);
  }
  return guarded;
}

Complements add_complements(const Net& net, Table<PlaceId, SafePlace>& places) {
  Complements complements(net.places.size());
  for (const Transition& transition : net.transitions) {
    for (const Arc& arc : transition.inhibitors) {
      if (arc.weight > 1 || complements[arc.place]) continue;
      complements[arc.place] = places.add({arc.place, true, !places[arc.place].marked});
    }
  }
  return complements;
}

}  // namespace

SafeNet::SafeNet(const Net& net) {
  places.reserve(net.places.size());
  transitions.reserve(net.transitions.size());
  for (const PlaceId id : net.places.ids()) {
    places.add({id, false, net.places[id].tokens > 0});
    starts_safe = starts_safe && net.places[id].tokens <= 1;
  }
  const Complements complements = add_complements(net, places);

  std::vector<std::size_t> bounds{0};  // the spans are made once `arcs_` has stopped moving
  std::vector<TransitionId> alive;
  const auto add = [&](TransitionId origin, const Draft& draft) {
    const bool endless = draft.preset.empty() && !draft.postset.empty();
    const std::uint32_t overflows_after = draft.heavy ? 1 : endless ? 2 : 0;
    const auto consumed = static_cast<std::uint32_t>(draft.preset.size());
    const TransitionId id = transitions.add({origin, overflows_after, consumed});
    arcs_.insert(arcs_.end(), draft.preset.begin(), draft.preset.end());
    arcs_.insert(arcs_.end(), draft.context.begin(), draft.context.end());
    bounds.push_back(arcs_.size());
    arcs_.insert(arcs_.end(), draft.postset.begin(), draft.postset.end());
    bounds.push_back(arcs_.size());
    if (draft.dead) return;
    alive.push_back(id);
    if (draft.preset.empty() && draft.context.empty()) sources.push_back(id);
    contextual = contextual || !draft.context.empty();
  };

  Draft draft;
  std::vector<std::pair<TransitionId, PlaceId>> blocked;
  for (const TransitionId id : net.transitions.ids()) {
    draft_tests(net.transitions[id], complements, draft);
    if (!draft.heavy && !draft.dead) {
      for (const PlaceId full : maintain_complements(complements, draft)) {
        blocked.emplace_back(id, full);
      }
    }
    add(id, draft);
  }
  for (const auto& [id, full] : blocked) {
    draft_tests(net.transitions[id], complements, draft);
    draft.context.push_back(full);
    draft.heavy = true;
    add(id, draft);
  }
  for (const TransitionId id : transitions.ids()) {
    const std::size_t* bound = &bounds[std::size_t{2} * id.index()];
    transitions[id].inputs = {arcs_.data() + bound[0], arcs_.data() + bound[1]};
    transitions[id].postset = {arcs_.data() + bound[1], arcs_.data() + bound[2]};
  }
  list_takers(alive);
}

void SafeNet::list_takers(std::span<const TransitionId> alive) {
  for (const TransitionId id : alive) {
    for (const PlaceId place : transitions[id].preset()) ++places[place].consumers;
    for (const PlaceId place : transitions[id].inputs) ++places[place].takers;
  }
  Table<PlaceId, std::array<std::uint32_t, 2>> next(places.size());  // consumer, reader
  std::uint32_t total = 0;
  for (const PlaceId id : places.ids()) {
    places[id].first_taker = total;
    next[id] = {total, total + places[id].consumers};
    total += places[id].takers;
  }
  takers_.resize(total);
  // A place that starts empty and has few takers is a guess at one that is seldom marked.
  const auto is_rarer = [&](PlaceId one, PlaceId other) {
    return std::pair{places[one].marked, places[one].takers} <
           std::pair{places[other].marked, places[other].takers};
  };
  for (const TransitionId id : alive) {
    const auto inputs = transitions[id].inputs;
    if (inputs.empty()) continue;
    const PlaceId rarest = *std::ranges::min_element(inputs, is_rarer);
    PlaceId second = rarest;
    for (const PlaceId place : inputs) {
      if (place != rarest && (second == rarest || is_rarer(place, second))) second = place;
    }
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      const std::uint32_t position = next[inputs[at]][at < transitions[id].consumed ? 0 : 1]++;
      takers_[position] = {id, inputs[at] == rarest ? second : rarest};
    }
  }
}

}  // namespace unplait::unfolding
