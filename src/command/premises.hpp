// Holds each answer to the premises of pose/premises.hpp, which the engines settle along with the
// questions.
//
// Invariant: no answer holds unless the premises do. Only a run that shows it by itself need not
// wait for the search for errors. Checked by: PremisesDifferentialTest.
#pragma once

#include "portfolio/board.hpp"
#include "pose/occurrences.hpp"
#include "pose/premises.hpp"
#include "report/report.hpp"

namespace unplait {

/// Why a net would have answers that this system lacks, if it would: a net can say neither that a
/// condition fails to evaluate, nor that a requirement stops what it does not control, nor that a
/// signal is inconsistent.
[[nodiscard]] std::optional<std::string> why_no_net(const System& system, Context& context);

class Premises {
public:
  /// Adds the properties, also those that only these results need. The task must outlive it.
  Premises(std::span<const Result> results, Task& task);

  [[nodiscard]] const PosedPremises& posed() const { return posed_; }
  /// Null if the result needs none.
  [[nodiscard]] const Occurrence* occurrence_for(const Result& result) const {
    return occurrences_.needed_by(result.query.kind, result.question);
  }

  /// Whether an answer that stands on the board can no longer change.
  [[nodiscard]] bool is_final(const Result& result, const Board& board) const;
  /// Lets the race end early if none of these answers waits for a premise.
  void mark_spare(std::span<const Result> results, Board& board) const;

  /// Makes the result unknown, with the reason, unless it is earned.
  void qualify(Result& result, const Board& board, const std::string& stop) const;
  /// The same for all, and adds the trace of a run-time error as a violated `assertions`.
  void qualify(std::vector<Result>& results, const Board& board, const std::string& stop) const;

  /// Why an exhaustive answer to it could not hold, if there is a reason, and whether that is
  /// certain.
  [[nodiscard]] std::optional<std::pair<std::string, bool>> objection(
      const Result& result, const Board& board, const std::string& stop) const;

private:
  [[nodiscard]] std::optional<std::string> objection_to(const Result& result, const Board& board,
                                                        const std::string& stop) const;
  [[nodiscard]] Answer errors(const Board& board, const std::string& stop) const;

  /// Whether the result would mean nothing if the signals of the circuit were inconsistent.
  [[nodiscard]] bool needs_consistency(const Result& result) const;

  const Task& task_;
  PosedPremises posed_;
  Occurrences occurrences_;
};

}  // namespace unplait
