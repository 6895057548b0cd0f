#include "engine/unfold/tester.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/sorted.hpp"
#include "engine/unfold/shadows.hpp"
#include "ltl/divergence.hpp"
#include "net/read_arcs.hpp"

namespace unplait::unfolding {
namespace {

class TesterBuilder {
public:
  TesterBuilder(const Product& product, const Watch& watch, Context& context)
      : product_{product},
        watch_{watch},
        context_{context},
        conditions_{watch.automaton.atoms},
        sets_{watch.automaton.acceptance_sets + watch.parties.size()},
        shadow_of_(product.net.places.size()) {
    for (const FairParty& party : watch.parties) conditions_.push_back(party.can_move);
    result_.net = with_read_arcs(product.net, ReadArcs::loops);
  }

  TesterNet build() {
    add_shadows();
    turn_unit_ = result_.net.units.add({.name = "turn"});
    state_unit_ = result_.net.units.add({.name = "automaton"});
    systems_turn_ = add_place(turn_unit_, false);
    result_.diverged = add_place(turn_unit_, false);
    testers_turns_[0] = add_place(turn_unit_, true);
    for (const TransitionId id : product_.meanings.ids()) result_.kinds.add(synchronise(id));
    start_ = add_place(state_unit_, true);
    first_state_ = result_.net.places.size();
    for (std::size_t count = watch_.automaton.edges.size() * levels(); count > 0; --count) {
      add_place(state_unit_, false);
    }
    Cases cases{watch_.expressions, representatives_, context_};
    read_condition(cases, 0, {});
    disable_fatal_steps();
    return std::move(result_);
  }

private:
  using Kind = TesterNet::Kind;

  /// What the tester sees in one case of the shadows.
  struct Sight {
    Letter letter = 0;
    Marks can_move = 0;  ///< Bit i is party i.
  };

  [[nodiscard]] std::size_t levels() const { return std::max<std::size_t>(sets_, 1); }
  [[nodiscard]] PlaceId state_place(AutomatonStateId state, std::size_t level) const {
    return PlaceId{first_state_ + state.index() * levels() + level};
  }

  PlaceId add_place(AgentId unit, bool marked) {
    return result_.net.places.add({.name = "tester", .tokens = marked ? 1 : 0, .unit = unit});
  }

  void add_shadows() {
    const ValueSets shadows = shadow_values(watch_.expressions, conditions_, product_.values);
    representatives_ = shadows;
    for (const VariableId id : shadows.ids()) {
      std::vector<Value>& distinct = representatives_[id];
      sort_and_unique(distinct);
      if (distinct.size() < 2) continue;
      const AgentId unit = result_.net.units.add({.name = "shadow"});
      for (std::size_t at = 0; at < shadows[id].size(); ++at) {
        const PlaceId own = product_.place_of({id, product_.values[id][at]});
        const PlaceId least = product_.place_of({id, shadows[id][at]});
        const PlaceId shadow = own == least ? add_place(unit, false) : shadow_of_[least].value();
        shadow_of_[own] = shadow;
        result_.net.places[shadow].tokens += product_.net.places[own].tokens;
      }
    }
  }

  [[nodiscard]] std::vector<Arc> shadows_of(const std::vector<Arc>& arcs) const {
    std::vector<Arc> shadows;
    for (const Arc& arc : arcs) {
      if (const auto shadow = shadow_of_[arc.place]) shadows.push_back({*shadow});
    }
    return shadows;
  }

  Kind synchronise(TransitionId id) {
    const Meaning& meaning = product_.meanings[id];
    if (meaning.kind == Meaning::Kind::escape) return Kind::invisible;
    std::vector<Arc> taken = shadows_of(product_.net.transitions[id].inputs);
    std::vector<Arc> given = shadows_of(product_.net.transitions[id].outputs);
    std::erase_if(taken, [&](const Arc& arc) { return std::erase(given, arc) > 0; });
    Marks movers = 0;
    for (std::size_t at = 0; at < watch_.parties.size(); ++at) {
      if (std::ranges::binary_search(watch_.parties[at].actions, meaning.step.action)) {
        movers |= Marks{1} << at;
      }
    }
    const bool visible = meaning.kind == Meaning::Kind::step &&
                         (!taken.empty() || movers != 0 || watch_.counts_steps);
    if (visible) {
      if (!testers_turns_.contains(movers)) testers_turns_[movers] = add_place(turn_unit_, false);
      taken.push_back({systems_turn_});
      given.push_back({testers_turns_[movers]});
    } else if (result_.net.transitions[id].inputs.empty()) {
      // Its occurrences must follow each other, to form a loop.
      taken = given = {{add_place(result_.net.units.add({.name = "idling"}), true)}};
    }
    Transition& transition = result_.net.transitions[id];
    transition.inputs.insert(transition.inputs.end(), taken.begin(), taken.end());
    transition.outputs.insert(transition.outputs.end(), given.begin(), given.end());
    return visible ? Kind::visible : Kind::invisible;
  }

