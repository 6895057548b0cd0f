// Verifies that lemmas prove a question for every size of a model's types.
//
// Invariant: a start, a step or a state that defeats the lemmas at any size also does so at a size
// within the bound of lang/plait/witnesses.hpp. So they are checked to be inductive, and to exclude
// the goal and all run-time errors, at each size up to it. No search has a part in that.
// Checked by: SizesDifferentialTest.
#pragma once

#include "certificate/subject.hpp"
#include "model/symmetry.hpp"
#include "pose/workspace.hpp"
#include "question/goal.hpp"

namespace unplait {

/// For each type of any size. Those that the user has given a size keep it.
using Sizes = Table<ScalarsetId, Value>;

[[nodiscard]] bool lacks_sizes(const System& system);
/// Such as "Node=3", for each type that lacks one.
[[nodiscard]] std::vector<std::string> size_settings(const Symmetry& types, const Sizes& sizes);
/// All up to these, the smaller first.
[[nodiscard]] std::vector<Sizes> sizes_up_to(const Symmetry& types, const Sizes& most);

struct EverySize {
  ReadOptions options;  ///< With the model's text.
  Symmetry types;
  Query query;
  /// All that are asked with it. An error in one of their conditions is an error of the model.
  std::vector<Query> company;
  /// Poses the findings that must be unreachable, given the declared properties. May be empty.
  std::function<std::vector<Question>(Workspace&, const Table<PropertyId, Property>&)> findings;
};

/// The model at some sizes, with the question and the lemmas. Throws an Obstacle for bad input.
struct Instance {
  Instance(const EverySize& asked, const Sizes& sizes, std::span<const std::string> texts,
           const Context& context, bool has_elsewhere = true);

  /// The states that the lemmas must exclude.
  [[nodiscard]] std::vector<Goal> goals(const EverySize& asked);
  /// Throws an Obstacle that says why, if there is none.
  [[nodiscard]] Sizes bound() const;

  Workspace workspace;
  Table<PropertyId, Property> declared;
  Table<PropertyId, Property> company;  ///< The invariants among them that may fail to evaluate.
  std::vector<ExprId> lemmas;
};

/// Throws Rejected or Unfinished, unless the lemmas prove it.
void verify_for_every_size(const EverySize& asked, std::span<const std::string> lemmas,
                           cert::Means& means);

}  // namespace unplait
