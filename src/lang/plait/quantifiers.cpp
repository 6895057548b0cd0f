// The quantifiers over infinite types; see aim.hpp and integers.hpp.
#include <fmt/core.h>

#include "lang/plait/grammar.hpp"
#include "lang/plait/integers.hpp"

namespace unplait::plait {
namespace {

/// For `f(x) == 3`, `f(x)` and `not f(x)`: the cell and its value.
std::optional<std::pair<ExprId, Value>> as_cell_test(ExprId test, const Expressions& expressions) {
  const Op op = expressions[test].op;
  const auto parts = expressions.operands(test);
  if (op == Op::logical_not) return std::pair{parts[0], Value{0}};
  if (op == Op::lookup) return std::pair{test, Value{1}};
  const auto value = op == Op::equal ? expressions.constant_value(parts[1]) : std::nullopt;
  if (!value) return std::nullopt;
  return std::pair{parts[0], *value};
}

/// If the test gives all cells of a function one value, makes that their initial value.
/// `argument` is that of any cell. Gives what is left to test.
ExprId start_function(ExprId test, ExprId argument, Lowering& lowering) {
  Expressions& expressions = lowering.expressions;
  const auto fixed = as_cell_test(test, expressions);
  if (!fixed || expressions[fixed->first].op != Op::lookup) return test;
  const auto parts = expressions.operands(fixed->first);
  if (expressions[parts[0]].op != Op::variable || parts[1] != argument) return test;
  const VariableId id = expressions[parts[0]].variable();
  if (std::ranges::count(lowering.system.lists, id, &List::items) > 0) return test;
  Variable& function = lowering.system.variables[id];
  if (!function.type.contains(fixed->second)) return Expressions::falsity;
  const Value wanted = expressions.functions().number_of({fixed->second});
  function.initial = function.initial.value_or(wanted);
  return function.initial == wanted ? Expressions::truth : Expressions::falsity;
}

}  // namespace

ExprId Lowering::sought(SyntaxId id, Aim aim) {
  chosen.clear();
  chooser_ = frame.self;
  chooser_.push_back(
      {expressions.constant(aim.means == Aim::Means::step ? Value{id.index()} : -1)});
  next_aim_ = aim;
  return condition(id);
}

void Lowering::vet_choice_before(ExprId later, bool all, Span span) {
  if (!aim_ || !aim_->needs_one(all) || aim_->may_fail || !expressions[later].can_fail) return;
  error(span,
        "this may be a run-time error, so it cannot follow a quantifier over an infinite type that "
        "could spare it");
}

ExprId Lowering::choose(const BoundInteger& bound, SyntaxId binder, const Domain& range) {
  // The instances of a guard share their parameters, but two agents may take part in one step.
  std::vector<Term> owner = chooser_;
  const bool is_of_step = aim_.value().means == Aim::Means::step;
  owner.push_back({bound.id});
  owner.push_back(
      {expressions.constant(is_of_step ? std::ssize(chosen) : std::ssize(system.variables))});
  const ExprId value =
      parameter(binder, name_of(tree()[tree().children(binder)[0]]), range, owner).id;
  chosen.push_back(expressions[value].variable());
  ++aims_used_;
  return value;
}

ExprId Lowering::over_integers(SyntaxId id, const Domain& range) {
  const auto parts = tree().children(id);
  const bool all = tree()[id].text == "forall";
  const BoundInteger bound{open_integers_, range, tree()[parts[0]].span, *this};
  const auto is_for = [&](Aim::Means means) { return aim_ && aim_->means == means; };
  const bool may_choose =
      (is_for(Aim::Means::step) || is_for(Aim::Means::search)) && aim_->needs_one(all);
  ExprId body;
  unlisted([&] {
    const auto mark = names.ledger.mark();
    names.ledger.add_loop({}, bound.span);
    ++open_integers_;
    bind(parts[0], {bound.id, number_sort}, [&] {
      if (may_choose || is_for(Aim::Means::trial)) next_aim_ = aim_;
      body = condition(parts[1]);
    });
    --open_integers_;
    names.ledger.quantify(mark, all);
  });
  // What every value must satisfy, for `forall` to be true or `exists` to be false.
  ExprId rule = all ? body : expressions.logical_not(body);
  if (is_for(Aim::Means::start) && !aim_->needs_one(all)) {
    std::vector<ExprId> tests = expressions.conjuncts(rule);
    const ExprId argument = within(bound.id, range, Fault::argument);
    for (ExprId& test : tests) test = start_function(test, argument, *this);
    rule = expressions.all(tests);
    ++aims_used_;
  }
  if (const auto broken = for_some(bound, expressions.logical_not(rule), *this))
    return all ? expressions.logical_not(*broken) : *broken;
  if (may_choose) return instance_of(body, bound, choose(bound, parts[0], range), *this);
  ++aims_used_;
  if (!is_for(Aim::Means::trial))
    error(bound.span,
          fmt::format("'{}' has infinitely many values here, and no search can choose one; bound "
                      "it, or use it only in linear comparisons{}",
                      name_of(tree()[tree().children(parts[0])[0]]),
                      is_for(Aim::Means::start) && !aim_->needs_one(all)
                          ? ", or give all cells of the function one value"
                          : ""));
  return Expressions::falsity;
}

}  // namespace unplait::plait
