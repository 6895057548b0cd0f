// Workflow nets, LoLA's files and checks of many models.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "program.hpp"
#include "random/dice.hpp"

namespace unplait {
namespace {

using testing::HasSubstr;

/// Place 0 is the source, and the last ones are the sinks.
struct PlainWorkflow {
  using Marking = std::vector<int>;
  using Places = std::vector<int>;

  int places = 2;
  int sinks = 1;
  std::vector<std::pair<Places, Places>> tasks;
  std::set<std::pair<std::size_t, int>> resets;  // a task, and the place that it empties
  std::vector<std::size_t> levels;               // of priority, for each task

  /// Refines one task into a sound net, and then adds stray arcs.
  explicit PlainWorkflow(random::Dice dice) {
    sinks = dice.percent(30) ? 2 : 1;
    places = dice.between(3, 7) + sinks;
    const int inner = places - sinks;
    tasks.push_back({{0}, {inner}});
    for (int fresh = 1; fresh < inner; ++fresh) {
      auto& task = tasks[dice.below(tasks.size())];
      const Places after = std::exchange(task.second, {fresh});
      if (fresh + 1 < inner && dice.percent(50)) task.second.push_back(++fresh);
      const Places between = task.second;
      tasks.emplace_back(between, after);
      if (dice.percent(25)) tasks.emplace_back(between, dice.percent(50) ? between : after);
    }
    if (sinks == 2) tasks[dice.below(tasks.size())].second.push_back(inner + 1);
    for (int stray = dice.between(0, 2); stray > 0; --stray) {
      if (dice.percent(60))
        tasks.push_back({{dice.between(0, inner - 1)}, {dice.between(1, inner)}});
      auto& [from, to] = tasks[dice.below(tasks.size())];
      if (dice.percent(50)) (dice.percent(50) ? from : to).push_back(dice.between(1, inner - 1));
    }
    levels.resize(tasks.size());
  }

  void extend(random::Dice dice) {
    for (int count = dice.between(1, 2); count > 0; --count)
      resets.emplace(dice.below(tasks.size()), dice.between(1, places - sinks - 1));
    if (dice.percent(50)) return;
    for (std::size_t& level : levels) level = dice.below(3);
  }

  [[nodiscard]] std::string pnml() const {
    std::string file =
        "<pnml><net id='n'><place id='p0'><initialMarking><text>1</text></initialMarking></place>";
    for (int place = 1; place < places; ++place) file += fmt::format("<place id='p{}'/>", place);
    for (std::size_t at = 0; at < tasks.size(); ++at) {
      file += fmt::format("<transition id='t{}' priority='{}'/>", at, levels[at]);
      for (const int place : tasks[at].first)
        file += fmt::format("<arc source='p{}' target='t{}'/>", place, at);
      for (const int place : tasks[at].second)
        file += fmt::format("<arc source='t{}' target='p{}'/>", at, place);
    }
    for (const auto& [task, place] : resets)
      file += fmt::format("<arc source='p{}' target='t{}' type='reset'/>", place, task);
    return file + "</net></pnml>";
  }

  /// For each task that is enabled.
  [[nodiscard]] std::map<std::size_t, Marking> successors(const Marking& marking) const {
    std::map<std::size_t, Marking> found;
    std::size_t top = 0;
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      Marking next = marking;
      for (const int place : tasks[task].first) --next[place];
      if (std::ranges::min(next) < 0) continue;
      for (const auto& [owner, place] : resets) {
        if (owner == task) next[place] = 0;
      }
      for (const int place : tasks[task].second) ++next[place];
      found.emplace(task, std::move(next));
      top = std::max(top, levels[task]);
    }
    std::erase_if(found, [&](const auto& one) { return levels[one.first] < top; });
    return found;
  }

  [[nodiscard]] std::string text() const {
    const auto list = [](const Places& some) {
      std::string names;
      for (const int place : some) names += fmt::format("{}p{}", names.empty() ? "" : ",", place);
      return names;
    };
    std::string file = "PLACE";
    for (int place = 0; place < places; ++place) file += fmt::format(" p{};", place);
    file += " MARKING p0;";
    for (std::size_t at = 0; at < tasks.size(); ++at)
      file += fmt::format("\nTRANSITION t{} CONSUME {}; PRODUCE {};", at, list(tasks[at].first),
                          list(tasks[at].second));
    return file;
  }

