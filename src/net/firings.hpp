// Sequences of firings: as runs of the system that the net is a view of, and as hashes.
#pragma once

#include <span>

#include "base/hash.hpp"
#include "evidence/claim.hpp"
#include "net/token_net.hpp"

namespace unplait {

[[nodiscard]] inline Step step_of(TransitionId id) { return {ActionId{id.index()}, {0}}; }

/// It starts in the initial marking.
[[nodiscard]] inline Trace trace_of(const System& net, std::span<const TransitionId> firings) {
  Trace trace{default_state(net)};
  trace.steps.reserve(firings.size());
  for (const TransitionId id : firings) trace.steps.push_back(step_of(id));
  return trace;
}

/// The hash of a marking is the sum of these over any way to it.
[[nodiscard]] inline std::uint64_t hash_of_change(const FiringRule& rule) {
  std::uint64_t hash = 0;
  for (const auto& [place, by] : rule.changes)
    hash += scramble(place.index() + 1) * static_cast<std::uint64_t>(by);
  return hash;
}

}  // namespace unplait
