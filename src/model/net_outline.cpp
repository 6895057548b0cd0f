#include "model/net_outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "model/semantics.hpp"
#include "model/updates.hpp"

namespace unplait {
namespace {

[[noreturn]] void decline(std::string_view why) {
  throw Obstacle{fmt::format("the model is not a Petri net: {}", why)};
}

std::vector<ExprId> alternatives_in(ExprId condition, const Expressions& expressions) {
  if (condition == Expressions::falsity) return {};
  if (expressions[condition].op != Op::any) return {condition};
  return {expressions.operands(condition).begin(), expressions.operands(condition).end()};
}

/// Recognises `place == tokens` for each place in turn.
FinalMarking as_final_marking(ExprId condition, const System& system) {
  const Expressions& expressions = system.expressions;
  const std::vector<ExprId> tests = expressions.conjuncts(condition);
  const auto require = [](bool fits) {
    if (!fits) decline("its final states are no list of markings");
  };
  require(tests.size() == system.variables.size());
  FinalMarking marking;
  for (const VariableId id : system.variables.ids()) {
    require(expressions[tests[id.index()]].op == Op::equal);
    const auto sides = expressions.operands(tests[id.index()]);
    const Value tokens = expressions.constant_value(sides[1]).value_or(-1);
    require(expressions[sides[0]].op == Op::variable && expressions[sides[0]].variable() == id &&
            tokens >= 0);
    if (tokens > 0) marking.push_back({PlaceId{id.index()}, tokens});
  }
  require(!marking.empty());
  return marking;
}

class TransitionReader {
public:
  TransitionReader(const System& system, NetOutline& outline)
      : expressions_{system.expressions}, outline_{outline}, needed_(system.variables.size()) {}

  Transition read(const Action& action) {
    if (action.participants.size() != 1 || action.participants[0].edges.size() != 1) {
      decline(fmt::format("'{}' has a choice of edges", action.name));
    }
    const Edge& edge = action.participants[0].edges[0];
    Transition transition{.name = action.name, .caption = action.caption, .span = action.span};
    tested_.clear();
    for (const ExprId test : expressions_.conjuncts(edge.guard)) read_test(test, transition);
    if (edge.effect.size() > 1) decline(fmt::format("'{}' has a sequence of updates", action.name));
    transition.inputs.reserve(tested_.size());
    for (const Update& update : edge.effect) read_update(update, transition);
    for (const PlaceId place : tested_) {
      const Value weight = std::exchange(needed_[place], 0);
      if (weight > 0) transition.reads.push_back({place, weight});
    }
    return transition;
  }

  /// Finds the transitions that the timed ones give way to, once all are read.
  void find_immediate(const System& system) {
    if (!calm_) return;
    Net& net = outline_.net;
    const std::vector<ExprId> listed =
        alternatives_in(expressions_.operands(*calm_)[0], expressions_);
    const std::set<ExprId> guards{listed.begin(), listed.end()};
    std::set<ExprId> found;
    for (const TransitionId id : net.transitions.ids()) {
      const ExprId guard = system.actions[ActionId{id.index()}].participants[0].edges[0].guard;
      if (net.transitions[id].urgency == Urgency::timed || !guards.contains(guard)) continue;
      net.transitions[id].urgency = Urgency::immediate;
      found.insert(guard);
    }
    if (found != guards) depart("a guard is not a test of tokens");
    if (!has_other_priorities_ && found == guards) return;
    for (Transition& transition : net.transitions) transition.urgency = Urgency::plain;
  }

private:
  void depart(std::string why) {
    if (!outline_.departure) outline_.departure = std::move(why);
  }

  [[nodiscard]] std::optional<PlaceId> as_place(ExprId id) const {
    if (expressions_[id].op != Op::variable) return std::nullopt;
    return PlaceId{expressions_[id].variable().index()};
  }

