#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lang/lola/reader.hpp"
#include "lang/lola/scanner.hpp"
#include "model/ctl_builder.hpp"
#include "syntax/comparison.hpp"
#include "syntax/net_atoms.hpp"

namespace unplait {
namespace {

/// A formula as it is written. Whatever has no temporal operator is folded into an atom.
struct LolaTerm {
  /// One of `AEGFXUR!&|`, or `c` for a condition and `n` for a number.
  char kind = 'c';
  ExprId atom;
  std::vector<LolaTerm> operands;
};

Formula::Kind temporal_kind(char kind) {
  using enum Formula::Kind;
  constexpr std::array kinds{always, eventually, next, until, release, negation, conjunction};
  const std::size_t at = std::string_view{"GFXUR!&"}.find(kind);
  return at < kinds.size() ? kinds.at(at) : disjunction;
}

bool is_any_of(char kind, std::string_view kinds) { return kinds.find(kind) != kinds.npos; }

class LolaFormulas {
public:
  LolaFormulas(LolaScanner words, System& system, Diagnostics& diagnostics)
      : words_{std::move(words)},
        system_{system},
        expressions_{system.expressions},
        diagnostics_{diagnostics},
        atoms_{system, diagnostics} {
    words_.split_at_operators(
        [this](std::string_view name) { return wants_transition_ || atoms_.is_place(name); });
  }

  std::vector<Property> read() try {
    std::vector<Property> all;
    do {
      start_ = words_.span();
      has_keyword_ = words_.accept("FORMULA");
      Question question = at_bound() ? bound() : question_of(truth(formula()));
      all.push_back({all.empty() ? "formula" : fmt::format("formula-{}", all.size() + 1),
                     std::move(question), start_});
      if (!words_.accept(";") && !words_.accept(":") && !words_.peek().empty() &&
          words_.peek() != "FORMULA")
        words_.fail_expected("an operator, or the end of the formula");
    } while (!words_.peek().empty());
    diagnostics_.throw_if_errors();
    return all;
  } catch (const Obstacle& obstacle) {
    diagnostics_.fail(start_, obstacle.what());
  }

private:
  static constexpr int deepest = 200;

  [[nodiscard]] bool at_bound() const {
    if (words_.peek() != "MAX") return false;
    LolaScanner ahead = words_;
    ahead.take();
    return ahead.peek() == "(";
  }

  Question bound() {
    words_.take();
    words_.take();
    std::vector<ExprId> places;
    do {
      if (!words_.at_name() || words_.at_number()) words_.fail_expected("the name of a place");
      const Span span = words_.span();
      places.push_back(atoms_.tokens(words_.take(), span));
    } while (words_.accept("+"));
    words_.expect(")");
    return UpperBound{expressions_.sum(places)};
  }

  [[nodiscard]] LolaTerm truth(LolaTerm term) const {
    if (term.kind == 'n') words_.fail_expected("a comparison");
    return term;
  }

  [[nodiscard]] ExprId amount(const LolaTerm& term) const {
    if (term.kind != 'n') diagnostics_.fail(words_.span(), "expected a number before this");
    return term.atom;
  }

  LolaTerm joined(char kind, std::vector<LolaTerm> operands) {
    std::vector<ExprId> atoms;
    for (LolaTerm& operand : operands) {
      operand = truth(std::move(operand));
      if (operand.kind == 'c') atoms.push_back(operand.atom);
    }
    if (atoms.size() < operands.size() || !is_any_of(kind, "!&|"))
      return {kind, {}, std::move(operands)};
    if (kind == '!') return {'c', expressions_.logical_not(atoms[0])};
    return {'c', kind == '&' ? expressions_.all(atoms) : expressions_.any(atoms)};
  }

  LolaTerm joined(char kind, LolaTerm operand) {
    std::vector<LolaTerm> operands;
    operands.push_back(std::move(operand));
    return joined(kind, std::move(operands));
  }

  /// The operators that are looser than OR do not chain.
  LolaTerm formula() {
    LolaTerm left = junction('|');
    if (words_.accept("->")) return joined('|', {joined('!', std::move(left)), junction('|')});
    if (words_.accept("UNTIL") || words_.accept("U")) return joined('U', {left, junction('|')});
    if (words_.accept("RELEASE") || words_.accept("R")) return joined('R', {left, junction('|')});
    const Span span = words_.span();
    const bool is_xor = words_.accept("XOR");
    if (!is_xor && !words_.accept("<->")) return left;
    const LolaTerm right = junction('|');
    if (left.kind != 'c' || right.kind != 'c')
      diagnostics_.fail(span, "this operator is supported only between conditions");
    const ExprId same = expressions_.equal(left.atom, right.atom);
    return {'c', is_xor ? expressions_.logical_not(same) : same};
  }

