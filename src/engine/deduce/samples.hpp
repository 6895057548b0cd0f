// Reachable states of a small instance, one for each orbit, as a quick test of guessed lemmas.
#pragma once

#include <map>
#include <random>
#include <set>

#include "base/context.hpp"
#include "engine/deduce/renaming.hpp"

namespace unplait::deduce {

class Samples {
public:
  Samples(const System& system, const Renamings& renamings, Context& context);

  /// Adds a reachable state, and some that follow it. False if none of them is new.
  bool explore_from(const State& state);
  [[nodiscard]] const std::vector<const State*>& states() const { return states_; }

  struct Match {
    std::size_t renaming;
    const State* state;
  };
  /// A sample in which a renaming of the pattern is true.
  [[nodiscard]] std::optional<Match> find(std::span<const Literal> pattern);

  /// A short and weak part of these literals that no sample has, if there is one.
  [[nodiscard]] std::optional<Pattern> generalise(Pattern literals);

private:
  struct Before {
    bool operator()(const State& left, const State& right) const {
      return std::ranges::lexicographical_compare(left, right);
    }
  };

  void add(const State& state);
  void explore(std::size_t states);
  const std::vector<std::uint64_t>& truths_of(const Literal& literal);
  bool extend(Pattern& chosen, const Pattern& literals, std::size_t room);
  void weaken(Pattern& pattern);

  const System& system_;
  const Renamings& renamings_;
  Context& context_;
  std::set<State, Before> known_;
  std::vector<const State*> states_;
  std::vector<const State*> open_;
  std::mt19937_64 random_;
  std::map<Literal, std::vector<std::uint64_t>> truths_;  // a bit for each state
};

}  // namespace unplait::deduce
