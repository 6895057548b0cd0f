#include "engine/symbolic/guards.hpp"

#include <set>

#include "solver/dd/step_limit.hpp"

namespace unplait::symbolic {
namespace {

constexpr std::size_t most_guard_nodes = 2'000'000;
constexpr std::size_t most_pieces_of_a_range = 100'000;

template <class Cubes>
std::size_t literals_in(const Cubes& cubes) {
  std::size_t count = 0;
  for (const auto& cube : cubes) count += cube.size();
  return count;
}

}  // namespace

GuardMaker::GuardMaker(const System& system, const relation::Encoding& encoding,
                       std::size_t most_literals)
    : system_{system},
      encoding_{encoding},
      most_literals_{most_literals},
      owners_(encoding.bits()) {
  for (const VariableId id : system.variables.ids()) {
    for (const dd::Var var : encoding.vars(id)) owners_[var / 2] = id;
  }
}

std::uint32_t GuardMaker::add(GuardNode node) {
  if (nodes_.size() == most_guard_nodes) throw Obstacle{"the guards are too large to write"};
  nodes_.push_back(std::move(node));
  return static_cast<std::uint32_t>(nodes_.size() - 1);
}

std::vector<VariableId> GuardMaker::farthest_first(const dd::Bdd& one, const dd::Bdd& other,
                                                   const VariableSet& near) const {
  std::vector<bool> is_used(owners_.size());
  for (const dd::Bdd* set : {&one, &other}) {
    for (const dd::Node node : set->nodes()) is_used[encoding_.manager().var(node) / 2] = true;
  }
  std::set<std::pair<dd::Var, VariableId>, std::greater<>> ranked;
  for (std::size_t bit = 0; bit < owners_.size(); ++bit) {
    if (!is_used[bit]) continue;
    const dd::Var own = encoding_.vars(owners_[bit])[0];
    dd::Var distance = dd::no_var;
    for (const VariableId id : near) {
      for (const dd::Var var : encoding_.vars(id))
        distance = std::min(distance, std::max(var, own) - std::min(var, own));
    }
    ranked.emplace(distance, owners_[bit]);
  }
  std::vector<VariableId> variables;
  variables.reserve(ranked.size());
  for (const auto& [distance, id] : ranked) variables.push_back(id);
  return variables;
}

void GuardMaker::forget(std::span<const VariableId> variables, dd::Bdd& wanted, dd::Bdd& unwanted,
                        std::vector<VariableId>& needed) const {
  const dd::Bdd cube = encoding_.cube(variables);
  if (const dd::Bdd wider = unwanted.without(cube); !wider.meets(wanted)) {
    wanted = wanted.without(cube);
    unwanted = wider;
  } else if (variables.size() == 1) {
    needed.push_back(variables[0]);
  } else {
    forget(variables.first(variables.size() / 2), wanted, unwanted, needed);
    forget(variables.subspan(variables.size() / 2), wanted, unwanted, needed);
  }
}

std::vector<std::pair<dd::Node, GuardMaker::Values>> GuardMaker::branches(dd::Node node,
                                                                          VariableId id) const {
  const dd::Manager& manager = encoding_.manager();
  const std::vector<dd::Var>& vars = encoding_.vars(id);
  const Interval domain = encoding_.domain(id);
  std::vector<std::pair<dd::Node, Values>> found;
  std::map<dd::Node, std::size_t> places;
  std::size_t pieces = 0;
  const auto descend = [&](const auto& self, dd::Node at, std::size_t bits, Value least) -> void {
    if (least > domain.max) return;
    if (bits > 0 && manager.var(at) <= vars[0]) {
      const auto halves = manager.split(at, vars[bits - 1]);
      self(self, halves[0], bits - 1, least);
      return self(self, halves[1], bits - 1, least + (Value{1} << (bits - 1)));
    }
    if (++pieces > most_pieces_of_a_range) throw Obstacle{"the guards are too large to write"};
    const auto [place, is_new] = places.try_emplace(at, found.size());
    Values& values = (is_new ? found.emplace_back(at, Values{}) : found[place->second]).second;
    if (values.empty() || values.back().second + 1 != least) values.emplace_back(least, least);
    values.back().second = std::min(least + (Value{1} << bits) - 1, domain.max);
  };
  descend(descend, node, vars.size(), domain.min);
  return found;
}

/// The set tests no other variable.
GuardMaker::Values GuardMaker::values_in(const dd::Bdd& states, VariableId id, bool inside) const {
  for (auto& [node, values] : branches(states.node(), id)) {
    if ((node == dd::one) == inside) return std::move(values);
  }
  return {};
}

dd::Bdd GuardMaker::states_of(const Cube& cube) const {
  dd::Bdd states = dd::Bdd::constant(encoding_.manager(), true);
  for (const auto& [id, values] : cube) {
    dd::Bdd passing = dd::Bdd::constant(encoding_.manager(), false);
    for (const auto& [least, most] : values) passing |= encoding_.is_within(id, {least, most});
    states &= passing;
  }
  return states;
}

GuardMaker::Cube GuardMaker::prime(const State& seed, const dd::Bdd& unwanted,
                                   const std::vector<VariableId>& variables) const {
  Cube cube;
  for (const VariableId id : variables) cube.push_back({id, {{seed[id], seed[id]}}});
  const auto all_but = [&](std::size_t at) {
    Cube rest = cube;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(at));
    return rest;
  };
  for (std::size_t at = 0; at < cube.size();) {
    Cube rest = all_but(at);
    if (unwanted.meets(states_of(rest))) {
      ++at;
    } else {
      cube = std::move(rest);
    }
  }
  for (std::size_t at = 0; at < cube.size(); ++at) {
    const VariableId id = cube[at].first;
    std::vector<VariableId> others = variables;
    std::erase(others, id);
    Values free =
        values_in((unwanted & states_of(all_but(at))).without(encoding_.cube(others)), id, false);
    // Of numbers, one interval reads best.
    if (system_.variables[id].type.literals.empty())
      std::erase_if(free, [&](auto one) { return seed[id] < one.first || one.second < seed[id]; });
    cube[at].second = std::move(free);
  }
  return cube;
}

