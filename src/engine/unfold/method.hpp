// Chooses how extensions are found. Rows are quicker until many events are concurrent with each.
// When they grow long, clocks get a trial, and take over for good if they clearly win it.
//
// Invariant: the choice rests on counted work, so it is the same on every run. Trials are so far
// apart that those that fail cost a fraction of the work of the rows.
#pragma once

#include <memory>

#include "engine/unfold/row_extender.hpp"

namespace unplait::unfolding {

/// A complete prefix is the same whatever these say, but for its numbering.
struct Method {
  /// Clocks take over at this many histories, without a trial.
  std::optional<std::size_t> clocks_from;
  Sharing sharing;
};

class MethodChoice {
public:
  /// Only rows can check that `units` are sequential.
  MethodChoice(const SafeNet& net, const Histories& histories, const Net* units,
               const Method& method, const Context& context)
      : net_{net}, histories_{histories}, units_{units}, method_{method}, context_{context} {}

  [[nodiscard]] std::unique_ptr<Extender> first();
  /// Is asked between batches. Nothing if the present one is to go on.
  [[nodiscard]] std::unique_ptr<Extender> successor(const Extender& present);

private:
  std::unique_ptr<Extender> trial(std::uint64_t work, std::uint64_t pace);

  const SafeNet& net_;
  const Histories& histories_;
  const Net* units_;
  Method method_;
  const Context& context_;
  bool settled_ = false;
  std::uint64_t earlier_work_ = 0;
  std::size_t earlier_conditions_ = 0;
  std::uint64_t next_trial_ = 0;
};

}  // namespace unplait::unfolding
