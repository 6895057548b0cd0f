// Lowers records. A record is one value of an enumeration, whose digits are its fields. So it can
// be an argument, an item of a list or a member of a set, and traces show its literal.
#pragma once

#include "lang/plait/lowering.hpp"

namespace unplait::plait {

[[nodiscard]] Domain record_type(SyntaxId id, Lowering& lowering);

/// Such as `{kind: ask, round: 1}`.
[[nodiscard]] Term record_of(SyntaxId id, SortId expected, Lowering& lowering);

/// For `record.field`.
[[nodiscard]] Term field_of(SyntaxId id, Lowering& lowering);

/// The field that `record.field` names in a record of that sort. Nothing after an error.
[[nodiscard]] std::optional<Field> field_named(SyntaxId id, SortId record, Lowering& lowering);

/// Counts from 0.
[[nodiscard]] ExprId digit_in(ExprId record, const Field& field, Expressions& expressions);
/// The digit that stands for the value, or a run-time error if there is none.
[[nodiscard]] ExprId digit_for(Term value, const Domain& domain, Lowering& lowering);
[[nodiscard]] ExprId with_digit(ExprId record, const Field& field, ExprId digit,
                                Expressions& expressions);

}  // namespace unplait::plait
