#include "solver/smt/bits.hpp"

#include "solver/smt/library.hpp"

namespace unplait::smt {

std::optional<BitTerm> as_bits(Term term) {
  using enum BitTerm::Kind;
  Store& context = term.context();
  if (Z3(get_ast_kind)(context, term.ast()) != Z3_APP_AST) return std::nullopt;
  const std::vector<Term> operands = term.operands();
  const auto of_word = [&](BitTerm::Kind kind, Term word) -> std::optional<BitTerm> {
    constexpr unsigned widest = 62;
    const unsigned bits = Z3(get_bv_sort_size)(context, Z3(get_sort)(context, word.ast()));
    if (bits > widest) return std::nullopt;
    return BitTerm{kind, (Number{1} << bits) - 1};
  };
  switch (Z3(get_decl_kind)(context, Z3(get_app_decl)(context, Z3(to_app)(context, term.ast())))) {
    case Z3_OP_BAND: return of_word(conjunction, term);
    case Z3_OP_BOR: return of_word(disjunction, term);
    case Z3_OP_BXOR: return of_word(exclusive, term);
    case Z3_OP_INT2BV: return of_word(low_bits, term);
    case Z3_OP_BV2INT: return of_word(low_bits, operands[0]);
    case Z3_OP_SLT:
      return operands[1].value() == 0 ? of_word(is_negative, operands[0]) : std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace unplait::smt
