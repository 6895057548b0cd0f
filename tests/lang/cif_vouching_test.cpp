// What may be written for ESCET. Each text here is unused, so the reader takes it.
#include "lang/cif/reader.hpp"
#include "lang/cif/vouching.hpp"
#include "reading.hpp"

namespace unplait {
namespace {

std::string vouching_of(const std::string& text) {
  Reading in{text +
             "\ninput int[0..9] i; input int w; plant p: location A: initial; location B; end"};
  const Model model = read_cif(in.file, in.sources, in.diagnostics);
  try {
    vouch_for_cif(*model.scope, in.sources, in.diagnostics);
  } catch (const BadInput&) {
    return in.messages();
  }
  return "accepted";
}

TEST(CifVouchingTest, TakesWhatCifDoes) {
  for (
      const std::string text :
      {"const int N = 5; const int[0..9] M = N; alg int[0..14] a = i + N;",
       "alg int[0..2] a = i mod 3; alg int[0..81] b = pow(i, 2); alg real r = i + 2;",
       "alg list[0..2] int a = []; alg list[1] int b = del([1, 2], 0), c = [1, 2][1:];",
       "alg set int a = {1} and {2}; alg dict(int: bool) d = {1: true} - {1};",
       R"(alg string s = switch p: case A: fmt("%5.2f%% %d", 0.5, i) case B: <string>p end;)",
       "func int[0..2] f(int n): int[0..2] k; k := n; if n > 0: return k; else return 0; end end",
       "plant def P(event int c!; location l): location: edge c!i when l; end",
       "plant def P(): disc list[2] int x; location: edge do x[0] := 1, x[1] := 2; end",
       "plant def P(): location L; end group def G(P one): alg bool b = one.L; end",
       R"(@@a @doc("x") @b(n: L) plant q: location L: initial; @@c edge tau; print i for final; end)",
       R"(svgfile "a.svg"; svgout id "a" attr "fill" value if p.A: "red" else "blue" end;)"}) {
    EXPECT_EQ(vouching_of(text), "accepted") << text;
  }
}

TEST(CifVouchingTest, RefusesWithPlaceAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"plant q: disc bool x; location: initial; edge do (x) := true; end",
       "1:50: error: CIF allows no parentheses"},
      {"const int n = 01;", "1:15: error: a number in CIF has no leading zero"},
      {"input bool value;", "'value' is a keyword of CIF; as a name, write '$value'"},
      {"input bool $size; initial size;", "1:27: error: 'size' is a keyword"},
      {"marked;", "needs a condition"},
      {"event e; invariant R: {e} needs true;", "cannot have a name"},
      {"const bool b = 1;",
       "1:16: error: to CIF this is of type 'int[1..1]', which does not fit 'bool'"},
      {"alg int[0..9] a = i + 1;", "'int[1..10]', which does not fit 'int[0..9]'"},
      {"alg int[0..2] a = w mod 3;", "'int', which does not fit"},
      {"alg int a = i * 1000000000;", "may leave 32 bits"},
      {"alg real a = i;", "does not fit 'real'"},
      {"alg bool a = nowhere;", "unknown name"},
      {"alg bool a = b, b = a;", "in terms of itself"},
      {"alg bool a;", "exactly one value or equation"},
      {"alg bool a = empty([]);", "cannot tell the type"},
      {"alg int a = [1, 2][2];", "outside the list"},
      {"alg int a = switch i: case 0: 1 end;", "lacks a case"},
      {R"(alg string a = fmt("%d", true);)", "'%d' does not take"},
      {"const int c = i;", "a constant can read no variable"},
      {"const real c = 1 / 0;", "fails to evaluate"},
      {"func int f(): return i; end", "a function cannot read 'i'"},
      {"func int f(): while true: return 1; end end", "can end without 'return'"},
      {"func int f(): int a; a, a := 1, 2; return a; end", "may assign 'a' twice"},
      {"plant def P(): location: edge when 1; end", "does not fit 'bool'"},
      {"plant def P(): location: edge tau goto B; end", "unknown location"},
      {"plant def P(event int c?): location: edge c!1; end", "lacks the flag '!'"},
      {"plant def P(alg int[0..2] n): location; end q: P(i);", "does not fit 'int[0..2]'"},
      {"plant def P(alg int n): disc int[0..n] x; location; end", "expected a constant"},
      {"print nowhere;", "unknown name"},
      {R"(svgout id "a" value 1;)", "expected 'text'"},
      {"@a initial true;", "allows no '@a' here"},
      {R"(func int f(): "java:F.f";)", "does not check external functions"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(vouching_of(text), testing::HasSubstr(message)) << text;
}

}  // namespace
}  // namespace unplait
