#include "question/future_monitor.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "model/formula_builder.hpp"
#include "question/next_comparison.hpp"

namespace unplait {
namespace {

constexpr std::size_t most_ways_of_a_step = 20'000;

class FutureMonitor {
public:
  FutureMonitor(System& system, const Obligations& obligations)
      : system_{system},
        expressions_{system.expressions},
        obligations_{obligations},
        variables_{system, false},
        past_{system, obligations.past, variables_},
        chosen_{variables_.make({{}, "chosen"})},
        actions_of_(system.agents.size()) {
    for (const ObligationId id : obligations.all.ids()) {
      if (obligations.all[id].kind == Kind::comparison)
        comparisons_.try_emplace(id, system, obligations, id, variables_);
    }
    for (const ActionId id : system.actions.ids()) {
      for (const AgentId agent : system.actions[id].agents) actions_of_[agent].push_back(id);
    }
  }

  /// A variable is made only once some step sets it, and the steps that see it are then built anew.
  Formula build() {
    Table<ActionId, Participant> monitors(system_.actions.size());
    reopen(std::nullopt);
    while (!open_.empty()) {
      const ActionId id = open_.extract(open_.begin()).value();
      monitors[id] = ways_at(id);
    }
    for (const ActionId id : monitors.ids()) {
      if (monitors[id].edges.size() > 1 || !monitors[id].edges[0].effect.empty())
        system_.actions[id].participants.push_back(std::move(monitors[id]));
    }
    return acceptance();
  }

private:
  using Kind = Obligation::Kind;
  using Key = MonitorVariables::Key;

  /// What the present event alone says about an obligation.
  struct Bounds {
    ExprId surely;
    ExprId possibly;
  };

  void reopen(std::optional<AgentId> agent) {
    if (agent) return open_.insert(actions_of_[*agent].begin(), actions_of_[*agent].end());
    for (const ActionId id : system_.actions.ids()) open_.insert(id);
  }

  Participant ways_at(ActionId action) {
    Participant monitor;
    step_ = {};
    std::size_t ways = 0;
    do {
      work_ += obligations_.all.size() + obligations_.past.size();
      ++ways;
      if (work_ > Causal::max_size || ways > most_ways_of_a_step) decline_large_monitor();
      follow(action);
      const ExprId wrong = expressions_.any(step_.refutations);
      const bool is_first = step_.guards.empty();
      if (!is_first) step_.guards.push_back(expressions_.logical_not(wrong));
      const ExprId guard = expressions_.all(step_.guards);
      if (guard == Expressions::falsity) continue;
      if (is_first) mark_void(wrong, action);
      for (const MonitorStep::Write& write : step_.writes) assign(write);
      monitor.edges.push_back({guard, past_.effect()});
    } while (step_.turn());
    return monitor;
  }

  void assign(const MonitorStep::Write& write) {
    if (variables_.read(write.key) == Expressions::falsity) {
      if (write.value == Expressions::falsity) return;
      reopen(write.key.first);
    }
    past_.assign(variables_.make(write.key, write.most), write.value);
  }

  void mark_void(ExprId wrong, ActionId action) {
    if (wrong == Expressions::falsity) return;
    const ExprId flag = past_.movers().empty()
                            ? variables_.make({{}, numbered("void", action.index())})
                            : variables_.make({past_.movers()[0], "void"});
    voids_.insert(flag);
    past_.assign(flag, wrong);
  }

  /// Builds the step for the present guesses.
  void follow(ActionId action) {
    past_.turn_to(action);
    owed_ = {obligations_.all.size(), Expressions::falsity};
    bounds_ = {obligations_.all.size(), std::nullopt};
    shade_.reset();
    for (const EventFormulaId id : obligations_.past.ids()) {
      const auto guess = obligations_.guesses.find(id);
      guess == obligations_.guesses.end() ? past_.evaluate(id) : venture(id, guess->second);
    }
    const ExprId may_break =
        expressions_.all({bounds(obligations_.root).possibly, expressions_.logical_not(chosen_)});
    if (step_.guess(2, may_break) == 1) {
      past_.assign(chosen_, Expressions::truth);
      owe(obligations_.root, Expressions::truth);
    }
    for (const ObligationId id : obligations_.all.ids()) {
      const Obligation& one = obligations_.all[id];
      if (one.kind == Kind::duty || one.kind == Kind::promise)
        owe(one.operands[0], expressions_.any({inherited(id, 0), inherited(id, 1)}));
    }
    for (std::size_t at = owed_.size(); at-- > 0;) meet(ObligationId{at});
  }

  void venture(EventFormulaId id, Obligations::Guess guess) {
    auto [truth, possibly] = bounds(guess.obligation);
    const ExprId is_open = truth == possibly
                               ? Expressions::falsity
                               : expressions_.all({possibly, expressions_.logical_not(truth)});
    if (step_.guess(2, is_open) == 1) {
      truth = Expressions::truth;
      owe(guess.obligation, truth);
    }
    past_.truths[id] = guess.positive ? truth : expressions_.logical_not(truth);
  }

  void owe(ObligationId id, ExprId where) { owed_[id] = expressions_.any({owed_[id], where}); }

  /// The agents that can take the obligation to their next events.
  [[nodiscard]] std::vector<AgentId> bearers(const Obligation& one) const {
    if (!one.agent) return past_.movers();
    return past_.moves(*one.agent) ? std::vector{*one.agent} : std::vector<AgentId>{};
  }

  static Key bit(AgentId agent, ObligationId id, std::size_t shade) {
    return {agent, numbered(shade == 0 ? "owes" : "also_owes", id.index())};
  }

