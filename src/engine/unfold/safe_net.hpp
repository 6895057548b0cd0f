// A net as the unfolder sees it: no weights and no inhibitor arcs.
//
// Invariant: it has the runs of the given net for as long as no place holds two tokens, and each
// step that would put a second token somewhere is still there to be found.
// Checked by: UnfoldDifferentialTest.FindsASecondTokenExactlyInUnsafeNets.
#pragma once

#include <span>
#include <vector>

#include "model/net.hpp"

namespace unplait::unfolding {

struct SafeTransition {
  TransitionId origin;
  /// If not 0, firing it this many times in a row gives some place a second token.
  std::uint32_t overflows_after = 0;
  std::uint32_t consumed = 0;       ///< The length of the preset.
  std::span<const PlaceId> inputs;  ///< The preset, then the context.
  std::span<const PlaceId> postset;

  [[nodiscard]] std::span<const PlaceId> preset() const { return inputs.first(consumed); }
};

struct SafePlace {
  PlaceId origin;
  bool complement = false;  ///< Marked exactly when its origin is empty.
  bool marked = false;
  std::uint32_t first_taker = 0;
  std::uint32_t consumers = 0;
  std::uint32_t takers = 0;
};

/// A transition that consumes or reads some place.
struct Taker {
  TransitionId transition;
  PlaceId other;  ///< Another of its inputs, if it has one. Testing that rules out most takers.
};

/// The places and transitions of the given net keep their ids. The added places are complements,
/// which turn an inhibitor arc into a read arc. Since a complement also blocks a second token, the
/// added transitions stand for the steps that it blocks.
class SafeNet {
public:
  explicit SafeNet(const Net& net);
  SafeNet(const SafeNet&) = delete;
  SafeNet& operator=(const SafeNet&) = delete;

  /// The consumers, and then the readers. Neither has a dead transition.
  [[nodiscard]] std::span<const Taker> takers(PlaceId place) const {
    return {takers_.data() + places[place].first_taker, places[place].takers};
  }
  [[nodiscard]] std::span<const Taker> consumers(PlaceId place) const {
    return takers(place).first(places[place].consumers);
  }

  Table<PlaceId, SafePlace> places;
  Table<TransitionId, SafeTransition> transitions;
  std::vector<TransitionId> sources;  ///< Those that need nothing.
  bool starts_safe = true;
  bool contextual = false;

private:
  void list_takers(std::span<const TransitionId> alive);

  std::vector<PlaceId> arcs_;
  std::vector<Taker> takers_;
};

}  // namespace unplait::unfolding
