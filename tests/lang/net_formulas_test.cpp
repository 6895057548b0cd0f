#include "lang/contest/reader.hpp"
#include "lang/net/expression.hpp"
#include "model/evaluate.hpp"
#include "reading.hpp"

namespace unplait {
namespace {

std::vector<Property> read_plain_properties(FileId file, Sources& sources, System& system,
                                            Diagnostics& diagnostics) {
  return read_contest_properties(file, sources, system, nullptr, diagnostics);
}

using testing::HasSubstr;
using testing::StartsWith;
using Cases = std::vector<std::pair<std::string, std::string>>;

std::string tag(const std::string& name, const std::string& inside = "") {
  return fmt::format("<{0}>{1}</{0}>", name, inside);
}

ExprId read_net_expression(FileId file, const Sources& sources, System& system,
                           Diagnostics& diagnostics) {
  NetScope scope;
  return read_condition(file, sources, scope, system, diagnostics);
}

/// `t` needs a token in `p`, and `u` needs two in `q`.
class NetFormulaTest : public testing::Test {
protected:
  NetFormulaTest() {
    Net net;
    const PlaceId p = net.places.add({.name = "p", .caption = "ready"});
    const PlaceId q = net.places.add({.name = "q", .caption = "the \"queue\""});
    net.transitions.add({.name = "t", .inputs = {{p}}});
    net.transitions.add({.name = "u", .inputs = {{q, 2}}});
    system = lower(std::move(net));
  }

  /// A group of digits for each of p = 0, 1, 2, and in it a digit for each of q = 0, 1, 2.
  [[nodiscard]] std::string truth_table(ExprId condition) const {
    std::string table;
    for (Value index = 0; index < 9; ++index) {
      State state(2);
      state[VariableId{0}] = index / 3;
      state[VariableId{1}] = index % 3;
      if (index == 3 || index == 6) table += ' ';
      table += std::to_string(evaluate(system.expressions, condition, state));
    }
    return table;
  }

  /// The formula starts on line 2.
  static std::string property(const std::string& formula) {
    return tag("property-set", tag("property", tag("id", "f") + tag("formula", '\n' + formula)));
  }

  std::string question(const std::string& formula) {
    Reading in{property(formula)};
    const Question asked =
        read_plain_properties(in.file, in.sources, system, in.diagnostics).at(0).question;
    if (const auto* all = std::get_if<Invariant>(&asked))
      return "AG " + truth_table(all->condition);
    if (const auto* any = std::get_if<Reachable>(&asked))
      return "EF " + truth_table(any->condition);
    if (std::holds_alternative<Ltl>(asked)) return "LTL";
    if (std::holds_alternative<Ctl>(asked)) return "CTL";
    return std::holds_alternative<UpperBound>(asked) ? "bounds" : "another kind";
  }

