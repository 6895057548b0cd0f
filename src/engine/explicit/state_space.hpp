// The states that a search has met, stored exactly and numbered.
//
// Two things can be outgrown while a search runs: a table, and the layout. Either is thrown by an
// explorer and mended by `make_room` while no explorer is busy. Numbers survive both.
#pragma once

#include <memory>
#include <optional>

#include "engine/explicit/state_tree.hpp"
#include "engine/explicit/true_runs.hpp"
#include "engine/options.hpp"
#include "view/stepper/bulk_stepper.hpp"
#include "view/stepper/extents.hpp"

namespace unplait::search {

using StateId = Id<struct StateTag>;
using stepping::Program;
using stepping::Stepper;
using stepping::Successors;

/// What all the searches of one turn share.
struct Setting {
  const System& system;
  const ExplicitOptions& options;
  stepping::Extents& extents;
  Context& context;
  bool skips_transient = false;           ///< See Stepper.
  const Renamings* symmetries = nullptr;  ///< With these, a space stores only representatives.

  [[nodiscard]] std::unique_ptr<Program> program(std::span<const ExprId> watched) const;
};

/// One thread's hands on the space. It gathers a batch of successors before it looks any of them
/// up, so that the cache misses overlap.
class Explorer {
public:
  Explorer(const Program& program, VectorTable& states, VectorTable* pairs, std::size_t writer,
           const Setting& setting);

  /// Valid until the next `load` or `expand`.
  const Word* load(StateId id) {
    const Word* key = states_[id.index()];
    return tree_ ? tree_->expand(key) : key;
  }

  /// Appends the state's successors to the batch. The caller may drop some, and then calls `seal`.
  void expand(StateId id) { stepper_.expand(load(id), batch_); }
  void seal(StateId source);

  /// Null unless states can be expanded in bulk.
  [[nodiscard]] stepping::BulkStepper* bulk() { return bulk_.get(); }
  /// Makes the successors of all these states the batch, for `store_fresh`.
  void expand_in_bulk(std::span<const StateId> ids, const stepping::Arrival* arrivals);

  /// Stores the batch, calls `visit(at, source, target, fresh)` for each member, and empties it.
  template <class Visit>
  void store(Visit visit) {
    store_then(&VectorTable::intern, [&] {
      auto fresh = stored_.fresh().begin();
      for (std::size_t at = 0; at < stored_.numbers().size(); ++at) {
        const bool is_fresh = fresh != stored_.fresh().end() && *fresh == at;
        fresh += is_fresh ? 1 : 0;
        visit(at, sources_[at], StateId{stored_.numbers()[at]}, is_fresh);
      }
    });
  }
  /// The same, but it calls `visit(at, target)`, only for the fresh ones, and in any order.
  template <class Visit>
  void store_fresh(Visit visit) {
    store_then(&VectorTable::intern_in_bulk, [&] {
      const std::uint32_t* const numbers = stored_.numbers().data();
      for (const std::uint32_t at : stored_.fresh()) visit(at, StateId{numbers[at]});
    });
  }
  /// Of a member that was sealed.
  [[nodiscard]] StateId source(std::size_t at) const { return sources_[at]; }
  void clear() {
    batch_.truncate(0);
    sealed_count_ = 0;
  }

  [[nodiscard]] Successors& batch() { return batch_; }
  [[nodiscard]] const Stepper& stepper() const { return stepper_; }

private:
  /// Even a table that fills up has stored some, and the caller must hear of those.
  template <class Tell>
  void store_then(decltype(&VectorTable::intern_in_bulk) intern, Tell tell) {
    if (batch_.size() == 0) return;
    (states_.*intern)(tree_ ? keys_.data() : batch_.state(0), batch_.size(), writer_, stored_);
    tell();
    if (stored_.numbers().size() < batch_.size()) throw VectorTable::Full{&states_};
    clear();
  }

  VectorTable& states_;
  std::size_t writer_;
  std::optional<StateTree> tree_;
  Stepper stepper_;
  std::unique_ptr<stepping::BulkStepper> bulk_;
  std::optional<Representatives> representatives_;
  Successors batch_;
  std::vector<StateId> sources_;
  std::vector<Word> keys_;
  std::size_t sealed_count_ = 0;
  VectorTable::Batch stored_;
};

class StateSpace {
public:
  StateSpace(const Setting& setting, std::vector<ExprId> watched, std::size_t threads);

  /// Both are replaced when the layout is.
  [[nodiscard]] Explorer& explorer(std::size_t thread = 0) { return *explorers_[thread]; }
  [[nodiscard]] const Program& program() const { return *program_; }

  [[nodiscard]] std::size_t size() const { return states_->size(); }
  /// Every state's number is below it, until the next `make_room`.
  [[nodiscard]] std::size_t limit() const { return states_->limit(); }

  /// By move: whether it had a step in a state that was expanded.
  [[nodiscard]] const std::vector<std::uint8_t>& fired();

  /// Stores the initial states.
  std::vector<StateId> add_initial_states();

  void clear_batches();
  /// Mends what was thrown, and empties the batches. Anything else is thrown again.
  void make_room(const std::exception_ptr& thrown);
  /// The two halves of that for a layout: extending the extents, and laying the states out by them.
  void foresee(const State& outgrown);
  void repack();

  /// Repeats the work until it has had room.
  template <class Work>
  void retry_with_room(Work work) {
    while (true) {
      try {
        return work();
      } catch (...) {
        make_room(std::current_exception());
      }
    }
  }

  [[nodiscard]] State state(StateId id) { return program_->layout().unpack(explorer().load(id)); }
  /// Nothing unless it stores representatives, between which `add_steps` finds no step.
  [[nodiscard]] std::optional<TrueRuns> true_runs() const;
  /// Appends the steps from a state to a successor, by this move if one is given.
  void add_steps(const State& source, const State& target, std::optional<MoveId> move,
                 std::vector<Step>& steps);

private:
  [[nodiscard]] std::unique_ptr<Program> make_program() const;
  [[nodiscard]] bool needs_tree(const Program& program) const;
  [[nodiscard]] std::unique_ptr<VectorTable> table_of_pairs(const Program& program) const;
  void store_by(const Program& program);
  void make_explorers();

  Setting setting_;
  std::vector<ExprId> watched_;
  bool has_grown_ = false;  // a table has
  std::unique_ptr<Program> program_;
  // For traces: a successor that was never stored may have lost its room to other variables.
  std::unique_ptr<Program> roomier_;
  std::unique_ptr<VectorTable> pairs_;  // none while states are narrow
  std::unique_ptr<VectorTable> states_;
  std::vector<std::unique_ptr<Explorer>> explorers_;
  std::vector<std::uint8_t> fired_;
  bool surveyed_ = false;
  std::size_t repacked_ = 0;  // what replacing layouts has cost, in states
};

}  // namespace unplait::search
