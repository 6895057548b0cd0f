// Random signal transition graphs, from their text to the verdicts, against a search that follows
// the definitions on markings and codes.
#include "pose/circuits.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <sstream>

#include "check/checker.hpp"
#include "command/premises.hpp"
#include "engine/unfold/unfold_engine.hpp"
#include "lang/stg/reader.hpp"
#include "portfolio/plan.hpp"
#include "random/dice.hpp"

namespace unplait {
namespace {

/// Signal a is an input, b an output, c internal, and d another input. Sets are bits.
struct SmallStg {
  struct Move {
    unsigned signal;
    char sign;
    unsigned from;
    unsigned to;
  };
  using Point = std::pair<unsigned, unsigned>;  // a marking and a code
  static constexpr unsigned local = 6;
  static constexpr unsigned inputs = 9;

  std::vector<Move> moves;
  unsigned start = 0;

  /// Rings in which each signal changes twice, and then some choices, joins and read arcs.
  explicit SmallStg(random::Dice& dice) {
    for (int ring = dice.between(1, 2), first = 0; ring > 0; --ring) {
      std::vector<unsigned> word;
      for (int pairs = dice.between(1, 3); pairs > 0; --pairs) {
        const auto signal = static_cast<unsigned>(dice.below(4));
        for (int twice = 0; twice < 2; ++twice)
          word.insert(word.begin() + dice.between(0, static_cast<int>(word.size())), signal);
      }
      unsigned code = static_cast<unsigned>(dice.below(16));
      const unsigned base = 1U << first;
      for (std::size_t at = 0; at < word.size(); ++at) {
        code ^= 1U << word[at];
        const char sign = dice.percent(25) ? '~' : (code >> word[at] & 1) != 0 ? '+' : '-';
        moves.push_back({word[at], sign, base << at, base << (at + 1) % word.size()});
      }
      start |= base;
      first += static_cast<int>(word.size());
    }
    for (int more = dice.between(0, 2); more > 0; --more) {
      const Move other = dice.pick(moves);
      Move& move = moves[dice.below(moves.size())];
      if (dice.percent(50)) {
        moves.push_back({static_cast<unsigned>(dice.below(4)), '~', move.from, move.to});
      } else if ((move.from & other.from) == 0) {
        move.from |= other.from;
        move.to |= dice.percent(50) ? other.from : other.to;
      }
    }
  }

  [[nodiscard]] std::string text() const {
    std::ostringstream out;
    std::ostringstream marking;
    out << ".inputs a d\n.outputs b\n.internal c\n.graph\n";
    for (unsigned place = 0; place < 12; ++place) {
      for (std::size_t at = 0; at < moves.size(); ++at) {
        const auto [signal, sign, from, to] = moves[at];
        const char name = "abcd"[signal];
        if ((from >> place & 1) != 0)
          out << 'p' << place << ' ' << name << sign << '/' << at << '\n';
        if ((to >> place & 1) != 0) out << name << sign << '/' << at << " p" << place << '\n';
      }
      if ((start >> place & 1) != 0) marking << " p" << place;
    }
    return out.str() + ".marking {" + marking.str() + "}\n.end\n";
  }

  [[nodiscard]] unsigned excited(unsigned marking) const {
    unsigned signals = 0;
    for (const Move& move : moves) signals |= (move.from & ~marking) == 0 ? 1U << move.signal : 0;
    return signals;
  }

  /// The questions that are violated from this initial code. It stops at an inconsistent edge.
  [[nodiscard]] std::set<Query::Kind> faults(unsigned initial) const {
    using enum Query::Kind;
    std::set<Query::Kind> found;
    std::set<Point> seen{{start, initial}};
    std::map<unsigned, unsigned> marking_of;
    for (std::vector<Point> open{{start, initial}}; !open.empty();) {
      const auto [marking, code] = open.back();
      open.pop_back();
      const unsigned twin = marking_of.emplace(code, marking).first->second;
      if (twin != marking) found.insert(usc);
      if (((excited(twin) ^ excited(marking)) & local) != 0) found.insert(csc);
      for (const auto& [signal, sign, from, to] : moves) {
        const unsigned bit = 1U << signal;
        if ((from & ~marking) != 0) continue;
        if (sign == ((code & bit) != 0 ? '+' : '-')) return {signal_consistency};
        if ((marking & ~from & to) != 0) return {one_safe};
        const unsigned next = (marking & ~from) | to;
        const unsigned lost = excited(marking) & ~excited(next) & ~bit;
        const unsigned won = excited(next) & ~excited(marking);
        if ((lost & local) != 0) found.insert(output_persistency);
        if (((bit & local) != 0 && (lost & inputs) != 0) || (signal == 2 && (won & inputs) != 0))
          found.insert(input_properness);
        if (seen.emplace(next, code ^ bit).second) open.emplace_back(next, code ^ bit);
      }
    }
    return found;
  }