  System system;
  std::string t_fires = tag("is-fireable", tag("transition", "t"));
  std::string u_fires = tag("is-fireable", tag("transition", "u"));
  std::string t_and_u = t_fires + u_fires;
};

TEST_F(NetFormulaTest, ExpressionsMeanWhatTheySay) {
  for (const auto& [text, table] : Cases{{"p", "000 111 111"},
                                         {R"(ready and not "the \"queue\"")", "000 100 100"},
                                         {"p || q && false", "000 111 111"},
                                         {"p -> q -> false", "111 100 100"},
                                         {"p <-> q", "100 011 011"},
                                         {"p = q", "100 010 001"},
                                         {"p != q or p > 1", "011 101 111"},
                                         {"2 - p - q >= 1", "110 100 000"},
                                         {"1 + p * q == 3", "000 001 010"},
                                         {"-p < -q", "000 100 110"},
                                         {"(!p) + (q > 0) <= 1", "100 111 111"},
                                         {"enabled(u)", "001 001 001"},
                                         {"enabled(t, \"u\")", "001 111 111"},
                                         {"deadlock && true", "110 000 000"},
                                         {repeated("p + ", 50000) + "0 == 50000", "000 111 000"}}) {
    Reading in{text};
    EXPECT_EQ(truth_table(read_net_expression(in.file, in.sources, system, in.diagnostics)), table)
        << text.substr(0, 40);
  }
}

TEST_F(NetFormulaTest, BadExpressionsAreRefusedAtTheirPosition) {
  for (const auto& [text, message] :
       Cases{{"", "1: error: expected an expression, found the end"},
             {"p q", "3: error: expected an operator, found 'q'"},
             {"p && raedy", "6: error: unknown place 'raedy'; did you mean 'ready'?"},
             {"t",
              "1: error: 't' is a transition, not a place; a condition on it is written "
              "enabled(...)"},
             {"enabled(1)", "9: error: expected the name of a transition"},
             {"fireable(t)", "1: error: unknown function"},
             {"not p >= 2", "1: error: add parentheses"},
             {"0 < p < 2", "7: error: '<' cannot follow '<'"},
             {"p < 9223372036854775808", "5: error: this number does not fit"},
             {"p < 9223372036854775807 + 1", "5: error: an integer does not fit"},
             {repeated("p * ", 3000) + "p", "1: error: an expression is nested more than"}}) {
    EXPECT_THAT(refusal(read_net_expression, text, system), StartsWith("in:1:" + message));
  }
}

TEST_F(NetFormulaTest, ContestStateFormulasMeanWhatTheySay) {
  const std::string p = tag("tokens-count", tag("place", "p"));
  const std::string q = tag("tokens-count", tag("place", "q"));
  const std::string both = tag("tokens-count", tag("place", "p") + tag("place", "q"));
  const std::string two = tag("integer-constant", "2");
  const Cases cases{{tag("integer-le", both + two), "111 110 100"},
                    {tag("integer-lt", p + q), "011 001 000"},
                    {tag("integer-gt", p + q), "000 100 110"},
                    {tag("integer-ge", tag("integer-difference", p + q) + two), "000 000 100"},
                    {tag("integer-eq", tag("integer-product", p + q) + two), "000 001 010"},
                    {tag("integer-ne", tag("integer-sum", p + q) + two), "110 101 011"},
                    {tag("conjunction", t_and_u + tag("true")), "000 001 001"},
                    {tag("disjunction", tag("negation", t_fires) + tag("false")), "111 000 000"},
                    {tag("implication", t_and_u), "111 001 001"},
                    {tag("equivalence", t_and_u), "110 001 001"},
                    {tag("exclusive-disjunction", t_and_u), "001 110 110"},
                    {tag("deadlock"), "110 000 000"}};
  for (const auto& [formula, table] : cases) {
    EXPECT_EQ(question(tag("exists-path", tag("finally", formula))), "EF " + table) << formula;
  }
}

TEST_F(NetFormulaTest, EachFormulaBecomesThePlainestKindOfQuestion) {
  const std::string always = tag("all-paths", tag("globally", t_fires));
  const std::string until = tag("until", tag("before", t_fires) + tag("reach", u_fires));
  for (const auto& [formula, expected] :
       Cases{{always, "AG 000 111 111"},
             {tag("negation", always), "EF 111 000 000"},
             {tag("invariant", t_fires), "AG 000 111 111"},
             {tag("possibility", t_fires), "EF 000 111 111"},
             {tag("impossibility", t_fires), "AG 111 000 000"},
             {tag("negation", tag("impossibility", t_fires)), "EF 000 111 111"},
             {tag("all-paths", tag("finally", t_fires)), "LTL"},
             {tag("all-paths", tag("globally", until)), "LTL"},
             {tag("exists-path", tag("globally", t_fires)), "CTL"},
             {tag("exists-path", tag("finally", always)), "CTL"},
             {tag("place-bound", tag("place", "p")), "bounds"}}) {
    EXPECT_THAT(question(formula), StartsWith(expected)) << formula;
  }
}

TEST_F(NetFormulaTest, BadContestFormulasAreRefusedAtTheirPosition) {
  for (const auto& [formula, message] :
       Cases{{tag("next", tag("maybe")), "7: error: expected a condition, found <maybe>"},
             {tag("negation", t_fires + t_fires), "1: error: <negation> needs one operand"},
             {tag("until", t_fires + t_fires), "1: error: <until> needs a <before>"},
             {tag("place-bound", tag("place", "nowhere")), "14: error: unknown place 'nowhere'"}}) {
    EXPECT_THAT(refusal(read_plain_properties, property(formula), system),
                StartsWith("in:2:" + message));
  }
  const auto nested = [&](std::size_t depth) {
    return tag("invariant",
               repeated("<negation>", depth) + t_fires + repeated("</negation>", depth));
  };
  EXPECT_EQ(question(nested(990)), "AG 000 111 111");
  EXPECT_THAT(refusal(read_plain_properties, property(nested(50000)), system), HasSubstr("nested"));
  const std::string whole = property(nested(1));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(refusal(read_plain_properties, whole.substr(0, size), system), HasSubstr("error"));
  }
}

}  // namespace
}  // namespace unplait
