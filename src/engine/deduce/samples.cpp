#include "engine/deduce/samples.hpp"

#include <bit>

#include "analysis/valuations.hpp"
#include "model/semantics.hpp"

namespace unplait::deduce {
namespace {

constexpr std::size_t most_sampled_starts = 500;
constexpr std::size_t first_samples = 12'000;
constexpr std::size_t further_samples = 300;
constexpr std::size_t longest_sought_pattern = 3;

}  // namespace

Samples::Samples(const System& system, const Renamings& renamings, Context& context)
    : system_{system}, renamings_{renamings}, context_{context} {
  std::size_t starts = 0;
  for_each_initial_state(system, context, [&](const State& state) {
    add(state);
    return ++starts < most_sampled_starts;
  });
  explore(first_samples);
}

void Samples::add(const State& state) {
  const auto [entry, fresh] = known_.insert(renamings_.canonical(state));
  if (!fresh) return;
  states_.push_back(&*entry);
  open_.push_back(&*entry);
}

/// In a random order, which goes deeper than breadth and wider than depth.
void Samples::explore(std::size_t states) {
  truths_.clear();
  for (const std::size_t enough = states_.size() + states;
       !open_.empty() && states_.size() < enough;) {
    context_.poll();
    const std::size_t among =
        random_() % 2 == 0 ? open_.size() : std::min<std::size_t>(open_.size(), 8);
    std::swap(open_[open_.size() - 1 - random_() % among], open_.back());
    const State& state = *open_.back();
    open_.pop_back();
    for (const Step& step : steps_from(system_, state)) {
      const StepResult result = take(system_, state, step);
      if (const auto* next = std::get_if<State>(&result)) add(*next);
    }
  }
}

bool Samples::explore_from(const State& state) {
  const std::size_t before = states_.size();
  add(state);
  open_.assign(1, &*known_.find(renamings_.canonical(state)));
  explore(further_samples);
  return states_.size() > before;
}

const std::vector<std::uint64_t>& Samples::truths_of(const Literal& literal) {
  const auto [entry, fresh] = truths_.try_emplace(literal, (states_.size() + 63) / 64);
  for (std::size_t at = 0; fresh && at < states_.size(); ++at)
    entry->second[at / 64] |= std::uint64_t{renamings_.holds(literal, *states_[at])} << (at % 64);
  return entry->second;
}

std::optional<Samples::Match> Samples::find(std::span<const Literal> pattern) {
  context_.poll();
  if (pattern.empty()) return states_.empty() ? std::nullopt : std::optional{Match{0, states_[0]}};
  std::vector<const std::vector<std::uint64_t>*> columns(pattern.size());
  for (std::size_t renaming = 0; renaming < renamings_.size(); ++renaming) {
    for (std::size_t at = 0; at < pattern.size(); ++at)
      columns[at] = &truths_of(renamings_.apply(renaming, pattern[at]));
    for (std::size_t word = 0; word < columns[0]->size(); ++word) {
      std::uint64_t all = ~std::uint64_t{0};
      for (const auto* column : columns) all &= (*column)[word];
      if (all != 0) return Match{renaming, states_[64 * word + std::countr_zero(all)]};
    }
  }
  return std::nullopt;
}

/// Each sample that is left must be ruled out by one of the literals that are false in it.
bool Samples::extend(Pattern& chosen, const Pattern& literals, std::size_t room) {
  const auto match = find(chosen);
  if (!match) return true;
  for (std::size_t at = 0; room > 0 && at < literals.size(); ++at) {
    if (renamings_.holds(renamings_.apply(match->renaming, literals[at]), *match->state)) continue;
    chosen.push_back(literals[at]);
    if (extend(chosen, literals, room - 1)) return true;
    chosen.pop_back();
  }
  return false;
}

void Samples::weaken(Pattern& pattern) {
  for (Literal& literal : pattern) {
    const Type& type = system_.variables[literal.variable].type;
    for (Value at = 0; literal.kind == Literal::Kind::among && at <= type.max - type.min; ++at) {
      const Value before = std::exchange(literal.value, literal.value | Value{1} << at);
      if (literal.value != before && find(pattern)) literal.value = before;
    }
  }
}

std::optional<Pattern> Samples::generalise(Pattern literals) {
  if (states_.empty() || find(literals)) return std::nullopt;
  Pattern chosen;
  for (std::size_t room = 1; room <= longest_sought_pattern && !extend(chosen, literals, room);)
    ++room;
  if (chosen.empty()) {
    chosen = std::move(literals);
    for (std::size_t at = chosen.size(); at-- > 0;) {
      Pattern shorter = chosen;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(at));
      if (!find(shorter)) chosen = std::move(shorter);
    }
  }
  weaken(chosen);
  return chosen;
}

}  // namespace unplait::deduce
