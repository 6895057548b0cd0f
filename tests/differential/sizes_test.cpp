#include <fmt/core.h>
#include <gtest/gtest.h>

#include "command/size_proofs.hpp"
#include "engine/deduce/generalisation.hpp"
#include "random/dice.hpp"

namespace unplait {
namespace {

/// Random protocols over `type N`, with quantifiers of both kinds, pointers, sets and a broadcast.
class ProtocolWriter {
public:
  explicit ProtocolWriter(std::uint64_t seed) : dice_{seed}, has_sets_{seed % 3 == 2} {}

  std::string model() {
    has_pointers_ = dice_.percent(30);
    std::string text =
        "type N\nvar a(N), b(N): bool = false\nvar g: bool = false\nvar c: 0..4 = 0\n";
    if (has_pointers_) text += "var p(i: N): N = i\n";
    if (has_sets_) text += "var s, t: set of N = {}\nvar o(N): N or none = none\n";
    for (int action = dice_.between(2, 4); action > 0; --action) {
      names_ = dice_.percent(25) ? Names{"i", "j"} : Names{"i"};
      text += fmt::format("action t{}(i: N{}) when ", action, names_.size() == 2 ? ", j: N" : "");
      text += condition(2) + " do ";
      text += statement() + ", ";
      text += statement() + '\n';
    }
    if (dice_.percent(20)) {
      names_ = {"i"};
      text += "action all\nagent P(i: N) { all: when " + condition(1) + " do b(i) := true }\n";
    }
    names_ = {"i", "j"};
    const std::string one = condition(0);
    const std::string other = condition(1);
    return text + fmt::format("safety s(i: N, j: N): not (i != j and {} and {})\n",
                              dice_.percent(50) ? "a(i) and " + one : "c == 4", other);
  }

private:
  using Names = std::vector<std::string>;

  std::string element() {
    const std::string name = dice_.pick(names_);
    return has_pointers_ && dice_.percent(25) ? "p(" + name + ')' : name;
  }

  std::string condition(int depth) {
    const std::string sign = dice_.percent(50) ? "not " : "";
    if (has_sets_ && dice_.percent(35)) return sign + condition_on_sets(depth);
    const std::size_t form = dice_.below(depth == 0 ? 4 : 9);
    if (form < 2) return fmt::format("{}{}({})", sign, "ab"[form], element());
    if (form == 2) return sign + 'g';
    if (form == 3) {
      const std::string left = element();
      return sign + left + " == " + element();
    }
    if (form < 7) {
      const std::string left = condition(depth - 1);
      return fmt::format("({} {} {})", left, form == 4 ? "or" : "and", condition(depth - 1));
    }
    const std::string name = fmt::format("k{}", names_.size());
    const std::string apart = name + " != " + names_.back();
    names_.push_back(name);
    const std::string body = condition(depth - 1);
    names_.pop_back();
    return fmt::format("({} {}: N. {} {} {})", form == 7 ? "forall" : "exists", name, apart,
                       form == 7 ? "->" : "and", body);
  }

  std::string set(int depth) {
    const std::size_t form = dice_.below(depth == 0 ? 3 : 6);
    if (form < 2) return form == 0 ? "s" : "t";
    if (form == 2) return '{' + element() + '}';
    if (form < 5) {
      const std::string left = set(0);
      return fmt::format("({} {} {})", left, "+-*"[dice_.below(3)], set(0));
    }
    names_.emplace_back("m");
    const std::string body = condition(0);
    names_.pop_back();
    return "{m in N: " + body + '}';
  }

  std::string condition_on_sets(int depth) {
    const std::string one = element();
    const std::string whole = set(depth > 0 ? 1 : 0);
    switch (dice_.below(6)) {
      case 0: return "empty(" + whole + ')';
      case 1: return whole + (dice_.percent(50) ? " <= t" : " != s");
      case 2: return "o(" + one + ") == " + (dice_.percent(50) ? "none" : element());
      case 3: return fmt::format("(let v = o({}) in v != none and a(v))", one);
      default: return one + " in " + whole;
    }
  }

  std::string statement_on_sets(const std::string& target) {
    switch (dice_.below(4)) {
      case 0: return "s := s + " + set(1);
      case 1: return "t := " + set(1);
      case 2: return "o(" + target + ") := " + (dice_.percent(30) ? "none" : element());
      default: {
        const std::string test = condition(1);
        return fmt::format("if {} then a({}) := true else {{ {} }}", test, target, statement());
      }
    }
  }

  std::string statement() {
    const std::string target = element();
    if (has_sets_ && dice_.percent(50)) return statement_on_sets(target);
    switch (dice_.below(has_pointers_ ? 8 : 7)) {
      case 0: return "g := " + condition(0);
      case 1: return "c := if c < 4 and not a(i) then c + 1 else c, a(i) := true";
      case 2: return dice_.percent(50) ? "forall k: N. a(k) := false" : "forall k: N. b(k) := a(k)";
      case 3:
      case 4: return "a(" + target + ") := true";
      case 5: return "b(" + target + ") := " + condition(1);
      case 6: return "a(" + target + ") := false";
      default: return "p(i) := " + element();
    }
  }

