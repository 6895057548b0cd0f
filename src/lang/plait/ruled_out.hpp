// Leaves out the instances of actions that constants rule out.
//
// Invariant: that changes no meaning. An agent still waits for the event of such an instance, and
// an input that the environment assigns in one does not become free.
#pragma once

#include "lang/plait/lowering.hpp"
#include "lang/plait/step_witnesses.hpp"

namespace unplait::plait {

struct Draft {
  Action action;
  bool is_instance = false;
  StepWitnesses witnesses;

  [[nodiscard]] bool is_ruled_out() const;
};

class RuledOut {
public:
  explicit RuledOut(Lowering& lowering) : lowering_{lowering} {}

  /// For clauses of the environment, with their parameters still bound. If they gave edges, a
  /// constant may still have ruled out a branch.
  void note_driven(const Clauses& clauses, bool has_edges);
  /// Adds the drafts that stay to the system.
  void settle(std::vector<Draft> drafts);

  std::set<VariableId> driven;  ///< What the environment assigns in the instances left out.

private:
  void note_driven(ExprId target);
  void note_driven(SyntaxId target, std::span<const Enclosure> around);

  Lowering& lowering_;
};

}  // namespace unplait::plait
