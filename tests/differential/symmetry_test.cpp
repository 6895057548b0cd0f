// The search of representatives against the oracle, on random models with types of any size.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <numeric>
#include <set>

#include "differential/disagreement.hpp"
#include "engine/explicit/breadth_first.hpp"
#include "engine/explicit/explicit_engine.hpp"
#include "engine/explicit/symmetries.hpp"
#include "lang/plait/reader.hpp"
#include "lang/reading.hpp"
#include "random/dice.hpp"

namespace unplait::symmetric_models {
namespace {

using random::Dice;
using Phrases = std::vector<std::string>;

/// Some variables, and what may be said and done with them, of the nodes `i` and `j`.
struct Feature {
  std::string declarations;
  Phrases tests;
  Phrases statements;
  int most_nodes = 3;
};

const Feature& common_feature() {
  static const Feature common{
      "type Node\ntype Side = {left, right}\nvar a(Node): 0..2 = 0\nvar g: bool = false\n",
      {"a(i) == 0", "a(i) == 1", "a(j) != 2", "a(i) < a(j)", "g", "not g", "i != j",
       "(forall k: Node. a(k) <= a(i))", "(exists k: Node. k != i and a(k) == 1)",
       "(sum k: Node. a(k)) < 3"},
      {"a(i) := 1", "a(i) := 2", "a(j) := 0", "a(i) := (a(j) + 1) % 3", "g := not g",
       "a(i) := a(i) + 1", "forall k: Node. a(k) := if a(k) == 2 then 0 else a(k)"}};
  return common;
}

const std::vector<Feature>& features() {
  static const std::vector<Feature> all{
      {"",
       {"(exists k: Node. 2 / a(k) == 1)", "(forall k: Node. 2 / a(k) == 2)"},
       {"g := true"},
       4},
      {"var b(Node): bool = false\n",
       {"b(i)", "not b(j)"},
       {"b(i) := not b(j)", "forall k: Node. b(k) := a(k) == 1"}},
      {"var p: Node = any\n",
       {"p == i", "p != j", "a(p) == 1", "(if g then i else j) == p"},
       {"p := i", "p := any", "a(p) := 2", "p := if g then p else j"},
       4},
      {"var link(Node): Node = any\n",
       {"link(i) == j", "link(link(i)) != i", "a(link(j)) == 0", "link(i) == link(j)"},
       {"link(i) := j", "link(i) := link(j)", "link(link(i)) := i"}},
      {"var m(Node, Node): bool = false\n",
       {"m(i, j)", "not m(j, i)", "(forall k: Node. not m(i, k))"},
       {"m(i, j) := i != j", "m(j, i) := false", "forall k: Node. m(i, k) := k == j"}},
      {"var t(Side, Node): bool = false\nvar s: Side = left\n",
       {"t(s, i)", "not t(left, j)"},
       {"t(s, i) := true", "s := right", "t(left, j) := false"},
       2},
      {"type Colour\nvar paint(Node): Colour = any\n",
       {"paint(i) == paint(j)", "paint(i) != paint(j)"},
       {"paint(i) := paint(j)", "paint(i) := any"}},
      {"input up(Node): bool = false\n", {"up(i)", "not up(j)"}, {"g := up(i)"}},
      {"var c(Node): nat = 0\n", {"c(i) > c(j)"}, {"c(i) := (c(j) + 5) % 15"}, 2},
      {"agent P(n: Node) { states idle, busy\n idle -> busy when a(n) == 1\n busy -> idle when g "
       "}\n"
       "constraint (sum k: Node. a(k)) < 5\n",
       {"P(i).busy", "P(j).idle"},
       {"g := P(i).busy"}}};
  return all;
}

struct Sample {
  explicit Sample(std::uint64_t seed)
      : dice{seed},
        feature{features()[seed % features().size()]},
        nodes{dice.between(feature.most_nodes > 2 && dice.percent(70) ? 3 : 2, feature.most_nodes)},
        text{model_text()},
        in{text} {
    std::vector settings{in.sources.add("size", fmt::format("Node={}", nodes))};
    if (text.find("Colour") != std::string::npos)
      settings.push_back(in.sources.add("size", "Colour=2"));
    model = read_plait(in.file, in.sources, in.diagnostics, settings);
  }