  ExprId inherited(ObligationId id, std::size_t shade) {
    std::vector<ExprId> bits;
    for (const AgentId agent : bearers(obligations_.all[id]))
      bits.push_back(variables_.read(bit(agent, id, shade)));
    return expressions_.any(bits);
  }

  Bounds bounds(ObligationId id) {
    if (bounds_[id]) return *bounds_[id];
    const Obligation& one = obligations_.all[id];
    Bounds found{Expressions::falsity, Expressions::truth};
    if (one.kind == Kind::known) {
      const ExprId truth = past_.truths[one.parts[0]];
      found.surely = found.possibly = one.positive ? truth : expressions_.logical_not(truth);
    } else if (one.kind == Kind::all || one.kind == Kind::any) {
      const auto joined = [&](ExprId Bounds::*side) {
        std::vector<ExprId> sides;
        sides.reserve(one.operands.size());
        for (const ObligationId operand : one.operands) sides.push_back(bounds(operand).*side);
        return one.kind == Kind::all ? expressions_.all(sides) : expressions_.any(sides);
      };
      found = {joined(&Bounds::surely), joined(&Bounds::possibly)};
    } else if (bearers(one).empty()) {
      found.surely = found.possibly =
          one.kind == Kind::promise ? Expressions::falsity : Expressions::truth;
    }
    return bounds_[id].emplace(found);
  }

  void meet(ObligationId id) {
    const Obligation& one = obligations_.all[id];
    const ExprId owed = owed_[id];
    switch (one.kind) {
      case Kind::all:
        for (const ObligationId operand : one.operands) owe(operand, owed);
        return;
      case Kind::known:
      case Kind::any: return meet_one_of(id);
      case Kind::duty:
        for (const AgentId agent : bearers(one)) step_.writes.push_back({bit(agent, id, 0), owed});
        return;
      case Kind::promise: return hand_on(id);
      case Kind::comparison: return comparisons_.at(id).add_step(past_, owed, step_);
    }
  }

  void meet_one_of(ObligationId id) {
    if (owed_[id] == Expressions::falsity) return;
    const ExprId unmet = expressions_.all({owed_[id], expressions_.logical_not(bounds(id).surely)});
    std::vector<ObligationId> options = obligations_.all[id].operands;
    std::erase_if(options, [&](ObligationId option) {
      return bounds(option).surely == bounds(option).possibly;
    });
    if (options.empty()) return step_.refutations.push_back(unmet);
    owe(options[step_.guess(options.size(), unmet)], unmet);
  }

  void hand_on(ObligationId id) {
    const Obligation& one = obligations_.all[id];
    const std::vector<AgentId> agents = bearers(one);
    const ExprId owed = owed_[id];
    if (agents.empty()) return step_.refutations.push_back(owed);
    std::array<ExprId, 2> shades{Expressions::falsity, Expressions::falsity};
    if (one.renews) shades = {inherited(id, 0), inherited(id, 1)};
    const ExprId is_new = expressions_.logical_not(expressions_.any(shades));
    ExprId& given = shades.at(one.recurs ? shade_for(expressions_.all({owed, is_new})) : 0);
    given = one.recurs ? expressions_.any({given, is_new}) : Expressions::truth;
    const AgentId taker = agents[step_.guess(agents.size(), owed)];
    for (std::size_t shade = 0; shade < shades.size(); ++shade) {
      for (const AgentId agent : agents) {
        const ExprId value = expressions_.all({owed, shades.at(shade)});
        step_.writes.push_back(
            {bit(agent, id, shade), agent == taker ? value : Expressions::falsity});
      }
    }
  }

  /// All the promises that one event makes may have one shade, once it is known that one is made.
  std::size_t shade_for(ExprId is_made) {
    if (shade_) return *shade_;
    const std::size_t shade = step_.guess(2, is_made);
    if (shade == 1 || is_made == Expressions::truth) shade_ = shade;
    return shade;
  }

  Formula acceptance() {
    using enum Formula::Kind;
    FormulaBuilder builder;
    const std::vector<ExprId> voids{voids_.begin(), voids_.end()};
    std::vector excuses{builder.apply(always, {builder.negation(builder.atom(chosen_))})};
    if (!voids.empty())
      excuses.push_back(builder.apply(eventually, {builder.atom(expressions_.any(voids))}));
    for (const std::size_t shade : {0, 1}) {
      std::vector<ExprId> bits;
      for (const ObligationId id : obligations_.all.ids()) {
        if (obligations_.all[id].kind != Kind::promise) continue;
        for (const AgentId agent : system_.agents.ids())
          bits.push_back(variables_.read(bit(agent, id, shade)));
      }
      const ExprId pending = expressions_.any(bits);
      if (pending == Expressions::falsity) continue;
      excuses.push_back(
          builder.apply(eventually, {builder.apply(always, {builder.atom(pending)})}));
    }
    builder.apply(disjunction, std::move(excuses));
    return builder.take();
  }

  System& system_;
  Expressions& expressions_;
  const Obligations& obligations_;
  MonitorVariables variables_;
  PastTruths past_;
  ExprId chosen_;
  std::map<ObligationId, NextComparison> comparisons_;
  Table<AgentId, std::vector<ActionId>> actions_of_;
  std::set<ActionId> open_;
  std::set<ExprId> voids_;
  std::size_t work_ = 0;

  MonitorStep step_;
  Table<ObligationId, ExprId> owed_;
  Table<ObligationId, std::optional<Bounds>> bounds_;
  std::optional<std::size_t> shade_;
};

}  // namespace

Formula add_future_monitor(System& system, const Obligations& obligations) {
  return FutureMonitor{system, obligations}.build();
}

}  // namespace unplait
