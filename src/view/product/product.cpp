#include "view/product/product.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"
#include "view/product/grounding.hpp"
#include "view/product/setups.hpp"
#include "view/product/value_sets.hpp"

namespace unplait {
namespace {

class ProductBuilder {
public:
  ProductBuilder(const System& system, ValueSets values, Observers observers, Context& context)
      : system_{system}, context_{context}, product_{.values = std::move(values)} {
    for (const VariableId id : system.variables.ids()) {
      if (observers == Observers::as_places || !system.variables[id].observer) continue;
      product_.values[id].clear();
      observed_ = true;
    }
  }

  Product build() {
    product_.net.name = system_.name;
    product_.initial = default_state(system_);
    for (const VariableId id : system_.variables.ids()) add_component(id);
    for (std::size_t at = 0; observed_ && at < system_.agents.size(); ++at) {
      const std::string& name = system_.agents[AgentId{at}].name;
      turns_.add(add_own_place(name + " is idle", name));
    }
    for (const Setup& setup : setups_of(system_, product_.values, observed_, context_)) add(setup);
    Grounding grounding{system_, product_.values, context_};
    for (const ActionId id : system_.actions.ids()) {
      const std::size_t first = product_.net.transitions.size();
      grounding.for_each_case(id, [this](const StepCase& found) { add(found); });
      number_from(first);
    }
    return std::move(product_);
  }

private:
  PlaceId add_place(std::string name, const std::string& lane, std::optional<Fact> fact) {
    while (!place_names_.insert(name).second) name += '_';
    product_.facts.add(fact);
    product_.lanes.add(lane);
    return product_.net.places.add(
        {.name = std::move(name), .unit = AgentId{product_.net.units.size() - 1}});
  }

  PlaceId add_own_place(const std::string& name, const std::string& lane) {
    product_.net.units.add({.name = name});
    return add_place(name, lane, std::nullopt);
  }

  void add_component(VariableId id) {
    const Variable& variable = system_.variables[id];
    product_.first_places.add(PlaceId{product_.net.places.size()});
    if (product_.values[id].empty()) return;
    const std::string& lane =
        variable.owner ? system_.agents[*variable.owner].name : display_name(variable);
    const bool locates = variable.role == Role::location && variable.owner;
    const std::string& name = locates ? lane : display_name(variable);
    product_.net.units.add({.name = name, .span = variable.span});
    for (const Value value : product_.values[id]) {
      const PlaceId place = add_place(name + (locates ? '.' : '=') + variable.type.spell(value),
                                      lane, Fact{id, value});
      product_.net.places[place].tokens = variable.initial == value ? 1 : 0;
    }
  }

  void add(const Setup& setup) {
    const auto outputs = [&](const std::vector<Fact>& choice) {
      std::vector<Arc> arcs;
      arcs.reserve(choice.size() + turns_.size());
      for (const Fact fact : choice) arcs.push_back({product_.place_of(fact)});
      for (const PlaceId turn : turns_) arcs.push_back({turn});
      return arcs;
    };
    for (const auto& [variable, value] : setup[0]) product_.initial[variable] = value;
    if (setup.size() == 1) {
      for (const Arc& arc : outputs(setup[0])) product_.net.places[arc.place].tokens = 1;
      return;
    }
    const std::string& name = system_.variables[setup[0][0].variable].name;
    const std::string lane = product_.lanes[product_.place_of(setup[0][0])];
    const PlaceId unset = add_own_place(name + " is unset", lane);
    product_.net.places[unset].tokens = 1;
    product_.unset.push_back(unset);
    const std::size_t first = product_.net.transitions.size();
    for (const auto& choice : setup) {
      add({.name = "start " + name, .inputs = {{unset}}, .outputs = outputs(choice)},
          {Meaning::Kind::setup});
    }
    number_from(first);
  }

  void add(const StepCase& found) {
    if (found.fails) {
      FailingCase& failure = product_.failures.emplace_back(FailingCase{found.step});
      for (const Fact fact : found.facts) failure.places.push_back(product_.place_of(fact));
      return require_room();
    }
    const Action& action = system_.actions[found.step.action];
    Transition transition{.name = action.name, .caption = action.caption, .span = action.span};
    for (const Fact fact : found.facts) {
      const auto change = std::ranges::find(found.changes, fact.variable, &Fact::variable);
      const bool taken = found.wanted || change != found.changes.end();
      (taken ? transition.inputs : transition.reads).push_back({product_.place_of(fact)});
    }
    if (found.wanted) {
      return add(std::move(transition), {Meaning::Kind::escape, found.step, *found.wanted});
    }
    for (const Fact fact : found.changes) transition.outputs.push_back({product_.place_of(fact)});
    for (const AgentId agent : action.agents) {
      if (!observed_ || std::ranges::count(transition.inputs, Arc{turns_[agent]}) > 0) continue;
      transition.inputs.push_back({turns_[agent]});
      transition.outputs.push_back({turns_[agent]});
    }
    add(std::move(transition), {Meaning::Kind::step, found.step});
  }

  void add(Transition transition, Meaning meaning) {
    product_.net.transitions.add(std::move(transition));
    product_.meanings.add(std::move(meaning));
    require_room();
  }

  void require_room() const {
    // The model itself spells out a case for each action.
    const std::size_t most = std::max(most_product_transitions, system_.actions.size());
    if (product_.meanings.size() + product_.failures.size() <= most) return;
    decline_as_too_large(
        fmt::format("it has more than {} transitions", group_digits(std::to_string(most))));
  }

  /// The cases of one action show its name, and differ in their ids.
  void number_from(std::size_t first) {
    const IdRange<TransitionId> cases{first, product_.net.transitions.size()};
    for (std::size_t at = 0; cases.size() > 1 && at < cases.size(); ++at) {
      Transition& transition = product_.net.transitions[cases[at]];
      if (transition.caption.empty()) transition.caption = transition.name;
      transition.name += fmt::format("#{}", at + 1);
    }
  }

  const System& system_;
  Context& context_;
  Product product_;
  bool observed_ = false;
  Table<AgentId, PlaceId> turns_;
  std::unordered_set<std::string> place_names_;
};

}  // namespace

PlaceId Product::place_of(Fact fact) const {
  const std::vector<Value>& own = values[fact.variable];
  const auto offset = std::ranges::lower_bound(own, fact.value) - own.begin();
  return PlaceId{first_places[fact.variable].index() + static_cast<std::size_t>(offset)};
}

std::optional<std::string> why_no_product(const System& system) {
  if (auto reason = why_search_needed(system)) return reason;
  return why_solver_needed(system);
}

Product product_view(const System& system, ValueSets values, Observers observers,
                     Context& context) {
  if (const auto why = why_no_product(system)) throw Obstacle{*why};
  return ProductBuilder{system, std::move(values), observers, context}.build();
}

Product closed_product_view(const System& system, Context& context) {
  if (const auto why = why_no_product(system)) throw Obstacle{*why};
  ValueSets values = first_values(system);
  while (true) {
    Product product = product_view(system, values, Observers::as_places, context);
    for (const Meaning& meaning : product.meanings) {
      if (meaning.kind == Meaning::Kind::escape) add_value(system, meaning.wanted, values);
    }
    if (values == product.values) return product;
    add_values_near(system, product.initial, values, context);
  }
}

}  // namespace unplait