  /// By the definitions, on the whole graph. Empty if that is large.
  [[nodiscard]] std::vector<bool> answers() const {
    std::vector<Marking> all{Marking(places)};
    all[0][0] = 1;
    std::map<Marking, std::size_t> known{{all[0], 0}};
    std::vector<std::array<std::size_t, 3>> arcs;
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (at > 400) return {};
      for (const auto& [task, next] : successors(all[at])) {
        if (known.emplace(next, all.size()).second) all.push_back(next);
        arcs.push_back({at, task, known[next]});
      }
    }
    std::set<std::size_t> finishing;
    bool proper = true;
    bool safe = true;
    for (const auto& [marking, at] : known) {
      const int inside = *std::max_element(marking.begin(), marking.end() - sinks);
      const int ended = *std::max_element(marking.end() - sinks, marking.end());
      if (inside == 0 && (sinks > 1 || ended == 1)) finishing.insert(at);
      proper = proper && ended < 2 && (sinks > 1 || ended == 0 || inside == 0);
      safe = safe && std::max(inside, ended) < 2;
    }
    std::set<std::size_t> fired;
    std::set<std::size_t> useful;
    for (std::size_t round = 0; round <= all.size(); ++round) {
      for (const auto& [from, task, to] : arcs) {
        fired.insert(task);
        if (!finishing.contains(to)) continue;
        finishing.insert(from);
        useful.insert(task);
      }
    }
    const bool option = finishing.size() == all.size();
    return {option && proper && (safe || sinks == 1) && fired.size() == tasks.size(),
            option,
            proper,
            finishing.contains(0),
            useful.size() == tasks.size(),
            true};
  }
};

class WorkflowTest : public ProgramTest {
protected:
  void expect(const std::string& arguments, int status,
              const std::vector<std::string>& texts = {}) {
    const Exit exit = unplait(arguments);
    EXPECT_EQ(exit.status, status) << arguments << '\n' << exit.out << exit.err;
    for (const std::string& text : texts) EXPECT_THAT(exit.out + exit.err, HasSubstr(text));
  }

  void compare(std::uint64_t seeds, std::size_t questions, const std::string& flags,
               bool is_extended = false) {
    constexpr std::array names{"sound",      "option-to-complete", "proper-completion",
                               "easy-sound", "relaxed-sound",      "bounded"};
    shell("rm -rf nets; mkdir nets");
    std::vector<std::string> expected;
    std::set<std::pair<std::size_t, bool>> seen;
    for (std::uint64_t seed = 0; seed < random::seed_count(seeds); ++seed) {
      PlainWorkflow net{random::Dice{seed}};
      if (is_extended) net.extend(random::Dice{~seed});
      const std::vector<bool> answers = net.answers();
      if (answers.empty()) continue;
      std::string line = fmt::format("nets/{}.{}", seed, is_extended ? "pnml" : "lola");
      write(line, is_extended ? net.pnml() : net.text());
      for (std::size_t at = 0; at < questions; ++at) {
        line += fmt::format("{} {} {}", at == 0 ? ':' : ',', names.at(at),
                            answers[at] ? "holds" : "violated");
        seen.emplace(at, answers[at]);
      }
      expected.push_back(line + '\n');
    }
    std::string line = "\"$U\" check nets " + flags;
    for (std::size_t at = 0; at < questions; ++at) line += fmt::format(" --{}", names.at(at));
    const Exit exit = shell(line + " | sed 's/ ([a-z ]*)//'");
    for (const std::string& one : expected)
      EXPECT_NE(exit.out.find(one), std::string::npos) << flags << ' ' << one << exit.err;
    EXPECT_GE(seen.size(), 2 * questions - 2);
  }
};

TEST_F(WorkflowTest, RandomNetsAgreeWithTheDefinitions) {
  compare(200, 1, "");
  compare(60, 5, "");
  compare(12, 6, "--no-reduction");
}

TEST_F(WorkflowTest, ResetsAndPrioritiesAgreeWithTheDefinitions) { compare(14, 5, "", true); }

