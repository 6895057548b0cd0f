// Finds the extensions of one history among the conditions of its cut and its row.
//
// Invariant: the history and the `taken` part of its row form a configuration, in which each
// chosen condition is marked. So concurrency is never asked of a pair: choosing a condition takes
// its past, and fails if that does not fit. What is taken in the end is what the base lacks.
//
// Checked by: UnfolderDifferentialTest.EachMethodBuildsThePrefixOfTheDefinition.
#pragma once

#include <array>
#include <optional>

#include "base/context.hpp"
#include "engine/unfold/concurrency.hpp"

namespace unplait::unfolding {

/// Extensions in the order in which they were found.
struct Finds {
  struct Record {
    TransitionId transition;
    HistoryId base;
    std::uint32_t parents;  ///< The next of `conditions`, and then those that it closes.
    std::uint32_t closed;
    std::uint32_t outside;
  };

  std::vector<Record> records;
  std::vector<EnrichedId> conditions;
  std::vector<HistoryId> outside;
  /// Two concurrent tokens on one place. Nothing is searched after them.
  std::optional<std::array<EnrichedId, 2>> rivals;
  std::size_t work = 0;
};

class ExtensionSearch {
public:
  ExtensionSearch(const SafeNet& net, const Lineage& lineage, const Concurrency& concurrency,
                  const Context& context);

  /// Requires that the concurrency has just visited this history.
  void search(Rank rank, Finds& finds);

private:
  enum class Use : std::uint8_t { free, chosen, consumed };

  /// The candidates for one input: a run of `candidates_`.
  struct Choice {
    std::uint32_t input;
    std::uint32_t first;
    std::uint32_t last;
  };
  struct Level {
    std::size_t taken;
    std::size_t chosen;
  };

  void try_all(std::span<const Taker> takers, std::optional<EnrichedId> reader);
  void try_transition(std::optional<EnrichedId> reader);
  void choose_inputs(std::size_t first_choice);
  bool narrow(Choice& choice);
  bool narrow_copy(Choice choice);
  void gather_readers();
  void choose_readers(std::size_t first_candidate);
  void record();

  bool choose(EnrichedId id);
  bool may_choose(EnrichedId id);
  bool take(Rank rank);
  bool list_past(Rank rank);
  [[nodiscard]] bool closes_all_readers(const Lineage::Member& member) const;
  void unlist(std::size_t taken);
  [[nodiscard]] Level level() const { return {taken_.size(), chosen_.size()}; }
  void undo(Level to);
  [[nodiscard]] bool is_open(EnrichedId id) const { return open_[lineage_[id].owner]; }

  const SafeNet& net_;
  const Lineage& lineage_;
  const Concurrency& concurrency_;
  const Context& context_;

  Rank rank_;
  Finds* finds_ = nullptr;
  Table<TransitionId, std::uint32_t> tried_;  // one more than the rank that last tried it
  PagedTable<Rank, bool> open_;               // in the row, and not taken
  PagedTable<EnrichedId, Use> uses_;
  std::vector<Rank> taken_;
  std::vector<EnrichedId> chosen_;

  TransitionId transition_;
  std::vector<EnrichedId> parents_;
  std::vector<Choice> choices_;  // both are stacks, with a frame for each level of recursion
  std::vector<EnrichedId> candidates_;
  std::vector<EnrichedId> readings_;  // of the chosen preset
};

}  // namespace unplait::unfolding
