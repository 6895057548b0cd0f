// The fair transitions of LoLA's nets, and what else the files of LoLA, TINA and TAPAAL may hold.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>

#include "program.hpp"
#include "random/dice.hpp"

namespace unplait {
namespace {

class FairNetTest : public ProgramTest {
protected:
  void expect(const std::string& arguments, int status,
              std::initializer_list<const char*> texts = {}) const {
    const Exit exit = unplait(arguments);
    EXPECT_EQ(exit.status, status) << arguments << '\n' << exit.out << exit.err;
    for (const char* text : texts)
      EXPECT_THAT(exit.out + exit.err, testing::HasSubstr(text)) << arguments;
  }

  /// A token goes round `a` and `b`, and may leave from `a`.
  void write_ring(const char* leave, const char* others = "", const char* formula = "") const {
    write("m.lola", fmt::format("PLACE a, b, out; MARKING a;\n"
                                "TRANSITION go {1} CONSUME a; PRODUCE b;\n"
                                "TRANSITION back {1} CONSUME b; PRODUCE a;\n"
                                "TRANSITION leave {0} CONSUME a; PRODUCE out; {2}",
                                leave, others, formula));
  }
};

using NetDialectTest = FairNetTest;

/// One token, which each transition moves from one place to another.
struct FairWalk {
  enum Duty : std::uint8_t { none, weak, strong };
  struct Move {
    int from;
    int to;
    int duty;
  };

  static constexpr int places = 4;
  std::vector<Move> moves;

  explicit FairWalk(random::Dice dice) : moves(dice.between(3, 6)) {
    for (Move& move : moves)
      move = {dice.between(0, places - 2), dice.between(0, places - 1), dice.between(none, strong)};
  }

  [[nodiscard]] std::string text() const {
    constexpr std::array duties{"", "WEAK FAIR", "STRONG FAIR"};
    std::string file = "PLACE p0, p1, p2, p3; MARKING p0;";
    for (std::size_t at = 0; at < moves.size(); ++at)
      file += fmt::format("\nTRANSITION t{} {} CONSUME p{}; PRODUCE p{};", at,
                          duties.at(moves[at].duty), moves[at].from, moves[at].to);
    return file;
  }

  /// Sets of places and of moves are bits.
  [[nodiscard]] int reached(int start, int usable) const {
    int found = 1 << start;
    for (int round = 0; round < places; ++round) {
      for (std::size_t at = 0; at < moves.size(); ++at)
        found |= (usable >> at & found >> moves[at].from & 1) << moves[at].to;
    }
    return found;
  }

