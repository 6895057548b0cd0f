#include "engine/unfold/method.hpp"

#include <algorithm>

#include "engine/unfold/clock_extender.hpp"

namespace unplait::unfolding {
namespace {

// The markings of the first events, in bits. Beyond this, rows would not last until a trial.
constexpr std::uint64_t most_first_bits = std::uint64_t{1} << 27;
constexpr std::size_t least_sample = 256;         // enriched conditions
constexpr std::uint64_t slow_pace = 400;          // work for each of them
constexpr std::uint64_t least_mean_work = 400;    // for each history so far
constexpr std::uint64_t work_between_trials = 4;  // as a factor

bool starts_too_wide(const SafeNet& net) {
  const auto is_marked = [&](PlaceId place) { return net.places[place].marked; };
  const std::uint64_t enabled = std::ranges::count_if(
      net.transitions,
      [&](const SafeTransition& one) { return std::ranges::all_of(one.inputs, is_marked); });
  return enabled * net.places.size() > most_first_bits;
}

}  // namespace

std::unique_ptr<Extender> MethodChoice::first() {
  const bool clocks = units_ == nullptr &&
                      (method_.clocks_from ? *method_.clocks_from == 0 : starts_too_wide(net_));
  settled_ = clocks || units_ != nullptr;
  if (clocks) return std::make_unique<ClockExtender>(net_, histories_, context_);
  return std::make_unique<RowExtender>(net_, histories_, units_, method_.sharing, context_);
}

std::unique_ptr<Extender> MethodChoice::successor(const Extender& present) {
  if (settled_) return nullptr;
  if (method_.clocks_from) {
    if (histories_.size() < *method_.clocks_from) return nullptr;
    auto clocks = std::make_unique<ClockExtender>(net_, histories_, context_);
    settled_ = clocks->catch_up(UINT64_MAX);
    return clocks;
  }
  const std::size_t sample = histories_.enriched_conditions() - earlier_conditions_;
  if (sample < least_sample) return nullptr;
  const std::uint64_t work = present.work();
  const std::uint64_t pace = (work - std::exchange(earlier_work_, work)) / sample;
  earlier_conditions_ += sample;
  if (pace < slow_pace || work < std::max(next_trial_, least_mean_work * histories_.size())) {
    return nullptr;
  }
  next_trial_ = work_between_trials * work;
  return trial(work, pace);
}

std::unique_ptr<Extender> MethodChoice::trial(std::uint64_t work, std::uint64_t pace) {
  auto clocks = std::make_unique<ClockExtender>(net_, histories_, context_);
  settled_ = clocks->catch_up(work) && clocks->keeps_pace(pace / 2);
  return settled_ ? std::move(clocks) : nullptr;
}

}  // namespace unplait::unfolding