TEST_F(WorkflowTest, AResetCancelsABranch) {
  const std::string net = R"(<pnml><net id="n"><place id="i"/><place id="p"/><place id="q"/>
    <place id="o"/><transition id="split"/><transition id="join"/><transition id="cancel"/>
    <arc source="i" target="split"/><arc source="split" target="p"/><arc source="split" target="q"/>
    <arc source="p" target="join"/><arc source="q" target="join"/><arc source="join" target="o"/>
    <arc source="p" target="cancel"/><arc source="cancel" target="o"/>)";
  write("m.pnml", net + R"(<arc source="q" target="cancel" type="reset"/></net></pnml>)");
  expect("check m.pnml", 0, {"deadlock-free: holds", "sound: holds"});
  expect("info m.pnml", 0, {"reset-arcs: 1"});
  expect("convert m.pnml -o m.dot", 0);
  EXPECT_THAT(read("m.dot"), HasSubstr("p2 -> t2 [arrowhead=normalnormal]"));
  write("m.pnml", net + R"(<arc source="i" target="cancel" type="reset"/></net></pnml>)");
  expect("check m.pnml", 1, {"cannot finish: after step 2, cancel", "left over: q"});
}

TEST_F(WorkflowTest, AViolationNamesItsCause) {
  expect("check order.pnml", 1,
         {"fails: proper completion", "cannot finish: after step 1, accept", "1 silent step",
          "the parallel split 'accept' is closed by the choice 'done'"});
  expect("check " UNPLAIT_SOURCE_DIR "/tests/fuzz/seeds/choice.lola", 1,
         {"formula: holds", "formula-2: holds", "formula-3: holds", "formula-4: violated",
          "from the start", "the choice 'i' is closed by the parallel join 'join'"});
  write("pump.lola",
        "PLACE i, p, q, o; MARKING i; TRANSITION a CONSUME i; PRODUCE p; TRANSITION b CONSUME p; "
        "PRODUCE p, q; TRANSITION c CONSUME p, q; PRODUCE o;");
  expect("check pump.lola --sound --bounded", 1, {"piling up: q", "bounded: violated"});
  unplait("check pump.lola --sound --bounded --easy-sound --relaxed-sound --json >saved.json");
  expect("replay pump.lola saved.json", 0);
  expect("check mutex.ll_net --sound", 2, {"is no workflow net"});
}

TEST_F(WorkflowTest, DefaultsAreSaidAndSaved) {
  const std::string task = "; TRANSITION t CONSUME i; PRODUCE o;";
  write("empty.lola", "PLACE i, o; MARKING " + task);
  expect("check empty.lola", 0,
         {"deadlock-free: holds", "sound: holds", "start: one token on 'i'"});
  expect("check empty.lola --sound --certificate saved.cert", 0, {"certified"});
  EXPECT_EQ(shell("\"$U\"-check empty.lola saved.cert").status, 0);
  unplait("check empty.lola --deadlock-free --json >new.json");
  expect("replay empty.lola new.json", 0);
  write("old.json", R"({"format": 1, "results": [{"name": "deadlock-free", "verdict": "violated",
    "question": {"kind": "deadlock-free"}, "evidence": {"kind": "trace", "initial": [], "steps": []}}]})");
  expect("replay empty.lola old.json", 0);
}

TEST_F(WorkflowTest, TheAddedTokenIsInitialOrMissed) {
  write("m.lola", "PLACE i, o; MARKING; TRANSITION t CONSUME i; PRODUCE o; FORMULA EF INITIAL");
  expect("check m.lola --certificate m.cert", 0, {"formula: holds"});
  EXPECT_THAT(shell("\"$U\"-check m.lola m.cert").out,
              HasSubstr("setting: --workflow-start\nsetting: --workflow-end\n"));
  expect("count m.lola", 0, {"only check and simulate put one on its source 'i'"});
}

TEST_F(WorkflowTest, TheAtomDeadlockIsTrueAtTheEnd) {
  for (const char* sinks : {"o", "o, o2"}) {
    write("m.lola", fmt::format("PLACE i, {0}; MARKING i; TRANSITION t CONSUME i; PRODUCE {0}; "
                                "FORMULA AG NOT DEADLOCK",
                                sinks));
    expect("check m.lola --property formula --invariant '!deadlock' --deadlock-free --sound", 1,
           {"formula: violated", "invariant: violated", "deadlock-free: holds", "sound: holds"});
    expect("check m.lola --sound --fairness weak", 2, {"--fairness applies only"});
  }
}

