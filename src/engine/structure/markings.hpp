// Numbers markings exactly. Each is a tree of shared nodes, so a step costs only the paths to the
// places that it changes.
//
// Invariant: equal nodes have one number, and all trees have one height.
// Checked by: StructureDifferentialTest.
#pragma once

#include <array>
#include <map>
#include <span>

#include "net/token_net.hpp"

namespace unplait::structure {

using MarkingId = Id<struct StoredMarkingTag>;

class Markings {
public:
  explicit Markings(const TokenNet& net);

  [[nodiscard]] MarkingId initial() const { return initial_; }
  /// The transition must be enabled. Throws an Obstacle once the numbers run out.
  [[nodiscard]] MarkingId after(MarkingId marking, TransitionId id) {
    return MarkingId{changed(marking.index(), top_shift_, net_.rules[id].changes)};
  }
  /// Every number is less.
  [[nodiscard]] std::size_t limit() const { return nodes_.size(); }

private:
  static constexpr unsigned bits_of_a_level = 3;
  using Node = std::array<std::uint32_t, 1 << bits_of_a_level>;

  std::uint32_t changed(std::uint32_t node, unsigned shift, std::span<const Arc> changes);
  std::uint32_t number_of(const Node& node);
  std::uint32_t& slot_of(const Node& node);
  /// A count that is too great for a leaf is stored aside.
  std::uint32_t leaf_of(Value tokens);

  const TokenNet& net_;
  unsigned top_shift_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> slots_;
  std::vector<Value> great_;
  std::map<Value, std::uint32_t> great_leaves_;
  MarkingId initial_;
};

}  // namespace unplait::structure
