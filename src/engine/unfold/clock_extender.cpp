#include "engine/unfold/clock_extender.hpp"

#include <algorithm>
#include <functional>

#include "base/assert.hpp"
#include "base/hash.hpp"

namespace unplait::unfolding {
namespace {

constexpr std::size_t trial_histories = 64;

struct OverBudget {};

}  // namespace

ClockExtender::ClockExtender(const SafeNet& net, const Histories& histories, const Context& context)
    : net_{net},
      histories_{histories},
      context_{context},
      clocks_{net},
      tried_(net.transitions.size()) {
  intern_marking({});
}

inline void ClockExtender::step() {
  context_.poll();
  ++steps_;
  if (work() > most_work_) throw OverBudget{};
}

/// The newest comes first.
std::vector<ClockExtender::Entered> ClockExtender::entered_so_far(std::size_t most) const {
  std::vector<Entered> entered;
  for (std::size_t end = histories_.enriched_conditions(); end > 0 && entered.size() < most;) {
    const HistoryId history = histories_[EnrichedId{end - 1}].history;
    std::size_t first = end - 1;
    while (first > 0 && histories_[EnrichedId{first - 1}].history == history) --first;
    entered.push_back({history, {first, end}});
    end = first;
  }
  return entered;
}

bool ClockExtender::catch_up(std::uint64_t budget) try {
  most_work_ = budget;
  times_.extend_to(histories_.size());
  for (const HistoryId id : IdRange<HistoryId>{1, histories_.size()}) {
    step();
    for (const EnrichedId parent : histories_.parents(id)) {
      times_[id].before = clocks_.join(times_[id].before, clock_of(histories_[parent].history));
    }
    if (histories_[id].marking.index() < markings_.size()) continue;
    if (intern_marking(clock_of(id)) != histories_[id].marking) {
      throw InternalError{"a clock has another marking than its history"};
    }
  }
  for (auto entered = entered_so_far(SIZE_MAX); !entered.empty(); entered.pop_back()) {
    link(entered.back());
  }
  most_work_ = UINT64_MAX;
  return true;
} catch (const OverBudget&) {
  return false;
}

bool ClockExtender::keeps_pace(std::uint64_t pace) try {
  const std::vector<Entered> latest = entered_so_far(trial_histories);
  most_work_ = work();
  for (const Entered& entered : latest) most_work_ += pace * entered.fresh.size();
  for (const Entered& entered : latest) {
    if (is_safe(entered)) search(entered);
  }
  step();
  most_work_ = UINT64_MAX;
  return true;
} catch (const OverBudget&) {
  return false;
}

void ClockExtender::enter(HistoryId history, IdRange<EnrichedId> fresh) {
  if (fresh.size() > 0) batch_.push_back({history, fresh});
}

void ClockExtender::extend(ExtensionSink& sink) {
  sink_ = &sink;
  times_.extend_to(histories_.size());
  for (const Entered& entered : batch_) {
    if (sink.stopped()) break;
    link(entered);
    if (is_safe(entered)) search(entered);
  }
  batch_.clear();
}

std::vector<PlaceId> ClockExtender::marked_after(HistoryId history) const {
  const ClockId clock = markings_[histories_[history].marking];
  std::vector<PlaceId> marked;
  for (const PlaceId place : net_.places.ids()) {
    if (clocks_.stamps()[clocks_.at(clock, place).stamp].marked) marked.push_back(place);
  }
  return marked;
}

ClockId ClockExtender::clock_of(HistoryId history) {
  Times& times = times_[history];
  if (times.after == ClockId{} && history != Histories::empty) {
    times.after = clocks_.fire(times.before, histories_[history].transition, history).value();
  }
  return times.after;
}

MarkingId ClockExtender::intern_marking(ClockId clock) {
  const MarkingId fresh{markings_.size()};
  const MarkingId id = index_.intern(
      scramble(clocks_.marking_hash(clock)), fresh,
      [&](MarkingId known) { return clocks_.have_one_marking(markings_[known], clock); });
  if (id == fresh) markings_.add(clock);
  return id;
}

void ClockExtender::link(const Entered& entered) {
  const ClockId clock = clock_of(entered.history);
  UNPLAIT_ASSERT(clocks_.events(clock) == histories_[entered.history].size);
  branches_.extend_to(clocks_.stamps().size());
  const auto hang = [&](StampId stamp) {
    branches_[stamp].older_sibling =
        std::exchange(branches_[clocks_.stamps()[stamp].parent].newest_child, stamp);
  };
  const bool is_start = entered.history == Histories::empty;
  for (const EnrichedId id : entered.fresh) {
    const StampId stamp = clocks_.at(clock, histories_[id].place).stamp;
    if (histories_[id].reading) {
      older_readers_.extend_to(id.index() + 1);
      older_readers_[id] = std::exchange(branches_[stamp].newest_reader, id);
    } else {
      branches_[stamp].condition = id;
      if (!is_start) hang(stamp);
    }
  }
  if (is_start) return;
  for (const PlaceId place : net_.transitions[histories_[entered.history].transition].preset()) {
    const StampId stamp = clocks_.at(clock, place).stamp;
    if (!clocks_.stamps()[stamp].marked) hang(stamp);
  }
}

/// Reports it if the history's event could fire after an older one has filled one of its outputs.
bool ClockExtender::is_safe(const Entered& entered) {
  if (entered.history == Histories::empty) return true;
  const Times times = times_[entered.history];
  const TransitionId id = histories_[entered.history].transition;
  pins_.clear();
  for (const PlaceId place : net_.transitions[id].postset) {
    const StampId own = clocks_.at(times.after, place).stamp;
    if (clocks_.stamps()[clocks_.stamps()[own].parent].marked) continue;
    for (StampId rival = branches_[own].older_sibling; rival != StampId{};
         rival = branches_[rival].older_sibling) {
      for (const PlaceId input : net_.transitions[id].inputs.subspan(pins_.size())) {
        pins_.push_back({input, clocks_.at(times.before, input).stamp});
      }
      if (!fits(times.before, clocks_.stamps()[rival].history)) continue;
      const auto parents = histories_.parents(entered.history);
      parents_.assign(parents.begin(), parents.end());
      parents_.push_back(branches_[rival].condition);
      if (sink_ != nullptr) sink_->report_second_token(parents_, id, 1);
      return false;
    }
  }
  return true;
}

void ClockExtender::search(const Entered& entered) {
  base_ = entered.history;
  ++searches_;
  // Generating conditions come first, so a transition that takes one needs no other tie to the
  // new history. The others must have it as a reader.
  for (const EnrichedId id : entered.fresh) {
    const EnrichedCondition condition = histories_[id];
    for (const Taker taker :
         condition.reading ? net_.consumers(condition.place) : net_.takers(condition.place)) {
      if (std::exchange(tried_[taker.transition], searches_) == searches_) continue;
      step();
      transition_ = taker.transition;
      try_transition(condition.reading ? std::optional{id} : std::nullopt);
    }
  }
}

void ClockExtender::try_transition(std::optional<EnrichedId> reader) {
  const auto inputs = net_.transitions[transition_].inputs;
  const ClockId clock = times_[base_].after;
  stamps_.clear();
  parents_.clear();
  pins_.clear();
  for (const PlaceId place : inputs) {
    const StampId stamp = clocks_.at(clock, place).stamp;
    stamps_.push_back(stamp);
    parents_.push_back(branches_[stamp].condition);
    if (branches_[stamp].newest_child != StampId{}) continue;
    if (!clocks_.stamps()[stamp].marked) return;
    pins_.push_back({place, stamp});
  }
  if (reader) parents_.push_back(*reader);
  choices_.clear();
  candidates_.clear();
  for (std::uint32_t input = 0; input < inputs.size(); ++input) {
    if (branches_[stamps_[input]].newest_child == StampId{}) continue;
    if (!add_choice(input, stamps_[input])) return;
  }
  std::ranges::sort(choices_, {}, [](const Choice& choice) {
    return std::pair{choice.last - choice.first, choice.input};
  });
  choose_inputs(clock, 0);
}

/// Lists the conditions at or below the base's stamp that fit the base. False if there is none.
bool ClockExtender::add_choice(std::uint32_t input, StampId top) {
  const auto first = static_cast<std::uint32_t>(candidates_.size());
  for (open_.assign(1, top); !open_.empty();) {
    const StampId stamp = open_.back();
    open_.pop_back();
    if (clocks_.stamps()[stamp].marked) candidates_.push_back(stamp);
    for (StampId child = branches_[stamp].newest_child; child != StampId{};
         child = branches_[child].older_sibling) {
      if (fits(times_[base_].after, clocks_.stamps()[child].history)) open_.push_back(child);
    }
  }
  choices_.push_back({input, first, static_cast<std::uint32_t>(candidates_.size())});
  return candidates_.size() > first;
}

/// Whether the history agrees with the clock, and consumes nothing that is pinned.
bool ClockExtender::fits(ClockId clock, HistoryId history) {
  step();
  const ClockId other = times_[history].after;
  const auto depth = [&](StampId stamp) { return clocks_.stamps()[stamp].depth; };
  const auto stays = [&](Pin pin) {
    return depth(clocks_.at(other, pin.place).stamp) <= depth(pin.stamp);
  };
  return std::ranges::all_of(pins_, stays) && clocks_.agree(clock, other);
}

/// The clock with the candidate's past, if that fits. The candidate is then pinned.
std::optional<ClockId> ClockExtender::choose(ClockId clock, const Choice& choice, StampId stamp) {
  step();
  const PlaceId place = net_.transitions[transition_].inputs[choice.input];
  const StampId present = clocks_.at(clock, place).stamp;
  if (present != stamp) {
    const Stamps::Stamp wanted = clocks_.stamps()[stamp];
    if (clocks_.stamps()[present].depth >= wanted.depth || !fits(clock, wanted.history)) {
      return std::nullopt;
    }
    clock = clocks_.join(clock, times_[wanted.history].after);
  }
  stamps_[choice.input] = stamp;
  parents_[choice.input] = branches_[stamp].condition;
  pins_.push_back({place, stamp});
  return clock;
}

/// The last candidate needs nothing to return to, so a large preset costs no recursion.
void ClockExtender::choose_inputs(ClockId clock, std::size_t first_choice) {
  for (std::size_t next = first_choice; next < choices_.size(); ++next) {
    const Choice choice = choices_[next];
    const std::size_t pinned = pins_.size();
    for (std::uint32_t at = choice.first; at + 1 < choice.last; ++at) {
      if (const auto grown = choose(clock, choice, candidates_[at]))
        choose_inputs(*grown, next + 1);
      pins_.resize(pinned);
    }
    const auto grown = choose(clock, choice, candidates_[choice.last - 1]);
    if (!grown) return;
    clock = *grown;
  }
  gather_readers(clock);
}

void ClockExtender::gather_readers(ClockId clock) {
  const Stamps& stamps = clocks_.stamps();
  const auto preset = net_.transitions[transition_].preset();
  readers_.clear();
  for (std::size_t input = 0; input < preset.size(); ++input) {
    EnrichedId reader = branches_[stamps_[input]].newest_reader;
    if (reader == EnrichedId{}) continue;
    within_.clear();
    for (ReadersId at = clocks_.at(clock, preset[input]).readers; at != ReadersId{};
         at = stamps[at].rest) {
      within_.push_back(stamps[at].history);
    }
    for (; reader != EnrichedId{}; reader = older_readers_[reader], steps_ += 2) {
      if (std::ranges::binary_search(within_, histories_[reader].history, std::greater{})) continue;
      readers_.push_back(reader);
    }
  }
  // One history may read several of the consumed conditions.
  const auto history = [&](EnrichedId id) { return histories_[id].history; };
  std::ranges::sort(readers_, std::greater{});
  readers_.resize(readers_.size() - std::ranges::unique(readers_, {}, history).size());
  choose_readers(clock, 0);
}

/// Offers the parents with each set of concurrent readers in which none contains another. The
/// newest comes first, so only one that the clock already has could be contained.
void ClockExtender::choose_readers(ClockId clock, std::size_t first_reader) {
  offer(clock);
  for (std::size_t at = first_reader; at < readers_.size(); ++at) {
    const EnrichedCondition reader = histories_[readers_[at]];
    if (clocks_.stamps().contains(clocks_.at(clock, reader.place).readers, reader.history) ||
        !fits(clock, reader.history))
      continue;
    parents_.push_back(readers_[at]);
    choose_readers(clocks_.join(clock, times_[reader.history].after), at + 1);
    parents_.pop_back();
  }
}

void ClockExtender::offer(ClockId clock) {
  const Extension extension{.transition = transition_,
                            .base = base_,
                            .size = clocks_.events(clock) + 1,
                            .level = histories_.level_after(parents_),
                            .parents = parents_};
  if (sink_ != nullptr && !sink_->accepts(extension)) return;
  const HistoryId history{histories_.size()};
  const Clocks::Level before = clocks_.level();
  const auto after = clocks_.fire(clock, transition_, history);
  if (sink_ == nullptr) return clocks_.undo(before);
  if (!after) return sink_->report_second_token(parents_, transition_, 1);

  const std::size_t known = markings_.size();
  const MarkingId marking = intern_marking(*after);
  // A history with a known marking is mostly a cut-off, and then never needs its clock.
  if (markings_.size() == known) clocks_.undo(before);
  times_.extend_to(history.index() + 1);
  times_[history] = {clock, markings_.size() == known ? ClockId{} : *after};
  sink_->add(extension, marking);
}

}  // namespace unplait::unfolding
