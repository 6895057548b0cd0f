// Reads the parts of a term that `bitwise` has made.
#pragma once

#include "solver/smt/term.hpp"

namespace unplait::smt {

/// A word is read as a number without a sign.
struct BitTerm {
  enum class Kind : std::uint8_t {
    conjunction,
    disjunction,
    exclusive,
    low_bits,     ///< Of its operand.
    is_negative,  ///< The highest bit of its first operand is set.
  };

  Kind kind = Kind::low_bits;
  Number mask = 0;  ///< All the bits of the word.
};

/// Nothing for any other term, or a word of more than 62 bits.
[[nodiscard]] std::optional<BitTerm> as_bits(Term term);

}  // namespace unplait::smt
