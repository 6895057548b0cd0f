#include "engine/deduce/equation.hpp"

#include "view/formula/state_equation.hpp"
#include "view/formula/words.hpp"

namespace unplait::deduce {
namespace {

constexpr Value most_firings = 20'000;
constexpr int schedules_tried = 8;

/// Whether the counter is sure to be above zero after the rule.
bool fills(const CounterRule& rule, CounterId id) {
  const auto tested = rule.guard.find(id);
  const auto change = std::ranges::find(rule.changes, id, &CounterChange::counter);
  const Value least = tested == rule.guard.end() ? 0 : tested->second.min;
  return least > (change == rule.changes.end() ? 0 : -change->constant);
}

}  // namespace

Equation::Equation(const Counters& counters, FormulaView& view)
    : counters_{counters}, view_{view}, solver_{view.terms()} {
  solver_.add(view.typing() && state_equation(counters, view, firings_));
}

bool Equation::suits(const Counters& counters) {
  return std::ranges::any_of(counters.all, &Counter::is_additive);
}

void Equation::shrink_to_trap(Table<CounterId, char>& inside) const {
  for (bool shrunk = true; shrunk;) {
    shrunk = false;
    view_.terms().budget().poll();
    for (const CounterRule& rule : counters_.rules) {
      const auto takes = [&](const CounterChange& change) {
        return inside[change.counter] && change.constant < 0;
      };
      if (std::ranges::none_of(rule.changes, takes)) continue;
      const auto gives = [&](CounterId id) { return inside[id] && fills(rule, id); };
      if (std::ranges::any_of(rule.changes, gives, &CounterChange::counter) ||
          std::ranges::any_of(rule.guard, [&](const auto& test) { return gives(test.first); }))
        continue;
      for (const CounterChange& change : rule.changes)
        inside[change.counter] = takes(change) ? char{0} : inside[change.counter];
      shrunk = true;
    }
  }
}

std::optional<Term> Equation::empty_trap(const Table<CounterId, Value>& values) const {
  constexpr std::size_t most_removals = 32;
  Table<CounterId, char> inside(values.size());
  for (const CounterId id : values.ids()) {
    const Counter& counter = counters_.all[id];
    inside[id] = counter.is_additive && counter.values.min >= 0 && values[id] == 0 ? 1 : 0;
  }
  const auto is_marked = [&](const Table<CounterId, char>& trap) {
    for (const CounterId id : trap.ids()) {
      if (trap[id] && counters_.all[id].initial.min > 0) return true;
    }
    return false;
  };
  shrink_to_trap(inside);
  if (!is_marked(inside)) return std::nullopt;
  // A smaller trap rules out more.
  std::size_t removals = 0;
  for (const CounterId id : inside.ids()) {
    if (!inside[id] || removals == most_removals) continue;
    ++removals;
    Table<CounterId, char> smaller = inside;
    smaller[id] = 0;
    shrink_to_trap(smaller);
    if (is_marked(smaller)) inside = std::move(smaller);
  }
  std::vector<Term> parts;
  for (const CounterId id : inside.ids()) {
    if (inside[id]) parts.push_back(counter_term(counters_.all[id], view_));
  }
  return at_least(view_.terms().sum(parts), 1);
}

std::optional<std::vector<MoveId>> Equation::schedule(Table<CounterId, Value> values,
                                                      std::vector<Value> counts) {
  std::vector<std::size_t> left;
  Value total = 0;
  for (std::size_t at = 0; at < counts.size(); ++at) {
    if (counts[at] > most_firings - total) return std::nullopt;
    total += counts[at];
    if (counts[at] > 0) left.push_back(at);
    for (const CounterChange& change : counters_.rules[at].changes)
      values[change.counter] =
          checked_add(values[change.counter], checked_multiply(-counts[at], change.constant));
  }
  const auto is_enabled = [&](std::size_t at) {
    return std::ranges::all_of(counters_.rules[at].guard, [&](const auto& test) {
      return test.second.contains(values[test.first]);
    });
  };
  std::vector<MoveId> moves;
  while (!left.empty()) {
    std::ranges::rotate(left, left.begin() + static_cast<std::ptrdiff_t>(random_() % left.size()));
    const auto next = std::ranges::find_if(left, is_enabled);
    if (next == left.end()) return std::nullopt;
    for (const CounterChange& change : counters_.rules[*next].changes)
      values[change.counter] += change.constant;
    moves.push_back(counters_.rules[*next].move);
    --counts[*next];
    if (counts[*next] == 0) left.erase(next);
  }
  return moves;
}

Progress Equation::decide(Term goal, std::uint64_t work) try {
  constexpr std::uint64_t work_of_a_trap = 8;
  solver_.set_effort(effort_for(4 * work));
  const smt::Solver::Scope scope{solver_, goal};
  for (std::uint64_t done = 0; done < work; done += work_of_a_trap) {
    if (!solver_.is_satisfiable(traps_)) {
      Proof proof = proof_of(solver_.core(), view_);
      proof.counts_firings = true;
      return proof;
    }
    const smt::Model model = solver_.model();
    Table<CounterId, Value> values;
    for (const Counter& counter : counters_.all)
      values.add(counter.is_additive ? model.value(counter_term(counter, view_)) : 0);
    if (const auto trap = empty_trap(values)) {
      traps_.push_back(*trap);
      continue;
    }
    if (!std::ranges::all_of(counters_.all, &Counter::is_additive) || !shortcuts) return GivenUp{};
    std::vector<Value> counts;
    counts.reserve(firings_.size());
    for (const Term& firing : firings_) counts.push_back(model.value(firing));
    for (int tries = 0; tries < schedules_tried; ++tries) {
      const auto moves = schedule(values, counts);
      if (!moves) continue;
      auto path = follow(*moves, goal, view_);
      return path ? Progress{std::move(*path)} : GivenUp{};
    }
    return GivenUp{};
  }
  return Pending{};
} catch (const smt::TooHard&) {
  return Pending{};
}

}  // namespace unplait::deduce