  /// Recognises `weight <= place`.
  [[nodiscard]] std::optional<Arc> as_cover(ExprId test) const {
    if (expressions_[test].op != Op::less_equal) return std::nullopt;
    const auto weight = expressions_.constant_value(expressions_.operands(test)[0]);
    const auto place = as_place(expressions_.operands(test)[1]);
    if (!weight || !place || *weight < 1) return std::nullopt;
    return Arc{*place, *weight};
  }

  void read_test(ExprId test, Transition& transition) {
    const bool negated = expressions_[test].op == Op::logical_not;
    const auto arc = as_cover(negated ? expressions_.operands(test)[0] : test);
    if (!arc && negated && test == calm_.value_or(test)) {
      calm_ = test;
      transition.urgency = Urgency::timed;
      return;
    }
    if (!arc) {
      has_other_priorities_ = true;
      return depart(fmt::format("the guard of '{}' is not a test of tokens", transition.name));
    }
    if (!negated) {
      tested_.push_back(arc->place);
      needed_[arc->place] = std::max(needed_[arc->place], arc->weight);
      return;
    }
    const auto twin = std::ranges::find(transition.inhibitors, arc->place, &Arc::place);
    if (twin == transition.inhibitors.end()) {
      transition.inhibitors.push_back(*arc);
    } else {
      twin->weight = std::min(twin->weight, arc->weight);
    }
  }

  void read_update(const Update& update, Transition& transition) {
    transition.outputs.reserve(update.size());
    written_.clear();
    for (const Assignment& assignment : update) {
      const auto place = as_place(assignment.target);
      const Value taken = place ? std::exchange(needed_[*place], 0) : 0;
      auto change = increment_of(assignment, expressions_);
      if (const auto left = expressions_.constant_value(assignment.value); left && place) {
        depart(fmt::format("'{}' resets a place", transition.name));
        outline_.resets.emplace_back(outline_.net.transitions.size(), *place);
        change = checked_add(*left, -taken);
      }
      if (!place || !change || checked_add(taken, *change) < 0) {
        decline(fmt::format("the update of '{}' does not move tokens", transition.name));
      }
      if (taken > 0) transition.inputs.push_back({*place, taken});
      if (taken + *change > 0) transition.outputs.push_back({*place, taken + *change});
      written_.push_back(*place);
    }
    std::ranges::sort(written_);
    if (std::ranges::adjacent_find(written_) != written_.end()) {
      decline(fmt::format("'{}' assigns a place twice", transition.name));
    }
  }

  const Expressions& expressions_;
  NetOutline& outline_;
  Table<PlaceId, Value> needed_;
  std::vector<PlaceId> tested_;
  std::vector<PlaceId> written_;
  std::optional<ExprId> calm_;  // what may say that no immediate transition is enabled
  bool has_other_priorities_ = false;
};

}  // namespace

NetOutline net_outline(const System& system) {
  if (system.initial != Expressions::truth || system.constraint != Expressions::truth ||
      !system.assertions.empty()) {
    decline("it has conditions on its states");
  }
  if (const auto why = why_solver_needed(system)) decline(*why);
  NetOutline outline{{.name = system.name, .units = system.agents}};
  Net& net = outline.net;
  net.places.reserve(system.variables.size());
  for (const Variable& variable : system.variables) {
    if (variable.type != Type::natural() || !variable.initial) {
      decline(fmt::format("'{}' is not a place", variable.name));
    }
    net.places.add(
        {variable.name, variable.caption, *variable.initial, variable.owner, variable.span});
  }
  TransitionReader reader{system, outline};
  net.transitions.reserve(system.actions.size());
  for (const Action& action : system.actions) net.transitions.add(reader.read(action));
  reader.find_immediate(system);
  for (const ExprId marking : alternatives_in(system.final, system.expressions))
    net.final_markings.push_back(as_final_marking(marking, system));
  return outline;
}

}  // namespace unplait