  /// Whether a fair run can stay on the place and those that it reaches, by just these moves.
  [[nodiscard]] bool is_fair_end(int place, int loop) const {
    const int visited = reached(place, loop);
    for (std::size_t at = 0; at < moves.size(); ++at) {
      const auto [from, to, duty] = moves[at];
      const bool is_met = (visited >> from & 1) != 0;
      if ((loop >> at & 1) != 0) {
        if (!is_met || reached(to, loop) != visited) return false;
      } else if (is_met &&
                 (loop == 0 || duty == strong || (duty == weak && visited == 1 << from))) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool always_returns_to(int goal) const {
    for (int place = 0; place < places; ++place) {
      for (int loop = 0; loop < 1 << moves.size(); ++loop) {
        if ((reached(0, -1) >> place & 1) != 0 && (reached(place, loop) >> goal & 1) == 0 &&
            is_fair_end(place, loop))
          return false;
      }
    }
    return true;
  }
};

TEST_F(FairNetTest, AnswersAreThoseOfTheFairRuns) {
  std::array<int, 4> statuses{};
  for (int seed = 0; seed < 40; ++seed) {
    const FairWalk walk{random::Dice(seed)};
    const int goal = 1 + seed % 3;
    write("m.lola", walk.text());
    const int status = unplait(fmt::format("check m.lola --threads 1 {} p{}'",
                                           seed % 2 == 0 ? "--ltl 'G F" : "--ctl 'AG AF", goal))
                           .status;
    ASSERT_THAT(status, testing::AnyOf(walk.always_returns_to(goal) ? 0 : 1, 3)) << walk.text();
    ++statuses.at(status);
  }
  EXPECT_GE(statuses[0], 2);
  EXPECT_LE(statuses[3], 6);
}

TEST_F(FairNetTest, EveryNotationAssumesTheFairness) {
  write("m.task", "F out = 1 : AF out = 1");
  write_ring("STRONG FAIR", "", "FORMULA ALLPATH EVENTUALLY out = 1");
  expect("check m.lola --property formula --ltl 'F out' --ctl 'AF out' --properties m.task", 0);
  expect("check m.lola --ltl 'G !b' --ltl '!F b'", 1, {"ltl: violated", "ltl-2: violated"});
  expect("check m.lola --ctl 'EG !out'", 3, {"fair transitions rule out"});
  expect("check m.lola --ctl 'EF EG a' --ctl 'AG EF a'", 1, {"ctl: violated", "ctl-2: violated"});
  ASSERT_EQ(unplait("translate 'G !out' > stays.hoa").status, 0);
  expect("check m.lola --never stays.hoa", 3, {"unfair to 'leave'"});
  write_ring("WEAK FAIR");
  expect("check m.lola --ltl 'F out' --never stays.hoa", 1, {"ltl: violated", "never: violated"});
  write_ring("WEAK FAIR", "WEAK FAIR");
  expect("check m.lola --ctl 'EG !out'", 0);
}

TEST_F(FairNetTest, ALoopThatAddsTokensIsJudgedInTheLongRun) {
  write("m.lola",
        "PLACE p, q; MARKING; TRANSITION fill CONSUME; PRODUCE p;"
        "TRANSITION take WEAK FAIR CONSUME p: 50; PRODUCE q;");
  ASSERT_EQ(unplait("translate 'G !q' > stays.hoa").status, 0);
  expect("check m.lola --never stays.hoa --time-limit 1", 3);
}

TEST_F(FairNetTest, UnfairEvidenceIsRejectedAndConvertRefuses) {
  write_ring("");
  ASSERT_EQ(unplait("translate 'G !out' > stays.hoa").status, 0);
  ASSERT_EQ(unplait("check m.lola --never stays.hoa --json > r.json").status, 1);
  expect("check m.lola --ctl 'EG !out' --certificate all.cert", 0);
  write_ring("STRONG FAIR");
  expect("replay m.lola r.json", 1, {"unfair to 'leave'"});
  EXPECT_THAT(shell("\"$U\"-check m.lola all.cert").out, testing::HasSubstr("fair transitions"));
  expect("check m.lola --ltl 'F out' --certificate fair.cert", 0);
  EXPECT_EQ(shell("\"$U\"-check m.lola fair.cert").status, 0);
  expect("convert m.lola -o m.pnml", 2, {"would lose the fairness"});
  expect("convert m.lola -o m.dot", 0);
}

TEST_F(NetDialectTest, LolaFormulasHaveOneMeaningOrNone) {
  write_ring("", "", "FORMULA out = 1");
  expect("check m.lola --property formula", 3, {"write EF"});
  write("m.task", "out = 1 : EF b = 1 AND EF out = 1 : MAX(a + b)");
  expect("check m.lola --properties m.task", 1,
         {"formula: violated", "formula-2: holds", "bound: 1"});
  for (const char* unclear : {"EF b = 1 AND out = 1", "FORMULA EF b = 1 AND EF out = 1"}) {
    write("m.task", unclear);
    expect("check m.lola --properties m.task", 2, {"add parentheses"});
  }
}

TEST_F(NetDialectTest, PrioritiesAmongSomeTransitionsComeBackFromPnml) {
  // `low` waits for `high`, and `free` for neither: three markings times two.
  write("m.net",
        "tr high a*2 -> tr low b -> tr free c -> pl a (2) pl b (1) pl c (1) pr high > low");
  expect("convert m.net -o m.pnml", 0);
  expect("count m.pnml", 0, {"states: 6\n"});
}

TEST_F(NetDialectTest, TapaalSavesDotsInANetWithoutColours) {
  const auto save = [&](const char* coloured, const char* sort, const char* more) {
    write("m.tapn", fmt::format(R"xml(<pnml><declaration><structure><declarations>
  <namedsort id="dot" name="dot">{1}</namedsort></declarations></structure></declaration>
<net active="true" id="N" type="P/T net">
  <place id="p" name="p" initialMarking="4"><type><text>dot</text><structure/></type>
    <hlinitialMarking><text>4'dot</text></hlinitialMarking></place>
  <transition id="t" name="t"/>{2}
  <arc source="p" target="t" type="timed" inscription="[0,inf)" weight="2">
    <hlinscription><text>1'dot</text></hlinscription></arc></net>
<query name="even" query="A[] N.p != 3"/>
<query name="stays" type="LTL"><formula><exists-path><globally><is-fireable>
  <transition>N.t</transition></is-fireable></globally></exists-path></formula></query>
<feature isTimed="false" isColored="{0}"/></pnml>)xml",
                                coloured, sort, more));
  };
  save("false", "<dot/>", "");
  expect("check m.tapn", 1, {"even: holds", "stays: violated"});
  save("true", "<dot/>", "");
  expect("check m.tapn", 2, {"export the net as PNML"});
  save("false", "<cyclicenumeration/>", "");
  expect("check m.tapn", 2, {"export the net as PNML"});
  save("false", "<dot/>", R"(<transition id="u" name="u"/>)");
  expect("check m.tapn", 2, {"m.tapn:6:", "has no arcs"});
}

}  // namespace
}  // namespace unplait
