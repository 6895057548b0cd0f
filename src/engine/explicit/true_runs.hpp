// Turns a path through representatives into a run of the system, by undoing each renaming.
//
// Emerson and Sistla, "Symmetry and model checking", Formal Methods in System Design 9 (1996).
// Checked by: SymmetryDifferentialTest.
#pragma once

#include "base/context.hpp"
#include "engine/explicit/representatives.hpp"
#include "evidence/claim.hpp"

namespace unplait::search {

class TrueRuns {
public:
  TrueRuns(const System& system, const Renamings& renamings, Context& context)
      : system_{system},
        renamings_{renamings},
        context_{context},
        representatives_{system, renamings} {}

  /// Ends in the path's last state itself, so a step from there can follow.
  [[nodiscard]] Trace trace_along(const std::vector<State>& path);
  /// The cycle's last state is its first. The loop goes round it until the names are back too.
  [[nodiscard]] std::vector<Step> loop_along(const std::vector<State>& cycle);

private:
  /// Appends the states behind the path's first. `names` turns the representative at hand into the
  /// state of the run.
  void follow(const std::vector<State>& path, Renaming& names, std::vector<State>& run);
  [[nodiscard]] std::vector<Step> steps_along(const std::vector<State>& run) const;
  [[nodiscard]] std::pair<Step, State> step_to(
      const State& source, const std::function<bool(const State&)>& is_wanted) const;

  const System& system_;
  const Renamings& renamings_;
  Context& context_;
  Representatives representatives_;
};

}  // namespace unplait::search
