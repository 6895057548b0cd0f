#include "check/lasso.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "analysis/drift.hpp"
#include "check/word.hpp"
#include "model/advance.hpp"
#include "model/fairness.hpp"
#include "model/net_shape.hpp"

namespace unplait {
namespace {

constexpr std::size_t longest_unrolling = 1 << 22;

/// Shows `visit` the state before each step, and gives the last one. The steps must replay.
State walk(const System& system, State state, const std::vector<Step>& steps, const auto& visit) {
  for (const Step& step : steps) {
    visit(state);
    std::ignore = advance(system, state, step);
  }
  return state;
}

/// A word of no length over the specification's atoms.
Word blank_word(const Ltl& property) {
  Word word;
  if (const auto* automaton = std::get_if<Automaton>(&property.specification)) {
    for (const ExprId atom : automaton->atoms) word.truth.try_emplace(atom);
    return word;
  }
  for (const Formula::Node& node : std::get<Formula>(property.specification).nodes) {
    if (node.kind == Formula::Kind::atom) word.truth.try_emplace(node.atom);
  }
  return word;
}

/// A loop that is stuck still counts: the environment goes on while the system is deadlocked.
bool only_inputs_change(const System& system, const State& knot, const std::vector<Step>& loop) {
  const auto is_input_change = [&](const Step& step) {
    return system.actions[step.action].control == Control::environment;
  };
  return !loop.empty() && std::ranges::all_of(loop, is_input_change) && !is_stuck(system, knot);
}

/// An action of a party that can move in every state of the loop, and never does.
std::optional<ActionId> neglected_action(const System& system, const State& knot,
                                         const std::vector<Step>& loop,
                                         std::span<const ActionId> excused) {
  const Parties parties = fairness_parties(system);
  std::vector<bool> served(parties.count);
  for (const Step& step : loop) {
    for (const std::uint32_t party : parties.of_action[step.action]) served[party] = true;
  }
  std::optional<std::map<std::uint32_t, ActionId>> waiting;
  walk(system, knot, loop, [&](const State& state) {
    if (waiting && waiting->empty()) return;
    if (satisfies(system.expressions, system.transient, state)) return;
    std::map<std::uint32_t, ActionId> still;
    for (const Step& step : steps_from(system, state)) {
      if (std::ranges::binary_search(excused, step.action)) continue;
      for (const std::uint32_t party : parties.of_action[step.action]) {
        if (served[party] || (waiting && !waiting->contains(party))) continue;
        if (!std::holds_alternative<State>(take(system, state, step))) continue;
        still.try_emplace(party, step.action);
      }
    }
    waiting = std::move(still);
  });
  if (!waiting || waiting->empty()) return std::nullopt;
  return waiting->begin()->second;
}

/// What can fire from a marking can fire from a greater one, unless an inhibitor arc sees the gain.
bool can_repeat(const System& system, const std::vector<Step>& loop, const State& before,
                const State& after) try {
  const Net net = net_shape(system);
  const auto gains = [&](const Arc& arc) {
    return after[VariableId{arc.place.index()}] > before[VariableId{arc.place.index()}];
  };
  return !has_priorities(net) && std::ranges::equal(before, after, std::less_equal{}) &&
         std::ranges::none_of(loop, [&](const Step& step) {
           return std::ranges::any_of(net.transitions[TransitionId{step.action.index()}].inhibitors,
                                      gains);
         });
} catch (const Obstacle&) {
  return false;
}

/// Goes round a loop that adds tokens until each further round reads the same letters.
State steadied(const System& system, State knot, const std::vector<Step>& loop, const Word& word,
               const auto& read) {
  State growth = walk(system, knot, loop, [](const State&) {});
  if (growth == knot) return knot;
  for (const VariableId id : growth.ids()) growth[id] -= knot[id];
  for (std::size_t rounds_left = longest_unrolling / loop.size();;) {
    Value rounds = 0;
    walk(system, knot, loop, [&](const State& state) {
      for (const auto& [atom, truth] : word.truth) {
        const auto wait = rounds_until_steady(system.expressions, atom, state, growth);
        rounds = std::max(rounds, wait.value_or(std::numeric_limits<Value>::max()));
      }
    });
    if (rounds == 0) return knot;
    if (std::cmp_greater(rounds, rounds_left))
      throw Obstacle{"a run that gathers tokens for ever seems bad, but its atoms do not settle"};
    for (; rounds > 0; --rounds, --rounds_left) knot = walk(system, knot, loop, read);
  }
}

}  // namespace

std::optional<Flaw> find_run_flaw(const System& system, const Lasso& lasso, Growth growth) {
  const auto stem = replay(system, lasso.stem);
  if (const auto* flaw = std::get_if<Flaw>(&stem)) return *flaw;
  const auto& [knot, error] = std::get<Ending>(stem);
  if (error) return Flaw{"run-time error: " + error->cause, lasso.stem.steps.size()};
  if (lasso.loop.empty()) {
    if (steps_from(system, knot).empty()) return std::nullopt;
    return Flaw{"the run stops in a state that has a step"};
  }
  const auto loop = replay_from(system, {knot, lasso.loop});
  if (const auto* flaw = std::get_if<Flaw>(&loop)) {
    return Flaw{flaw->cause, lasso.stem.steps.size() + *flaw->step};
  }
  const auto& end = std::get<Ending>(loop);
  if (end.error) {
    return Flaw{"run-time error: " + end.error->cause, lasso.stem.steps.size() + lasso.loop.size()};
  }
  if (end.state == knot ||
      (growth == Growth::allowed && can_repeat(system, lasso.loop, knot, end.state)))
    return std::nullopt;
  return Flaw{"the loop does not return to its first state"};
}

std::optional<Flaw> find_lasso_flaw(const System& system, const Ltl& property, const Lasso& lasso,
                                    std::span<const ActionId> excused) {
  const Growth growth = property.fairness == Fairness::none ? Growth::allowed : Growth::refused;
  if (auto flaw = find_run_flaw(system, lasso, growth)) return flaw;

  Word word = blank_word(property);
  const auto read = [&](const State& state) {
    for (auto& [atom, truth] : word.truth) {
      truth.push_back(satisfies(system.expressions, atom, state));
    }
    ++word.length;
  };
  const State knot = steadied(system, walk(system, lasso.stem.initial, lasso.stem.steps, read),
                              lasso.loop, word, read);
  word.loop_start = word.length;
  if (lasso.loop.empty()) read(knot);
  walk(system, knot, lasso.loop, read);

  if (const auto* formula = std::get_if<Formula>(&property.specification)) {
    if (satisfies(word, *formula)) return Flaw{"the run satisfies the formula"};
  } else if (!accepts(std::get<Automaton>(property.specification), word)) {
    return Flaw{"the automaton does not accept the run"};
  }
  if (only_inputs_change(system, knot, lasso.loop)) {
    return Flaw{"only inputs change in the loop, although the system could move"};
  }
  if (property.fairness == Fairness::none) return std::nullopt;
  const auto neglected = neglected_action(system, knot, lasso.loop, excused);
  if (!neglected) return std::nullopt;
  return Flaw{fmt::format("the loop is unfair: the party of '{}' can always move, and never does",
                          display_name(system.actions[*neglected]))};
}

}  // namespace unplait
