#include "lang/reading.hpp"

#include <algorithm>

#include "lang/contest/reader.hpp"
#include "lang/dve/reader.hpp"
#include "lang/hoa/propositions.hpp"
#include "lang/hoa/reader.hpp"
#include "lang/hoa/writer.hpp"
#include "lang/net/expression.hpp"
#include "ltl/words.hpp"
#include "random/formulas.hpp"

namespace unplait {
namespace {

using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

/// Such as `U(a,F(b))`. An atom other than a variable is `#`.
std::string shape(const Formula& formula, const System& system) {
  constexpr std::string_view symbols = "#!&|XFGUWR";
  Table<FormulaId, std::string> texts;
  for (const Formula::Node& node : formula.nodes) {
    std::string text{symbols[static_cast<std::size_t>(node.kind)]};
    for (const FormulaId operand : node.operands)
      text += (text.size() == 1 ? '(' : ',') + texts[operand];
    const Expr& atom = system.expressions[node.atom];
    if (atom.op == Op::variable) text = system.variables[atom.variable()].name;
    texts.add(node.operands.empty() ? text : text + ')');
  }
  return texts[formula.root()];
}

std::string parsed(const std::string& text, Scope& scope, System& system) {
  Reading in{text};
  try {
    return shape(read_formula(in.file, in.sources, scope, system, in.diagnostics), system);
  } catch (const BadInput&) {
    return in.messages();
  }
}

TEST(TemporalSyntaxTest, TakesTheUsualSpellingsAndLeavesNamesUsable) {
  for (const auto& [text, expected] :
       Cases{{"G (a -> F b)", "G(|(!(a),F(b)))"},
             {"[]<>a", "G(F(a))"},
             {"GFX a", "G(F(X(a)))"},
             {"always eventually next a", "G(F(X(a)))"},
             {"a until b weakuntil c release d", "U(a,W(b,R(c,d)))"},
             {"a V b R c W d", "R(a,R(b,W(c,d)))"},
             {"G a U !b && c || d", "|(&(U(G(a),!(b)),c),d)"},
             {"G a -> b -> c", "|(!(G(a)),|(!(b),c))"},
             {"not X a & b | c", "|(&(!(X(a)),b),c)"},
             {"a <-> b", "|(!(|(a,b)),&(a,b))"},
             {"G F", "G(F)"},
             {"F U X", "U(F,X)"},
             {"G W U R", "U(G(W),R)"},
             {"X && F next", "&(X,F(next))"},
             {"G \"a b\"", "G(a b)"},
             {"a U", "in:1:3: error: expected an operator, found 'U'"},
             {"[] (a", "in:1:6: error: expected ')', found the end of the input"}}) {
    Propositions names;
    System system;
    EXPECT_EQ(parsed(text, names, system), expected) << text;
  }
}

TEST(TemporalSyntaxTest, TheLargestConditionsOfALanguageAreAtoms) {
  Reading in{"byte a[2], X; process F { byte v; state s; init s; } system async;"};
  Model model = read_dve(in.file, in.sources, in.diagnostics);
  for (const auto& [text, expected] :
       Cases{{"[] a[X] == 0", "G(#)"},
             {"[](F.s && X - 1 == 0 -> <>F->v == 2)", "G(|(!(#),F(#)))"},
             {"F F.s imply X X == 1", "|(!(F(#)),X(#))"},
             {"G X != 1", "G(!(#))"},
             {"G !(a[X] == 0)", "G(#)"},  // where the index is out of range, this atom is false too
             {"(F X) + 1",
              "in:1:1: error: this takes values, but an operator of LTL stands inside it"},
             {"X || F X && X",
              "in:1:1: error: add parentheses: this language and LTL disagree on 'a || b && c'"}}) {
    EXPECT_EQ(parsed(text, *model.scope, model.task.system), expected) << text;
  }
}

TEST(TemporalSyntaxTest, ContestFormulasReadAsTheirText) {
  Net net;
  net.transitions.add({.name = "t", .inputs = {{net.places.add({.name = "p"})}}});
  System system = lower(std::move(net));
  const std::string fires = "<is-fireable><transition>t</transition></is-fireable>";
  Reading in{fmt::format(
      "<property-set><property><id>f</id><formula><all-paths><until><reach><next>{0}</next></reach>"
      "<before><conjunction><globally><finally>{0}</finally></globally><negation>{0}</negation>"
      "</conjunction></before></until></all-paths></formula></property></property-set>",
      fires)};
  const auto properties =
      read_contest_properties(in.file, in.sources, system, nullptr, in.diagnostics);
  const std::string read =
      shape(std::get<Formula>(std::get<Ltl>(properties.at(0).question).specification), system);
  EXPECT_EQ(read, "U(&(G(F(#)),!(#)),X(#))");
  NetScope scope;
  EXPECT_EQ(read, parsed("(G F enabled(t) && !enabled(t)) U X enabled(t)", scope, system));
}

class HoaTest : public testing::Test {
protected:
  /// The propositions a, b and c become the atoms of ltl/words.hpp.
  HoaTest() {
    for (const char* name : {"a", "b", "c"}) parsed(name, names, system);
  }

