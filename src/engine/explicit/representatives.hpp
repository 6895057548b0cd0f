// Chooses one state of each orbit. Each thread has its own chooser.
//
// Invariant: the choice is a renaming of the state, and depends on its values alone, not on the
// layout. It is the same for a whole orbit unless the search below is cut short, which only costs
// states.
//
// Where each element has its own row of small variables, the rows are sorted. Otherwise points are
// coloured by what the state says of them and of their neighbours, until no colour splits. Points
// of one colour that cannot simply be swapped are each tried in front, and the least image wins.
//
// Ip and Dill, "Better verification through symmetry", Formal Methods in System Design 9 (1996).
// Checked by: SymmetryDifferentialTest.StoresOneStateForEachOrbit.
#pragma once

#include "engine/explicit/renamings.hpp"
#include "view/stepper/layout.hpp"

namespace unplait::search {

class Representatives {
public:
  Representatives(const System& system, const Renamings& renamings);

  /// What turns the state into its representative. Valid until the next call.
  const Renaming& renaming_of(const State& state);
  /// Throws Outgrown if the representative does not fit.
  void replace(const stepping::Layout& layout, stepping::Word* state);

private:
  using Colours = std::vector<std::uint64_t>;  // by point

  /// A variable of a row, and its place in the row's key.
  struct Digit {
    VariableId id;
    std::uint32_t shift;
    Value min;
  };

  /// False if there are no such rows.
  bool lay_out_rows(const System& system);
  void colour_by_rows(const State& state);
  /// Fills `order_`, and `renaming_` from it.
  void sort_by(const Colours& colours);

  void refine(const State& state, Colours& colours);
  [[nodiscard]] std::size_t count_distinct(const Colours& colours);
  [[nodiscard]] bool can_swap(const State& state, Point one, Point other);
  /// Of the first colour where the order matters, one point of each kind. Requires `order_`.
  [[nodiscard]] std::vector<Point> rivals(const State& state, const Colours& colours);
  void try_orders(const State& state, Colours& colours, std::size_t depth);

  const Renamings& renamings_;
  std::vector<std::vector<const Cell*>> cells_of_;  // by point: those with it as a subscript
  std::vector<const Cell*> holders_;
  std::vector<std::vector<Digit>> rows_;  // by point
  bool has_rows_;
  Colours first_colours_;

  State values_;
  Colours colours_;
  Colours sums_;
  std::vector<Point> order_;  // by point: the one that gets its name
  Renaming renaming_;
  Renaming swap_;
  std::size_t orders_tried_ = 0;
  State least_;
  Renaming best_;
};

}  // namespace unplait::search
