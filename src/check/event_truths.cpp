#include "check/event_truths.hpp"

#include <algorithm>
#include <set>

#include "model/advance.hpp"

namespace unplait {
namespace {

constexpr std::size_t most_entries_of_clocks = std::size_t{1} << 28;

/// After how many turns of the loop all news has gone as far as it ever will.
std::size_t turns_to_spread(const System& system, const std::vector<Step>& loop) {
  std::set<AgentId> moving;
  for (const Step& step : loop) {
    const std::vector<AgentId>& agents = system.actions[step.action].agents;
    moving.insert(agents.begin(), agents.end());
  }
  std::size_t most = 0;
  for (const AgentId source : moving) {
    Table<AgentId, char> knows(system.agents.size());
    knows[source] = 1;
    std::size_t turns = 0;
    for (bool spreads = true; spreads; turns += spreads ? 1 : 0) {
      spreads = false;
      for (const Step& step : loop) {
        const std::vector<AgentId>& agents = system.actions[step.action].agents;
        if (std::ranges::none_of(agents, [&](AgentId id) { return knows[id] != 0; })) continue;
        for (const AgentId id : agents) spreads = std::exchange(knows[id], 1) == 0 || spreads;
      }
    }
    most = std::max(most, turns);
  }
  return most;
}

/// A past operator settles once the news of its settled operands has spread, twice over for a
/// comparison. A future one settles with its operands.
std::vector<Step> unrolled(const System& system, const EventFormulas& parts, const Lasso& run,
                           std::size_t& judged) {
  const std::size_t reach = turns_to_spread(system, run.loop) + 2;
  Table<EventFormulaId, std::size_t> unsettled;
  std::size_t turns = 1;
  for (const EventFormula& part : parts) {
    std::size_t own = 0;
    for (const EventFormulaId operand : part.operands) own = std::max(own, unsettled[operand]);
    unsettled.add(own += part.looks_back() ? 2 * reach : 0);
    turns = std::max(turns, own + 1);
  }
  judged = run.stem.steps.size() + turns * run.loop.size();
  if ((turns + reach) * run.loop.size() * (system.agents.size() + 16) > most_entries_of_clocks)
    throw Obstacle{"a run seems to break the formula, but its loop is too long to check"};
  std::vector<Step> steps = run.stem.steps;
  for (turns += reach; turns > 0; --turns)
    steps.insert(steps.end(), run.loop.begin(), run.loop.end());
  return steps;
}

}  // namespace

EventTruths::EventTruths(const System& system, const EventFormulas& parts, const Lasso& run)
    : system_{system},
      steps_{unrolled(system, parts, run, judged_)},
      order_{system, steps_},
      truths_(parts.size(), std::vector<bool>(steps_.size())) {
  State state = run.stem.initial;
  for (std::size_t event = 0; event < events(); ++event) {
    for (const EventFormulaId id : parts.ids()) {
      const EventFormula& part = parts[id];
      truths_[id][event] =
          part.kind == EventFormula::Kind::state &&
          std::ranges::all_of(part.agents, [&](AgentId agent) { return moves(agent, event); }) &&
          satisfies(system.expressions, part.condition, state);
    }
    std::ignore = advance(system, state, steps_[event]);
  }
  for (const EventFormulaId id : parts.ids()) {
    fill(parts[id], truths_[id]);
    for (std::size_t event = judged_; event < events(); ++event)
      truths_[id][event] = truths_[id][event - run.loop.size()];
  }
}

bool EventTruths::moves(AgentId agent, std::size_t event) const {
  return std::ranges::count(system_.actions[steps_[event].action].agents, agent) > 0;
}

std::vector<std::size_t> EventTruths::events_where(EventFormulaId part) const {
  std::vector<std::size_t> found;
  for (std::size_t event = 0; event < events(); ++event) {
    if (truths_[part][event]) found.push_back(event);
  }
  return found;
}

std::optional<std::size_t> EventTruths::last_before(const std::vector<std::size_t>& chain,
                                                    std::size_t event) const {
  const auto end = std::ranges::partition_point(
      chain, [&](std::size_t other) { return order_.precedes(other, event); });
  return end == chain.begin() ? std::nullopt : std::optional{*(end - 1)};
}

std::optional<std::size_t> EventTruths::next_after(const std::vector<std::size_t>& chain,
                                                   std::size_t event) const {
  const auto next = std::ranges::partition_point(
      chain, [&](std::size_t other) { return !order_.precedes(event, other); });
  return next == chain.end() ? std::nullopt : std::optional{*next};
}

/// The first event of each agent that satisfies the part, or its last.
std::vector<std::size_t> EventTruths::outermost(EventFormulaId part, bool first) const {
  std::vector<std::size_t> found;
  for (const AgentId agent : system_.agents.ids()) {
    std::vector<std::size_t> own = order_.events_of(agent);
    std::erase_if(own, [&](std::size_t event) { return !truths_[part][event]; });
    if (!own.empty()) found.push_back(first ? own.front() : own.back());
  }
  return found;
}

void EventTruths::fill_along_agent(const EventFormula& part, std::vector<bool>& result) const {
  std::vector<std::size_t> own = order_.events_of(part.agents[0]);
  if (part.looks_ahead()) std::ranges::reverse(own);
  const std::vector<bool>& first = truths_[part.operands[0]];
  std::optional<std::size_t> beside;
  for (const std::size_t event : own) {
    result[event] = part.operands.size() == 1 ? beside && first[*beside]
                                              : truths_[part.operands[1]][event] ||
                                                    (first[event] && beside && result[*beside]);
    beside = event;
  }
}

void EventTruths::fill(const EventFormula& part, std::vector<bool>& result) const {
  using Kind = EventFormula::Kind;
  const auto each = [&](const auto& holds) {
    for (std::size_t event = 0; event < events(); ++event) result[event] = holds(event);
  };
  const auto true_operands = [&](std::size_t event) -> std::size_t {
    return std::ranges::count_if(part.operands,
                                 [&](EventFormulaId id) { return truths_[id][event]; });
  };
  switch (part.kind) {
    case Kind::state: return;
    case Kind::action:
      return each([&](std::size_t event) {
        return std::ranges::binary_search(part.actions, steps_[event].action);
      });
    case Kind::negation: return each([&](std::size_t at) { return true_operands(at) == 0; });
    case Kind::conjunction:
      return each([&](std::size_t at) { return true_operands(at) == part.operands.size(); });
    case Kind::disjunction: return each([&](std::size_t at) { return true_operands(at) > 0; });
    case Kind::equivalence: return each([&](std::size_t at) { return true_operands(at) != 1; });
    case Kind::previous:
    case Kind::since:
    case Kind::next:
    case Kind::until: return fill_along_agent(part, result);
    case Kind::once:
    case Kind::earlier:
    case Kind::eventually:
    case Kind::later: {
      const bool back = part.looks_back();
      const bool counts_itself = part.kind == Kind::once || part.kind == Kind::eventually;
      const std::vector<std::size_t> witnesses = outermost(part.operands[0], back);
      return each([&](std::size_t event) {
        return (counts_itself && true_operands(event) == 1) ||
               std::ranges::any_of(witnesses, [&](std::size_t one) {
                 return back ? order_.precedes(one, event) : order_.precedes(event, one);
               });
      });
    }
    case Kind::last_precedes:
    case Kind::next_precedes: {
      const bool back = part.looks_back();
      const std::vector<std::size_t> as = events_where(part.operands[0]);
      const std::vector<std::size_t> bs = events_where(part.operands[1]);
      return each([&](std::size_t event) {
        const auto a = back ? last_before(as, event) : next_after(as, event);
        const auto b = back ? last_before(bs, event) : next_after(bs, event);
        return b ? a && order_.precedes(*a, *b) : !back;
      });
    }
  }
}

}  // namespace unplait