  /// The signals that some reachable marking excites. The graph must be 1-safe.
  [[nodiscard]] unsigned ever_excited() const {
    unsigned signals = 0;
    std::set<unsigned> seen{start};
    for (std::vector<unsigned> open{start}; !open.empty();) {
      const unsigned marking = open.back();
      open.pop_back();
      signals |= excited(marking);
      for (const Move& move : moves) {
        const unsigned next = (marking & ~move.from) | move.to;
        if ((move.from & ~marking) == 0 && seen.insert(next).second) open.push_back(next);
      }
    }
    return signals;
  }

  /// A graph is consistent if it is so from some code.
  [[nodiscard]] std::set<Query::Kind> faults() const {
    for (unsigned code = 0; code < 16; ++code) {
      if (auto found = faults(code); !found.contains(Query::Kind::signal_consistency)) return found;
    }
    return {Query::Kind::signal_consistency};
  }
};

TEST(CircuitsDifferentialTest, EachQuestionAgreesWithItsDefinition) {
  using enum Query::Kind;
  std::map<std::pair<Query::Kind, Outcome>, int> tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(800); ++seed) {
    random::Dice dice{seed};
    const SmallStg graph{dice};
    SCOPED_TRACE(graph.text());
    const auto faults = graph.faults();
    if (faults.contains(one_safe)) continue;
    Sources sources;
    Diagnostics diagnostics;
    Task task{read_stg(sources.add("random.g", graph.text()), sources, diagnostics)};
    std::vector kinds{signal_consistency, output_persistency, input_properness, usc, csc};
    if (faults.contains(signal_consistency)) kinds.resize(1);
    if (seed % 2 == 0) std::ranges::reverse(kinds);
    Batch batch;
    batch.reserve(kinds.size());
    for (const Query::Kind kind : kinds)
      batch.push_back(task.properties.add({"", question_about_signals(kind, task.system)}));
    Context context;
    const auto judge = [&](PropertyId id, const Claim& claim) {
      const Query::Kind kind = kinds[id.index()];
      EXPECT_EQ(claim.outcome, faults.contains(kind) ? Outcome::violated : Outcome::holds)
          << form_of(kind).name;
      EXPECT_FALSE(Checker{task.system}.find_flaw(task.properties[id].question, claim));
      ++tally[{kind, claim.outcome}];
    };
    UnfoldEngine{}.check(task, batch, judge, context);
  }
  EXPECT_EQ(tally.size(), 10U);
  for (const auto& [answer, count] : tally) EXPECT_GE(count, 10) << form_of(answer.first).name;
}

TEST(CircuitsDifferentialTest, NothingHoldsOfEdgesThatNeverFire) {
  using enum Query::Kind;
  std::map<Outcome, int> tally;
  for (std::uint64_t seed = 0; seed < random::seed_count(200); ++seed) {
    random::Dice dice{seed};
    const SmallStg graph{dice};
    SCOPED_TRACE(graph.text());
    const auto faults = graph.faults();
    if (faults.contains(one_safe) || faults.contains(signal_consistency)) continue;
    Sources sources;
    Diagnostics diagnostics;
    Task task{read_stg(sources.add("random.g", graph.text()), sources, diagnostics)};
    const auto kind = dice.pick(std::vector{output_persistency, input_properness, usc, csc});
    const Question question = question_about_signals(kind, task.system);
    const PropertyId id = task.properties.add({"asked", question});
    Result result{"asked", {kind}, question, {Checker::unknown("")}};
    const Premises premises{{&result, 1}, task};
    Board board{task.properties.size()};
    Context context;
    pursue(task, {}, board, context);
    result.answer = board.answer(id, "open");
    premises.qualify(result, board, "open");

    const bool is_empty = (graph.ever_excited() & (kind == usc ? ~0U : SmallStg::local)) == 0;
    Outcome expected = is_empty ? Outcome::unknown : Outcome::holds;
    if (faults.contains(kind)) expected = Outcome::violated;
    EXPECT_EQ(result.answer.verdict.outcome(), expected) << form_of(kind).name;
    ++tally[expected];
  }
  EXPECT_EQ(tally.size(), 3U);
}

}  // namespace
}  // namespace unplait
