#include "question/obligations.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace unplait {
namespace {

constexpr std::size_t most_combined_ways = 1024;

/// In how many ways each part can have a truth that is asked of it at one event only.
class Ways {
public:
  explicit Ways(const EventFormulas& parts) : parts_{parts} {
    for (const EventFormula& part : parts) {
      looks_ahead_.add(part.looks_ahead() || std::ranges::any_of(part.operands, [&](auto id) {
                         return looks_ahead(id);
                       }));
      counts_.add({count(part, false), count(part, true)});
    }
  }

  [[nodiscard]] bool looks_ahead(EventFormulaId id) const { return looks_ahead_[id]; }
  [[nodiscard]] std::size_t of(EventFormulaId id, bool truth) const {
    return looks_ahead(id) ? counts_[id][truth ? 1 : 0] : 1;
  }

private:
  [[nodiscard]] std::size_t count(const EventFormula& part, bool truth) const {
    using enum EventFormula::Kind;
    if (part.kind == negation) return of(part.operands[0], !truth);
    if (part.kind == next || part.kind == until || part.kind == eventually || part.kind == later)
      return truth ? of(part.operands.back(), true) : 1;
    if (part.kind != conjunction && part.kind != disjunction) return 1;
    std::size_t sum = 0;
    std::size_t product = 1;
    bool has_known = false;
    for (const EventFormulaId id : part.operands) {
      has_known = has_known || !looks_ahead(id);
      sum += looks_ahead(id) ? of(id, truth) : 0;
      // One large factor costs no more than it would alone.
      const std::size_t factor = of(id, truth);
      const bool fits = product == 1 || factor == 1 || product * factor <= most_combined_ways;
      product = fits ? product * factor : 0;
      if (product == 0 && (part.kind == conjunction) == truth) return 1;
    }
    return (part.kind == conjunction) == truth ? product : sum + (has_known ? 1 : 0);
  }

  const EventFormulas& parts_;
  Table<EventFormulaId, bool> looks_ahead_;
  Table<EventFormulaId, std::array<std::size_t, 2>> counts_;
};

class ObligationBuilder {
public:
  struct Asked {
    bool truth = true;
    bool recurs = false;
    std::optional<std::size_t> way;

    [[nodiscard]] Asked negated() const { return {!truth, recurs, way}; }
    [[nodiscard]] Asked again() const { return {truth, true}; }
  };

  ObligationBuilder(const System& system, const EventFormulas& parts)
      : system_{system}, parts_{parts}, ways_{parts} {}

  ObligationId obligation(EventFormulaId id, Asked asked) {
    if (!ways_.looks_ahead(id)) return known(past(id), asked.truth);
    if (ways_.of(id, asked.truth) == 1) asked.way.reset();
    if (asked.way) return unrolled(id, asked);
    // Nested equivalences ask for each part many times.
    const std::tuple key{id, asked.truth, asked.recurs};
    if (const auto found = built_.find(key); found != built_.end()) return found->second;
    return built_[key] = unrolled(id, asked);
  }

  Obligations result;

private:
  using Kind = Obligation::Kind;
  using Ids = std::vector<ObligationId>;

  ObligationId all(Ids operands) { return result.all.add({Kind::all, std::move(operands)}); }
  ObligationId any(Ids operands) { return result.all.add({Kind::any, std::move(operands)}); }
  /// A conjunction if true, and its dual otherwise.
  ObligationId both(bool truth, Ids operands) {
    return truth ? all(std::move(operands)) : any(std::move(operands));
  }
  ObligationId known(EventFormulaId part, bool truth) {
    return result.all.add({.kind = Kind::known, .parts = {part}, .positive = truth});
  }
  ObligationId moves(AgentId agent, bool truth) {
    return known(result.past.add({.agents = {agent}}), truth);
  }
  /// A promise for what is asked to be true, and a duty for its dual.
  ObligationId deferred(std::optional<AgentId> agent, Asked asked, Ids operand) {
    return result.all.add({.kind = asked.truth ? Kind::promise : Kind::duty,
                           .operands = std::move(operand),
                           .agent = agent,
                           .recurs = asked.recurs});
  }

  EventFormulaId past(EventFormulaId id) {
    if (const auto found = copied_.find(id); found != copied_.end()) return found->second;
    EventFormula copy = parts_[id];
    for (EventFormulaId& operand : copy.operands) operand = past(operand);
    return copied_[id] = result.past.add(std::move(copy));
  }

  /// "`way` until `goal`", or its dual, whose operands are the duals too.
  ObligationId fixpoint(std::optional<AgentId> agent, Asked asked, std::optional<ObligationId> way,
                        ObligationId goal) {
    const ObligationId again = deferred(agent, asked, {});
    const ObligationId whole =
        both(!asked.truth, {goal, way ? both(asked.truth, {*way, again}) : again});
    result.all[again].operands = {whole};
    result.all[again].renews = true;
    return whole;
  }

