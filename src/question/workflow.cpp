#include "question/workflow.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/ctl_builder.hpp"
#include "model/net_outline.hpp"
#include "model/node_graph.hpp"

namespace unplait {
namespace {

std::optional<std::string> defect_of(Workflow& workflow) {
  const Net& net = workflow.net;
  const NodeGraph flow{net};
  std::vector<NodeGraph::Node> sources;
  std::vector<NodeGraph::Node> sinks;
  for (const PlaceId id : net.places.ids()) {
    if (flow.before[id.index()].empty()) sources.push_back(id.index());
    if (!flow.after[id.index()].empty()) continue;
    sinks.push_back(id.index());
    workflow.sinks.push_back(id);
  }
  const auto name = [&](NodeGraph::Node node) {
    return node < net.places.size()
               ? display_name(net.places[PlaceId{node}])
               : display_name(net.transitions[TransitionId{node - net.places.size()}]);
  };
  if (net.transitions.empty()) return "it has no transition";
  if (sources.empty()) return "every place has an incoming arc";
  if (sources.size() > 1)
    return fmt::format("both '{}' and '{}' have no incoming arc", name(sources[0]),
                       name(sources[1]));
  if (sinks.empty()) return "every place has an outgoing arc";
  workflow.source = PlaceId{sources[0]};
  for (const PlaceId id : net.places.ids()) {
    if (net.places[id].tokens > (id == workflow.source ? 1 : 0))
      return fmt::format("it starts with other tokens than one on its source, as on '{}'",
                         name(id.index()));
  }
  workflow.has_source_and_sink = true;
  const std::vector<bool> started = NodeGraph::reached(flow.after, sources);
  const std::vector<bool> ending = NodeGraph::reached(flow.before, sinks);
  for (NodeGraph::Node node = 0; node < started.size(); ++node) {
    if (!started[node] || !ending[node])
      return fmt::format("'{}' is on no path from the source to a sink", name(node));
  }
  return std::nullopt;
}

ExprId tokens_on(PlaceId place, Expressions& expressions) {
  return expressions.variable(VariableId{place.index()});
}

/// In the form that `lower` gives a final marking.
ExprId is_marking(const FinalMarking& marking, std::size_t places, Expressions& expressions) {
  Table<PlaceId, Value> wanted(places);
  for (const Arc& arc : marking) wanted[arc.place] = arc.weight;
  std::vector<ExprId> tests;
  tests.reserve(wanted.size());
  for (const PlaceId id : wanted.ids())
    tests.push_back(
        expressions.equal(tokens_on(id, expressions), expressions.constant(wanted[id])));
  return expressions.all(tests);
}

ExprId guard_of(const Action& transition) { return transition.participants[0].edges[0].guard; }

/// No reachable marking is untidy, cannot finish, or is the first while a transition is dead.
Ctl soundness(const CaseConditions& conditions, System& system) {
  using enum Ctl::Kind;
  FinalMarking start;
  for (const VariableId id : system.variables.ids())
    start.push_back({PlaceId{id.index()}, system.variables[id].initial.value_or(0)});
  CtlBuilder ctl;
  const FormulaId anywhere = ctl.atom(Expressions::truth);
  const auto never = [&](FormulaId goal) {
    return ctl.negation(ctl.apply(some_until, {anywhere, goal}));
  };
  std::vector<FormulaId> dead;
  dead.reserve(system.actions.size());
  for (const Action& action : system.actions) dead.push_back(never(ctl.atom(guard_of(action))));
  const FormulaId wasteful =
      ctl.apply(conjunction, {ctl.atom(is_marking(start, start.size(), system.expressions)),
                              ctl.apply(disjunction, dead)});
  return ctl.take(never(ctl.apply(disjunction, {ctl.negation(ctl.atom(conditions.tidy)),
                                                never(ctl.atom(conditions.final)), wasteful})));
}

}  // namespace

bool Workflow::is_classical() const {
  return is_plain && !defect && sinks.size() == 1 && ends.size() == 1 &&
         ends[0] == FinalMarking{{sinks[0], 1}};
}

bool Workflow::is_monotone() const {
  return is_plain && !has_priorities(net) &&
         std::ranges::all_of(net.transitions,
                             [](const Transition& one) { return one.inhibitors.empty(); });
}

Workflow workflow_of(const System& system) {
  if (!has_only_places(system)) throw Obstacle{"the model is not a Petri net"};
  NetOutline outline = net_outline(system);
  Workflow workflow{std::move(outline.net), !outline.departure};
  workflow.defect = defect_of(workflow);
  workflow.ends = workflow.net.final_markings;
  if (workflow.ends.empty() && workflow.has_source_and_sink && workflow.sinks.size() == 1)
    workflow.ends.push_back({{workflow.sinks[0], 1}});
  return workflow;
}

CaseConditions::CaseConditions(const Workflow& workflow, System& system) {
  Expressions& expressions = system.expressions;
  std::vector<ExprId> equals;
  std::vector<ExprId> covers;
  for (const FinalMarking& end : workflow.ends) {
    std::vector<ExprId> tests;
    tests.reserve(end.size());
    for (const auto [place, count] : end)
      tests.push_back(
          expressions.less_equal(expressions.constant(count), tokens_on(place, expressions)));
    covers.push_back(expressions.all(tests));
    equals.push_back(is_marking(end, workflow.net.places.size(), expressions));
  }
  final = expressions.any(equals);
  tidy = proper = expressions.implies(expressions.any(covers), final);
  if (workflow.ends.empty()) {
    std::vector<ExprId> empty;
    std::vector<ExprId> safe;
    std::vector<ExprId> once;
    std::vector<ExprId> arrived;
    for (const PlaceId id : workflow.net.places.ids()) {
      const ExprId tokens = tokens_on(id, expressions);
      safe.push_back(expressions.less_equal(tokens, Expressions::truth));
      if (std::ranges::binary_search(workflow.sinks, id)) {
        once.push_back(safe.back());
        arrived.push_back(expressions.less_equal(Expressions::truth, tokens));
      } else {
        empty.push_back(expressions.equal(tokens, Expressions::falsity));
      }
    }
    final = expressions.all({expressions.all(empty), expressions.any(arrived)});
    proper = expressions.all(once);
    tidy = expressions.all(safe);
  }
  std::vector<ExprId> ways{final};
  std::ranges::transform(system.actions, std::back_inserter(ways), guard_of);
  moving = expressions.any(ways);
}

Question CaseConditions::question(Query::Kind kind, System& system) const {
  switch (kind) {
    case Query::Kind::sound: return soundness(*this, system);
    case Query::Kind::option_to_complete: return always_reachable(final);
    case Query::Kind::proper_completion: return Invariant{proper};
    case Query::Kind::easy_sound: return Reachable{final};
    case Query::Kind::deadlock_free: return Invariant{moving};
    default: return Unsupported{"for some transition, no run to the end was found or ruled out"};
  }
}

ExprId total_tokens(System& system) {
  std::vector<ExprId> places;
  places.reserve(system.variables.size());
  for (const VariableId id : system.variables.ids())
    places.push_back(system.expressions.variable(id));
  return system.expressions.sum(places);
}

}  // namespace unplait
