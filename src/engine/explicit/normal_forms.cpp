#include "engine/explicit/normal_forms.hpp"

#include <unordered_set>

#include "base/hash.hpp"
#include "model/errors.hpp"
#include "model/reads.hpp"
#include "view/stepper/layout.hpp"

namespace unplait::search {
namespace {

constexpr std::size_t most_work_on_forms = 10'000'000;
constexpr stepping::Word most_cases_of_a_number = 64;

bool is_commutative(Op op) {
  return op == Op::sum || op == Op::multiply || op == Op::bit_and || op == Op::bit_or ||
         op == Op::bit_xor || op == Op::equal;
}

bool gives_truth(Op op) {
  return op == Op::logical_not || op == Op::all || op == Op::any || op == Op::equal ||
         op == Op::less_equal;
}

/// Of an expression that `evaluation_of` made.
std::optional<ExprId> evaluated_by(ExprId id, const Expressions& table) {
  const auto operands = table.operands(id);
  if (table[id].op != Op::any || operands.size() != 2 || operands[1] != Expressions::truth)
    return std::nullopt;
  return operands[0];
}

}  // namespace

/// The operands of nested conjunctions, or disjunctions, in the order of their evaluation.
struct NormalForms::Junction {
  /// Neighbours of one of the first two kinds commute.
  enum class Kind : std::uint8_t { never_fails, never_decides, other };

