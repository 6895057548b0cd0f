// Shows that a renaming maps a system, or a condition, onto itself.
//
// Invariant: the form of an expression under a renaming has, in the renamed state, the value that
// the expression has in the original one, and fails if that does. So a renaming that gives the same
// form as the identity is a symmetry. The converse need not hold.
//
// A constant does not say whether it is an element. So whatever is computed from a variable that
// holds one becomes a tree of cases on that variable, whose leaves are no elements any more.
// Operands, assignments, edges and actions are sorted wherever their order has no effect.
//
// Checked by: SymmetryDifferentialTest.
#pragma once

#include <functional>
#include <unordered_map>

#include "base/context.hpp"
#include "engine/explicit/renamings.hpp"

namespace unplait::search {

using Form = Id<struct FormTag>;

/// Its members throw an Obstacle once they have worked for too long in all.
class NormalForms {
public:
  NormalForms(const System& system, const Renamings& renamings, Context& context);

  /// Of the variables, the steps, and the initial and final states.
  [[nodiscard]] Form of_system(const Renaming& renaming);
  /// Of where each condition is satisfied.
  [[nodiscard]] Form of_conditions(std::span<const ExprId> conditions, const Renaming& renaming);

private:
  enum class Shape : std::uint8_t {
    constant,
    variable,
    failure,
    operation,   ///< Its value is the Op.
    branch,      ///< A variable, and a form for each of its values.
    table,       ///< An index, and a form for each from 0 on. Fails for any other.
    evaluation,  ///< True, unless its operand fails.
    tuple,
  };

  struct Node {
    Shape shape;
    Value value;
    std::vector<Form> operands;
    bool can_fail;
  };

  /// What is known of an expression's value, whatever the renaming.
  struct Origin {
    bool has_cases = true;
    bool reads_element = false;
    bool is_among_constants = true;
  };

  struct Junction;
  using Leaf = std::function<Form(Value)>;

  void start(const Renaming& renaming);
  Form make(Shape shape, Value value, std::vector<Form> operands = {});
  Form make_sorted(Shape shape, Value value, std::vector<Form> operands);
  Form constant(Value value) { return make(Shape::constant, value); }
  Form choice(ExprId condition, Form then, Form otherwise);
  Form place(VariableId id);
  /// Replaces the constants at the leaves of a tree of cases.
  Form bind(Form tree, const Leaf& leaf);

  Origin origin(ExprId id);
  Form form(ExprId id);
  Form compute_form(ExprId id);
  /// A tree whose leaves are constants and failures.
  Form cases(ExprId id);
  Form cases(VariableId id);
  Form compute_cases(ExprId id);
  Form calculation(ExprId id);
  Form value_of(VariableId id);
  /// What `member` gives for the variable that a `variable` or an `element` stands for.
  Form select(ExprId id, const std::function<Form(VariableId)>& member);

  /// In a test, failing is the same as being false.
  Form junction(Op op, std::span<const ExprId> operands, bool is_test);
  void gather(ExprId id, Junction& junction);
  Form joined(Junction& junction, bool is_test);
  Form test(ExprId id) { return junction(Op::all, {&id, 1}, true); }

  Form form(const Update& update);
  Form form(const Action& action);

  const System& system_;
  const Expressions& table_;
  Context& context_;
  Table<VariableId, const Cell*> cells_;
  Table<Form, Node> nodes_;
  IdSet<Form> index_;
  std::size_t work_ = 0;
  std::unordered_map<ExprId, Origin> origins_;

  Renaming renaming_;
  std::unordered_map<ExprId, Form> forms_;
  std::unordered_map<ExprId, Form> cases_;
};

}  // namespace unplait::search
