#include "engine/symbolic/fair_states.hpp"

#include <bit>

#include "model/fairness.hpp"

namespace unplait::symbolic {

FairStates::FairStates(Automaton automaton, Fairness fairness, const Bdd& stuck,
                       Exploration& exploration)
    : automaton_{std::move(automaton)},
      fairness_{fairness},
      stuck_{stuck},
      exploration_{exploration},
      fair_(automaton_.edges.size(), exploration.reached()) {}

void FairStates::add_parties() {
  const Parties parties = fairness_parties(exploration_.system());
  std::vector<std::vector<ActionId>> actions(parties.count);
  for (const ActionId id : parties.of_action.ids()) {
    for (const std::uint32_t party : parties.of_action[id]) actions[party].push_back(id);
  }
  const Bdd& reached = exploration_.reached();
  while (parties_.size() < parties.count) {
    Events events{exploration_.view(), actions[parties_.size()]};
    const Bdd can_move = events.relations.image(Direction::backward, reached, reached);
    parties_.push_back({std::move(events), can_move});
  }
}

FairStates::Sets FairStates::nothing() const {
  return {automaton_.edges.size(), exploration_.nothing()};
}

const Bdd& FairStates::label(const Automaton::Edge& edge) {
  const std::pair key{edge.positive, edge.negative};
  if (const auto known = labels_.find(key); known != labels_.end()) return known->second;
  Bdd states = exploration_.reached();
  for (Letter rest = edge.positive | edge.negative; rest != 0; rest &= rest - 1) {
    const int atom = std::countr_zero(rest);
    const Bdd where = exploration_.reached_where(automaton_.atoms[atom]);
    states = (edge.positive >> atom & 1) != 0 ? states & where : states - where;
  }
  return labels_.emplace(key, states).first->second;
}

Bdd FairStates::image(Direction direction, const Bdd& states, const Bdd& within) const {
  return exploration_.steps().image(direction, states, within) | (states & stuck_ & within);
}

FairStates::Sets FairStates::before(const Sets& targets, Obligation step) {
  const auto [marks, party] = step;
  Sets sources = nothing();
  for (const AutomatonStateId from : sources.ids()) {
    for (const Automaton::Edge& edge : automaton_.edges[from]) {
      if ((edge.marks & marks) != marks || targets[edge.target].is_false()) continue;
      Bdd within = fair_[from] & label(edge);
      if (party != nullptr) {
        sources[from] |=
            party->events.relations.image(Direction::backward, targets[edge.target], within);
        within -= party->can_move;
      }
      sources[from] |= image(Direction::backward, targets[edge.target], within);
    }
  }
  return sources;
}

FairStates::Sets FairStates::closure(Direction direction, Sets sets) {
  const bool forward = direction == Direction::forward;
  Sets spread = nothing();
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t at = 0; at < sets.size(); ++at) {
      const AutomatonStateId here{forward ? at : sets.size() - 1 - at};
      if (sets[here] == spread[here]) continue;
      grew = true;
      // The automaton stays for most steps, and those are saturated.
      Bdd stays = exploration_.nothing();
      for (const Automaton::Edge& edge : automaton_.edges[here]) {
        if (edge.target == here) stays |= fair_[here] & label(edge);
      }
      if (forward) {
        const Bdd inside = exploration_.steps().closure(direction, sets[here], stays);
        sets[here] |= inside | image(direction, inside, fair_[here] - stays);
      } else if (!stays.is_false()) {
        sets[here] |= exploration_.steps().closure(direction, sets[here], stays | sets[here]);
      }
      spread[here] = sets[here];
      for (const AutomatonStateId from : sets.ids()) {
        for (const Automaton::Edge& edge : automaton_.edges[from]) {
          if (edge.target == from || (forward ? from : edge.target) != here) continue;
          if (forward)
            sets[edge.target] |= image(direction, sets[here] & label(edge), fair_[edge.target]);
          if (!forward) sets[from] |= image(direction, sets[here], fair_[from] & label(edge));
        }
      }
    }
  }
  return sets;
}

std::optional<AutomatonStateId> FairStates::initial_reader() const {
  for (const AutomatonStateId reader : automaton_.initial) {
    if (fair_[reader].meets(exploration_.view().initial())) return reader;
  }
  return std::nullopt;
}