  Automaton read(const std::string& text) {
    Reading in{text};
    return read_hoa(in.file, in.sources, names, system, in.diagnostics);
  }

  void expect_language(const std::string& header, const std::string& body,
                       const std::string& text) {
    const Automaton automaton = read(file(header, body));
    Reading in{text};
    const Formula formula = read_formula(in.file, in.sources, names, system, in.diagnostics);
    random::Dice dice{0};
    for (int round = 0; round < 200; ++round) {
      const Word word = random_word(dice);
      ASSERT_EQ(accepts(automaton, word), satisfies(word, formula)) << text;
    }
  }

  static std::string file(const std::string& header, const std::string& body) {
    return fmt::format("HOA: v1 AP: 2 \"a\" \"b\"\r\n{}\n--BODY--\n{}\n--END--\n", header, body);
  }

  Propositions names;
  System system;
};

TEST_F(HoaTest, ReadsEachWayToLabelAndToAccept) {
  expect_language("Start: 0 Acceptance: 1 Inf(0) tool: \"x\" \"1\" /* a /* nested */ comment */",
                  "State: 0 \"waiting\" [0 & !1] 0 [1] 1 State: 1 {0} [t] 1", "a U b");
  expect_language("States: 1 Start: 0 Acceptance: 2 (Inf(0) & Inf(1))",
                  "State: 0 0 0 {0} 0 {1} 0 {0 1}", "G F a & G F b");
  expect_language("Start: 3 Start: 7 Acceptance: 1 Inf(0)",
                  "State: [0] 3 {0} 3 7 State: [!0] 7 3 7", "G F a");
  expect_language("Alias: @x 0 | f Alias: @y !(@x & 1) Start: 0 Acceptance: 0 t", "State: 0 [@y] 0",
                  "G !(a & b)");
  expect_language("Start: 0 Acceptance: 3 Inf(!2)", "State: 0 [0] 0 {2} [!0] 0 {0}", "G F !a");
  expect_language("Start: 0 Acceptance: 0 f", "State: 0 [t] 0", "false");
}

TEST_F(HoaTest, WhatIsWrittenReadsBack) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    random::Dice dice{seed};
    const Automaton automaton = random::automaton(dice, plain_atoms, 3);
    const Automaton again = read(write_hoa(automaton, system, false));
    for (int round = 0; round < 10; ++round) {
      const Word word = random_word(dice);
      ASSERT_EQ(accepts(again, word), accepts(automaton, word)) << "seed " << seed;
    }
  }
}

TEST_F(HoaTest, RefusesWhatItCannotRead) {
  const std::string safety = "Acceptance: 0 t";
  for (const auto& [text, expected] : Cases{
           {file("Acceptance: 1 Fin(0)", ""), "in:2:15: error: acceptance with 'Fin'"},
           {file("Acceptance: 2 Inf(0) | Inf(1)", ""), "a disjunction"},
           {file("Start: 0 & 1", ""), "alternating"},
           {file(safety, "State: 0 [t] 0 & 1"), "alternating"},
           {file("", ""), "no 'Acceptance:'"},
           {file("Colours: 3", ""), "'Colours:' is not supported"},
           {file(safety, "State: 0 [2] 0"), "no proposition 2"},
           {file(safety, "State: 0 [t] 0 {0}"), "no such set"},
           {file(safety, "State: 0 0 0 0"), "needs 2^2 edges"},
           {file(safety, "State: [t] 0 [t] 0"), "label the state"},
           {file(safety, "State: 0 State: 0"), "twice"},
           {file("States: 1 " + safety, "State: 0 [t] 1"), "no such state"},
           {file("Alias: @a !@a " + safety, "State: 0 [@a] 0"), "circular"},
           {file(safety, "State: 0 [" + repeated("(0|0)&", 40) + "t] 0"), "too large"},
           {file(safety, "") + file(safety, ""), "its one automaton"},
           {"HOA: v1 AP: 1 \"a b\" Acceptance: 0 t Start: 0 --BODY-- --END--", "in:1:15: note"}}) {
    EXPECT_THAT(refusal(read_hoa, text, names, system), HasSubstr(expected));
  }
}

}  // namespace
}  // namespace unplait
