// Extends each history by looking only at the places that a transition needs. The cost does not
// follow what else is concurrent, but the number of ways in which a condition can be consumed.
//
// The conditions of a place that are concurrent with a history lie at or below its stamp of that
// place. If a stamp conflicts with it, or consumes a chosen condition, so does all below that one.
//
// Invariant: only the stamps of entered histories are linked to their parents, and no two of their
// conditions on one place are concurrent. A history that would break this is the first to fill an
// empty place beside another that does, so it is enough to look at its siblings there.
//
// Checked by: UnfolderDifferentialTest.
#pragma once

#include "base/context.hpp"
#include "base/id_set.hpp"
#include "engine/unfold/clocks.hpp"
#include "engine/unfold/extender.hpp"

namespace unplait::unfolding {

class ClockExtender final : public Extender {
public:
  ClockExtender(const SafeNet& net, const Histories& histories, const Context& context);

  /// Takes over from another extender that has nothing left to extend. False, and of no further
  /// use, if that takes more work than the budget.
  bool catch_up(std::uint64_t budget);
  /// Whether the latest histories could be extended with this much work for each of their
  /// conditions. If not, it is of no further use.
  bool keeps_pace(std::uint64_t pace);

  void enter(HistoryId history, IdRange<EnrichedId> fresh) override;
  void extend(ExtensionSink& sink) override;
  [[nodiscard]] std::vector<PlaceId> marked_after(HistoryId history) const override;
  [[nodiscard]] std::uint64_t work() const override { return clocks_.work() + steps_; }

private:
  struct Entered {
    HistoryId history;
    IdRange<EnrichedId> fresh;
  };
  /// Roots are nobody's children and the first condition is no reader, so 0 ends each list.
  struct Branch {
    EnrichedId condition;
    StampId newest_child;
    StampId older_sibling;
    EnrichedId newest_reader;
  };
  struct Times {
    ClockId before;  ///< Of the parents together.
    ClockId after;   ///< 0 until it is needed.
  };
  /// The candidates for one input: a run of `candidates_`.
  struct Choice {
    std::uint32_t input;
    std::uint32_t first;
    std::uint32_t last;
  };
  /// A chosen condition, which must stay marked.
  struct Pin {
    PlaceId place;
    StampId stamp;
  };

  void step();
  [[nodiscard]] std::vector<Entered> entered_so_far(std::size_t most) const;
  ClockId clock_of(HistoryId history);
  MarkingId intern_marking(ClockId clock);
  void link(const Entered& entered);
  bool is_safe(const Entered& entered);

  void search(const Entered& entered);
  void try_transition(std::optional<EnrichedId> reader);
  bool add_choice(std::uint32_t input, StampId top);
  bool fits(ClockId clock, HistoryId history);
  std::optional<ClockId> choose(ClockId clock, const Choice& choice, StampId stamp);
  void choose_inputs(ClockId clock, std::size_t first_choice);
  void gather_readers(ClockId clock);
  void choose_readers(ClockId clock, std::size_t first_reader);
  void offer(ClockId clock);

  const SafeNet& net_;
  const Histories& histories_;
  const Context& context_;
  Clocks clocks_;
  PagedTable<HistoryId, Times> times_;
  PagedTable<StampId, Branch> branches_;
  PagedTable<EnrichedId, EnrichedId> older_readers_;
  PagedTable<MarkingId, ClockId> markings_;
  IdSet<MarkingId> index_;
  std::vector<Entered> batch_;
  std::uint64_t steps_ = 0;
  std::uint64_t most_work_ = UINT64_MAX;

  ExtensionSink* sink_ = nullptr;  // none in a trial
  HistoryId base_;
  std::uint32_t searches_ = 0;
  Table<TransitionId, std::uint32_t> tried_;  // the last search that tried it
  TransitionId transition_;
  std::vector<EnrichedId> parents_;
  std::vector<StampId> stamps_;  // of the inputs among the parents
  std::vector<Pin> pins_;
  std::vector<Choice> choices_;
  std::vector<StampId> candidates_;
  std::vector<StampId> open_;
  std::vector<EnrichedId> readers_;
  std::vector<HistoryId> within_;
};

}  // namespace unplait::unfolding
