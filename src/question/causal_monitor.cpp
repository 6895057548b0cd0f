#include "question/causal_monitor.hpp"

#include <algorithm>
#include <set>

#include "model/causal_start.hpp"
#include "question/future_monitor.hpp"
#include "question/past_truths.hpp"

namespace unplait {
namespace {

/// What an agent knows of one chosen trigger event.
enum Colour : std::uint8_t { unaware, after_trigger, after_first, after_second };

class MonitorBuilder {
public:
  // LTL needs its atoms in the model proper, and only a rank table must stay out of it.
  MonitorBuilder(System& system, const Causal& property)
      : system_{system},
        expressions_{system.expressions},
        property_{property},
        variables_{system, !std::holds_alternative<AlongAgent>(property.form)},
        past_{system, property.parts, variables_} {}

  Question build() {
    const auto* next = std::get_if<NextPrecedes>(&property_.form);
    if (next != nullptr) find_choosers(*next);
    for (const ActionId id : system_.actions.ids()) {
      evaluate_at(id);
      std::optional<Update> choosing;
      if (next != nullptr) choosing = pass_colours(*next, id);
      if (const auto* every = std::get_if<AtEveryEvent>(&property_.form))
        flag(expressions_.logical_not(past_.truths[every->formula]), id);
      if (const auto* along = std::get_if<AlongAgent>(&property_.form)) show_atoms(*along);
      Participant monitor{{{.effect = past_.effect()}}};
      if (choosing) monitor.edges.push_back({.effect = past_.effect(*choosing)});
      if (choosing || !monitor.edges[0].effect.empty())
        system_.actions[id].participants.push_back(std::move(monitor));
    }
    if (const auto* along = std::get_if<AlongAgent>(&property_.form)) return in_ltl(*along);
    return Invariant{expressions_.logical_not(expressions_.any(flags_))};
  }

private:
  void evaluate_at(ActionId id) {
    past_.turn_to(id);
    for (const EventFormulaId part : property_.parts.ids()) past_.evaluate(part);
  }

  /// One flag for all would make every event that can set it depend on every other.
  void flag(ExprId broken, ActionId action) {
    if (broken == Expressions::falsity) return;
    const std::size_t known = variables_.size();
    const ExprId own = past_.movers().empty()
                           ? variables_.make({{}, numbered("broken", action.index())})
                           : variables_.make({past_.movers()[0], "broken"});
    if (variables_.size() > known) flags_.push_back(own);
    past_.assign(own, broken);
  }

  /// The first agent of a trigger event may choose that event, once. Each has colours of its own.
  void find_choosers(const NextPrecedes& next) {
    for (const ActionId id : system_.actions.ids()) {
      evaluate_at(id);
      if (past_.truths[next.trigger] == Expressions::falsity || past_.movers().empty()) continue;
      const AgentId first = past_.movers()[0];
      if (std::ranges::count(choosers_, first) == 0) choosers_.push_back(first);
    }
  }

  /// Gives what to assign instead, to choose this event.
  std::optional<Update> pass_colours(const NextPrecedes& next, ActionId action) {
    const std::vector<AgentId>& movers = past_.movers();
    if (movers.empty()) return std::nullopt;
    const ExprId triggers = past_.truths[next.trigger];
    std::optional<Update> choosing;
    std::vector<ExprId> too_early;
    for (const AgentId chooser : choosers_) {
      std::vector<ExprId> colours;
      colours.reserve(movers.size());
      for (const AgentId agent : movers)
        colours.push_back(
            variables_.make({agent, numbered("colour", chooser.index())}, after_second));
      const ExprId known = greatest(colours, expressions_);
      const auto is = [&](Colour colour) {
        return expressions_.equal(known, expressions_.constant(colour));
      };
      const auto becomes = [&](ExprId when, Colour colour, ExprId otherwise) {
        return expressions_.if_then_else(when, expressions_.constant(colour), otherwise);
      };
      ExprId now = known;
      if (past_.is_step_of(next.second)) {
        too_early.push_back(is(after_trigger));
        now = becomes(expressions_.logical_not(is(unaware)), after_second, known);
      } else if (past_.is_step_of(next.first)) {
        now = becomes(is(after_trigger), after_first, known);
      }
      for (const ExprId colour : colours) past_.assign(colour, now);
      if (chooser != movers[0] || triggers == Expressions::falsity) continue;
      now = becomes(expressions_.all({is(unaware), triggers}), after_trigger, now);
      choosing.emplace();
      for (const ExprId colour : colours) choosing->push_back({colour, now});
    }
    flag(expressions_.any(too_early), action);
    return choosing;
  }

  ExprId latest(AgentId agent, ExprId atom) {
    return variables_.make({agent, numbered("latest", atom.index())});
  }

  void show_atoms(const AlongAgent& along) {
    if (!past_.moves(along.agent)) return;
    std::set<ExprId> shown;
    for (const Formula::Node& node : along.formula.nodes) {
      if (node.kind == Formula::Kind::atom && shown.insert(node.atom).second)
        past_.assign(latest(along.agent, node.atom),
                     past_.truths[EventFormulaId{node.atom.index()}]);
    }
  }

  Ltl in_ltl(const AlongAgent& along) {
    Formula formula = along.formula;
    const Table<EventFormulaId, bool> at_start = truths_at_start(property_);
    for (Formula::Node& node : formula.nodes) {
      if (node.kind != Formula::Kind::atom) continue;
      const EventFormulaId shown{node.atom.index()};
      node.atom = latest(along.agent, node.atom);
      system_.variables[expressions_[node.atom].variable()].initial = at_start[shown] ? 1 : 0;
    }
    return {std::move(formula), property_.fairness};
  }

  System& system_;
  Expressions& expressions_;
  const Causal& property_;
  MonitorVariables variables_;
  PastTruths past_;
  std::vector<ExprId> flags_;
  std::vector<AgentId> choosers_;
};

}  // namespace

std::size_t monitor_cases(const Causal& property) {
  const auto* whole = std::get_if<OnWholeRuns>(&property.form);
  return whole != nullptr ? ways_to_break(property.parts, whole->formula) : 1;
}

Question add_monitor(System& system, const Causal& property, std::optional<std::size_t> which) {
  if (property.parts.size() * system.actions.size() > Causal::max_size) decline_large_monitor();
  const auto* whole = std::get_if<OnWholeRuns>(&property.form);
  if (whole == nullptr) return MonitorBuilder{system, property}.build();
  const Obligations breach = obligations_to_break(system, property.parts, whole->formula, which);
  return Ltl{add_future_monitor(system, breach), property.fairness};
}

}  // namespace unplait
