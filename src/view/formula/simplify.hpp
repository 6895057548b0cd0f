// Shorter unions of cubes.
#pragma once

#include "view/formula/cube.hpp"
#include "view/formula/formula_view.hpp"

namespace unplait::formula {

/// The same states wherever `given` and the types hold, with no literal or cube to spare. May throw
/// smt::TooHard.
[[nodiscard]] std::vector<Cube> simplify(std::vector<Cube> cubes, Term given, FormulaView& view);

}  // namespace unplait::formula
