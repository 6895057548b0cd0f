#include "engine/unfold/fair_parties.hpp"

#include <algorithm>

#include "engine/unfold/rounds.hpp"
#include "model/fairness.hpp"

namespace unplait::unfolding {
namespace {

constexpr std::size_t most_fair_parties = 16;

/// The parties in the order of their distance, by shared actions, from the steps that changed an
/// atom. Fairness to a far one seldom matters.
std::vector<std::uint32_t> nearest_first(const System& system, const Parties& parties,
                                         const Lasso& lasso, const Watch& watch) {
  std::vector<std::uint32_t> order;
  std::vector<bool> listed(parties.count);
  const auto list = [&](std::uint32_t party) {
    if (!listed[party]) order.push_back(party);
    listed[party] = true;
  };
  State state = lasso.stem.initial;
  const Trace run = followed_by(lasso.stem, lasso.loop);
  for (const Step& step : run.steps) {
    State after = std::get<State>(take(system, state, step));
    if (std::ranges::any_of(watch.automaton.atoms, [&](ExprId atom) {
          return satisfies(watch.expressions, atom, state) !=
                 satisfies(watch.expressions, atom, after);
        }))
      std::ranges::for_each(parties.of_action[step.action], list);
    state = std::move(after);
  }
  std::vector<std::vector<ActionId>> actions(parties.count);
  for (const ActionId id : system.actions.ids()) {
    for (const std::uint32_t party : parties.of_action[id]) actions[party].push_back(id);
  }
  for (std::size_t next = 0; next < order.size();) {
    for (const ActionId id : actions[order[next++]])
      std::ranges::for_each(parties.of_action[id], list);
  }
  for (std::uint32_t party = 0; party < parties.count; ++party) list(party);
  return order;
}

std::optional<std::uint32_t> neglected_party(const System& system, const Parties& parties,
                                             const Lasso& lasso, const Watch& watch) {
  std::vector<bool> waiting(parties.count, !lasso.loop.empty());
  State state = end_of(lasso.stem, system);
  for (const Step& taken : lasso.loop) {
    const bool transient = satisfies(system.expressions, system.transient, state);
    std::vector<bool> still = transient ? waiting : std::vector<bool>(parties.count);
    for (const Step& step : steps_from(system, state)) {
      if (!std::holds_alternative<State>(take(system, state, step))) continue;
      for (const std::uint32_t party : parties.of_action[step.action]) {
        still[party] = waiting[party];
      }
    }
    for (const std::uint32_t party : parties.of_action[taken.action]) still[party] = false;
    waiting = std::move(still);
    state = std::get<State>(take(system, state, taken));
  }
  for (const std::uint32_t party : nearest_first(system, parties, lasso, watch)) {
    if (waiting[party]) return party;
  }
  return std::nullopt;
}

ExprId guards_hold(const Action& action, Expressions& expressions) {
  std::vector<ExprId> ready;
  for (const Participant& participant : action.participants) {
    std::vector<ExprId> guards;
    guards.reserve(participant.edges.size());
    for (const Edge& edge : participant.edges) guards.push_back(edge.guard);
    ready.push_back(expressions.any(guards));
  }
  return expressions.all(ready);
}

}  // namespace

bool add_neglected_party(const System& system, const Lasso& lasso, Watch& watch) {
  const Parties parties = fairness_parties(system);
  const auto neglected = neglected_party(system, parties, lasso, watch);
  if (!neglected) return false;
  if (watch.parties.size() == most_fair_parties ||
      watch.parties.size() + watch.automaton.acceptance_sets >= Automaton::max_acceptance_sets) {
    throw Obstacle{"the answer depends on fairness to too many parties for an unfolding"};
  }
  // A run that stays transient for ever is fair, although no other party moves.
  if (system.transient != Expressions::falsity)
    throw Obstacle{"the unfolder cannot be fair within a long atomic sequence"};
  FairParty party;
  std::vector<ExprId> ways;
  for (const ActionId id : system.actions.ids()) {
    if (std::ranges::count(parties.of_action[id], *neglected) == 0) continue;
    party.actions.push_back(id);
    ways.push_back(guards_hold(system.actions[id], watch.expressions));
  }
  party.can_move = watch.expressions.any(ways);
  watch.parties.push_back(std::move(party));
  return true;
}

void require_exact_guards(const System& system, const Product& product, const Watch& watch) {
  for (const FairParty& party : watch.parties) {
    const auto is_its = [&](const FailingCase& failure) {
      return std::ranges::binary_search(party.actions, failure.step.action);
    };
    if (system.constraint != Expressions::truth || std::ranges::any_of(product.failures, is_its)) {
      throw Obstacle{
          "the unfolder cannot be fair to a party whose steps may fail or break a constraint"};
    }
  }
}

}  // namespace unplait::unfolding
