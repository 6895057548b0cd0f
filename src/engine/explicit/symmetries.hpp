// Finds the renamings that a search may use.
//
// System::symmetry only suggests them: a question may name an element, and a transformation may
// have changed the system. Two points share a class if swapping them is shown to be a symmetry, and
// such swaps generate the whole group.
//
// Checked by: SymmetryDifferentialTest.
#pragma once

#include "base/context.hpp"
#include "engine/explicit/renamings.hpp"

namespace unplait::search {

/// Each of them maps initial states, final states, steps and run-time errors to their like, and
/// keeps the truth of every condition. Nothing if only the identity is known to.
[[nodiscard]] std::optional<Renamings> symmetries_of(const System& system,
                                                     std::span<const ExprId> conditions,
                                                     Context& context);

}  // namespace unplait::search
