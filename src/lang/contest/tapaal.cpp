#include "lang/contest/tapaal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/text.hpp"
#include "lang/contest/reader.hpp"
#include "lang/contest/tree_formula.hpp"
#include "model/ctl_builder.hpp"
#include "syntax/comparison.hpp"

namespace unplait {
namespace {

/// `EF`, `AG`, `EG` or `AF`, and a condition.
class TapaalText {
public:
  TapaalText(const XmlDocument& xml, XmlElement query, System& system, Diagnostics& diagnostics)
      : xml_{xml},
        query_{query},
        expressions_{system.expressions},
        atoms_{system, diagnostics},
        rest_{trimmed(query.attribute("query"))} {}

  Question read() {
    const std::string_view path = take_path();
    if (path != "EF" && path != "AG" && path != "EG" && path != "AF")
      xml_.fail(query_, "it does not start with EF, AG, EG or AF");
    const ExprId condition = as(false, junction(false));
    if (!rest_.empty()) fail_expected("an operator");
    if (path == "EF") return Reachable{condition};
    if (path == "AG") return Invariant{condition};
    CtlBuilder ctl;
    const bool all = path == "AF";
    return ctl.take(ctl.quantified(all, all ? Formula::Kind::eventually : Formula::Kind::always,
                                   {ctl.atom(condition)}));
  }

private:
  struct Term {
    ExprId id;
    bool is_number = false;
  };

  static constexpr int deepest = 200;

  static bool is_in_name(char byte) {
    const auto code = static_cast<unsigned char>(byte);
    return std::isalnum(code) != 0 || byte == '_' || byte == '.' || code >= 0x80;
  }

  [[nodiscard]] std::string_view peek() const {
    for (const std::string_view sign : {"<=", ">=", "==", "!=", "&&", "||"}) {
      if (rest_.starts_with(sign)) return sign;
    }
    const auto length = std::ranges::find_if_not(rest_, is_in_name) - rest_.begin();
    return rest_.substr(0, std::max<std::size_t>(length, 1));
  }

  std::string_view take() {
    const std::string_view word = peek();
    rest_ = trimmed(rest_.substr(word.size()));
    return word;
  }

  /// Older files spell it as UPPAAL does.
  std::string_view take_path() {
    for (const auto& [old, path] :
         {std::pair{"E<>", "EF"}, {"A[]", "AG"}, {"E[]", "EG"}, {"A<>", "AF"}}) {
      if (!rest_.starts_with(old)) continue;
      rest_ = trimmed(rest_.substr(3));
      return path;
    }
    return take();
  }

  bool accept(std::string_view word) { return lower_case(peek()) == word && !take().empty(); }

  [[noreturn]] void fail_expected(std::string_view what) const {
    xml_.fail(query_, rest_.empty() ? fmt::format("expected {} at its end", what)
                                    : fmt::format("expected {} before '{}'", what, peek()));
  }

  [[nodiscard]] ExprId as(bool number, Term term) const {
    if (term.is_number != number) fail_expected(number ? "a number" : "a comparison");
    return term.id;
  }

  Term junction(bool is_and) {
    const auto next = [&] { return is_and ? comparison() : junction(true); };
    const auto goes_on = [&] {
      return accept(is_and ? "and" : "or") || accept(is_and ? "&&" : "||");
    };
    const Term first = next();
    if (!goes_on()) return first;
    std::vector<ExprId> parts{as(false, first)};
    do {
      parts.push_back(as(false, next()));
    } while (goes_on());
    return {is_and ? expressions_.all(parts) : expressions_.any(parts)};
  }

  Term comparison() {
    if (++depth_ > deepest) xml_.fail(query_, "it is nested too deeply");
    Term term = accept("not") || accept("!")
                    ? Term{expressions_.logical_not(as(false, comparison()))}
                    : sum();
    if (is_comparison(peek())) {
      const ExprId left = as(true, term);
      const std::string_view sign = take();
      term = {compare(expressions_, sign, left, as(true, sum()))};
    }
    --depth_;
    return term;
  }

  Term sum() {
    const Term first = product();
    if (peek() != "+" && peek() != "-") return first;
    std::vector<ExprId> terms{as(true, first)};
    while (peek() == "+" || peek() == "-") {
      const bool subtracts = take() == "-";
      const ExprId term = as(true, product());
      terms.push_back(subtracts ? expressions_.negate(term) : term);
    }
    return {expressions_.sum(terms), true};
  }

  Term product() {
    Term term = operand();
    while (accept("*")) {
      const ExprId left = as(true, term);
      term.id = expressions_.binary(Op::multiply, left, as(true, operand()));
    }
    return term;
  }

