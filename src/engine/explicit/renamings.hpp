// A group of renamings of the elements of a model's types, and what they do to states.
//
// The elements of all types are numbered in one row, as *points*. The group has every permutation
// that keeps each point in its class. A renaming moves a variable to the one with the renamed
// subscripts, and renames the element that it holds.
#pragma once

#include "model/evaluate.hpp"
#include "model/symmetry.hpp"

namespace unplait::search {

using Point = std::uint32_t;
/// By point, its new name.
using Renaming = std::vector<Point>;

[[nodiscard]] Renaming inverse_of(const Renaming& renaming);

/// A variable that some renaming moves or changes.
struct Cell {
  struct Subscript {
    Point point;
    std::uint32_t stride;  ///< How far it is to the variable of the next element.
  };

  VariableId id;
  std::uint32_t column = 0;           ///< The same for all cells that it can be moved to.
  std::vector<Subscript> subscripts;  ///< Those that can be renamed.
  Point first_held = 0;
  Value held = 0;  ///< Its values from 1 to this are the points from `first_held` on.

  [[nodiscard]] std::optional<Point> point_of(Value value) const {
    if (value < 1 || value > held) return std::nullopt;
    return first_held + static_cast<Point>(value - 1);
  }
  [[nodiscard]] VariableId moved(const Renaming& renaming) const {
    std::uint32_t index = id.index();
    for (const auto& [point, stride] : subscripts) index += (renaming[point] - point) * stride;
    return VariableId{index};
  }
  [[nodiscard]] Value renamed(Value value, const Renaming& renaming) const {
    const auto point = point_of(value);
    return point ? Value{renaming[*point] - first_held} + 1 : value;
  }
};

class Renamings {
public:
  /// Ascending points of one type.
  using Class = std::vector<Point>;

  /// One class for each type.
  [[nodiscard]] static std::vector<Class> whole_types(const Symmetry& symmetry);

  Renamings(const Symmetry& symmetry, std::vector<Class> classes);

  /// Those with several points.
  [[nodiscard]] const std::vector<Class>& classes() const { return classes_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  [[nodiscard]] const Renaming& identity() const { return identity_; }
  [[nodiscard]] State renamed(const State& state, const Renaming& renaming) const;

private:
  std::vector<Class> classes_;
  std::vector<Cell> cells_;
  Renaming identity_;
};

}  // namespace unplait::search
