// One way in which a guessing monitor can go along with a step. The ways are listed by building the
// step again and again, like an odometer over the guesses that it meets.
#pragma once

#include "question/monitor_variables.hpp"

namespace unplait {

class MonitorStep {
public:
  struct Write {
    MonitorVariables::Key key;
    ExprId value;
    Value most = 1;
  };

  /// One of so many options. All but the first are open only where the guess `matters`.
  std::size_t guess(std::size_t options, ExprId matters) {
    if (options < 2 || matters == Expressions::falsity) return 0;
    if (guessed_ == guesses_.size()) guesses_.push_back({0, options});
    const std::size_t taken = guesses_[guessed_++].taken;
    if (taken > 0) guards.push_back(matters);
    return taken;
  }

  /// Clears the step for the next way, if there is one.
  bool turn() {
    while (!guesses_.empty() && guesses_.back().taken + 1 == guesses_.back().options)
      guesses_.pop_back();
    if (guesses_.empty()) return false;
    ++guesses_.back().taken;
    guessed_ = 0;
    guards.clear();
    refutations.clear();
    writes.clear();
    return true;
  }

  std::vector<ExprId> guards;       ///< Only the first way has none.
  std::vector<ExprId> refutations;  ///< Each shows that some guess of the run was wrong.
  std::vector<Write> writes;

private:
  struct Guess {
    std::size_t taken;
    std::size_t options;
  };

  std::vector<Guess> guesses_;
  std::size_t guessed_ = 0;
};

}  // namespace unplait
