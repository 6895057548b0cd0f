// The markings that an explicit search has found, each with the firing that led to it.
//
// They are told apart by a hash. A collision can hide a marking, but every path is a real one.
#pragma once

#include <algorithm>
#include <unordered_set>

#include "net/firings.hpp"

namespace unplait::markings {

using Run = std::vector<TransitionId>;

/// Undoes a firing, which may leave a place below zero.
inline void unfire(const FiringRule& rule, Tokens& marking) {
  for (const auto& [place, by] : rule.changes) marking[place] -= by;
}

class MarkingTree {
public:
  static constexpr std::size_t root = 0;

  MarkingTree(const TokenNet& net, Tokens start, bool is_backward)
      : net_{net}, is_backward_{is_backward}, entries_(1), seen_{0} {
    entries_[root].marking = std::move(start);
  }

  /// Nothing if the marking is known. That of the parent must have been asked for.
  std::optional<std::size_t> add(std::size_t parent, TransitionId step) {
    const std::uint64_t hash = entries_[parent].hash + hash_of_change(net_.rules[step]);
    if (!seen_.insert(hash).second) return std::nullopt;
    entries_.push_back({parent, step, hash});
    return entries_.size() - 1;
  }

  /// Most markings are never visited, so each is made only now.
  [[nodiscard]] Tokens marking(std::size_t id) {
    Entry& entry = entries_[id];
    if (id == root || !entry.marking.empty()) return entry.marking;
    entry.marking = entries_[entry.parent].marking;
    if (is_backward_) {
      unfire(net_.rules[entry.step], entry.marking);
    } else {
      net_.rules[entry.step].fire(entry.marking);
    }
    return entry.marking;
  }

  /// The steps from an entry up to the root.
  [[nodiscard]] Run path_from(std::size_t id) const {
    Run run;
    for (; id != root; id = entries_[id].parent) run.push_back(entries_[id].step);
    return run;
  }

private:
  struct Entry {
    std::size_t parent = root;
    TransitionId step;
    std::uint64_t hash = 0;
    Tokens marking;
  };

  const TokenNet& net_;
  bool is_backward_;
  std::vector<Entry> entries_;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace unplait::markings
