// Lowers the statements of one protocol to assignments.
//
// An `if` adds no edge. Where its condition is false, each assignment under it gives its variable
// the value that it would have had anyway.
#pragma once

#include "lang/plait/lowering.hpp"

namespace unplait::plait {

class StatementLowering {
public:
  /// Adds to `parameters` those that stand for an `any` in a large type.
  StatementLowering(Span span, std::vector<VariableId>& parameters, Lowering& lowering)
      : span_{span},
        parameters_{parameters},
        lowering_{lowering},
        expressions_{lowering.expressions} {}

  /// The guard holds before the first update of an edge.
  [[nodiscard]] Update lower(std::span<const StatementSyntax> statements, ExprId guard,
                             bool is_first);
  /// That two assignments of the last update give one cell different values.
  [[nodiscard]] ExprId conflict();
  /// Moves on to the next values for each `any` in a small type, if there are any left.
  bool next_choice();

private:
  /// An assignment as it was written: to a variable, to a function at an argument, or to a field.
  struct Written {
    ExprId variable;
    ExprId argument;
    ExprId value;  ///< Of a field, its digit.
    std::optional<Field> field;
    std::vector<ExprId> tests;
  };

  /// A variable, or a field of one.
  struct Place {
    Term whole;
    std::optional<Field> field;

    [[nodiscard]] SortId sort() const { return field ? field->domain.sort : whole.sort; }
  };

  void add_within(const StatementSyntax& statement, std::span<const Enclosure> around);
  void add_for_each(const StatementSyntax& statement, std::span<const Enclosure> around);
  void add_statement(const StatementSyntax& statement);
  void add_list_operation(SyntaxId call);
  void assign_set(Term target, const StatementSyntax& statement);
  void assign(const Place& place, Term value);
  void make_conditional(std::size_t from);
  void note_growth(ExprId items, ExprId length);
  Place place_of(SyntaxId target);
  ExprId any_value(SyntaxId written, const Place& place);
  ExprId disagreement(const Written& one, const Written& other);
  [[nodiscard]] bool names_a_definition(SyntaxId member) const;
  [[nodiscard]] bool has_argument(SyntaxId target, const std::string& name) const;
  [[nodiscard]] bool is_apart(const StatementSyntax& statement, const std::string& name) const;

  Span span_;
  std::vector<VariableId>& parameters_;
  Lowering& lowering_;
  Expressions& expressions_;
  ExprId guard_;
  bool is_first_ = true;
  Update update_;
  std::vector<ExprId> tests_;  // of the branches around the statement at hand
  std::size_t loops_ = 0;      // likewise
  std::vector<Written> written_;
  std::vector<ExprId> grown_;    // the length of a list, for each item that the edge has added
  std::vector<Domain> choices_;  // for each `any`, the values from the present one on
  std::size_t next_ = 0;
};

}  // namespace unplait::plait
