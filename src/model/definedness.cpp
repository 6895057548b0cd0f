#include "model/definedness.hpp"

#include <unordered_map>

namespace unplait {
namespace {

class Definedness {
public:
  explicit Definedness(Expressions& table) : table_{table} {}

  ExprId of(ExprId id) {
    if (!table_[id].can_fail) return Expressions::truth;
    if (!known_.contains(id)) known_.emplace(id, compute(id));
    return known_.at(id);
  }

private:
  ExprId compute(ExprId id) {
    const Expr node = table_[id];
    const std::vector<ExprId> parts{table_.operands(id).begin(), table_.operands(id).end()};
    if (node.op == Op::undefined) return Expressions::falsity;
    if (node.op == Op::all || node.op == Op::any) return of_junction(node.op, parts);
    if (node.op == Op::if_then_else)
      return table_.all({of(parts[0]), table_.if_then_else(parts[0], of(parts[1]), of(parts[2]))});
    std::vector<ExprId> tests;
    tests.reserve(parts.size() + 1);
    for (const ExprId part : parts) tests.push_back(of(part));
    if (node.op == Op::divide || node.op == Op::remainder)
      tests.push_back(table_.as_condition(parts[1]));
    if (node.op == Op::shift_left || node.op == Op::shift_right)
      tests.push_back(is_up_to(parts[1], 62));
    if (node.op == Op::element) tests.push_back(is_up_to(parts[0], Value{node.length} - 1));
    return table_.all(tests);
  }

  /// By halves, so that a long junction does not become a deep expression.
  ExprId of_junction(Op op, std::span<const ExprId> parts) {
    if (parts.size() == 1) return of(parts[0]);
    const auto first = parts.first(parts.size() / 2);
    const ExprId rest = of_junction(op, parts.subspan(first.size()));
    if (rest == Expressions::truth) return of_junction(op, first);
    const ExprId decided =
        op == Op::any ? table_.any(first) : table_.logical_not(table_.all(first));
    return table_.all({of_junction(op, first), table_.any({decided, rest})});
  }

  ExprId is_up_to(ExprId id, Value most) {
    return table_.all({table_.less_equal(Expressions::falsity, id),
                       table_.less_equal(id, table_.constant(most))});
  }

  Expressions& table_;
  std::unordered_map<ExprId, ExprId> known_;
};

}  // namespace

ExprId definedness(Expressions& table, ExprId id) { return Definedness{table}.of(id); }

ExprId surely(Expressions& expressions, ExprId condition) {
  return expressions.all({definedness(expressions, condition), condition});
}

ExprId surely_ready(Expressions& expressions, const Action& action) {
  std::vector<ExprId> parties;
  parties.reserve(action.participants.size());
  for (const Participant& party : action.participants) {
    std::vector<ExprId> guards;
    guards.reserve(party.edges.size());
    for (const Edge& edge : party.edges) guards.push_back(surely(expressions, edge.guard));
    parties.push_back(expressions.any(guards));
  }
  return expressions.all(parties);
}

}  // namespace unplait