  LolaTerm junction(char kind) {
    std::vector<LolaTerm> operands;
    do {
      operands.push_back(kind == '|' ? junction('&') : unary());
    } while (words_.accept(kind == '|' ? "OR" : "AND"));
    return operands.size() == 1 ? std::move(operands[0]) : joined(kind, std::move(operands));
  }

  /// The operators that the next word stands for, from the outermost.
  [[nodiscard]] std::string_view prefixes(const LolaScanner& words) const {
    static const std::map<std::string_view, std::string_view> spellings{
        {"NOT", "!"},        {"ALLPATH", "A"},    {"EXPATH", "E"},      {"ALWAYS", "G"},
        {"GLOBALLY", "G"},   {"EVENTUALLY", "F"}, {"NEXTSTEP", "X"},    {"NEXTSTATE", "X"},
        {"REACHABLE", "EF"}, {"INVARIANT", "AG"}, {"IMPOSSIBLE", "AG!"}};
    const std::string_view word = words.peek();
    if (const auto found = spellings.find(word); found != spellings.end()) return found->second;
    if (word.size() > 6 || word.find_first_not_of("AEGFX") != word.npos) return {};
    if (!atoms_.is_place(word)) return word;
    LolaScanner ahead = words;
    ahead.take();
    return ahead.peek().empty() || is_any_of(ahead.peek()[0], "<>=!#+-*)") ? "" : word;
  }

  /// Only LoLA 2 takes a formula without the keyword, and its temporal operators bind tightly.
  [[nodiscard]] bool joins_temporal_formulas() const {
    LolaScanner ahead = words_;
    if (has_keyword_ || (!ahead.accept("AND") && !ahead.accept("OR"))) return false;
    while (ahead.peek() == "(" || ahead.peek() == "NOT") ahead.take();
    return !prefixes(ahead).empty();
  }

  LolaTerm unary() {
    if (++depth_ > deepest) diagnostics_.fail(words_.span(), "the formula is nested too deeply");
    const std::string_view operators = prefixes(words_);
    if (!operators.empty()) words_.take();
    LolaTerm term = operators.empty() ? comparison() : unary();
    for (std::size_t at = operators.size(); at-- > 0;)
      term = joined(operators[at], std::move(term));
    constexpr auto binary = std::to_array<std::string_view>({"AND", "OR", "XOR", "->", "<->"});
    if (!operators.empty() && operators != "!" && std::ranges::count(binary, words_.peek()) > 0 &&
        !joins_temporal_formulas())
      diagnostics_.fail(words_.span(),
                        "add parentheses to show how far the temporal operator goes");
    --depth_;
    return term;
  }

  LolaTerm comparison() {
    LolaTerm left = sum();
    std::string_view sign = words_.peek();
    if (sign == "<>" || sign == "#") sign = "!=";
    if (!is_comparison(sign)) return left;
    const ExprId first = amount(left);
    words_.take();
    return {'c', compare(expressions_, sign, first, amount(sum()))};
  }

  LolaTerm sum() {
    LolaTerm first = product();
    if (words_.peek() != "+" && words_.peek() != "-") return first;
    std::vector<ExprId> terms{amount(first)};
    while (words_.peek() == "+" || words_.peek() == "-") {
      const bool subtracts = words_.take() == "-";
      const ExprId term = amount(product());
      terms.push_back(subtracts ? expressions_.negate(term) : term);
    }
    return {'n', expressions_.sum(terms)};
  }

  LolaTerm product() {
    LolaTerm term = operand();
    while (words_.accept("*")) {
      const ExprId left = amount(term);
      term.atom = expressions_.binary(Op::multiply, left, amount(operand()));
    }
    return term;
  }

