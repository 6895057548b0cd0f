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
  std::vector<TransitionId> consumers;
  std::vector<TransitionId> readers;
};

/// The places and transitions of the given net keep their ids. The added places are complements,
/// which turn an inhibitor arc into a read arc. Since a complement also blocks a second token, the
/// added transitions stand for the steps that it blocks.
class SafeNet {
public:
  explicit SafeNet(const Net& net);
  SafeNet(const SafeNet&) = delete;
  SafeNet& operator=(const SafeNet&) = delete;

  Table<PlaceId, SafePlace> places;
  Table<TransitionId, SafeTransition> transitions;
  std::vector<TransitionId> sources;  ///< Those that need nothing.
  bool starts_safe = true;
  bool contextual = false;

private:
  std::vector<PlaceId> arcs_;
};

}  // namespace unplait::unfolding