TEST_F(WorkflowTest, AStrayNodeIsNamed) {
  write("m.lola",
        "PLACE i, o, p; MARKING; TRANSITION t CONSUME i; PRODUCE o; "
        "TRANSITION u CONSUME p; PRODUCE p;");
  expect("check m.lola", 1, {"'p' is on no path", "only with --sound"});
  expect("check mutex.ll_net m.lola", 1, {"m.lola: warning: 'p' is on no path"});
  expect("check m.lola --sound --deadlock-free", 1,
         {"'p' is on no path", "deadlock-free: holds", "fails: no dead tasks"});
}

TEST_F(WorkflowTest, ACaseThatVanishesHasNotFinished) {
  write("m.lola",
        "PLACE i, o, o2; MARKING i; TRANSITION t CONSUME i; PRODUCE o, o2; "
        "TRANSITION lose CONSUME i; PRODUCE;");
  for (const std::string flags : {"", " --no-reduction"})
    expect("check m.lola --sound --relaxed-sound" + flags, 1,
           {"fails: option to complete", "relaxed-sound: violated"});
}

TEST_F(WorkflowTest, AnEmptyRunShowsNoUnsoundness) {
  write("m.lola", "PLACE i, o; MARKING i; TRANSITION t CONSUME i; PRODUCE o;");
  write("m.json", R"({"format": 1, "results": [{"name": "sound", "verdict": "violated",
    "question": {"kind": "sound"}, "evidence": {"kind": "trace", "initial": [], "steps": []}}]})");
  EXPECT_THAT(unplait("replay m.lola m.json").out, HasSubstr("nothing to replay"));
}

TEST_F(WorkflowTest, SoundnessLeavesTimeForOtherQuestions) {
  write("m.net", "pl i (1)\ntr a i -> p\ntr more p -> p q\ntr less p q -> p\ntr end p q?-1 -> o\n");
  EXPECT_THAT(unplait("check m.net --sound --reachable 'q == 2' --time-limit 2").out,
              HasSubstr("reachable: holds"));
}

TEST_F(WorkflowTest, TheCauseIsToldWhenAnotherQuestionTakesAllTheTime) {
  write("m.net", "pl i (1)\ntr a i -> p\ntr more p q?-1G -> p q\ntr end p -> o\ntr use p q -> p\n");
  expect("check m.net --sound --bounded --engine explicit --time-limit 1", 1,
         {"fails: proper completion", "left over: q"});
}

TEST_F(WorkflowTest, ALoopThatCannotFinishIsNoUnboundedSearch) {
  write("m.net", "pl i (1)\ntr spin p -> p\ntr a i -> p\ntr b i -> o\ntr c p i -> o\n");
  expect("check m.net --relaxed-sound --engine explicit --time-limit 20", 1, {"spin"});
}

TEST_F(WorkflowTest, TheContestsDeadlockKnowsNoEnd) {
  write("m.net", "pl i (1)\ntr a i -> o\n");
  expect("check m.net --contest", 1, {"FORMULA ReachabilityDeadlock TRUE"});
}

TEST_F(WorkflowTest, ARefusalAmongManySaysWhereItsCauseIs) {
  shell("mkdir none");
  expect("check none mutex.ll_net", 3, {"none: refused: the folder has no model", "hold: 1"});
  expect("check order.pnml mutex.ll_net --invariant nowhere", 3, {"refused: in --invariant: "});
}

TEST_F(WorkflowTest, LinksToFoldersAreFollowedOnce) {
  shell(
      "mkdir top other; cp mutex.ll_net top; cp order.pnml other; mkfifo top/pipe.pnml; "
      "ln -s ../other top/linked; ln -s ../top other/back");
  expect("check top", 1, {"top/linked/order.pnml: ", "models: 2; hold: 1, violated: 1"});
  expect("check top --explain", 2, {"only --json shows"});
}

TEST_F(WorkflowTest, ABadFileDoesNotStopTheRest) {
  write("bad.lola", "PLACE a;\nMARKING b;");
  expect("check bad.lola mutex.ll_net --junit all.xml", 3,
         {"bad.lola: refused: line 2: there is no place 'b'", "mutex.ll_net: deadlock-free holds",
          "models: 2; hold: 1, violated: 0, unknown: 0, refused: 1"});
  EXPECT_THAT(read("all.xml"), HasSubstr(R"(name="unplait" tests="2" failures="0" errors="1")"));
  expect("check bad.lola order.pnml --json | python3 -m json.tool", 0, {R"("verdict": "refused")"});
  expect("check bad.lola order.pnml --report page.html", 2, {"for one model"});
}

}  // namespace
}  // namespace unplait
