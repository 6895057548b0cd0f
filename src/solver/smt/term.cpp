#include "solver/smt/term.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <unordered_set>
#include <utility>

#include "solver/smt/library.hpp"

namespace unplait::smt {
namespace {

std::vector<Z3_ast> asts_of(std::span<const Term> terms) {
  std::vector<Z3_ast> asts;
  asts.reserve(terms.size());
  for (const Term& term : terms) asts.push_back(term.ast());
  return asts;
}

unsigned size_of(const auto& sequence) { return static_cast<unsigned>(sequence.size()); }

Term truth_in(Z3_context context, bool value) {
  return {context, value ? Z3(mk_true)(context) : Z3(mk_false)(context)};
}

Z3_sort z3_sort(Z3_context context, Sort sort) {
  if (sort == Sort::boolean) return Z3(mk_bool_sort)(context);
  if (sort == Sort::integer) return Z3(mk_int_sort)(context);
  if (sort == Sort::real) return Z3(mk_real_sort)(context);
  return Z3(mk_array_sort)(
      context, Z3(mk_int_sort)(context),
      z3_sort(context, sort == Sort::booleans ? Sort::boolean : Sort::integer));
}

Term junction(Z3_context context, std::span<const Term> operands, bool is_all) {
  std::vector<Z3_ast> kept;
  for (const Term& operand : operands) {
    const Kind kind = operand.kind();
    if (kind == (is_all ? Kind::falsity : Kind::truth)) return operand;
    if (kind != Kind::truth && kind != Kind::falsity) kept.push_back(operand.ast());
  }
  if (kept.empty()) return truth_in(context, is_all);
  if (kept.size() == 1) return {context, kept[0]};
  return {context, (is_all ? Z3(mk_and) : Z3(mk_or))(context, size_of(kept), kept.data())};
}

Z3_func_decl declaration_of(Term term) {
  return Z3(get_app_decl)(term.context(), Z3(to_app)(term.context(), term.ast()));
}

}  // namespace

Term::Term(Z3_context context, Z3_ast ast) : context_{context}, ast_{ast} {
  if (ast != nullptr) return;
  const std::string cause = Z3(get_error_msg)(context, Z3(get_error_code)(context));
  throw Obstacle{"the solver failed: " + cause};
}

unsigned Term::id() const { return Z3(get_ast_id)(context_, ast_); }

Kind Term::kind() const {
  const Z3_ast_kind form = Z3(get_ast_kind)(context_, ast_);
  if (form != Z3_APP_AST) return form == Z3_NUMERAL_AST ? Kind::number : Kind::other;
  switch (Z3(get_decl_kind)(context_, declaration_of(*this))) {
    case Z3_OP_TRUE: return Kind::truth;
    case Z3_OP_FALSE: return Kind::falsity;
    case Z3_OP_UNINTERPRETED: return Kind::symbol;
    case Z3_OP_NOT: return Kind::negation;
    case Z3_OP_AND: return Kind::all;
    case Z3_OP_OR: return Kind::any;
    case Z3_OP_IMPLIES: return Kind::implication;
    case Z3_OP_ITE: return Kind::choice;
    case Z3_OP_EQ: return Kind::equal;
    case Z3_OP_XOR:
    case Z3_OP_DISTINCT: return operands().size() == 2 ? Kind::distinct : Kind::other;
    case Z3_OP_LE: return Kind::less_equal;
    case Z3_OP_LT: return Kind::less;
    case Z3_OP_GE: return Kind::greater_equal;
    case Z3_OP_GT: return Kind::greater;
    case Z3_OP_ADD: return Kind::sum;
    case Z3_OP_SUB: return Kind::difference;
    case Z3_OP_UMINUS: return Kind::minus;
    case Z3_OP_MUL: return Kind::product;
    case Z3_OP_IDIV: return Kind::quotient;
    case Z3_OP_MOD: return Kind::modulo;
    case Z3_OP_SELECT: return Kind::select;
    case Z3_OP_STORE: return Kind::store;
    case Z3_OP_CONST_ARRAY: return Kind::constant_array;
    default: return Kind::other;
  }
}

Sort Term::sort() const {
  Z3_sort own = Z3(get_sort)(context_, ast_);
  const Z3_sort_kind kind = Z3(get_sort_kind)(context_, own);
  if (kind == Z3_BOOL_SORT) return Sort::boolean;
  if (kind != Z3_ARRAY_SORT) return kind == Z3_REAL_SORT ? Sort::real : Sort::integer;
  const bool of_booleans =
      Z3(get_sort_kind)(context_, Z3(get_array_sort_range)(context_, own)) == Z3_BOOL_SORT;
  return of_booleans ? Sort::booleans : Sort::integers;
}

std::vector<Term> Term::operands() const {
  std::vector<Term> all;
  if (Z3(get_ast_kind)(context_, ast_) != Z3_APP_AST) return all;
  Z3_app app = Z3(to_app)(context_, ast_);
  const unsigned count = Z3(get_app_num_args)(context_, app);
  all.reserve(count);
  for (unsigned at = 0; at < count; ++at)
    all.emplace_back(context_, Z3(get_app_arg)(context_, app, at));
  return all;
}

std::optional<Number> Term::value() const {
  const Kind own = kind();
  if (own == Kind::truth || own == Kind::falsity) return own == Kind::truth ? 1 : 0;
  return own == Kind::number ? std::optional{fraction().first} : std::nullopt;
}

std::pair<Number, Number> Term::fraction() const {
  std::pair<Number, Number> parts;
  if (Z3(get_numeral_small)(context_, ast_, &parts.first, &parts.second)) return parts;
  throw Obstacle{"an integer does not fit in 64 bits"};
}

std::string Term::text() const {
  std::istringstream lines{Z3(ast_to_string)(context_, ast_)};
  std::string joined;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    joined += (joined.empty() ? "" : " ") + line;
  }
  return joined;
}

