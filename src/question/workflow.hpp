// A net as the route of a case: where that starts and ends, and what soundness asks of it.
//
// Checked by: WorkflowTest.
#pragma once

#include "model/net.hpp"
#include "question/query.hpp"

namespace unplait {

struct Workflow {
  Net net;
  bool is_plain = true;  ///< Otherwise the system also has reset arcs or priorities that it lacks.
  PlaceId source;
  std::vector<PlaceId> sinks;
  /// Why it is no workflow net with at most one token, on its source.
  std::optional<std::string> defect;
  bool has_source_and_sink = false;  ///< Its only defect, if any, is a node off their paths.
  /// Those that are declared, or else one token on the only sink. If there are none, a marking is
  /// final when only sinks have tokens.
  std::vector<FinalMarking> ends;

  [[nodiscard]] bool has_end() const { return has_source_and_sink || !ends.empty(); }
  /// Whether a case that leaves a token over can never finish.
  [[nodiscard]] bool is_classical() const;
  /// Whether more tokens never disable a transition.
  [[nodiscard]] bool is_monotone() const;
};

/// Throws an Obstacle if the system is no net.
[[nodiscard]] Workflow workflow_of(const System& system);

struct CaseConditions {
  /// The workflow must have an end. The system may have more places, which they ignore.
  CaseConditions(const Workflow& workflow, System& system);

  /// Nothing does for `relaxed_sound`, which is about single steps as well as states.
  [[nodiscard]] Question question(Query::Kind kind, System& system) const;

  ExprId final;
  ExprId proper;  ///< It covers no final marking but its own; or no sink has a second token.
  ExprId tidy;    ///< What soundness asks of each marking: with several sinks, that it is safe.
  ExprId moving;  ///< It is final, or enables a transition.
};

/// Of all places.
[[nodiscard]] ExprId total_tokens(System& system);

}  // namespace unplait
