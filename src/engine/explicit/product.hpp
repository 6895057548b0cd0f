// The product of a system and the automaton of its bad runs, built on demand. In a product state,
// the automaton has already read the system's state.
//
// The textbook product with ample sets is unsound, even for a stutter-invariant language: an
// automaton that guesses or counts on a repeated letter can be led astray by an invisible step
// (Siegel, "What's wrong with on-the-fly partial order reduction", CAV 2019). So in the stuttering
// form the automaton stands still while the letter does. Acceptance of a run whose letter never
// changes again moves to one extra state, `diverged`, entered where the automaton would accept the
// letter for ever, and left by no change. This is Siegel's normal form, built lazily.
//
// Checked by: ExplicitDifferentialTest and ReductionTest.
#pragma once

#include <unordered_map>

#include "engine/explicit/goals.hpp"
#include "engine/explicit/state_space.hpp"
#include "model/fairness.hpp"

namespace unplait::search {

using ProductId = Id<struct ProductTag>;

struct ProductEdge {
  static constexpr MoveId stutter{UINT32_MAX};  ///< Of a state without steps.

  ProductId target;
  MoveId move;
  Marks marks;
};

class Product {
public:
  /// With footprints it takes the stuttering form, and can reduce. That is sound only for a
  /// stutter-invariant language without fairness.
  Product(const Setting& setting, Automaton automaton, Fairness fairness,
          const Footprints* footprints, std::size_t threads = 1);

  [[nodiscard]] std::vector<ProductId> initial_states();

  /// Appends the state's edges. If `reduce`, may leave some out, and then returns true.
  bool expand(ProductId id, bool reduce, std::vector<ProductEdge>& edges);
  /// The same for one of several threads. What it throws for want of room is for `make_room`, once
  /// all have stopped.
  bool try_expand(ProductId id, bool reduce, std::vector<ProductEdge>& edges, std::size_t thread);
  void clear_batches() { space_.clear_batches(); }
  void make_room(const std::exception_ptr& thrown) { space_.make_room(thrown); }

  /// An accepted cycle collects every mark, and also every duty: one for each party that is owed
  /// fairness, and with inputs one that rules out a cycle of input changes alone.
  [[nodiscard]] Marks all_marks() const { return all_marks_; }
  /// The duties that a visit to the state last expanded meets, as bits. Those past the last are
  /// set.
  [[nodiscard]] const std::vector<Word>& duties_of_state(std::size_t thread = 0) const {
    return hands_[thread].duties;
  }
  void add_duties_of_move(MoveId move, Word* duties) const;

  [[nodiscard]] std::size_t size() const { return table_.size(); }
  [[nodiscard]] std::size_t limit() const { return table_.limit(); }
  /// The claim once a search has been through all of it.
  [[nodiscard]] Claim without_cycle(bool was_reduced) const;
  [[nodiscard]] std::size_t work_of_reduction() const { return stubborn_ ? stubborn_->work() : 0; }
  [[nodiscard]] std::size_t words_of_a_state() const { return space_.program().layout().words(); }
  [[nodiscard]] State state(ProductId id) { return space_.state(system_state(id)); }
  [[nodiscard]] std::optional<TrueRuns> true_runs() const { return space_.true_runs(); }
  void add_steps(ProductId source, const ProductEdge& edge, std::vector<Step>& steps) {
    space_.add_steps(space_.state(system_state(source)), space_.state(system_state(edge.target)),
                     edge.move, steps);
  }

private:
  /// One thread's edges, while their targets are still keys.
  struct alignas(64) Hands {
    std::vector<Word> keys;
    std::vector<ProductEdge> drafts;
    VectorTable::Batch stored;
    std::vector<Word> duties;

    void draft(Word key, MoveId move, Marks marks) {
      keys.push_back(key);
      drafts.push_back({{}, move, marks});
    }
    void clear() {
      keys.clear();
      drafts.clear();
    }
  };

  [[nodiscard]] StateId system_state(ProductId id) const {
    return StateId{*table_[id.index()] >> 32};
  }
  [[nodiscard]] Letter letter(const Word* state) const;
  [[nodiscard]] bool diverges(AutomatonStateId from, Letter letter);
  void note_duties(const Stepper& stepper, const Successors& successors, Hands& hands) const;
  void draft_change(AutomatonStateId from, Letter letter, StateId target, MoveId move,
                    Hands& hands);
  void draft_step(AutomatonStateId from, Letter before, Letter after, StateId target, MoveId move,
                  Hands& hands);
  static void guess_endless(bool has_guessed, bool is_transient, Hands& hands);
  void store_drafts(std::vector<ProductEdge>& edges, std::size_t thread);

  Automaton automaton_;
  AutomatonStateId diverged_;
  Marks changed_;  // in the stuttering form, the mark of a letter that changes
  Marks all_marks_;
  StateSpace space_;
  VectorTable table_;
  std::optional<StubbornSets> stubborn_;
  std::unordered_map<Letter, Table<AutomatonStateId, bool>> divergent_;
  std::atomic<bool> passed_horizon_ = false;

  Parties parties_;
  std::size_t duty_count_;
  std::vector<Hands> hands_;
};

}  // namespace unplait::search