std::vector<FairStates::Obligation> FairStates::obligations() const {
  std::vector<Obligation> all;
  all.reserve(automaton_.acceptance_sets + parties_.size() + 1);
  for (std::uint32_t set = 0; set < automaton_.acceptance_sets; ++set)
    all.push_back({Marks{1} << set});
  if (all.empty()) all.emplace_back();
  for (const Party& party : parties_) all.push_back({0, &party});
  return all;
}

std::optional<Lasso> FairStates::accepted_run() {
  if (!is_reachable_) {
    if (fairness_ == Fairness::weak) add_parties();
    Sets start = nothing();
    for (const AutomatonStateId reader : automaton_.initial)
      start[reader] = exploration_.view().initial();
    fair_ = closure(Direction::forward, std::move(start));
    is_reachable_ = true;
  }
  const std::vector<Obligation> all = obligations();
  for (; unchanged_ < all.size() && initial_reader(); ++turn_) {
    Sets fewer = closure(Direction::backward, before(fair_, all[turn_ % all.size()]));
    unchanged_ = fewer == fair_ ? unchanged_ + 1 : 0;
    fair_ = std::move(fewer);
  }
  const auto reader = initial_reader();
  return reader ? std::optional{lasso_from(*reader)} : std::nullopt;
}

void FairStates::advance(Leg& leg, const Sets& targets, Obligation step) {
  const Marks marks = step.marks;
  const System& system = exploration_.system();
  const relation::Encoding& encoding = exploration_.view().encoding();
  const dd::Bits here = encoding.encode(leg.end.state);
  std::vector<const Automaton::Edge*> edges;
  for (const Automaton::Edge& edge : automaton_.edges[leg.end.reader]) {
    if ((edge.marks & marks) == marks && label(edge).contains(here)) edges.push_back(&edge);
  }
  const auto enter = [&](const dd::Bits& next) {
    const auto edge = std::ranges::find_if(
        edges, [&](const Automaton::Edge* one) { return targets[one->target].contains(next); });
    if (edge != edges.end()) leg.end.reader = (*edge)->target;
    return edge != edges.end();
  };
  if (stuck_.contains(here) && enter(here)) return;
  const bool is_owed = step.party != nullptr && step.party->can_move.contains(here);
  for (const ActionId action : (is_owed ? step.party->events : exploration_.events()).actions) {
    for (Successor& next : successors(system, leg.end.state, action)) {
      if (!enter(encoding.encode(next.state))) continue;
      leg.steps.push_back(std::move(next.step));
      leg.end.state = std::move(next.state);
      return;
    }
  }
  throw InternalError{"a product has a step that the model does not have"};
}

bool FairStates::travel(Leg& leg, const Sets& targets) {
  const dd::Bits here = exploration_.view().encoding().encode(leg.end.state);
  std::vector<Sets> rings{targets};
  while (!rings.back()[leg.end.reader].contains(here)) {
    Sets wider = before(rings.back(), {});
    for (const AutomatonStateId reader : wider.ids()) wider[reader] |= rings.back()[reader];
    if (wider == rings.back()) return false;
    rings.push_back(std::move(wider));
  }
  for (rings.pop_back(); !rings.empty(); rings.pop_back()) advance(leg, rings.back(), {});
  return true;
}

bool FairStates::is_served(const Party& party, const Leg& leg) const {
  return !party.can_move.contains(exploration_.view().encoding().encode(leg.end.state)) ||
         std::ranges::any_of(leg.steps, [&](const Step& step) {
           return std::ranges::binary_search(party.events.actions, step.action);
         });
}

Lasso FairStates::lasso_from(AutomatonStateId reader) {
  Lasso lasso{{exploration_.member(fair_[reader] & exploration_.view().initial())}};
  // A round that cannot return has sunk into a lower component, and there are finitely many.
  for (Position anchor{lasso.stem.initial, reader};;) {
    Leg round{{}, anchor};
    for (const Obligation step : obligations()) {
      if (step.party != nullptr && is_served(*step.party, round)) continue;
      if (!travel(round, before(fair_, step))) throw InternalError{"a fair state has no fair run"};
      advance(round, fair_, step);
    }
    Sets home = nothing();
    home[anchor.reader] = exploration_.set_of(anchor.state);
    if (travel(round, home)) {
      lasso.loop = std::move(round.steps);
      return lasso;
    }
    lasso.stem.steps.insert(lasso.stem.steps.end(), round.steps.begin(), round.steps.end());
    anchor = std::move(round.end);
  }
}

}  // namespace unplait::symbolic
