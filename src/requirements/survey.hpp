// Runs the static checks, and turns each finding into a question that any engine can take.
// Checked by: RequirementsTest, RequirementsDifferentialTest.
#pragma once

#include <map>
#include <set>

#include "requirements/suspect.hpp"

namespace unplait::requirements {

class Survey {
public:
  /// The safety conditions are the invariants among the properties. Adds to the expressions.
  Survey(System& system, const Table<PropertyId, Property>& declared,
         const std::set<Concern>& concerns, bool ignore_events, Context& context);

  /// A dead protocol is among them as long as it is not known to be live.
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

  /// The finding with its answer. If that is a trace, it describes the instance that was reached,
  /// or stays open if the trace only seemed to reach one.
  [[nodiscard]] Finding settled(std::size_t index, Answer answer);
  /// The instance of the finding that is a fault in this state, or null.
  [[nodiscard]] const Suspect* instance_at(std::size_t index, const State& state);

private:
  struct Case {
    Suspect suspect;
    bool restricted;
  };

  [[nodiscard]] bool is_possible(Term condition);
  void consider(Suspect suspect);
  void add_restrictions();
  void add_notes(const Table<PropertyId, Property>& declared, const std::set<Concern>& concerns);
  void pose(Finding& finding, std::vector<Case>& cases);
  void describe(Finding& finding, const Suspect& suspect);

  System& system_;
  FormulaView view_;
  smt::Solver solver_;
  std::vector<Term> restrictions_;
  std::map<std::string, std::size_t> indices_;
  std::vector<Finding> findings_;
  std::vector<std::vector<Case>> cases_;  // of each finding
};

}  // namespace unplait::requirements