  Term operand() {
    if (accept("(")) {
      const Term inner = junction(false);
      if (!accept(")")) fail_expected("')'");
      return inner;
    }
    if (accept("true")) return {Expressions::truth};
    if (accept("false")) return {Expressions::falsity};
    if (accept("deadlock")) return {atoms_.deadlock(xml_.span(query_))};
    if (rest_.empty() || !is_in_name(rest_[0])) fail_expected("a place or a number");
    const std::string_view word = take();
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0)
      return {expressions_.constant(xml_.integer(query_, word)), true};
    return {atoms_.tokens(word, xml_.span(query_)), true};
  }

  const XmlDocument& xml_;
  XmlElement query_;
  Expressions& expressions_;
  NetAtoms atoms_;
  std::string_view rest_;
  int depth_ = 0;
};

Question tapaal_question(const XmlDocument& xml, XmlElement query, System& system,
                         Diagnostics& diagnostics) {
  const XmlElement features = xml.root().child("feature");
  const std::string type = lower_case(query.attribute("type"));
  if (features.attribute("isGame") == "true")
    return Unsupported{"in a game the query asks for a strategy, which is not supported"};
  if (!type.empty() && type != "default" && type != "ctl" && type != "ltl")
    return Unsupported{
        fmt::format("queries of type {} are not supported", query.attribute("type"))};
  const XmlElement formula = query.child("formula");
  Question question = formula ? read_contest_formula(xml, formula, system, diagnostics)
                              : TapaalText{xml, query, system, diagnostics}.read();
  diagnostics.throw_if_errors();
  if (is_one_of<Invariant, Reachable, UpperBound, Unsupported>(question)) return question;
  // The two logics differ on what follows a deadlock.
  if (type == "ltl" && is_one_of<Ltl>(question)) return question;
  const auto* branching = std::get_if<Ctl>(&question);
  if (type == "ltl" &&
      (branching == nullptr ||
       std::ranges::count(branching->nodes, Ctl::Kind::some_next, &Ctl::Node::kind) > 0))
    return Unsupported{"LTL about some path is not supported"};
  if (type != "ctl" && type != "ltl" && features.attribute("isTimed") != "false")
    return Unsupported{"a timed run may wait for ever, which the untimed net does not show"};
  if (is_one_of<Ctl>(question)) return question;
  StateFormulaReader states{xml, system, diagnostics, nullptr};
  if (auto tree = read_tree_formula(formula.children()[0], states)) return std::move(*tree);
  return Unsupported{"the formula is not in CTL"};
}

/// The diagnostics are the document's, and are left empty.
Question question_or_reason(const XmlDocument& xml, XmlElement query, System& system,
                            Diagnostics& diagnostics) {
  std::string cause;
  try {
    return tapaal_question(xml, query, system, diagnostics);
  } catch (const BadInput&) {
    cause = diagnostics.all().front().message;
  } catch (const Obstacle& obstacle) {
    cause = obstacle.what();
  }
  diagnostics = {};
  return Unsupported{"the query cannot be read: " + cause};
}

}  // namespace

void read_tapaal_queries(FileId file, Sources& sources, const std::vector<std::string>& places,
                         const std::vector<std::string>& transitions, Task& task) {
  Diagnostics diagnostics;
  const XmlDocument xml{file, sources, diagnostics, "pnml"};
  diagnostics = {};  // the reader of the net has given its warnings
  System renamed = task.system;
  const auto rename = [](auto& nodes, const std::vector<std::string>& names) {
    for (const auto id : nodes.ids()) {
      nodes[id].name = names[id.index()];
      nodes[id].caption = nodes[id].name.substr(nodes[id].name.find('.') + 1);
      if (nodes[id].caption == nodes[id].name) nodes[id].caption.clear();
    }
  };
  rename(renamed.variables, places);
  rename(renamed.actions, transitions);
  std::map<std::string, int> uses{{"deadlock-free", 1}, {"sound", 1}, {"assertions", 1}};
  for (const XmlElement query : xml.root().children("query")) {
    if (query.attribute("active") == "false") continue;
    const std::string given{query.attribute("name").empty() ? "query" : query.attribute("name")};
    std::string name = given;
    while (!uses.emplace(name, 1).second) name = fmt::format("{}-{}", given, ++uses[given]);
    task.properties.add(
        {std::move(name), question_or_reason(xml, query, renamed, diagnostics), xml.span(query)});
  }
  task.system.expressions = std::move(renamed.expressions);
}

}  // namespace unplait