  std::string phrase(Phrases Feature::*kind) {
    return dice.pick((dice.percent(50) ? feature : common_feature()).*kind);
  }

  std::string model_text() {
    std::string result = common_feature().declarations + feature.declarations;
    for (int action = dice.between(2, 4); action > 0; --action) {
      result += fmt::format("action x{}(i: Node, j: Node) when ", action);
      result += action == 1 ? "a(i) == 0" : phrase(&Feature::tests);
      if (dice.percent(30)) result += " and " + phrase(&Feature::tests);
      result += " do " + phrase(&Feature::statements);
      if (dice.percent(60)) {
        result += dice.percent(70) ? ", " : " then ";
        result += phrase(&Feature::statements);
      }
      result += '\n';
    }
    for (const char* name : {"one", "two"}) {
      result += fmt::format("def {}(i: Node, j: Node) = {}", name, phrase(&Feature::tests));
      result += " or " + phrase(&Feature::tests) + '\n';
    }
    return result;
  }

  /// Some name elements, and in the last their order decides whether it fails.
  std::string condition() {
    static constexpr std::array forms{"(forall i: Node, j: Node. {0}(i, j))",
                                      "(exists i: Node. forall j: Node. {0}(i, j))",
                                      "(exists i: Node. not {0}(i, i))",
                                      "(forall j: Node. {0}(1, j))",
                                      "{0}(2, 2)",
                                      "(2 / a(1) == 1 or 2 / a(2) == 1)"};
    const char* form = dice.pick(forms);
    return fmt::format(fmt::runtime(form), dice.percent(50) ? "one" : "two");
  }

  ExprId any_condition() {
    const FileId file = in.sources.add("condition", condition());
    return read_condition(file, in.sources, *model.scope, model.task.system, in.diagnostics);
  }

  Question any_question() {
    if (dice.percent(25))
      return dice.pick(std::array<Question, 3>{DeadlockFree{}, Assertions{}, QuasiLive{}});
    if (dice.percent(25)) return Invariant{any_condition()};
    if (dice.percent(30)) return Reachable{any_condition()};
    static constexpr std::array forms{"G F {0}", "F G {0}", "G ({0} -> F {1})", "X ({0} U {1})"};
    const char* form = dice.pick(forms);
    const std::string first = condition();
    const FileId file =
        in.sources.add("formula", fmt::format(fmt::runtime(form), first, condition()));
    Formula formula =
        read_formula(file, in.sources, *model.scope, model.task.system, in.diagnostics);
    return Ltl{std::move(formula), dice.percent(15) ? Fairness::weak : Fairness::none};
  }

  /// As a transformation might, and with the description of the symmetry left as it was.
  void tamper() {
    System& system = model.task.system;
    const auto any_edge = [&]() -> Edge& {
      return system.actions[ActionId{dice.below(system.actions.size())}].participants[0].edges[0];
    };
    Edge& edge = any_edge();
    switch (dice.below(5)) {
      case 0: edge.guard = any_edge().guard; break;
      case 1: edge.effect = any_edge().effect; break;
      case 2: edge.guard = Expressions::falsity; break;
      case 3: system.variables[VariableId{0}].initial = 1; break;
      default:
        for (Update& update : edge.effect) std::ranges::reverse(update);
    }
  }

