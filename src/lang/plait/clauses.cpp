#include "lang/plait/clauses.hpp"

#include <fmt/core.h>

#include "analysis/ranges.hpp"
#include "lang/plait/grammar.hpp"
#include "lang/plait/lists.hpp"
#include "model/updates.hpp"
#include "syntax/spelling.hpp"

namespace unplait::plait {
namespace {

constexpr Value most_values_of_any = 256;

class ClauseLowering {
public:
  ClauseLowering(const Clauses& clauses, const Update& arrival, Lowering& lowering)
      : clauses_{clauses},
        arrival_{arrival},
        lowering_{lowering},
        system_{lowering.system},
        expressions_{lowering.expressions} {}

  Alternatives run() {
    for (const auto& binding : lowering_.frame.bindings) {
      if (expressions_[binding.second.id].op == Op::variable)
        result_.parameters.push_back(expressions_[binding.second.id].variable());
    }
    lowering_.spend(edge_cost, clauses_.span);
    Clause common;
    WitnessLedger& ledger = lowering_.names.ledger;
    const auto mark = ledger.mark();
    // A pointer is tested before the step, so it must be read there.
    if (clauses_.effect.size() <= 1 && !clauses_.postcondition) ledger.listed = &pointers_;
    Witnesses guard;
    if (clauses_.guard) {
      common.precondition = lowering_.condition(*clauses_.guard);
      guard = ledger.take_operand(mark);
    }
    const bool has_parameters = !lowering_.frame.bindings.empty();
    const bool is_ruled_out =
        common.precondition == Expressions::falsity && has_parameters && !lowering_.has_faults();
    if (clauses_.trigger && !is_ruled_out) add_trigger(*clauses_.trigger, common);
    const Witnesses trigger = ledger.take(mark, false);
    Witnesses effect;
    for (bool more = !is_ruled_out; more; more = next_choice()) {
      add_edge(common);
      effect = effect | ledger.take(mark);
    }
    ledger.listed = nullptr;
    const Count read = trigger.exact() + keep_pointers_inside();
    result_.witnesses.truth =
        read + (guard.failure | (guard.of_true() + (effect.truth | effect.failure)));
    result_.witnesses.falsity =
        clauses_.postcondition
            ? Count::unbounded(clauses_.span, "a postcondition may rule out any choice")
            : read + guard.falsity + guard.safety;
    return std::move(result_);
  }

  /// The arguments as written may be outside their domains, just because the guard is false.
  Alternatives run_dead() {
    Clause clause;
    clause.precondition = Expressions::falsity;
    const auto event = lowering_.names.events.find(clauses_.trigger.value().name);
    if (event == lowering_.names.events.end()) return {};
    const auto& [trigger, domains] = event->second;
    clause.trigger = trigger;
    for (const Domain& domain : domains)
      clause.arguments.push_back(expressions_.constant(domain.min));
    return {{{Expressions::falsity,
              {},
              clauses_.span,
              system_.requirements.clauses.add(std::move(clause))}}};
  }

private:
  /// An assignment as it was written: to a variable, or to a function at an argument.
  struct Written {
    ExprId variable;
    ExprId argument;
    ExprId value;
  };

  /// Gives how many there are. In a proof, a step that reads `elsewhere` stands for none.
  Count keep_pointers_inside() {
    Count count;
    std::vector<ExprId> tests;
    for (const auto& [type, read] : pointers_) {
      const Value size = lowering_.names.symmetry.scalarsets[type].size;
      const ExprId test = expressions_.less_equal(read, expressions_.constant(size));
      if (std::ranges::count(tests, test) > 0) continue;
      tests.push_back(test);
      count = count + Count{type};
    }
    if (tests.empty() || !lowering_.names.has_elsewhere) return count;
    for (Edge& edge : result_.edges)
      edge.guard = expressions_.all({expressions_.all(tests), edge.guard});
    return count;
  }

  void add_trigger(const Head& head, Clause& clause) {
    const auto found = lowering_.names.events.find(head.name);
    if (found == lowering_.names.events.end())
      return lowering_.error(head.span,
                             unknown_name("event", head.name, names_in(lowering_.names.events)));
    const auto& [trigger, domains] = found->second;
    if (domains.size() != head.parameters.size())
      return lowering_.error(head.span, fmt::format("'{}' takes {} argument(s), not {}", head.name,
                                                    domains.size(), head.parameters.size()));
    clause.trigger = trigger;
    for (std::size_t at = 0; at < domains.size(); ++at) {
      const SyntaxId id = head.parameters[at];
      if (is_form(lowering_.tree()[id], ":"))
        return lowering_.error(lowering_.tree()[id].span,
                               "declare the parameter after the protocol's name");
      clause.arguments.push_back(lowering_.argument(id, domains[at]).id);
      keep_in_type(clause.arguments.back(), domains[at], clause);
    }
  }