std::vector<Term> Term::parts() const {
  std::vector<Term> order;
  std::unordered_set<Term> seen;
  for (std::vector<std::pair<Term, bool>> open{{*this, false}}; !open.empty();) {
    const auto [term, done] = open.back();
    open.pop_back();
    if (done) order.push_back(term);
    if (done || !seen.insert(term).second) continue;
    open.emplace_back(term, true);
    const std::vector<Term> below = term.operands();
    std::for_each(below.rbegin(), below.rend(), [&](Term next) { open.emplace_back(next, false); });
  }
  return order;
}

Term Term::substitute(std::span<const Term> from, std::span<const Term> to) const {
  if (from.empty()) return *this;
  return {context_,
          Z3(substitute)(context_, ast_, size_of(from), asts_of(from).data(), asts_of(to).data())};
}

Term Term::with_operands(std::span<const Term> operands) const {
  if (operands.empty()) return *this;
  return {context_, Z3(update_term)(context_, ast_, size_of(operands), asts_of(operands).data())};
}

Term Term::simplified() const { return {context_, Z3(simplify)(context_, ast_)}; }

Term Term::number(Number value) const {
  return {context_, Z3(mk_int64)(context_, value, Z3(get_sort)(context_, ast_))};
}

Term integer_beside(Term other, Number value) {
  return {other.context(), Z3(mk_int64)(other.context(), value, Z3(mk_int_sort)(other.context()))};
}

Term operator!(Term operand) {
  const Kind kind = operand.kind();
  if (kind == Kind::negation) return operand.operands()[0];
  if (kind == Kind::truth || kind == Kind::falsity)
    return truth_in(operand.context(), kind == Kind::falsity);
  return {operand.context(), Z3(mk_not)(operand.context(), operand.ast())};
}

Term operator&&(Term left, Term right) {
  return junction(left.context(), std::array{left, right}, true);
}

Term operator||(Term left, Term right) {
  return junction(left.context(), std::array{left, right}, false);
}

Term choose(Term condition, Term then, Term otherwise) {
  if (condition.is_true() || then == otherwise) return then;
  if (condition.is_false()) return otherwise;
  return {then.context(), Z3(mk_ite)(then.context(), condition.ast(), then.ast(), otherwise.ast())};
}

Term equal(Term left, Term right) {
  if (left == right || (left.kind() == Kind::number && right.kind() == Kind::number))
    return truth_in(left.context(), left == right);
  if (right.is_true() || right.is_false()) return right.is_true() ? left : !left;
  return {left.context(), Z3(mk_eq)(left.context(), left.ast(), right.ast())};
}

Term less_equal(Term left, Term right) {
  const Term test{left.context(), Z3(mk_le)(left.context(), left.ast(), right.ast())};
  return left.kind() == Kind::number && right.kind() == Kind::number ? test.simplified() : test;
}

Term operator+(Term left, Term right) {
  return {left.context(),
          Z3(mk_add)(left.context(), 2, std::array{left.ast(), right.ast()}.data())};
}

Term operator*(Term left, Term right) {
  return {left.context(),
          Z3(mk_mul)(left.context(), 2, std::array{left.ast(), right.ast()}.data())};
}

Term quotient(Term left, Term right) {
  return {left.context(), Z3(mk_div)(left.context(), left.ast(), right.ast())};
}

