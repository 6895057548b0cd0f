// Lowers sets. A set is a condition for each value of its type, and a variable a Boolean for each.
//
// The witnesses of a set are those that keep it right about each element that is kept. So what
// works member by member needs no rule of its own, and a comparison is a `forall`.
#pragma once

#include "lang/plait/lowering.hpp"

namespace unplait::plait {

[[nodiscard]] Domain set_type(const Domain& members, Span span, Lowering& lowering);

/// `{a, b}`, and `{x in T: condition}`.
[[nodiscard]] Term listed_set(SyntaxId id, SortId expected, Lowering& lowering);
[[nodiscard]] Term filtered_set(SyntaxId id, Lowering& lowering);
/// For an operator whose first operand is that set.
[[nodiscard]] Term combine_sets(SyntaxId id, Term first, Lowering& lowering);
[[nodiscard]] Term choose_set(ExprId test, Term then, Term otherwise, Lowering& lowering);
[[nodiscard]] Term set_after(std::span<const Update> effect, Term set, Lowering& lowering);

/// For `x in s`.
[[nodiscard]] ExprId membership(SyntaxId id, Lowering& lowering);
[[nodiscard]] ExprId compare_sets(std::string_view symbol, Term left, Term right, Span span,
                                  Lowering& lowering);
[[nodiscard]] ExprId is_empty_set(Term set, Span span, Lowering& lowering);
[[nodiscard]] Term size_of_set(SyntaxId set, Lowering& lowering);
/// A run-time error if the set is empty.
[[nodiscard]] Term extreme_member(SyntaxId set, bool is_least, Lowering& lowering);

}  // namespace unplait::plait