  /// An event has no argument outside its type, so a protocol that waits for one does not apply.
  void keep_in_type(ExprId argument, const Domain& domain, Clause& clause) {
    const Expr node = expressions_[argument];
    Interval known{std::numeric_limits<Value>::min(), std::numeric_limits<Value>::max()};
    if (node.boolean) known = {0, 1};
    if (node.op == Op::variable) known = Interval::of(system_.variables[node.variable()].type);
    std::vector<ExprId> bounds;
    if (known.min < domain.min)
      bounds.push_back(expressions_.less_equal(expressions_.constant(domain.min), argument));
    if (known.max > domain.max)
      bounds.push_back(expressions_.less_equal(argument, expressions_.constant(domain.max)));
    if (expressions_.all(bounds) == Expressions::truth) return;
    // The guard may rely on the type, or be what lets the argument evaluate.
    std::vector<ExprId> tests = expressions_.conjuncts(clause.precondition);
    tests.insert(node.can_fail ? tests.end() : tests.begin(), bounds.begin(), bounds.end());
    clause.precondition = expressions_.all(tests);
  }

  bool next_choice() {
    next_ = 0;
    for (; !choices_.empty(); choices_.pop_back()) {
      if (choices_.back().min == choices_.back().max) continue;
      ++choices_.back().min;
      lowering_.spend(edge_cost, clauses_.span);
      return true;
    }
    return false;
  }

  ExprId any_value(SyntaxId place, Term target) {
    const bool in_function = expressions_[target.id].op == Op::lookup;
    const Variable& variable =
        system_
            .variables[expressions_[in_function ? expressions_.operands(target.id)[0] : target.id]
                           .variable()];
    Domain domain{variable.type.min, variable.type.max, target.sort, variable.type.finite()};
    if (const auto type = lowering_.names.sorts[target.sort].scalarset) {
      domain.max = lowering_.names.symmetry.scalarsets[*type].size;
      lowering_.names.ledger.add(Count{*type});
    }
    if (domain.finite && domain.max / 2 - domain.min / 2 < most_values_of_any / 2) {
      if (next_ == choices_.size()) choices_.push_back(domain);
      return expressions_.constant(choices_[next_++].min);
    }
    // Agents of one family may choose in the same step.
    const ExprId value =
        lowering_.parameter(place, "new(" + variable.name + ')', domain, lowering_.frame.self).id;
    system_.variables[expressions_[value].variable()].is_new_value = true;
    if (std::ranges::count(result_.parameters, expressions_[value].variable()) == 0)
      result_.parameters.push_back(expressions_[value].variable());
    return value;
  }

  void assign(Term target, ExprId value, Update& update) {
    if (target.sort == error_sort) return;
    if (expressions_[target.id].op != Op::lookup) {
      written_.push_back({target.id, Expressions::falsity, value});
      return update.push_back({target.id, value});
    }
    const Written cell{expressions_.operands(target.id)[0], expressions_.operands(target.id)[1],
                       value};
    written_.push_back(cell);
    const ExprId checked =
        lowering_.within(value, cell_domain(cell.variable, lowering_), Fault::value);
    update.push_back(
        {cell.variable, expressions_.store(value_so_far(update, cell.variable, expressions_),
                                           cell.argument, checked)});
  }

  /// Whether the target, or what it is a member of, has the name as an argument.
  [[nodiscard]] bool has_argument(SyntaxId target, const std::string& name) const {
    const SyntaxTree& tree = lowering_.tree();
    const SyntaxNode::Kind kind = tree[target].kind;
    if (kind != SyntaxNode::Kind::call && kind != SyntaxNode::Kind::member) return false;
    const auto parts = tree.children(target);
    const auto is_it = [&](SyntaxId id) { return is_name(tree[id]) && name_of(tree[id]) == name; };
    if (is_name(tree[parts[0]])) {
      const auto& globals = lowering_.names.globals;
      const Family* family = lowering_.frame.family;
      const std::string applied = name_of(tree[parts[0]]);
      const Symbols& symbols =
          family != nullptr && family->members.contains(applied) ? family->members : globals;
      const auto found = symbols.find(applied);
      if (found != symbols.end() && std::holds_alternative<Definition>(found->second)) return false;
    }
    return (kind == SyntaxNode::Kind::call && std::ranges::any_of(parts.subspan(1), is_it)) ||
           has_argument(parts[0], name);
  }

