#include "engine/explicit/renamings.hpp"

#include <algorithm>

#include "view/stepper/layout.hpp"

namespace unplait::search {

Renaming inverse_of(const Renaming& renaming) {
  Renaming inverse(renaming.size());
  for (Point point = 0; point < renaming.size(); ++point) inverse[renaming[point]] = point;
  return inverse;
}

std::vector<Renamings::Class> Renamings::whole_types(const Symmetry& symmetry) {
  std::vector<Class> types;
  Point next = 0;
  for (const Scalarset& type : symmetry.scalarsets) {
    Class& points = types.emplace_back();
    for (Value value = 1; value <= type.size; ++value) points.push_back(next++);
  }
  return types;
}

Renamings::Renamings(const Symmetry& symmetry, std::vector<Class> classes)
    : classes_{std::move(classes)} {
  std::erase_if(classes_, [](const Class& points) { return points.size() < 2; });
  const std::vector<Class> types = whole_types(symmetry);
  for (const Class& points : types) identity_.insert(identity_.end(), points.begin(), points.end());
  std::vector<bool> moves(identity_.size());
  for (const Class& points : classes_) {
    for (const Point point : points) moves[point] = true;
  }
  const auto size_of = [](const VariableFamily::Subscript& subscript) {
    return static_cast<std::uint32_t>(stepping::distance(Interval::of(subscript.type)) + 1);
  };
  for (const VariableFamily& family : symmetry.families) {
    std::uint32_t members = 1;
    for (const auto& subscript : family.subscripts) members *= size_of(subscript);
    Cell common;
    if (family.holds &&
        std::ranges::any_of(types[family.holds->index()], [&](Point one) { return moves[one]; })) {
      common.first_held = types[family.holds->index()][0];
      common.held = symmetry.scalarsets[*family.holds].size;
    }
    for (std::uint32_t member = 0; member < members; ++member) {
      Cell cell = common;
      cell.column = family.first.index() + member;
      cell.id = VariableId{cell.column};
      std::uint32_t stride = members;
      for (const auto& subscript : family.subscripts) {
        stride /= size_of(subscript);
        if (!subscript.scalarset) continue;
        const Class& points = types[subscript.scalarset->index()];
        const Value offset = subscript.type.min + member / stride % size_of(subscript) - 1;
        if (offset < 0 || offset >= std::ssize(points) || !moves[points[offset]]) continue;
        cell.subscripts.push_back({points[offset], stride});
        cell.column -= static_cast<std::uint32_t>(offset) * stride;
      }
      if (cell.held > 0 || !cell.subscripts.empty()) cells_.push_back(std::move(cell));
    }
  }
}

State Renamings::renamed(const State& state, const Renaming& renaming) const {
  State image = state;
  for (const Cell& cell : cells_)
    image[cell.moved(renaming)] = cell.renamed(state[cell.id], renaming);
  return image;
}

}  // namespace unplait::search
