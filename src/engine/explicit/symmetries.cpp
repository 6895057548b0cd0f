#include "engine/explicit/symmetries.hpp"

#include "engine/explicit/normal_forms.hpp"

namespace unplait::search {
namespace {

/// Whether each renaming permutes the states of the system, as far as its types go.
bool acts_on_states(const Renamings& renamings, const System& system) {
  Table<VariableId, bool> is_taken(system.variables.size());
  for (const Cell& cell : renamings.cells()) {
    if (cell.id.index() >= is_taken.size() || is_taken[cell.id]) return false;
    is_taken[cell.id] = true;
    const Type& type = system.variables[cell.id].type;
    if (cell.held > 0 && !(type.contains(1) && type.contains(cell.held))) return false;
  }
  const Symmetry& symmetry = *system.symmetry;
  const auto has_every_element = [&](const VariableFamily::Subscript& subscript) {
    return !subscript.scalarset ||
           (subscript.type.contains(1) &&
            subscript.type.contains(symmetry.scalarsets[*subscript.scalarset].size));
  };
  return std::ranges::all_of(symmetry.families, [&](const VariableFamily& family) {
    return std::ranges::all_of(family.subscripts, has_every_element);
  });
}

/// Appends the classes of each type as it finds them, so that they outlast an Obstacle.
void find_classes(const System& system, std::span<const ExprId> conditions, const Renamings& all,
                  Context& context, std::vector<Renamings::Class>& classes) {
  NormalForms forms{system, all, context};
  const Form of_conditions = forms.of_conditions(conditions, all.identity());
  const Form of_system = forms.of_system(all.identity());
  const auto keeps_conditions = [&](const Renaming& renaming) {
    return forms.of_conditions(conditions, renaming) == of_conditions;
  };
  const auto keeps_system = [&](const Renaming& renaming) {
    return forms.of_system(renaming) == of_system;
  };
  const auto swapping = [&](Point one, Point other) {
    Renaming renaming = all.identity();
    std::swap(renaming[one], renaming[other]);
    return renaming;
  };
  for (const Renamings::Class& type : all.classes()) {
    // One swap and one rotation generate every permutation.
    const Renaming swap = swapping(type[0], type[1]);
    Renaming rotation = all.identity();
    for (std::size_t at = 0; at < type.size(); ++at)
      rotation[type[at]] = type[(at + 1) % type.size()];
    const bool is_system_symmetric = keeps_system(swap) && keeps_system(rotation);
    if (is_system_symmetric && keeps_conditions(swap) && keeps_conditions(rotation)) {
      classes.push_back(type);
      continue;
    }
    const std::ptrdiff_t first = std::ssize(classes);
    for (const Point point : type) {
      const auto home = std::find_if(classes.begin() + first, classes.end(), [&](const auto& one) {
        const Renaming renaming = swapping(one[0], point);
        return keeps_conditions(renaming) && (is_system_symmetric || keeps_system(renaming));
      });
      (home != classes.end() ? *home : classes.emplace_back()).push_back(point);
    }
  }
}

}  // namespace

std::optional<Renamings> symmetries_of(const System& system, std::span<const ExprId> conditions,
                                       Context& context) {
  if (!system.symmetry || system.transient != Expressions::falsity || system.horizon ||
      why_solver_needed(system))
    return std::nullopt;
  const Renamings all{*system.symmetry, Renamings::whole_types(*system.symmetry)};
  if (all.cells().empty() || !acts_on_states(all, system)) return std::nullopt;
  std::vector<Renamings::Class> classes;
  try {
    find_classes(system, conditions, all, context, classes);
  } catch (const Obstacle&) {
    // The points that are left stay as they are.
  }
  Renamings found{*system.symmetry, std::move(classes)};
  if (found.cells().empty()) return std::nullopt;
  return found;
}

}  // namespace unplait::search