  void add_for_each(const StatementSyntax& statement, std::span<const SyntaxId> binders,
                    Update& update) {
    if (binders.empty()) return add_statement(statement, update);
    const SyntaxTree& tree = lowering_.tree();
    const auto mark = lowering_.names.ledger.mark();
    const std::string name = name_of(tree[tree.children(binders[0])[0]]);
    const auto hides_it = [&](SyntaxId inner) {
      return name_of(tree[tree.children(inner)[0]]) == name;
    };
    lowering_.unlisted([&] {
      lowering_.for_each(binders.first(1), [&](const std::vector<Term>& bound) {
        // The last write would win, and no element is the last.
        if (lowering_.names.sorts[bound[0].sort].scalarset &&
            (!has_argument(statement.target, name) ||
             std::ranges::any_of(binders.subspan(1), hides_it)))
          lowering_.error(tree[statement.target].span,
                          fmt::format("this must be a variable with '{}' as an argument, so that "
                                      "each value assigns its own",
                                      name));
        add_for_each(statement, binders.subspan(1), update);
      });
      lowering_.names.ledger.repeat(mark);
    });
  }

  void add_statement(const StatementSyntax& statement, Update& update) {
    if (statement.kind == StatementSyntax::Kind::list_operation) {
      const auto taken = change_list(statement.target, update, lowering_);
      if (!taken) return;
      const Term target = lowering_.target(taken->first);
      const Domain anything{std::numeric_limits<Value>::min(), std::numeric_limits<Value>::max(),
                            target.sort};
      return assign(
          target, lowering_.admit(taken->second, anything, lowering_.tree()[taken->first].span).id,
          update);
    }
    const Term target = lowering_.target(statement.target);
    if (statement.kind == StatementSyntax::Kind::assignment)
      return assign(target, lowering_.value(statement.value, target.sort).id, update);
    if (target.sort != error_sort) assign(target, any_value(statement.target, target), update);
  }

  /// That two of the written assignments give one cell different values.
  ExprId conflict() {
    const auto first = [&](const Written& written) { return expressions_[written.variable].value; };
    std::ranges::stable_sort(written_, {}, first);
    std::vector<ExprId> clashes;
    for (auto one = written_.begin(); one != written_.end(); ++one) {
      const Value end = first(*one) + std::max(expressions_[one->variable].length, 1U);
      for (auto other = one + 1; other != written_.end() && first(*other) < end; ++other) {
        lowering_.spend(1, clauses_.span);
        clashes.push_back(
            expressions_.all(std::array{same_variable(one->variable, other->variable, expressions_),
                                        expressions_.equal(one->argument, other->argument),
                                        expressions_.not_equal(one->value, other->value)}));
      }
    }
    written_.clear();
    return expressions_.any(clashes);
  }

  void add_edge(Clause clause) {
    Edge edge{clause.precondition, {}, clauses_.span};
    std::vector<Update> whole{arrival_};
    for (const auto& statements : clauses_.effect) {
      Update& update = edge.effect.emplace_back();
      for (const StatementSyntax& statement : statements)
        add_for_each(statement, statement.binders, update);
      const std::size_t earlier = edge.effect.size() - 1;
      clause.conflict = expressions_.any(std::array{
          clause.conflict, value_after(std::span{whole}.first(earlier), conflict(), expressions_)});
      whole.resize(earlier + 1);
      whole.back().insert(whole.back().end(), update.begin(), update.end());
    }
    if (clauses_.postcondition) {
      lowering_.frame.effect = &whole;
      std::vector<ExprId> tests = expressions_.conjuncts(edge.guard);
      tests.push_back(lowering_.condition(*clauses_.postcondition));
      edge.guard = expressions_.all(tests);
      lowering_.frame.effect = nullptr;
      clause.has_postcondition = true;
    }
    if (clause.trigger || clauses_.postcondition || clause.conflict != Expressions::falsity)
      edge.clause = system_.requirements.clauses.add(std::move(clause));
    result_.edges.push_back(std::move(edge));
  }

  const Clauses& clauses_;
  const Update& arrival_;
  Lowering& lowering_;
  System& system_;
  Expressions& expressions_;
  Alternatives result_;
  std::vector<Written> written_;
  std::vector<std::pair<ScalarsetId, ExprId>> pointers_;
  std::vector<Domain> choices_;  // for each `any`, the values from the present one on
  std::size_t next_ = 0;
};

}  // namespace

Alternatives lower_clauses(const Clauses& clauses, const Update& arrival, Lowering& lowering) {
  return ClauseLowering{clauses, arrival, lowering}.run();
}

Alternatives lower_dead_clauses(const Clauses& clauses, Lowering& lowering) {
  return ClauseLowering{clauses, Update{}, lowering}.run_dead();
}

}  // namespace unplait::plait
