#include "engine/unfold/unfolder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/assert.hpp"

namespace unplait::unfolding {
namespace {

// Growing by this factor, all the early looks at a prefix together cost a fraction of the last.
constexpr std::size_t first_stage = 512;
constexpr std::size_t stage_growth = 8;
constexpr std::size_t least_batch = 64;
constexpr std::size_t largest_batch = 16384;
constexpr std::size_t recounted_histories = 200;  // to recount all would take quadratic time

}  // namespace

Unfolder::Unfolder(const Net& net, const CuttingContext& cutting, const UnfoldOptions& options,
                   Context& context, const Method& method)
    : Unfolder{net, cutting, options, method, context} {
  start();
}

Unfolder::Unfolder(SpentNet net, const CuttingContext& cutting, const UnfoldOptions& options,
                   Context& context)
    : Unfolder{net.net, cutting, options, Method{}, context} {
  if (!is_for_products(cutting.order)) net.net = {};
  start();
}

Unfolder::Unfolder(const Net& net, const CuttingContext& cutting, const UnfoldOptions& options,
                   const Method& method, Context& context)
    : net_{net},
      cutting_{cutting},
      options_{options},
      context_{context},
      safe_net_{net},
      order_{cutting.order, histories_, net, safe_net_.transitions.size()},
      cutoffs_{histories_, order_, cutting},
      agenda_{make_agenda(cutting, histories_, order_, cutoffs_)},
      events_{safe_net_, histories_},
      choice_{safe_net_, histories_, is_for_products(cutting.order) ? &net : nullptr, method,
              context} {}

void Unfolder::start() {
  extender_ = choice_.first();
  if (!safe_net_.starts_safe) {
    report_second_token({}, {}, 0);
    return;
  }
  for (const TransitionId source : safe_net_.sources) {
    // If it is accepted, it marks nothing.
    if (const Extension extension{source}; accepts(extension)) add(extension, Markings::initial);
  }
  for (const PlaceId place : safe_net_.places.ids()) {
    if (!safe_net_.places[place].marked) continue;
    histories_.add({Histories::empty, place});
  }
  extender_->enter(Histories::empty, {0, histories_.enriched_conditions()});
  extender_->extend(*this);
}

bool Unfolder::finished() const {
  return stopped_ || waiting_ == 0 ||
         (cutting_.observer != nullptr && cutting_.observer->satisfied()) ||
         (cutting_.terminals != nullptr && cutting_.terminals->satisfied());
}

void Unfolder::advance(std::size_t histories) {
  while (histories > 0 && !finished()) {
    context_.poll();
    if (options_.max_events && events_.events() >= *options_.max_events) {
      truncation_ = fmt::format("the limit of {} events was reached", *options_.max_events);
      stopped_ = true;
      return;
    }
    if (auto quicker = choice_.successor(*extender_)) extender_ = std::move(quicker);
    admit_batch(histories);
    extender_->extend(*this);
    work_ahead();
    context_.report_progress(events_.histories(), "histories");
  }
}

/// A batch is a small part of the prefix, so little is wasted if an answer turns up within it.
void Unfolder::admit_batch(std::size_t& histories) {
  const std::size_t room =
      std::min({std::clamp(events_.histories() / 4, least_batch, largest_batch), histories,
                options_.max_events.value_or(UINT64_MAX) - events_.events()});
  do {
    --waiting_;
    admit(agenda_->take());
  } while (batch_.size() < room && agenda_->has_peer() && !finished());
  histories -= batch_.size();
}

void Unfolder::work_ahead() {
  for (const HistoryId history : batch_) events_.admit(history);
  batch_.clear();
}

void Unfolder::grow() {
  advance(histories() == 0 ? first_stage : (stage_growth - 1) * histories());
}

Figures Unfolder::figures() const {
  return {{"histories", std::to_string(events_.histories())},
          {"events", std::to_string(events_.events())},
          {"conditions", std::to_string(events_.conditions())},
          {"cutoffs", std::to_string(cutoff_count_)}};
}

Rounds Unfolder::run_of(HistoryId history, HistoryId earlier) const {
  if (history == earlier) return {};
  std::vector<HistoryId> skipped = histories_.within(histories_.parents(earlier));
  skipped.push_back(earlier);
  std::ranges::sort(skipped);
  Rounds rounds(histories_[history].level);
  for (const HistoryId id : histories_.within(histories_.parents(history))) {
    if (std::ranges::binary_search(skipped, id)) continue;
    UNPLAIT_ASSERT(histories_[id].level < histories_[history].level && id < history);
    rounds[histories_[id].level - 1].push_back(histories_[id].transition);
  }
  rounds.back().push_back(histories_[history].transition);
  std::erase(rounds, std::vector<TransitionId>{});
  return rounds;
}

Rounds Unfolder::run_to(std::span<const EnrichedId> cut) const {
  Rounds rounds;
  for (const HistoryId id : histories_.within(cut)) {
    rounds.resize(histories_[id].level);
    rounds.back().push_back(histories_[id].transition);
  }
  return rounds;
}

void Unfolder::admit(HistoryId history) {
  batch_.push_back(history);
  const std::size_t first = histories_.enriched_conditions();
  if (cutoffs_.decide(history)) {
    ++cutoff_count_;
  } else {
    enrich(history);
  }
  extender_->enter(history, {first, histories_.enriched_conditions()});
}

void Unfolder::enrich(HistoryId history) {
  const SafeTransition& transition = safe_net_.transitions[histories_[history].transition];
  for (const PlaceId place : transition.postset) histories_.add({history, place});
  for (const PlaceId place : transition.inputs.subspan(transition.consumed)) {
    // Only a consumer would wait for this reader.
    if (!safe_net_.consumers(place).empty()) histories_.add({history, place, true});
  }
}

bool Unfolder::accepts(const Extension& extension) {
  const SafeTransition& transition = safe_net_.transitions[extension.transition];
  if (stopped_) return false;
  if (transition.overflows_after != 0) {
    report_second_token(extension.parents, extension.transition, transition.overflows_after);
    return false;
  }
  UNPLAIT_ASSERT(std::ranges::equal(transition.inputs,
                                    extension.parents.first(transition.inputs.size()), {}, {},
                                    [&](EnrichedId id) { return histories_[id].place; }));
  UNPLAIT_ASSERT(extension.level == histories_.level_after(extension.parents));
  UNPLAIT_ASSERT(std::ranges::none_of(extension.parents, [&](EnrichedId id) {
    return cutoffs_.is_cutoff(histories_[id].history);
  }));
  if (!options_.max_depth || extension.level <= *options_.max_depth) return true;
  if (!truncation_) {
    truncation_ = fmt::format("the limit of depth {} was reached", extension.level - 1);
  }
  return false;
}

void Unfolder::add(const Extension& extension, MarkingId marking) {
  UNPLAIT_ASSERT(histories_.size() > recounted_histories ||
                 extension.size == histories_.within(extension.parents).size() + 1);
  const HistoryId history = histories_.add(extension, marking);
  cutoffs_.offer(history, class_of_new(history));
  agenda_->add(history);
  ++waiting_;
}

MarkingId Unfolder::class_of_new(HistoryId history) {
  if (cutting_.observer == nullptr) return histories_[history].marking;
  order_.list_beyond_base(history, added_);
  return cutting_.observer->classify(histories_, cutoffs_.class_of(histories_[history].base),
                                     added_);
}

void Unfolder::report_second_token(std::span<const EnrichedId> cut, TransitionId last,
                                   std::size_t times) {
  if (second_token_) return;
  Rounds rounds = run_to(cut);
  for (; times > 0; --times) rounds.push_back({safe_net_.transitions[last].origin});
  second_token_ = std::move(rounds);
  stopped_ = true;
}

}  // namespace unplait::unfolding
