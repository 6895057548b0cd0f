#include "view/formula/simplify.hpp"

namespace unplait::formula {

Term types_of_cells(Term condition, FormulaView& view) {
  std::vector<Term> parts;
  for (const Term& part : condition.parts()) {
    const auto id =
        part.kind() == smt::Kind::select ? view.variable_of(part.operands()[0]) : std::nullopt;
    if (id) parts.push_back(view.in_type(view.system().variables[*id].type, part));
  }
  return view.terms().all(parts);
}

std::vector<Cube> simplify(std::vector<Cube> cubes, Term given, FormulaView& view,
                           const std::function<bool(const Cube&)>& admits) {
  smt::Terms& terms = view.terms();
  const Term whole = union_of(cubes, terms);
  smt::Solver solver{terms};
  solver.add(given && view.typing(view.variables_in(whole && given)) &&
             types_of_cells(whole && given, view));
  const auto stays_inside = [&](const Cube& cube) {
    return !solver.allows(cube.term(terms) && !whole);
  };
  for (Cube& cube : cubes) {
    // A literal that only had to stay for the sake of another may go once that one has.
    for (bool again = true; again;) {
      const std::size_t before = cube.literals().size();
      bool is_held_back = false;
      for (std::size_t at = before; at-- > 0;) {
        Cube wider = cube;
        wider.remove(at);
        if (!stays_inside(wider)) continue;
        if (admits && !admits(wider)) {
          is_held_back = true;
        } else {
          cube = std::move(wider);
        }
      }
      again = is_held_back && cube.literals().size() < before;
    }
  }
  for (std::size_t at = cubes.size(); at-- > 0;) {
    std::vector<Cube> others = cubes;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(at));
    if (!solver.allows(cubes[at].term(terms) && !union_of(others, terms)))
      cubes = std::move(others);
  }
  return cubes;
}

}  // namespace unplait::formula
