#include "view/formula/simplify.hpp"

#include "view/formula/projection.hpp"

namespace unplait::formula {
namespace {

/// The types of the variables and of the functions' elements that a condition reads.
Term types_in(Term condition, FormulaView& view) {
  std::vector<Term> parts{view.typing(view.variables_in(condition))};
  for (const Term& part : condition.parts()) {
    const auto id =
        part.kind() == smt::Kind::select ? view.variable_of(part.operands()[0]) : std::nullopt;
    if (id) parts.push_back(view.in_type(view.system().variables[*id].type, part));
  }
  return view.terms().all(parts);
}

}  // namespace

std::vector<Cube> simplify(std::vector<Cube> cubes, Term given, FormulaView& view) {
  smt::Terms& terms = view.terms();
  const Term whole = union_of(cubes, terms);
  smt::Solver solver{terms};
  solver.add(given && types_in(whole && given, view));
  const auto stays_inside = [&](const Cube& cube) {
    return !solver.allows(cube.term(terms) && !whole);
  };
  for (Cube& cube : cubes) {
    for (std::size_t at = cube.literals().size(); at-- > 0;) {
      Cube wider = cube;
      wider.remove(at);
      if (stays_inside(wider)) cube = std::move(wider);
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