  random::Dice dice_;
  bool has_sets_;
  Names names_;
  bool has_pointers_ = false;
};

Outcome outcome_at_size(Request request, Value size) {
  request.settings = {fmt::format("N={}", size)};
  request.options.engine = EngineKind::explicit_search;
  Session session{{}, [](const std::string&) {}};
  return overall_outcome(run(request, session));
}

TEST(SizesDifferentialTest, WhatIsProvedForEverySizeHoldsAndIsInductiveAtLargerOnes) {
  int proved = 0;
  int refused = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(100); ++seed) {
    const Request request{.model = "random.plait",
                          .model_text = ProtocolWriter{seed}.model(),
                          .queries = {{Query::Kind::property, "s"}}};
    Session session{{}, [](const std::string&) {}};
    load(request, session);
    const EverySize asked = every_size(request.queries[0], {}, request, session);
    // Lemmas from so small an instance are often wrong, which is what the checker must notice.
    const auto lemmas = find_lemmas(asked, 2 + static_cast<Value>(seed % 2), session.context);
    if (!lemmas) continue;
    try {
      std::string queries;
      std::ignore = SizesChecker::check(asked, *lemmas, {}, session.context, queries);
    } catch (const cert::Rejected&) {
      ++refused;
      continue;
    } catch (const Obstacle&) {
      continue;
    }
    ++proved;
    for (Value size = 1; size <= 5; ++size)
      ASSERT_EQ(outcome_at_size(request, size), Outcome::holds) << size << '\n'
                                                                << *request.model_text;
    const Instance large{asked, Sizes(1, 7), *lemmas, session.context, false};
    ASSERT_FALSE(
        deduce::find_breaking_step(large.workspace.task.system, large.lemmas, session.context))
        << *request.model_text;
  }
  EXPECT_GE(proved, 12);
  EXPECT_GE(refused, 1);
}

/// Its actions wait for all other elements, or for one. Some keep their state in records.
std::string contended_protocol(std::uint64_t seed) {
  random::Dice dice{seed};
  const bool has_agents = dice.percent(40);
  const bool has_records = dice.percent(30);
  const auto at = [&](const char* name) {
    const int value = dice.between(0, 2);
    return has_records && value == 2 ? fmt::format("{{of: {}, up: true}} in s", name)
                                     : fmt::format("c({}) == {}", name, value);
  };
  std::string text = "type N\ntype R = {of: N, up: bool}\nvar c(N): 0..2 = ";
  text += dice.percent(50) ? "any\n" : "0\n";
  if (has_records) text += "var s: set of R = {}\n";
  const bool has_turn = dice.percent(30);
  if (has_turn) text += "var turn: N = any\n";
  if (has_agents) text += "agent P(i: N) {\n";
  for (int action = dice.between(3, 6); action > 0; --action) {
    text += fmt::format(
        has_agents ? fmt::runtime("t{}: when ") : fmt::runtime("action t{}(i: N) when "), action);
    if (has_turn && dice.percent(40)) text += "turn == i and ";
    if (dice.percent(40)) text.append(at("i")).append(" and ");
    const std::size_t form = dice.below(5);
    text += form < 2    ? "forall j: N. j == i or not "
            : form == 2 ? "forall j: N. not "
                        : "exists j: N. ";
    text += at("j");
    text += fmt::format(" do c(i) := {}", dice.between(0, 2));
    text += has_records && dice.percent(40) ? ", s := s + {{of: i, up: true}}\n" : "\n";
  }
  return has_agents ? text + "}\n" : text;
}

TEST(SizesDifferentialTest, WhatIsNeverStuckAtAnySizeIsNotAtLargerOnes) {
  int proved = 0;
  int refused = 0;
  for (std::uint64_t seed = 0; seed < random::seed_count(30); ++seed) {
    const Request request{
        .model = "random.plait",
        .model_text = contended_protocol(seed),
        .queries = {{seed % 2 == 0 ? Query::Kind::deadlock_free : Query::Kind::completeness}}};
    Session session{{}, [](const std::string&) {}};
    load(request, session);
    const EverySize asked = every_size(request.queries[0], {}, request, session);
    const auto lemmas = find_lemmas(asked, 1 + static_cast<Value>(seed / 2 % 2), session.context);
    try {
      std::string queries;
      std::ignore = SizesChecker::check(asked, lemmas.value_or(std::vector<std::string>{}), {},
                                        session.context, queries);
    } catch (const cert::Rejected&) {
      ++refused;
      continue;
    } catch (const Obstacle&) {
      continue;
    }
    ++proved;
    for (Value size = 1; size <= 4; ++size)
      ASSERT_EQ(outcome_at_size(request, size), Outcome::holds) << size << '\n'
                                                                << *request.model_text;
  }
  EXPECT_GE(proved, 3);
  EXPECT_GE(refused, 3);
}

}  // namespace
}  // namespace unplait