std::optional<GuardMaker::Cover> GuardMaker::cover(const dd::Bdd& wanted, const dd::Bdd& unwanted,
                                                   const std::vector<VariableId>& variables,
                                                   std::size_t most_literals) const {
  Cover cubes;
  if (variables.size() > most_literals) return std::nullopt;
  for (dd::Bdd rest = wanted; !rest.is_false(); rest -= states_of(cubes.back())) {
    const State seed = encoding_.decode(rest.member(dd::Bits(encoding_.bits())));
    cubes.push_back(prime(seed, unwanted, variables));
    if (literals_in(cubes) > 2 * most_literals) return std::nullopt;
  }
  for (std::size_t at = cubes.size(); at-- > 0;) {
    dd::Bdd own = wanted & states_of(cubes[at]);
    for (std::size_t other = 0; other < cubes.size() && !own.is_false(); ++other) {
      if (other != at) own -= states_of(cubes[other]);
    }
    if (own.is_false()) cubes.erase(cubes.begin() + static_cast<std::ptrdiff_t>(at));
  }
  return literals_in(cubes) <= most_literals ? std::optional{cubes} : std::nullopt;
}

std::uint32_t GuardMaker::factored(Cover cubes, bool negated) {
  using enum GuardNode::Kind;
  if (std::ranges::any_of(cubes, &Cube::empty)) return add({negated ? any : all});
  GuardNode sum{negated ? all : any};
  while (!cubes.empty()) {
    std::map<Literal, std::size_t> uses;
    for (const Cube& cube : cubes) {
      for (const Literal& literal : cube) ++uses[literal];
    }
    const Literal common =
        std::ranges::max_element(uses, {}, [](const auto& entry) { return entry.second; })->first;
    Cover with;
    Cover without;
    for (Cube& cube : cubes) (std::erase(cube, common) > 0 ? with : without).push_back(cube);
    cubes = std::move(without);
    const std::uint32_t first =
        add({test, {}, common.first, values_in(states_of({common}), common.first, !negated)});
    sum.operands.push_back(add({negated ? any : all, {first, factored(std::move(with), negated)}}));
  }
  return add(std::move(sum));
}

std::uint32_t GuardMaker::diagram(dd::Node node) {
  using enum GuardNode::Kind;
  if (const auto known = made_.find(node); known != made_.end()) return known->second;
  if (node == dd::zero || node == dd::one) return made_[node] = add({node == dd::one ? all : any});
  const VariableId id = owners_[encoding_.manager().var(node) / 2];
  const auto cases = branches(node, id);
  std::uint32_t rest = diagram(cases.back().first);
  for (std::size_t at = cases.size() - 1; at-- > 0;) {
    const std::uint32_t then = diagram(cases[at].first);
    rest = add({choice, {add({test, {}, id, cases[at].second}), then, rest}});
  }
  return made_[node] = rest;
}

std::uint32_t GuardMaker::separate(dd::Bdd wanted, dd::Bdd unwanted, const VariableSet& near) {
  if (unwanted.is_false()) return add({GuardNode::Kind::all});
  if (wanted.is_false()) return add({GuardNode::Kind::any});
  const auto is_cheap = [&](const auto& work) {
    const bool is_done = dd::within_steps(encoding_.manager(), steps_, work);
    // The guards of one model tend to be alike, so after a hard one the next gets less.
    if (!is_done) steps_ -= steps_ / 4;
    return is_done;
  };
  std::vector<VariableId> needed;
  std::optional<Cover> sum;
  std::optional<Cover> product;
  if (is_cheap([&] { forget(farthest_first(wanted, unwanted, near), wanted, unwanted, needed); })) {
    is_cheap([&] { sum = cover(wanted, unwanted, needed, most_literals_); });
    is_cheap([&] {
      product = cover(unwanted, wanted, needed, sum ? literals_in(*sum) - 1 : most_literals_);
    });
  }
  if (product) return factored(std::move(*product), true);
  if (sum) return factored(std::move(*sum), false);
  return diagram(diagrams_.emplace_back(wanted.simplified(wanted | unwanted)).node());
}

}  // namespace unplait::symbolic