  Dice dice;
  const Feature& feature;
  int nodes;
  std::string text;
  Reading in;
  Model model;
};

/// By the definition, and from the variables' names alone.
std::size_t orbits_among(const std::vector<State>& states, const System& system, int nodes) {
  std::map<std::string, std::size_t> numbers;
  for (const Variable& variable : system.variables) numbers.emplace(variable.name, numbers.size());
  std::vector<std::vector<Value>> least(states.size());
  std::vector<int> names(nodes);
  std::iota(names.begin(), names.end(), 1);
  do {
    for (const bool swaps_colours : {false, true}) {
      std::vector images(states.size(), std::vector<Value>(numbers.size()));
      for (const auto& [name, number] : numbers) {
        std::string moved = name;
        for (char& letter : moved) {
          if (letter >= '1' && letter <= '9') letter = static_cast<char>('0' + names[letter - '1']);
        }
        const std::size_t target = numbers.at(moved);
        for (std::size_t at = 0; at < states.size(); ++at) {
          Value value = states[at][VariableId{number}];
          if (name == "p" || name.starts_with("link")) value = names[value - 1];
          if (swaps_colours && name.starts_with("paint")) value = 3 - value;
          images[at][target] = value;
        }
      }
      for (std::size_t at = 0; at < states.size(); ++at) {
        if (least[at].empty() || images[at] < least[at]) least[at] = images[at];
      }
    }
  } while (std::ranges::next_permutation(names).found);
  return std::set(least.begin(), least.end()).size();
}

ExplicitOptions any_options(Dice& dice) {
  return {.order = dice.pick(std::array{SearchOrder::automatic, SearchOrder::breadth,
                                        SearchOrder::depth, SearchOrder::best}),
          .reduction = dice.percent(50) ? Reduction::always : Reduction::adaptive,
          .compile = dice.percent(30),
          .widest_flat_state = dice.percent(80) ? 4U : 0U,
          .bytes_of_wide_states = 0,
          .states_for_a_thread = dice.percent(50) ? 1U : 2048U,
          .states_for_bulk = dice.percent(70) ? 1U : 128U,
          .states_of_a_lone_search = dice.percent(50) ? 2U : 1000U,
          .work_before_a_duel = 0};
}

std::size_t representatives_of(const System& system, const search::Renamings& symmetries,
                               const ExplicitOptions& options, Context& context) {
  stepping::Extents extents{system};
  search::BreadthFirst search{
      {system, options, extents, context, false, &symmetries}, nullptr, nullptr};
  while (search.advance(1000)) {
  }
  return search.size();
}

TEST(SymmetryDifferentialTest, StoresOneStateForEachOrbit) {
  int reduced = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(150); ++seed) {
    Sample sample{seed};
    const System& system = sample.model.task.system;
    const auto graph = oracle::explore(system, 600);
    if (!graph) continue;
    Context context{{.threads = seed % 7 == 0 ? 3U : 1U}};
    const auto symmetries = search::symmetries_of(system, {}, context);
    ASSERT_TRUE(symmetries) << "seed " << seed << '\n' << sample.text;
    const std::size_t stored =
        representatives_of(system, *symmetries, any_options(sample.dice), context);
    ASSERT_EQ(stored, orbits_among(graph->states, system, sample.nodes)) << "seed " << seed << '\n'
                                                                         << sample.text;
    reduced += stored < graph->states.size() ? 1 : 0;
    ASSERT_EQ(ExplicitEngine{}.count(system, context)[0].value,
              std::to_string(graph->states.size()));
  }
  EXPECT_GE(reduced, 80);
}

/// Colours cannot tell a ring of six from two triangles. The number is that of OEIS A000088.
TEST(SymmetryDifferentialTest, CountsGraphsUpToIsomorphism) {
  Reading in{
      "type Node var e(Node, Node): bool = false\n"
      "action add(i: Node, j: Node) when i != j do e(i, j) := true, e(j, i) := true"};
  const FileId size = in.sources.add("size", "Node=6");
  const Task task = read_plait(in.file, in.sources, in.diagnostics, {&size, 1}).task;
  Context context;
  const auto symmetries = search::symmetries_of(task.system, {}, context);
  ASSERT_TRUE(symmetries);
  EXPECT_EQ(representatives_of(task.system, *symmetries, {}, context), 156);
}

/// The states that it has steps to, and an empty one if a step fails.
std::set<std::vector<Value>> targets_of(const System& system, const State& state,
                                        const std::function<State(const State&)>& image) {
  std::set<std::vector<Value>> targets;
  for (const Step& step : steps_from(system, state)) {
    const StepResult result = take(system, state, step);
    const State next =
        std::holds_alternative<State>(result) ? image(std::get<State>(result)) : State{};
    targets.emplace(next.begin(), next.end());
  }
  return targets;
}

TEST(SymmetryDifferentialTest, UsesOnlyRenamingsThatKeepTheSystemAndTheQuestion) {
  int partial = 0;
  int refused = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(250); ++seed) {
    Sample sample{seed};
    const System& system = sample.model.task.system;
    const ExprId condition = sample.any_condition();
    if (sample.dice.percent(60)) sample.tamper();
    Context context;
    const auto symmetries = search::symmetries_of(system, {&condition, 1}, context);
    refused += symmetries ? 0 : 1;
    if (!symmetries) continue;
    partial += std::ssize(symmetries->classes()[0]) < sample.nodes ? 1 : 0;
    for (int trial = 0; trial < 40; ++trial) {
      State state = default_state(system);
      for (const VariableId id : trial > 0 ? system.variables.ids() : IdRange<VariableId>{0, 0}) {
        const Type& type = system.variables[id].type;
        state[id] = sample.dice.between(static_cast<int>(type.min),
                                        static_cast<int>(std::min<Value>(type.max, 5)));
      }
      const auto points = sample.dice.pick(symmetries->classes());
      search::Renaming swap = symmetries->identity();
      std::swap(swap[points[0]], swap[points[1 + sample.dice.below(points.size() - 1)]]);
      const auto image = [&](const State& one) { return symmetries->renamed(one, swap); };
      const auto facts = [&](const State& one) {
        return std::pair{is_initial(system, one), satisfies(system.expressions, condition, one)};
      };
      ASSERT_EQ(facts(state), facts(image(state))) << "seed " << seed << '\n' << sample.text;
      ASSERT_EQ(targets_of(system, state, image), targets_of(system, image(state), std::identity{}))
          << "seed " << seed << '\n'
          << sample.text;
    }
  }
  EXPECT_GE(partial, 30);
  EXPECT_GE(refused, 30);
}

