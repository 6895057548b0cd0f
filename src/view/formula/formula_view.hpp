// Sees a system as terms for an SMT solver: a symbol for each variable, and a transition for each
// move. Integers are mathematical, so a proof does not depend on 64 bits being enough.
//
// Invariant: where `typing` holds, a transition is enabled for some values of its locals exactly if
// its move has a step that leads to a state. Checked by: DeduceDifferentialTest.
#pragma once

#include <unordered_map>

#include "analysis/moves.hpp"
#include "analysis/ranges.hpp"
#include "model/reads.hpp"
#include "model/semantics.hpp"
#include "solver/smt/solver.hpp"

namespace unplait::formula {

using smt::Term;

/// New values for some variables.
struct Valuation {
  VariableSet variables;
  std::vector<Term> symbols;
  std::vector<Term> values;

  [[nodiscard]] Term apply(Term term) const { return term.substitute(symbols, values); }
};

struct Transition {
  Move move;
  Term enabled;  ///< It leads to a state.
  Term failing;  ///< It is a run-time error.
  Valuation update;
  /// The action's parameters, and then, where the move leaves it open, each participant's edge.
  std::vector<Term> locals;
  VariableSet reads;  ///< Of `enabled` and the update.
};

class FormulaView {
public:
  FormulaView(const System& system, Context& context);

  [[nodiscard]] const System& system() const { return system_; }
  [[nodiscard]] smt::Terms& terms() { return terms_; }
  [[nodiscard]] Term symbol(VariableId id) const { return symbols_[id]; }
  [[nodiscard]] std::span<const Term> symbols() const { return {symbols_.begin(), symbols_.end()}; }
  [[nodiscard]] std::optional<VariableId> variable_of(Term term) const;
  [[nodiscard]] VariableSet variables_in(Term term) const;
  /// The parameters, and the symbols that are no variables.
  [[nodiscard]] std::vector<Term> locals_in(Term term) const;

  [[nodiscard]] Term in_type(const Type& type, Term value) const;
  /// These variables are within their types.
  [[nodiscard]] Term typing(const VariableSet& variables) const;
  /// What holds of every state: the types and the constraint.
  [[nodiscard]] Term typing() const { return typing_; }
  [[nodiscard]] Term initial() const { return initial_; }
  [[nodiscard]] Term satisfying(ExprId condition);
  /// The guard is true, or a run-time error.
  [[nodiscard]] Term not_false(ExprId guard);
  /// The value of an expression, as an integer, where it has one.
  [[nodiscard]] Term number(ExprId id);

  [[nodiscard]] const Table<MoveId, Move>& moves() const { return moves_; }
  /// Made on first use. Throws an Obstacle for arithmetic that the solver cannot express.
  [[nodiscard]] const Transition& transition(MoveId id);
  /// The moves that may change one of the variables, in order.
  [[nodiscard]] std::vector<MoveId> writers(const VariableSet& variables);
  /// The value that the move's guard demands of the variable, as far as its text shows.
  [[nodiscard]] std::optional<Value> source(MoveId id, VariableId variable) const;

  [[nodiscard]] Term constant(VariableId id, Value value) const;
  [[nodiscard]] Term has_value(VariableId id, Value value) const {
    return equal(symbols_[id], constant(id, value));
  }
  /// Every variable but the parameters.
  [[nodiscard]] Valuation valuation(const State& state) const;

private:
  struct Translated {
    Term value;
    Term fails;
  };
  class Translator;
  struct EdgeTerms;

  [[nodiscard]] Translated translate(ExprId id);
  [[nodiscard]] EdgeTerms translate(const Edge& edge);
  [[nodiscard]] Transition translate(const Move& move);

  const System& system_;
  smt::Terms terms_;
  Ranges ranges_;
  Table<VariableId, Term> symbols_;
  std::unordered_map<Term, VariableId> variables_;
  std::unordered_map<ExprId, Translated> translated_;
  Term typing_;
  Term initial_;
  Table<MoveId, Move> moves_;
  Table<MoveId, std::optional<Transition>> transitions_;
  Table<VariableId, std::vector<MoveId>> writers_;
};

/// Why the view cannot take the system, if it cannot.
[[nodiscard]] std::optional<std::string> why_no_formulas(const System& system);

[[nodiscard]] Term as_number(Term term);
[[nodiscard]] Term as_condition(Term term);

}  // namespace unplait::formula