  ObligationId eventually(ObligationId goal, Asked asked, bool strictly) {
    const ObligationId whole = fixpoint({}, asked, {}, goal);
    if (!strictly) return whole;
    // A new promise must not pass for an old one that is kept at the same event.
    return asked.truth ? deferred({}, asked, {whole}) : result.all[whole].operands.back();
  }

  ObligationId junction(const EventFormula& part, Asked asked) {
    const bool needs_all = (part.kind == EventFormula::Kind::conjunction) == asked.truth;
    Ids operands;
    for (const EventFormulaId id : part.operands) {
      const std::size_t ways = ways_.of(id, asked.truth);
      if (!asked.way || !ways_.looks_ahead(id)) {
        operands.push_back(obligation(id, asked));
      } else if (needs_all) {
        operands.push_back(obligation(id, {asked.truth, asked.recurs, *asked.way % ways}));
        *asked.way /= ways;
      } else if (*asked.way < ways) {
        return obligation(id, asked);
      } else {
        *asked.way -= ways;
      }
    }
    return both(needs_all, std::move(operands));
  }

  /// Where an agent of all the compared actions moves, its own events decide.
  ObligationId comparison(const EventFormula& part, Asked asked) {
    const EventFormulaId first = past(part.operands[0]);
    const EventFormulaId second = past(part.operands[1]);
    ObligationId whole = result.all.add({.kind = Kind::comparison,
                                         .parts = {first, second},
                                         .positive = asked.truth,
                                         .recurs = asked.recurs});
    const Asked broken = asked.negated();
    if (!asked.truth) whole = all({whole, eventually(known(second, true), broken, true)});
    const std::vector<ActionId>& seconds = parts_[part.operands[1]].actions;
    for (const AgentId agent : system_.actions[seconds[0]].agents) {
      const auto has_it = [&](ActionId id) {
        return std::ranges::count(system_.actions[id].agents, agent) > 0;
      };
      if (!std::ranges::all_of(seconds, has_it) ||
          !std::ranges::all_of(parts_[part.operands[0]].actions, has_it))
        continue;
      const ObligationId too_early =
          fixpoint(agent, broken, known(first, asked.truth), known(second, broken.truth));
      const ObligationId own = all({moves(agent, true), deferred(agent, broken, {too_early})});
      whole = any({own, all({moves(agent, false), whole})});
    }
    return whole;
  }

  ObligationId past_over_future(const EventFormula& part, bool truth) {
    EventFormula copy = part;
    for (EventFormulaId& operand : copy.operands) {
      if (!ways_.looks_ahead(operand)) {
        operand = past(operand);
        continue;
      }
      const ObligationId guessed = obligation(operand, {truth, true});
      operand = result.past.add({});
      result.guesses[operand] = {guessed, truth};
    }
    return known(result.past.add(std::move(copy)), truth);
  }

  ObligationId unrolled(EventFormulaId id, Asked asked) {
    using Form = EventFormula::Kind;
    const EventFormula& part = parts_[id];
    const auto operand = [&](std::size_t at, Asked how) {
      return obligation(part.operands[at], how);
    };
    const Asked of_goal = asked.truth ? asked : asked.again();
    switch (part.kind) {
      case Form::negation: return operand(0, asked.negated());
      case Form::conjunction:
      case Form::disjunction: return junction(part, asked);
      case Form::equivalence:
        return any({all({operand(0, {true, asked.recurs}), operand(1, asked)}),
                    all({operand(0, {false, asked.recurs}), operand(1, asked.negated())})});
      case Form::next:
        return both(asked.truth, {moves(part.agents[0], asked.truth),
                                  deferred(part.agents[0], asked, {operand(0, asked)})});
      case Form::until: {
        const ObligationId way = operand(0, asked.again());
        const ObligationId whole = fixpoint(part.agents[0], asked, way, operand(1, of_goal));
        return both(asked.truth, {moves(part.agents[0], asked.truth), whole});
      }
      case Form::eventually:
      case Form::later: return eventually(operand(0, of_goal), asked, part.kind == Form::later);
      case Form::next_precedes: return comparison(part, asked);
      default: return past_over_future(part, asked.truth);
    }
  }

  const System& system_;
  const EventFormulas& parts_;
  Ways ways_;
  std::map<EventFormulaId, EventFormulaId> copied_;
  std::map<std::tuple<EventFormulaId, bool, bool>, ObligationId> built_;
};

}  // namespace

std::size_t ways_to_break(const EventFormulas& parts, EventFormulaId formula) {
  return Ways{parts}.of(formula, false);
}

Obligations obligations_to_break(const System& system, const EventFormulas& parts,
                                 EventFormulaId formula, std::optional<std::size_t> way) {
  ObligationBuilder builder{system, parts};
  builder.result.root = builder.obligation(formula, {false, false, way});
  return std::move(builder.result);
}

}  // namespace unplait