Term modulo(Term left, Term right) {
  return {left.context(), Z3(mk_mod)(left.context(), left.ast(), right.ast())};
}

Term select(Term array, Term index) {
  return {array.context(), Z3(mk_select)(array.context(), array.ast(), index.ast())};
}

Term store(Term array, Term index, Term value) {
  return {array.context(), Z3(mk_store)(array.context(), array.ast(), index.ast(), value.ast())};
}

Term constant_array(Term value) {
  Z3_context context = value.context();
  return {context, Z3(mk_const_array)(context, Z3(mk_int_sort)(context), value.ast())};
}

Term bitwise(Bitwise op, Term left, Term right, unsigned bits) {
  Z3_context context = left.context();
  const auto combine = std::array{Z3(mk_bvand), Z3(mk_bvor), Z3(mk_bvxor)}[static_cast<int>(op)];
  Z3_ast word = combine(context, Z3(mk_int2bv)(context, bits, left.ast()),
                        Z3(mk_int2bv)(context, bits, right.ast()));
  return {context, Z3(mk_bv2int)(context, word, true)};
}

Terms::Terms(Context& budget) : budget_{budget} {
  Z3_config config = Z3(mk_config)();
  context_ = Z3(mk_context)(config);
  Z3(del_config)(config);
  Z3(set_error_handler)(context_, nullptr);
}

Terms::~Terms() { Z3(del_context)(context_); }

Term Terms::truth(bool value) const { return truth_in(context_, value); }

Term Terms::number(Number value, Sort sort) const {
  return {context_, Z3(mk_int64)(context_, value, z3_sort(context_, sort))};
}

Term Terms::symbol(const std::string& name, Sort sort) const {
  return {context_, Z3(mk_const)(context_, Z3(mk_string_symbol)(context_, name.c_str()),
                                 z3_sort(context_, sort))};
}

Term Terms::fresh(Sort sort) { return symbol("_" + std::to_string(++fresh_symbols_), sort); }

Term Terms::all(std::span<const Term> operands) const { return junction(context_, operands, true); }

Term Terms::any(std::span<const Term> operands) const {
  return junction(context_, operands, false);
}

Term Terms::sum(std::span<const Term> operands, Sort sort) const {
  if (operands.size() <= 1) return operands.empty() ? number(0, sort) : operands[0];
  return {context_, Z3(mk_add)(context_, size_of(operands), asts_of(operands).data())};
}

std::optional<std::vector<Term>> Terms::parse(std::span<const std::string> conditions,
                                              std::span<const Term> symbols) const {
  std::string script;
  for (const std::string& condition : conditions) {
    // A saved report is input, and a script can do more than assert: it can write files.
    int depth = 0;
    bool quoted = false;
    for (char before = 0; const char letter : condition) {
      if (std::exchange(before, letter) == '#' && letter == '|' && !quoted)
        return std::nullopt;  // a comment
      quoted = quoted != (letter == '|');
      if (!quoted) depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
      if (depth < 0 || letter == '\\' || (!quoted && (letter == '"' || letter == ';')))
        return std::nullopt;
    }
    if (depth != 0 || quoted) return std::nullopt;
    script += "(assert " + condition + ")\n";
  }
  std::vector<Z3_symbol> names;
  std::vector<Z3_func_decl> declarations;
  for (const Term& known : symbols) {
    declarations.push_back(declaration_of(known));
    names.push_back(Z3(get_decl_name)(context_, declarations.back()));
  }
  Z3_ast_vector parsed =
      Z3(parse_smtlib2_string)(context_, script.c_str(), 0, nullptr, nullptr, size_of(names),
                               names.data(), declarations.data());
  if (parsed == nullptr || Z3(get_error_code)(context_) != Z3_OK) return std::nullopt;
  Z3(ast_vector_inc_ref)(context_, parsed);  // for good, since it holds the terms
  std::vector<Term> terms;
  for (unsigned at = 0; at < Z3(ast_vector_size)(context_, parsed); ++at) {
    terms.emplace_back(context_, Z3(ast_vector_get)(context_, parsed, at));
    for (const Term& part : terms.back().parts()) {
      if (Z3(get_ast_kind)(context_, part.ast()) == Z3_QUANTIFIER_AST) return std::nullopt;
    }
  }
  return terms.size() == conditions.size() ? std::optional{terms} : std::nullopt;
}

std::string declaration(Term symbol) {
  constexpr std::array sorts{"Bool", "Int", "Real", "(Array Int Bool)", "(Array Int Int)"};
  return "(declare-const " + symbol.text() + ' ' +
         sorts.at(static_cast<std::size_t>(symbol.sort())) + ')';
}

}  // namespace unplait::smt
