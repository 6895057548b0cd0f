// Answers questions on the reachable markings of a net, held as a multi-valued diagram.
// Checked by: MarkingsDifferentialTest.
#pragma once

#include "engine/options.hpp"
#include "engine/symbolic/net_branching.hpp"
#include "question/goal.hpp"
#include "view/markings/tracer.hpp"

namespace unplait::symbolic {

[[nodiscard]] bool is_about_markings(const Question& question);

class NetQuestions {
public:
  /// The space is saturated, and of the task's net.
  NetQuestions(const Task& task, markings::Space& space, const SymbolicOptions& options,
               const Context& context);

  /// After dd::OutOfSteps, another call builds on the work done.
  [[nodiscard]] Claim answer(const Question& question);

private:
  /// Runs that together show each of some transitions or places.
  struct Covering {
    Cover cover;
    std::vector<char> is_shown;
  };

  [[nodiscard]] Exhausted exhausted();
  /// Of the reachable markings. Null if it is not worth its time.
  [[nodiscard]] Certificate diagram();
  [[nodiscard]] std::vector<Value> numbers_of(const markings::Run& run) const;
  [[nodiscard]] Certificate certify_loss(const markings::Run& run, TransitionId lost);
  [[nodiscard]] Claim settle_bound(ExprId sum);
  [[nodiscard]] const Table<PlaceId, mdd::Sum::Range>& ranges();
  [[nodiscard]] mdd::Node markings_of(const Goal& goal);
  [[nodiscard]] mdd::Node where_differs(PlaceId place, Value least, Value most);
  /// A run into the target, and then further for as long as `wanted` transitions are enabled.
  /// `note` is told of each step.
  void extend(Covering& covering, mdd::Node target, const std::function<bool(TransitionId)>& wanted,
              const std::function<void(TransitionId)>& note);
  [[nodiscard]] Claim settle_quasi_liveness();
  [[nodiscard]] Claim settle_stability();
  [[nodiscard]] Claim settle_liveness();
  [[nodiscard]] Claim decide(const Ctl& formula);
  [[nodiscard]] std::string figure(const std::string& name);

  const Task& task_;
  markings::Space& space_;
  const Context& context_;
  std::uint64_t first_steps_;
  markings::Conditions conditions_;
  NetBranching branching_;
  markings::Tracer tracer_;
  std::optional<std::string> states_;
  std::optional<Certificate> diagram_;
  std::optional<Table<PlaceId, mdd::Sum::Range>> ranges_;
  std::optional<std::vector<TransitionId>> dead_;
  Covering firings_;
  Covering changes_;
  dd::Natural edges_;  // of the first `edges_counted_` transitions
  std::size_t edges_counted_ = 0;
};

}  // namespace unplait::symbolic