  LolaTerm operand() {
    const Span span = words_.span();
    if (words_.peek() == "(" || words_.peek() == "[") {
      const bool is_round = words_.take() == "(";
      LolaTerm inner = formula();
      words_.expect(is_round ? ")" : "]");
      return inner;
    }
    if (words_.accept("TRUE")) return {'c', Expressions::truth};
    if (words_.accept("FALSE")) return {'c', Expressions::falsity};
    if (words_.accept("DEADLOCK")) return {'c', atoms_.deadlock(span)};
    if (words_.accept("INITIAL")) return {'c', initial()};
    if (words_.accept("FIREABLE")) {
      wants_transition_ = true;
      words_.expect("(");
      wants_transition_ = false;
      const Span name = words_.span();
      const ExprId guard = atoms_.enabled(words_.take(), name);
      words_.expect(")");
      return {'c', guard};
    }
    if (words_.accept("-")) return {'n', expressions_.constant(-words_.number())};
    if (words_.at_number() && atoms_.is_place(words_.peek()))
      diagnostics_.fail(span, "this could be a number, or the place of that name");
    if (words_.at_number()) return {'n', expressions_.constant(words_.number())};
    if (!words_.at_name()) words_.fail_expected("a condition");
    return {'n', atoms_.tokens(words_.take(), span)};
  }

  ExprId initial() {
    std::vector<ExprId> tests;
    tests.reserve(system_.variables.size());
    for (const VariableId id : system_.variables.ids()) {
      const ExprId tokens = expressions_.constant(system_.variables[id].initial.value_or(0));
      tests.push_back(expressions_.equal(expressions_.variable(id), tokens));
    }
    return expressions_.all(tests);
  }

  static bool has_quantifier(const LolaTerm& term) {
    return is_any_of(term.kind, "AE") || std::ranges::any_of(term.operands, has_quantifier);
  }

  /// Nothing unless each temporal operator has its own quantifier.
  static std::optional<FormulaId> as_ctl(const LolaTerm& term, CtlBuilder& ctl) {
    if (term.kind == 'c') return ctl.atom(term.atom);
    const bool is_quantified = is_any_of(term.kind, "AE");
    const LolaTerm& inner = is_quantified ? term.operands[0] : term;
    if (is_quantified != is_any_of(inner.kind, "GFXUR")) return std::nullopt;
    std::vector<FormulaId> operands;
    for (const LolaTerm& operand : inner.operands) {
      const auto id = as_ctl(operand, ctl);
      if (!id) return std::nullopt;
      operands.push_back(*id);
    }
    if (is_quantified) return ctl.quantified(term.kind == 'A', temporal_kind(inner.kind), operands);
    if (term.kind == '!') return ctl.negation(operands[0]);
    return ctl.apply(term.kind == '&' ? Ctl::Kind::conjunction : Ctl::Kind::disjunction, operands);
  }

  static FormulaId as_ltl(const LolaTerm& term, Formula& ltl) {
    Formula::Node node{term.kind == 'c' ? Formula::Kind::atom : temporal_kind(term.kind),
                       term.atom};
    node.operands.reserve(term.operands.size());
    for (const LolaTerm& operand : term.operands) node.operands.push_back(as_ltl(operand, ltl));
    return ltl.nodes.add(std::move(node));
  }

  Question question_of(const LolaTerm& term) {
    if (term.kind == 'c' && has_keyword_) {
      // LoLA 2 means the initial marking. To LoLA 1, the way that it was compiled gives the rest.
      return Unsupported{
          "the versions and modes of LoLA differ on a FORMULA without a temporal operator; write "
          "EF, AG or the like before it"};
    }
    const LolaTerm& path = is_any_of(term.kind, "AE") ? term.operands[0] : term;
    if (path.operands.size() == 1 && path.operands[0].kind == 'c') {
      if (term.kind == 'E' && path.kind == 'F') return Reachable{path.operands[0].atom};
      if (term.kind == 'A' && path.kind == 'G') return Invariant{path.operands[0].atom};
    }
    CtlBuilder ctl;
    if (const auto root = as_ctl(term, ctl)) return ctl.take(*root);
    if (term.kind == 'E' || has_quantifier(path))
      return Unsupported{"the formula is in neither CTL nor LTL"};
    Formula ltl;
    as_ltl(path, ltl);
    return Ltl{std::move(ltl)};
  }

  LolaScanner words_;
  System& system_;
  Expressions& expressions_;
  Diagnostics& diagnostics_;
  NetAtoms atoms_;
  Span start_;
  int depth_ = 0;
  bool has_keyword_ = false;
  bool wants_transition_ = false;
};

}  // namespace

std::vector<Property> read_lola_formulas(FileId file, std::size_t start, const Sources& sources,
                                         System& system, Diagnostics& diagnostics) {
  return LolaFormulas{{file, sources, diagnostics, start}, system, diagnostics}.read();
}

}  // namespace unplait
