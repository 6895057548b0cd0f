#include <fmt/format.h>

#include <numeric>

#include "lang/cif/reader.hpp"
#include "model/semantics.hpp"
#include "random/dice.hpp"
#include "reading.hpp"

namespace unplait {
namespace {

/// A model with the inputs x and y, both from -4 to 4, as its first variables.
class CifProbe {
public:
  explicit CifProbe(const std::string& declarations = "")
      : in_{"input int[-4..4] x, y;\n" + declarations + "\nplant idle: location: initial; end"},
        model_{read_cif(in_.file, in_.sources, in_.diagnostics)} {}

  ExprId condition(const std::string& text) {
    return read_condition(in_.sources.add("condition", text), in_.sources, *model_.scope,
                          model_.task.system, in_.diagnostics);
  }

  /// Nothing for a run-time error.
  [[nodiscard]] std::optional<bool> value(ExprId id, Value x, Value y = 0) const {
    State state = default_state(system());
    state[VariableId{0}] = x;
    state[VariableId{1}] = y;
    try {
      return evaluate(system().expressions, id, state) != 0;
    } catch (const RunTimeError&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] const System& system() const { return model_.task.system; }

private:
  Reading in_;
  Model model_;
};

/// An integer expression, and its value by definition. A run-time error has none.
struct CifSample {
  std::string text;
  std::optional<Value> value;
};

CifSample cif_sample(random::Dice& dice, Value x, Value y, int depth) {
  if (depth == 0) {
    const std::array<CifSample, 6> leaves{
        {{"x", x}, {"y", y}, {"0", 0}, {"2", 2}, {"(-3)", -3}, {"1000000000", 1'000'000'000}}};
    return leaves[dice.below(leaves.size())];
  }
  const CifSample left = cif_sample(dice, x, y, depth - 1);
  const CifSample right = cif_sample(dice, x, y, dice.between(0, depth - 1));
  const Value a = left.value.value_or(0);
  const Value b = right.value.value_or(0);
  const auto fitting = [](Value value) {
    return value == static_cast<std::int32_t>(value) ? std::optional{value} : std::nullopt;
  };
  const auto fail = std::optional<Value>{};
  const std::vector<CifSample> forms{
      {"({} + {})", a + b},
      {"({} - {})", a - b},
      {"({} * {})", a * b},
      {"({} div {})", b == 0 ? fail : a / b},
      {"({} mod {})", b == 0 ? fail : a % b},
      {"min({}, {})", std::min(a, b)},
      {"max({}, {})", std::max(a, b)},
      {"(abs({}) * sign({}))", fitting(std::abs(a)) ? std::abs(a) * ((b > 0) - (b < 0)) : fail},
      {"if {} < {}: 1 else -1 end", a < b ? 1 : -1},
      {"[{}, 7][{}]", b == 0 || b == -2   ? a
                      : b == 1 || b == -1 ? 7
                                          : fail}};
  const CifSample& form = forms[dice.below(forms.size())];
  return {fmt::format(fmt::runtime(form.text), left.text, right.text),
          left.value && right.value && form.value ? fitting(*form.value) : fail};
}

TEST(CifTest, ArithmeticHasItsDefinedValuesAndErrors) {
  CifProbe probe;
  random::Dice dice{1};
  int errors = 0;
  for (int round = 0; round < 4000; ++round) {
    const Value x = dice.between(-4, 4);
    const Value y = dice.between(-4, 4);
    const CifSample sample = cif_sample(dice, x, y, 3);
    const Value expected = sample.value.value_or(0);
    const std::string test = fmt::format("{0} >= {1} and {0} <= {1}", sample.text, expected);
    ASSERT_EQ(probe.value(probe.condition(test), x, y),
              sample.value ? std::optional{true} : std::nullopt)
        << test << " at " << x << ", " << y;
    errors += sample.value ? 0 : 1;
  }
  EXPECT_THAT(errors, testing::AllOf(testing::Gt(400), testing::Lt(3000)));
}

TEST(CifTest, OperatorsBindAsInCif) {
  CifProbe probe{"enum Colour = Red, Green;"};
  for (const std::string text :
       {"-7 div 2 = -3 and -7 mod 2 = -1 and 7 mod -2 = 1", "not false = true", "1 + 2 * 3 = 7",
        "true or true and false", "false and true => false", "1 < 2 = true", "pow(-2, 3) = -8",
        "2 in {1, 2} and {1} sub {1, 2} and not ({3} sub {1})", "size([1] + [2, 3]) = 3",
        "switch Green: case Red: 1 case Green: 2 else 3 end = 2", "false => 1 div 0 = 0",
        "if true, false: 1 elif true: 2 else 3 end = 2", "empty(<list[0] int>[])"}) {
    EXPECT_EQ(probe.value(probe.condition(text), 0), true) << text;
  }
}

TEST(CifTest, FunctionsRunOnTheState) {
  CifProbe probe{R"(
    func int triangle_number(int n):
      int total;
      while true:
        if n <= 0: break; end
        total, n := total + n, n - 1;
      end
      return total;
    end
    func int factorial(int n): return if n <= 1: 1 else n * factorial(n - 1) end; end
    func int, int divide(int a, b): return a div b, a mod b; end
    func bool careless(int n): int[0..2] unread; unread := n; return true; end)"};
  for (Value x = -4; x <= 4; ++x) {
    const auto holds = [&](const std::string& text) {
      return probe.value(probe.condition(text), x);
    };
    const Value n = std::max<Value>(x, 0);
    EXPECT_EQ(holds(fmt::format("triangle_number(x) = {}", n * (n + 1) / 2)), true);
    EXPECT_EQ(holds(fmt::format("factorial(x) = {}", std::array{1, 1, 2, 6, 24}[n])), true);
    EXPECT_EQ(holds(fmt::format("divide(x, 3) = ({}, {})", x / 3, x % 3)), true);
    EXPECT_EQ(holds("careless(x)"), 0 <= x && x <= 2 ? std::optional{true} : std::nullopt);
  }
}

/// A list expression, and its value by definition. A run-time error has none.
struct CifListSample {
  std::string text;
  std::optional<std::vector<Value>> items;
};

CifListSample cif_list_sample(random::Dice& dice, Value x, Value y, int depth) {
  using Items = std::vector<Value>;
  if (depth == 0) {
    const std::array<CifListSample, 4> leaves{
        {{"[x, y]", Items{x, y}},
         {"if x < y: [1, x, 3] else [y] end", x < y ? Items{1, x, 3} : Items{y}},
         {"if x > 0: [] else [2, y] end", x > 0 ? Items{} : Items{2, y}},
         {"if y < 2: [4 div x] else [] end", y >= 2   ? Items{}
                                             : x == 0 ? std::optional<Items>{}
                                                      : Items{4 / x}}}};
    return leaves[dice.below(leaves.size())];
  }
  const CifListSample left = cif_list_sample(dice, x, y, depth - 1);
  const CifListSample right = cif_list_sample(dice, x, y, 0);
  const Items items = left.items.value_or(Items{});
  const Value size = std::ssize(items);
  const auto number = [&] {
    const Value fixed = dice.between(-2, 2);
    return std::array{std::pair{std::string{"x"}, x}, std::pair{std::string{"y"}, y},
                      std::pair{std::to_string(fixed), fixed}}[dice.below(3)];
  };
  const auto [a_text, a] = number();
  const auto [b_text, b] = number();
  const auto slice = [&](Value begin, Value end, Items after = {}) {
    for (Value at = size; at-- > 0;) {
      if (at >= (begin < 0 ? begin + size : begin) && at < (end < 0 ? end + size : end))
        after.insert(after.begin(), items[at]);
    }
    return after;
  };
  const std::optional<Items> fail;
  const bool is_inside = -size <= a && a < size;
  const Value at = a < 0 ? a + size : a;
  const std::vector<CifListSample> forms{
      {"({0} + {1})", right.items ? slice(0, size, *right.items) : fail},
      {"({0})[{2}:{3}]", slice(a, b)},
      {"({0})[{2}:]", slice(a, size)},
      {"({0})[:{3}]", slice(0, b)},
      {"del({0}, {2})", is_inside ? slice(0, at, slice(at + 1, size)) : fail},
      {"pop({0})[1]", size > 0 ? slice(1, size) : fail},
      {"[({0})[{2}]]", is_inside ? Items{items[at]} : fail},
      {"[size({0}), if {2} in {0}: 1 else 0 end]", Items{size, std::ranges::count(items, a) > 0}},
      {"short({0})",
       size <= 2 && std::ranges::all_of(items, [](Value it) { return it > -3; }) ? items : fail},
      {"reversed({0})", Items{items.rbegin(), items.rend()}},
      {"zeroed({0}, {2})", is_inside ? slice(0, at,
                                             [&] {
                                               Items rest = slice(at, size);
                                               rest[0] = 0;
                                               return rest;
                                             }())
                                     : fail}};
  const CifListSample& form = forms[dice.below(forms.size())];
  return {fmt::format(fmt::runtime(form.text), left.text, right.text, a_text, b_text),
          left.items ? form.items : fail};
}

TEST(CifTest, ListsHaveTheirDefinedValuesAndErrors) {
  const std::string functions = R"(
    func list int short(list[0..2] int[-2..9] items): return items; end
    func list int zeroed(list int items; int at): items[at] := 0; return items; end
    func list int reversed(list int items):
      list int result;
      while not empty(items): result, items := [items[0]] + result, del(items, 0); end
      return result;
    end)";
  std::optional<CifProbe> probe{std::in_place, functions};
  random::Dice dice{1};
  int values = 0;
  int errors = 0;
  for (int round = 0; round < 1500; ++round) {
    const Value x = dice.between(-3, 3);
    const Value y = dice.between(-3, 3);
    const CifListSample sample = cif_list_sample(dice, x, y, 2);
    const auto items = sample.items.value_or(std::vector<Value>{});
    const std::string test =
        fmt::format("{0} = [{1}] and {0} != [{1}] + [0]", sample.text, fmt::join(items, ", "));
    try {
      ASSERT_EQ(probe->value(probe->condition(test), x, y),
                sample.items ? std::optional{true} : std::nullopt)
          << test << " at " << x << ", " << y;
      ++(sample.items ? values : errors);
    } catch (const BadInput&) {
      ASSERT_FALSE(sample.items) << test;  // it fails in every state
      probe.emplace(functions);
    }
  }
  EXPECT_GT(values, 600);
  EXPECT_GT(errors, 200);
}

TEST(CifTest, RealsFoldToConstants) {
  CifProbe probe{"const real half = 1 / 2; func real twice(real r): return 2 * r; end"};
  for (const std::string text :
       {"floor(-7 / 2) = -4 and ceil(-7 / 2) = -3", "round(2.5) = 3 and round(-2.5) = -2",
        "floor(sqrt(17.0)) = 4 and floor(log(1e3)) = 3 and floor(cbrt(27.0)) = 3",
        "twice(half) = 1.0", "pow(2, -1) = half and pow(2, 40) > 1e12",
        "scale(5, 0, 10, 100, 200) = 150.0", "sign(-half) = -1 and abs(-half) = max(half, 0)",
        "[1, half][1] < 1 and -0.0 = 0.0", "if true: 1 else floor(1 / 0) end = 1"}) {
    EXPECT_EQ(probe.value(probe.condition(text), 0), true) << text;
  }
  for (const std::string text : {"1 / 0 > 0", "sqrt(-1.0) > 0", "floor(3e9) > 0", "1e308 * 10 > 0"})
    EXPECT_EQ(probe.value(probe.condition(text), 0), std::nullopt) << text;
  for (Value x = -4; x <= 4; ++x) {
    EXPECT_EQ(probe.value(probe.condition("x > 1.5"), x), x > 1);
    EXPECT_EQ(probe.value(probe.condition("x >= -1.5"), x), x >= -1);
    EXPECT_EQ(probe.value(probe.condition("x < 2.0 and x <= 1e30"), x), x < 2);
  }
}

TEST(CifTest, ALoopThatNoTypeBoundsNeedsABoundedArgument) {
  const std::string gcd =
      "func int gcd(int a, b): return if a = b: a elif a < b: gcd(a, b - a) else gcd(a - b, b) "
      "end; end\n";
  CifProbe probe{gcd};
  const ExprId is_two = probe.condition("gcd(x + 5, y + 5) = 2");
  for (Value code = 0; code < 81; ++code)
    EXPECT_EQ(probe.value(is_two, code % 9 - 4, code / 9 - 4),
              std::gcd(code % 9 + 1, code / 9 + 1) == 2);

  const auto counting = [](const std::string& guard) {
    return refusal(
        read_cif,
        "func bool odd(int n): return n != 0 and not odd(n - 1); end event e;\n"
        "plant p: disc int k; location: initial; edge e do k := k + 1; edge when odd(k); end\n"
        "invariant e needs " +
            guard + ";");
  };
  EXPECT_EQ(counting("p.k != 30"), "accepted");
  EXPECT_THAT(counting("p.k != -1"),
              testing::HasSubstr(
                  "2:73: error: cannot bound the loops or recursion of 'odd': its argument 'n'"));
}

TEST(CifTest, ALoopThatExpandsTooDeeplyIsRunForEachValue) {
  CifProbe probe{R"(
    input int[0..1000] level;
    func int total(int n): int sum; while n > 0: sum := sum + n; n := n - 1; end return sum; end)"};
  const ExprId is_right = probe.condition("2 * total(level) = level * (level + 1)");
  State state = default_state(probe.system());
  for (const Value level : {0, 1, 1000}) {
    state[VariableId{2}] = level;
    EXPECT_TRUE(satisfies(probe.system().expressions, is_right, state)) << level;
  }
}

TEST(CifTest, ATableOfDecisionsKeepsItsSize) {
  // The parity of 200 tests: 400 nodes, and 2^200 paths.
  constexpr int levels = 200;
  std::string nodes;
  std::string tests;
  for (int level = 0; level < levels; ++level) {
    const int even = level + 1 < levels ? 2 * level + 2 : -2;
    const int odd = level + 1 < levels ? 2 * level + 3 : -1;
    nodes +=
        fmt::format("{3}({0}, {1}, {2}), ({0}, {2}, {1})", level, even, odd, level ? ", " : "");
    tests += fmt::format("{}x = {}", level ? ", " : "", level % 7);
  }
  CifProbe probe{fmt::format(R"(
    type row = tuple(int test; int no, yes);
    const list row table = [{}];
    alg list bool tests = [{}];
    func bool walk(int at; list bool answers):
      row here;
      while at >= 0:
        here := table[at];
        at := if answers[here[test]]: here[yes] else here[no] end;
      end
      return at = -1;
    end)",
                             nodes, tests)};
  const ExprId odd = probe.condition("walk(0, tests)");
  EXPECT_LT(probe.system().expressions.size(), 10U * levels);
  for (Value x = -4; x <= 4; ++x) EXPECT_EQ(probe.value(odd, x), 0 <= x && x < levels % 7) << x;
}

TEST(CifTest, AnEventIsOneActionWhateverItsChoices) {
  std::string text =
      "controllable c; plant def P(): location A: initial; edge c; edge c goto B;"
      "location B; end invariant c needs x > 0;";
  for (int at = 0; at < 30; ++at) text += fmt::format("p{}: P();", at);
  const CifProbe probe{text};
  std::vector<std::string> actions;
  for (const Action& action : probe.system().actions)
    actions.push_back(fmt::format("{} {}", action.name, action.participants.size()));
  EXPECT_THAT(actions, testing::ElementsAre("c 31", "change x 1", "change y 1"));
}

TEST(CifTest, AStateIsMarkedWhereEveryAutomatonIs) {
  const CifProbe probe{"plant p: location A: initial; marked x > 0; marked x < 3; location B; end"};
  EXPECT_EQ(probe.system().marked, Expressions::falsity);  // `idle` has no marked location
  Reading in{
      "input int[0..4] x; marked x != 1;"
      "plant p: location A: initial; marked x > 0; marked x < 4; location B; end"};
  const System system = read_cif(in.file, in.sources, in.diagnostics).task.system;
  State state = default_state(system);
  for (Value code = 0; code < 10; ++code) {
    state[VariableId{0}] = code % 5;
    state[VariableId{1}] = code / 5;
    EXPECT_EQ(satisfies(system.expressions, system.marked, state), code == 2 || code == 3) << code;
  }
}

TEST(CifTest, WhatOnlyOutputNeedsIsIgnored) {
  EXPECT_EQ(refusal(read_cif, R"cif(@@doc("a)") svgfile "a.svg"; const real scale_of = 1.5e-3;
    @doc:extra(depth: (1, 2), other: "x",) plant p:
      alg string colour = if On: "red" else fmt("%s", time) end;
      location On: initial; urgent; @@note edge now;
      svgout id "lamp" attr "fill" value colour;
    end print "x" for final;)cif"),
            "accepted");
}

TEST(CifTest, RefusesWithPlaceAndCause) {
  const auto with_edge = [](const std::string& rest) {
    return "event e; plant p: disc int[0..3] x; location: initial;\nedge " + rest + "; end";
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"plant p:\n cont t der 1; location; end", "2:7: error: continuous variables"},
      {with_edge("e when time > 1"), "2:13: error: time is not supported"},
      {with_edge("e when x * 0.5 > 1"), "2:13: error: real numbers that depend on the state"},
      {with_edge("e when x / 2 = 1"), "2:13: error: '/' gives a real"},
      {with_edge("e when sqrt(x) > 1"), "2:13: error: real numbers that depend on the state"},
      {with_edge("e when random() > 1"), "2:13: error: the function 'random'"},
      {with_edge("e when <int>abs(x) = 1"), "2:18: error: after a cast this needs parentheses"},
      {"plant p: location A: location B; end", "1:20: error: nothing follows this colon"},
      {"func int floor(): return 1; end", "'floor' is a keyword"},
      {with_edge("e when x"), "2:13: error: expected a boolean, found an integer"},
      {with_edge("e when true => true => true"), "cannot follow '=>'"},
      {with_edge("e do x := 1, x := 2"), "2:19: error: 'p.x' is assigned twice"},
      {with_edge("e goto B"), "2:13: error: unknown location 'B'"},
      {with_edge("e!"), "'e' is not a channel"},
      {with_edge("x"), "'p.x' is not an event"},
      {with_edge("e") + " plant q: location: edge do p.x := 1; end", "only 'p' can assign"},
      {"event e; plant p: alphabet; location: edge e; end", "not in the alphabet"},
      {"plant p: disc real r; location; end",
       "1:20: error: real numbers are not supported as state"},
      {"plant p: disc list int r; location; end", "without a bound on its size"},
      {"plant p: disc int[0..1] a = 2; location; end", "outside 0..1"},
      {"plant p: disc int a = b, b = a; location; end", "depends on itself"},
      {"input int[0..5] i; plant p: disc int[0..1] a = i; location; end", "may be out of range"},
      {"alg bool a = b, b = a; plant p: location: initial a; end", "in terms of itself"},
      {"alg bool a = true; equation a = false;", "has a value already"},
      {"group def G(): g: G(); end top: G();", "has an instance of itself"},
      {"plant def P(controllable c): location; end event e; p: P(e);", "a controllable event"},
      {"plant def P(alg int n): location; end p: P(1); invariant p.n = 1;", "not visible"},
      {"event a; group a: end", "declared twice"},
      {"enum A = X, Y; enum B = Z; plant p: location: initial X = Z; end", "different enum"},
      {"func int f(int n): return f(n + 1); end plant p: disc int x = f(0); location; end",
       "nested more than 2000 deep"},
      {"func int f(): while true: continue; end end plant p: disc int x = f(); location; end",
       "too large"},
      {repeated("group g: ", 200), "nested more than 100 deep"},
      {"const int N = 1;", "no automaton"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(refusal(read_cif, text), testing::HasSubstr(message)) << text;
}

TEST(CifTest, AnInitialConditionThatMayFailIsEvaluatedByAnAssertion) {
  const auto assertions = [](const std::string& start) {
    Reading in{"plant p: disc int x " + start + "; location: initial x + 1 > 0; end"};
    return read_cif(in.file, in.sources, in.diagnostics).task.system.assertions.size();
  };
  EXPECT_EQ(assertions("= 2147483647"), 1);
  EXPECT_EQ(assertions("in any"), 1);
  EXPECT_EQ(assertions("= 1"), 0);
}

}  // namespace
}  // namespace unplait