TEST(SymmetryDifferentialTest, AgreesWithTheOracle) {
  Tally tally;
  int by_symmetry = 0;
  const auto note = [&](const oracle::StateGraph&, const Question&, const Claim& claim) {
    if (const auto* searched = std::get_if<Exhausted>(&claim.evidence))
      by_symmetry += searched->statistics.at(0).name.starts_with("representative-") ? 1 : 0;
    return true;
  };
  for (std::uint64_t seed = 0; seed < random::seed_count(180); ++seed) {
    Sample sample{seed};
    Task& task = sample.model.task;
    task.properties = {};
    for (int left = sample.dice.between(1, 4); left > 0; --left)
      task.properties.add({"question", sample.any_question()});
    if (sample.dice.percent(20)) sample.tamper();
    const ExplicitEngine engine{any_options(sample.dice)};
    ASSERT_EQ(disagreement(engine, task, tally, note, seed % 7 == 0 ? 3 : 1), "")
        << "seed " << seed << '\n'
        << sample.text;
  }
  EXPECT_GE(tally.holds, 80);
  EXPECT_GE(tally.violated, 80);
  EXPECT_EQ(tally.unknown, 0);
  EXPECT_GE(by_symmetry, 55);
}

}  // namespace
}  // namespace unplait::symmetric_models
