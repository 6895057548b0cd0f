#include "engine/symbolic/extremes.hpp"

#include <unordered_map>

#include "analysis/linear_form.hpp"
#include "engine/engine.hpp"
#include "engine/symbolic/net_certificates.hpp"
#include "solver/dd/step_limit.hpp"

namespace unplait::symbolic {
namespace {

/// The heaviest path of the diagram. A bit that it skips is free, and so counts as set. No factor
/// may be negative.
Value greatest_sum(const LinearForm& sum, Exploration& exploration, dd::Bits* path = nullptr) {
  const relation::Encoding& encoding = exploration.view().encoding();
  const dd::Manager& manager = exploration.manager();
  std::vector<Value> weights(encoding.bits());
  Value most = sum.constant;
  for (const auto& [id, factor] : sum.factors) {
    most = checked_add(most, checked_multiply(factor, encoding.domain(id).min));
    for (std::size_t bit = 0; bit < encoding.vars(id).size(); ++bit) {
      Value& weight = weights[encoding.vars(id)[bit] / 2];
      weight = checked_add(weight, apply(Op::shift_left, factor, Value(bit)).value_or(INT64_MAX));
    }
  }
  for (const Value weight : weights) most = checked_add(most, weight);
  std::unordered_map<dd::Node, Value> least_loss{{dd::one, 0}};
  for (const dd::Node node : exploration.reached().nodes()) {
    const auto [low, high] = manager.split(node, manager.var(node));
    least_loss[node] =
        std::min(low == dd::zero ? INT64_MAX : least_loss[low] + weights[manager.var(node) / 2],
                 high == dd::zero ? INT64_MAX : least_loss[high]);
  }
  if (path != nullptr) path->assign(encoding.bits(), true);
  for (dd::Node node = exploration.reached().node(); path != nullptr && node != dd::one;) {
    const auto [low, high] = manager.split(node, manager.var(node));
    const bool is_set = high != dd::zero && least_loss[high] == least_loss[node];
    (*path)[manager.var(node) / 2] = is_set;
    node = is_set ? high : low;
  }
  return most - least_loss[exploration.reached().node()];
}

}  // namespace

Claim find_bound(ExprId sum, Exploration& exploration) {
  if (exploration.reached().is_false()) return Claim::unknown("the model has no initial state");
  const auto form = linear_form(exploration.system().expressions, sum);
  if (!form || std::ranges::any_of(form->factors, [](const auto& term) { return term.second < 0; }))
    return Claim::unknown("decision diagrams bound only sums of variables");
  Claim claim = Claim::holds(Exhausted{exploration.figures()});
  dd::Bits fullest;
  claim.figures = bound_figure(greatest_sum(*form, exploration, &fullest));
  if (!exploration.certificate) return claim;
  dd::within_steps(exploration.manager(), steps_to_certify(exploration.context()), [&] {
    const Trace trace = exploration.run_to(Bdd::of_state(exploration.manager(), fullest)).trace;
    std::vector<Value> run;
    write_run(exploration.system(), trace.initial, trace.steps, run);
    claim.certificate = infer("bound", std::move(run), {exploration.certificate});
  });
  return claim;
}

std::optional<Bdd> fullest_where(ExprId condition, Exploration& exploration) {
  const Expressions& expressions = exploration.system().expressions;
  if (expressions[condition].op != Op::less_equal || exploration.reached().is_false())
    return std::nullopt;
  const auto least = expressions.constant_value(expressions.operands(condition)[0]);
  const auto form = linear_form(expressions, expressions.operands(condition)[1]);
  if (!least || !form ||
      std::ranges::any_of(form->factors, [](const auto& term) { return term.second < 0; }))
    return std::nullopt;
  dd::Bits fullest;
  if (greatest_sum(*form, exploration, &fullest) < *least) return exploration.nothing();
  return Bdd::of_state(exploration.manager(), fullest);
}

Claim find_stable_place(Exploration& exploration) {
  const System& system = exploration.system();
  const relation::Encoding& encoding = exploration.view().encoding();
  std::vector<std::pair<VariableId, Bdd>> changes;
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role != Role::place) continue;
    if (!system.variables[id].initial) return Claim::unknown("a place has no initial marking");
    changes.emplace_back(id, ~encoding.has_value(id, *system.variables[id].initial));
    if (exploration.reached().meets(changes.back().second)) continue;
    Claim claim = Claim::holds(Exhausted{exploration.figures()});
    claim.remarks.push_back(stable_remark(system, id));
    claim.certificate = infer("stable", {id.index()}, {exploration.certificate});
    return claim;
  }
  Cover cover;
  Table<VariableId, char> changed(system.variables.size());
  for (const auto& [place, states] : changes) {
    if (changed[place] != 0) continue;
    cover.traces.push_back(exploration.run_to(states).trace);
    State state = cover.traces.back().initial;
    for (const Step& step : cover.traces.back().steps) {
      state = std::get<State>(take(system, state, step));
      for (const VariableId id : state.ids()) {
        if (state[id] != system.variables[id].initial) changed[id] = 1;
      }
    }
  }
  return Claim::violated(std::move(cover));
}

Figures census(const std::string& figure, Exploration& exploration) {
  if (figure == "states") return exploration.figures();
  const RelationView& view = exploration.view();
  if (figure == "transitions") {
    std::vector<Bdd> sources;
    for (const auto& action : view.actions())
      sources.push_back(exploration.reached() & action.steps.sources());
    return {{figure, dd::count_each(sources, view.encoding().bits())}};
  }
  LinearForm places;
  for (const VariableId id : view.system().variables.ids()) places.factors[id] = 1;
  if (figure == "most-in-a-marking")
    return {{figure, std::to_string(greatest_sum(places, exploration))}};
  Value most = 0;
  for (const VariableId id : view.system().variables.ids()) {
    if (view.encoding().domain(id).max > most)
      most = std::max(most, greatest_sum({.factors = {{id, 1}}}, exploration));
  }
  return {{figure, std::to_string(most)}};
}

}  // namespace unplait::symbolic