  void read_condition(Cases& cases, std::size_t at, Sight sight) {
    if (at == conditions_.size()) return add_readings(cases.facts(), sight);
    const std::size_t atoms = watch_.automaton.atoms.size();
    cases.split(conditions_[at], [&](std::optional<Value> value) {
      Sight longer = sight;
      if (value.value_or(0) != 0) {
        (at < atoms ? longer.letter : longer.can_move) |= Marks{1}
                                                          << (at < atoms ? at : at - atoms);
      }
      read_condition(cases, at + 1, longer);
    });
  }

  void add_readings(const std::vector<Fact>& facts, Sight sight) {
    const Automaton& automaton = watch_.automaton;
    read_.clear();
    for (const Fact fact : facts) {
      if (const auto shadow = shadow_of_[product_.place_of(fact)]) read_.push_back({*shadow});
    }
    note_survivors(facts, sight.letter);
    const auto [divergent, fresh] = divergent_.try_emplace(sight.letter);
    if (fresh) divergent->second = accepts_for_ever(automaton, sight.letter);

    for (const auto& [movers, turn] : testers_turns_) {
      const Marks served = (movers | ~sight.can_move) << automaton.acceptance_sets;
      const auto leave = [&, &turn = turn](PlaceId from, AutomatonStateId state,
                                           std::size_t level) {
        if (divergent->second[state] && sight.can_move == 0) {
          add_reading(Kind::checkpoint, {{turn}, {from}}, {{result_.diverged}});
        }
        for (const Automaton::Edge& edge : automaton.edges[state]) {
          if (!edge.reads(sight.letter)) continue;
          std::size_t next = level;
          while (next < sets_ && (((edge.marks | served) >> next) & 1) != 0) ++next;
          add_reading(next == sets_ ? Kind::accepting : Kind::reading, {{turn}, {from}},
                      {{systems_turn_}, {state_place(edge.target, next % levels())}});
        }
      };
      for (const AutomatonStateId state : automaton.initial) leave(start_, state, 0);
      for (const AutomatonStateId state : automaton.edges.ids()) {
        for (std::size_t at = 0; at < levels(); ++at) leave(state_place(state, at), state, at);
      }
    }
  }

  void note_survivors(const std::vector<Fact>& facts, Letter letter) {
    const auto reads_it = [&](const std::vector<Automaton::Edge>& edges) {
      return std::ranges::any_of(edges, [&](const auto& edge) { return edge.reads(letter); });
    };
    if (std::ranges::none_of(watch_.automaton.edges, reads_it)) return;
    ++readable_cases_;
    for (const Fact fact : facts) ++cases_that_bind_[fact.variable];
    for (const Arc& arc : read_) readable_shadows_.insert(arc.place);
  }

  /// No bad run has a value that the automaton can never read, so nothing after it need unfold.
  void disable_fatal_steps() {
    const auto is_fatal = [&](const Arc& arc) {
      if (arc.place.index() >= shadow_of_.size() || !shadow_of_[arc.place]) return false;
      return cases_that_bind_[product_.facts[arc.place].value().variable] == readable_cases_ &&
             !readable_shadows_.contains(*shadow_of_[arc.place]);
    };
    const PlaceId never = add_place(result_.net.units.add({.name = "never"}), false);
    for (const TransitionId id : product_.meanings.ids()) {
      Transition& transition = result_.net.transitions[id];
      if (result_.kinds[id] == Kind::visible && std::ranges::any_of(transition.outputs, is_fatal))
        transition.inputs.push_back({never});
    }
  }

  void add_reading(Kind kind, std::vector<Arc> inputs, std::vector<Arc> outputs) {
    if (result_.kinds.size() >= 2 * most_product_transitions) {
      decline_as_too_large("the property has too many cases");
    }
    inputs.insert(inputs.end(), read_.begin(), read_.end());
    outputs.insert(outputs.end(), read_.begin(), read_.end());
    result_.net.transitions.add({.inputs = std::move(inputs), .outputs = std::move(outputs)});
    result_.kinds.add(kind);
  }

  const Product& product_;
  const Watch& watch_;
  Context& context_;
  std::vector<ExprId> conditions_;
  std::size_t sets_;  // the automaton's, then one for each party
  TesterNet result_;

  ValueSets representatives_;
  Table<PlaceId, std::optional<PlaceId>> shadow_of_;
  AgentId turn_unit_;
  AgentId state_unit_;
  PlaceId systems_turn_;
  std::map<Marks, PlaceId> testers_turns_;  // by the parties that have just moved
  PlaceId start_;
  std::size_t first_state_ = 0;
  std::map<Letter, Table<AutomatonStateId, bool>> divergent_;
  std::vector<Arc> read_;
  std::size_t readable_cases_ = 0;
  std::map<VariableId, std::size_t> cases_that_bind_;
  std::set<PlaceId> readable_shadows_;
};

}  // namespace

TesterNet tester_net(const Product& product, const Watch& watch, Context& context) {
  return TesterBuilder{product, watch, context}.build();
}

}  // namespace unplait::unfolding