  Op op;
  std::vector<std::pair<Kind, Form>> operands;
  std::unordered_set<ExprId> seen;
  std::unordered_set<ExprId> evaluated;  ///< Had these failed, evaluation would have ended.
};

NormalForms::NormalForms(const System& system, const Renamings& renamings, Context& context)
    : system_{system},
      table_{system.expressions},
      context_{context},
      cells_(system.variables.size()) {
  for (const Cell& cell : renamings.cells()) cells_[cell.id] = &cell;
}

void NormalForms::start(const Renaming& renaming) {
  renaming_ = renaming;
  work_ += renaming.size();
  forms_ = {};
  cases_ = {};
}

Form NormalForms::make(Shape shape, Value value, std::vector<Form> operands) {
  context_.poll();
  work_ += 1 + operands.size();
  if (work_ > most_work_on_forms) throw Obstacle{"the model is too large to check its symmetry"};
  bool can_fail = shape == Shape::failure || shape == Shape::table;
  if (shape == Shape::operation) {
    const auto op = static_cast<Op>(value);
    if (op == Op::divide || op == Op::remainder || op == Op::shift_left || op == Op::shift_right) {
      const Node& right = nodes_[operands[1]];
      can_fail = right.shape != Shape::constant || !apply(op, 0, right.value);
    }
  }
  std::uint64_t hash = hash_next(static_cast<std::uint64_t>(shape) << 56, value);
  for (const Form operand : operands) {
    hash = hash_next(hash, operand.index());
    can_fail = can_fail || nodes_[operand].can_fail;
  }
  const Form fresh{nodes_.size()};
  const Form found = index_.intern(hash, fresh, [&](Form other) {
    const Node& known = nodes_[other];
    return known.shape == shape && known.value == value && known.operands == operands;
  });
  if (found == fresh) nodes_.add({shape, value, std::move(operands), can_fail});
  return found;
}

Form NormalForms::make_sorted(Shape shape, Value value, std::vector<Form> operands) {
  std::ranges::sort(operands);
  return make(shape, value, std::move(operands));
}

Form NormalForms::choice(ExprId condition, Form then, Form otherwise) {
  return make(Shape::operation, static_cast<Value>(Op::if_then_else),
              {form(condition), then, otherwise});
}

Form NormalForms::place(VariableId id) {
  return make(Shape::variable, (cells_[id] != nullptr ? cells_[id]->moved(renaming_) : id).index());
}

Form NormalForms::bind(Form tree, const Leaf& leaf) {
  std::unordered_map<Form, Form> done;
  const auto walk = [&](const auto& self, Form at) -> Form {
    if (const auto known = done.find(at); known != done.end()) return known->second;
    Node node = nodes_[at];
    for (std::size_t next = 1; next < node.operands.size(); ++next)
      node.operands[next] = self(self, node.operands[next]);
    const Form result = node.shape == Shape::constant
                            ? leaf(node.value)
                            : make(node.shape, node.value, std::move(node.operands));
    return done[at] = result;
  };
  return walk(walk, tree);
}

NormalForms::Origin NormalForms::origin(ExprId id) {
  if (const auto known = origins_.find(id); known != origins_.end()) return known->second;
  const Expr& node = table_[id];
  const auto operands = table_.operands(id);
  Origin result;
  if (node.op == Op::variable || node.op == Op::element) {
    const Cell* cell = cells_[node.variable()];
    const Type& type = system_.variables[node.variable()].type;
    result.reads_element = cell != nullptr && cell->held > 0;
    result.has_cases =
        (result.reads_element || stepping::distance(Interval::of(type)) < most_cases_of_a_number) &&
        (operands.empty() || origin(operands[0]).has_cases);
    result.is_among_constants = false;
  } else if (!gives_truth(node.op)) {
    const bool chooses = node.op == Op::if_then_else;
    for (const ExprId operand : operands.subspan(chooses ? 1 : 0)) {
      const Origin part = origin(operand);
      result = {result.has_cases && part.has_cases, result.reads_element || part.reads_element,
                chooses && result.is_among_constants && part.is_among_constants};
    }
  }
  return origins_[id] = result;
}

Form NormalForms::form(ExprId id) {
  if (const auto known = forms_.find(id); known != forms_.end()) return known->second;
  const Form result = compute_form(id);
  return forms_[id] = result;
}

Form NormalForms::compute_form(ExprId id) {
  const Expr& node = table_[id];
  const auto operands = table_.operands(id);
  if (const auto evaluated = evaluated_by(id, table_)) {
    const Form operand = form(*evaluated);
    return nodes_[operand].can_fail ? make(Shape::evaluation, 0, {operand}) : constant(1);
  }
  switch (node.op) {
    case Op::constant: return constant(node.value);
    case Op::undefined: return make(Shape::failure, 0);
    case Op::variable:
    case Op::element: return select(id, [&](VariableId member) { return value_of(member); });
    case Op::all:
    case Op::any: return junction(node.op, operands, false);
    case Op::equal:
    case Op::less_equal: {
      const Origin left = origin(operands[0]);
      const Origin right = origin(operands[1]);
      const bool may_compare_elements = left.reads_element || right.reads_element ||
                                        (left.is_among_constants && right.is_among_constants &&
                                         !gives_truth(table_[operands[0]].op));
      if (left.has_cases && right.has_cases && may_compare_elements) return calculation(id);
      break;
    }
    default: break;
  }
  std::vector<Form> parts;
  parts.reserve(operands.size());
  for (const ExprId operand : operands) parts.push_back(form(operand));
  if (is_commutative(node.op)) std::ranges::sort(parts);
  return make(Shape::operation, static_cast<Value>(node.op), std::move(parts));
}

Form NormalForms::cases(ExprId id) {
  if (const auto known = cases_.find(id); known != cases_.end()) return known->second;
  const Form result = compute_cases(id);
  return cases_[id] = result;
}

Form NormalForms::cases(VariableId id) {
  const Type& type = system_.variables[id].type;
  const stepping::Word last = stepping::distance(Interval::of(type));
  if (last >= most_work_on_forms) throw Obstacle{"a variable has too many values for cases"};
  std::vector<Form> operands(last + 2, place(id));
  for (stepping::Word offset = 0; offset <= last; ++offset) {
    const Value value = type.min + static_cast<Value>(offset);
    const Value renamed = cells_[id] != nullptr ? cells_[id]->renamed(value, renaming_) : value;
    operands[renamed - type.min + 1] = constant(value);
  }
  return make(Shape::branch, type.min, std::move(operands));
}

Form NormalForms::compute_cases(ExprId id) {
  const Op op = table_[id].op;
  const auto operands = table_.operands(id);
  if (op == Op::constant || op == Op::undefined) return form(id);
  if (gives_truth(op)) return choice(id, constant(1), constant(0));
  if (op == Op::variable || op == Op::element) {
    if (op == Op::element && !origin(operands[0]).has_cases)
      throw Obstacle{"an index has too many values for cases"};
    return select(id, [&](VariableId member) { return cases(member); });
  }
  if (op != Op::if_then_else) return calculation(id);
  const Form then = cases(operands[1]);
  return choice(operands[0], then, cases(operands[2]));
}

Form NormalForms::calculation(ExprId id) {
  const Op op = table_[id].op;
  const auto operands = table_.operands(id);
  Form result = cases(operands[0]);
  if (op == Op::negate)
    return bind(result, [&](Value value) { return constant(checked_multiply(value, -1)); });
  for (const ExprId operand : operands.subspan(1)) {
    result = bind(result, [&](Value left) {
      return bind(cases(operand), [&](Value right) {
        const auto value = op == Op::sum ? checked_add(left, right) : apply(op, left, right);
        return value ? constant(*value) : make(Shape::failure, 0);
      });
    });
  }
  return result;
}

Form NormalForms::value_of(VariableId id) {
  return cells_[id] != nullptr && cells_[id]->held > 0 ? cases(id) : place(id);
}

Form NormalForms::select(ExprId id, const std::function<Form(VariableId)>& member) {
  if (table_[id].op == Op::variable) return member(table_[id].variable());
  const IdRange<VariableId> run = run_of(table_[id]);
  const ExprId index = table_.operands(id)[0];
  if (origin(index).has_cases) {
    return bind(cases(index), [&](Value at) {
      return static_cast<std::size_t>(at) < run.size() ? member(run[at]) : make(Shape::failure, 0);
    });
  }
  std::vector<Form> operands{form(index)};
  for (const VariableId one : run) operands.push_back(member(one));
  return make(Shape::table, 0, std::move(operands));
}

Form NormalForms::junction(Op op, std::span<const ExprId> operands, bool is_test) {
  Junction gathered{op};
  for (const ExprId operand : operands) gather(operand, gathered);
  return joined(gathered, is_test);
}

/// A quantifier over elements evaluates all its instances first, so that their order has no effect.
void NormalForms::gather(ExprId id, Junction& junction) {
  using enum Junction::Kind;
  if (!junction.seen.insert(id).second) return;
  const Op op = table_[id].op;
  const auto operands = table_.operands(id);
  const auto is_safe = [&](ExprId one) {
    return junction.evaluated.contains(one) || !nodes_[form(one)].can_fail;
  };
  const auto evaluated = junction.op == Op::all ? evaluated_by(id, table_) : std::nullopt;
  if (evaluated) {
    junction.evaluated.insert(*evaluated);
    junction.operands.emplace_back(never_decides, form(id));
  } else if (op == junction.op && !junction.evaluated.contains(id)) {
    for (const ExprId operand : operands) gather(operand, junction);
  } else if (is_safe(id)) {
    junction.operands.emplace_back(never_fails, form(id));
  } else if (op == Op::any && std::ranges::all_of(operands, is_safe)) {
    Junction inner{op};
    for (const ExprId operand : operands) inner.operands.emplace_back(never_fails, form(operand));
    junction.operands.emplace_back(never_fails, joined(inner, false));
  } else {
    junction.operands.emplace_back(other, form(id));
  }
}

Form NormalForms::joined(Junction& junction, bool is_test) {
  using enum Junction::Kind;
  const Form neutral = constant(junction.op == Op::all ? 1 : 0);
  const Form decisive = constant(junction.op == Op::all ? 0 : 1);
  auto& operands = junction.operands;
  std::erase_if(operands, [&](const auto& one) { return one.second == neutral; });
  std::vector<Form> parts;
  for (std::size_t at = 0; at < operands.size();) {
    const Junction::Kind kind = operands[at].first;
    std::vector<Form> run{operands[at++].second};
    while (at < operands.size() && (is_test || (kind != other && operands[at].first == kind)))
      run.push_back(operands[at++].second);
    if (std::ranges::count(run, decisive) > 0) {
      if (parts.empty()) return decisive;
      parts.push_back(decisive);
      break;
    }
    std::ranges::sort(run);
    parts.insert(parts.end(), run.begin(), run.end());
  }
  if (parts.empty()) return neutral;
  return make(Shape::operation, static_cast<Value>(junction.op), std::move(parts));
}

/// The last write wins, so each assignment has a rank above those before it that it may overwrite.
Form NormalForms::form(const Update& update) {
  std::unordered_map<VariableId, Value> ranks;
  std::vector<Form> assignments;
  for (const Assignment& assignment : update) {
    std::vector<VariableId> written;
    const Form target = select(assignment.target, [&](VariableId member) {
      written.push_back(member);
      return place(member);
    });
    const auto holder = [&](VariableId id) {
      return cells_[id] != nullptr && cells_[id]->held > 0 ? cells_[id] : nullptr;
    };
    const Cell* cell = written.empty() ? nullptr : holder(written[0]);
    Value rank = 0;
    for (const VariableId id : written) {
      rank = std::max(rank, ranks[id]);
      if ((holder(id) == nullptr) != (cell == nullptr) ||
          (cell != nullptr && holder(id)->first_held != cell->first_held))
        throw Obstacle{"an array mixes elements with other values"};
    }
    for (const VariableId id : written) ranks[id] = rank + 1;
    const auto rename = [&](Value value) { return constant(cell->renamed(value, renaming_)); };
    const Form value =
        cell != nullptr ? bind(cases(assignment.value), rename) : form(assignment.value);
    assignments.push_back(make(Shape::tuple, rank, {target, value}));
  }
  return make_sorted(Shape::tuple, 0, std::move(assignments));
}

Form NormalForms::form(const Action& action) {
  std::vector<Form> participants;
  for (const Participant& participant : action.participants) {
    std::vector<Form> edges;
    for (const Edge& edge : participant.edges) {
      std::vector<Form> parts{junction(Op::all, {&edge.guard, 1}, false)};
      for (const Update& update : edge.effect) parts.push_back(form(update));
      edges.push_back(make(Shape::tuple, is_failed_assert(table_, edge) ? 1 : 0, std::move(parts)));
    }
    participants.push_back(make_sorted(Shape::tuple, 0, std::move(edges)));
  }
  const Value kind = 2 * static_cast<Value>(action.control) + (action.is_free_change ? 1 : 0);
  return make_sorted(Shape::tuple, kind, std::move(participants));
}

Form NormalForms::of_system(const Renaming& renaming) {
  start(renaming);
  std::vector<Form> variables;
  for (const Cell* cell : cells_) {
    if (cell == nullptr) continue;
    const Variable& variable = system_.variables[cell->id];
    std::vector<Form> parts{place(cell->id), constant(variable.type.min),
                            constant(variable.type.max)};
    if (variable.initial) parts.push_back(constant(cell->renamed(*variable.initial, renaming)));
    variables.push_back(make(Shape::tuple, static_cast<Value>(variable.role), std::move(parts)));
  }
  std::vector<Form> actions;
  actions.reserve(system_.actions.size());
  for (const Action& action : system_.actions) actions.push_back(form(action));
  return make(Shape::tuple, 0,
              {make_sorted(Shape::tuple, 0, std::move(variables)),
               make_sorted(Shape::tuple, 0, std::move(actions)), test(system_.initial),
               test(system_.constraint), test(system_.final)});
}

Form NormalForms::of_conditions(std::span<const ExprId> conditions, const Renaming& renaming) {
  start(renaming);
  std::vector<Form> parts;
  parts.reserve(conditions.size());
  for (const ExprId condition : conditions) parts.push_back(test(condition));
  return make(Shape::tuple, 0, std::move(parts));
}

}  // namespace unplait::search
