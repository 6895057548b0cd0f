// Builds the canonical complete prefix of a 1-safe net with read arcs.
//
// Invariant: a history is admitted after all the smaller ones that are equivalent to it, in the
// order and the equivalence of the cutting context.
//
// A second token shows in one of two ways: a history's own marking has it, or two concurrent
// conditions share a place. The second test skips cut-offs. That loses nothing: the least unsafe
// configuration holds no cut-off, or moving its future onto the partner would give a smaller one.
//
// Baldan et al., "Efficient unfolding of contextual Petri nets", TCS 449 (2012).
// Checked by: tests/differential/unfold_test.cpp.
#pragma once

#include <optional>

#include "base/figures.hpp"
#include "engine/unfold/agenda.hpp"
#include "engine/unfold/events.hpp"
#include "engine/unfold/method.hpp"
#include "engine/unfold/rounds.hpp"

namespace unplait::unfolding {

struct SpentNet {
  Net& net;
};

class Unfolder final : private ExtensionSink {
public:
  /// Keeps a reference to the net. Takes only the limits from the options.
  Unfolder(const Net& net, const CuttingContext& cutting, const UnfoldOptions& options,
           Context& context, const Method& method = {});
  /// The same, but frees what it does not need of the net. It then gives no `prefix`.
  Unfolder(SpentNet net, const CuttingContext& cutting, const UnfoldOptions& options,
           Context& context);

  /// Admits up to this many more histories.
  void advance(std::size_t histories);
  /// Goes on to the next size at which the prefix is worth a look.
  void grow();
  [[nodiscard]] bool finished() const;
  [[nodiscard]] bool complete() const { return waiting_ == 0 && !stopped_ && !truncation_; }

  /// A run to a marking with two tokens on a place. Finding one finishes the unfolding.
  [[nodiscard]] const std::optional<Rounds>& second_token() const { return second_token_; }
  /// Which of the limits in the options left something out.
  [[nodiscard]] const std::optional<std::string>& truncation() const { return truncation_; }

  [[nodiscard]] std::size_t histories() const { return events_.histories(); }
  [[nodiscard]] Figures figures() const;
  [[nodiscard]] OccurrenceNet prefix() const { return events_.occurrence_net(net_, cutoffs_); }
  /// The same, with some histories of each event that has several.
  [[nodiscard]] OccurrenceNet annotated_prefix() const {
    OccurrenceNet result = prefix();
    events_.annotate(result, cutoffs_, context_);
    return result;
  }
  /// For each transition, the first history that was admitted for it.
  [[nodiscard]] Table<TransitionId, std::optional<HistoryId>> first_histories() const {
    return events_.first_histories();
  }
  /// The events of the history, without those of an `earlier` one within it.
  [[nodiscard]] Rounds run_of(HistoryId history, HistoryId earlier = Histories::empty) const;
  [[nodiscard]] std::vector<PlaceId> marked_after(HistoryId history) const {
    return extender_->marked_after(history);
  }

private:
  /// Finds no extension yet.
  Unfolder(const Net& net, const CuttingContext& cutting, const UnfoldOptions& options,
           const Method& method, Context& context);
  void start();
  [[nodiscard]] Rounds run_to(std::span<const EnrichedId> cut) const;
  void admit_batch(std::size_t& histories);
  void admit(HistoryId history);
  void enrich(HistoryId history);
  MarkingId class_of_new(HistoryId history);

  bool accepts(const Extension& extension) override;
  void add(const Extension& extension, MarkingId marking) override;
  void report_second_token(std::span<const EnrichedId> cut, TransitionId last,
                           std::size_t times) override;
  [[nodiscard]] bool stopped() const override { return stopped_; }
  void work_ahead() override;

  const Net& net_;
  CuttingContext cutting_;
  UnfoldOptions options_;
  Context& context_;
  SafeNet safe_net_;
  alignas(64) Histories histories_;  // away from what other threads read
  Order order_;
  Cutoffs cutoffs_;
  std::unique_ptr<Agenda> agenda_;
  Events events_;
  MethodChoice choice_;
  std::unique_ptr<Extender> extender_;

  std::size_t waiting_ = 0;
  std::size_t cutoff_count_ = 0;
  bool stopped_ = false;
  std::optional<Rounds> second_token_;
  std::optional<std::string> truncation_;

  std::vector<HistoryId> batch_;  // admitted, but not yet to their events
  std::vector<HistoryId> added_;  // the events of an extension that its base lacks
};

}  // namespace unplait::unfolding
