#include "lang/promela/claims.hpp"

#include <fmt/core.h>

#include "lang/promela/terms.hpp"
#include "lang/promela/words.hpp"
#include "model/formula_builder.hpp"
#include "syntax/guarded_automaton.hpp"

namespace unplait::promela {
namespace {

bool has_temporal_part(const SyntaxTree& tree, SyntaxId id) {
  return is_temporal(tree[id]) || std::ranges::any_of(tree.children(id), [&](SyntaxId child) {
           return has_temporal_part(tree, child);
         });
}

FormulaId formula_of(const SyntaxTree& tree, SyntaxId id, Terms& terms, const Expressions& table,
                     FormulaBuilder& builder) {
  using enum Formula::Kind;
  static const std::map<std::string_view, Formula::Kind> kinds{
      {"!", negation}, {"[]", always},    {"<>", eventually},  {"X", next},        {"U", until},
      {"V", release},  {"W", weak_until}, {"&&", conjunction}, {"||", disjunction}};
  const std::string_view symbol = tree[id].text;
  const bool implies = tree[id].kind == SyntaxNode::Kind::infix && symbol.ends_with("->");
  if (!has_temporal_part(tree, id) || !(implies || kinds.contains(symbol)))
    return builder.condition(table, terms.value(id));
  const auto parts = tree.children(id);
  FormulaId result = formula_of(tree, parts[0], terms, table, builder);
  if (parts.size() == 1) return builder.apply(kinds.at(symbol), {result});
  for (const SyntaxId part : parts.subspan(1)) {
    const FormulaId right = formula_of(tree, part, terms, table, builder);
    if (implies)
      result =
          symbol == "->" ? builder.implication(result, right) : builder.equivalence(result, right);
    if (!implies) result = builder.apply(kinds.at(symbol), {result, right});
  }
  return result;
}

/// A claim that ends, or whose assertion fails, accepts whatever follows.
class NeverClaim {
public:
  NeverClaim(const Proctype& claim, Terms& terms, Expressions& table, Diagnostics& diagnostics)
      : flow_{flow_of(claim, {}, diagnostics)},
        terms_{terms},
        table_{table},
        diagnostics_{diagnostics} {}

  Question question() {
    for (std::size_t at = Flow::ended + 1; at < flow_.locations.size(); ++at)
      follow(at, at, Expressions::truth, 0);
    add(Flow::ended, Flow::ended, Expressions::truth);
    Automaton automaton{.initial = {AutomatonStateId{flow_.start}}, .acceptance_sets = 1};
    automaton.edges.resize(flow_.locations.size());
    try {
      add_guarded_edges(automaton, edges_, table_);
    } catch (const Obstacle& obstacle) {
      return Unsupported{obstacle.what()};
    }
    return Ltl{std::move(automaton)};
  }

private:
  void add(std::size_t source, std::size_t target, ExprId guard) {
    const bool accepting = source == Flow::ended || flow_.locations[source].is_accepting;
    edges_.push_back(
        {AutomatonStateId{source}, AutomatonStateId{target}, guard, accepting ? 1U : 0U});
  }

  ExprId guard_of(const Statement& statement) {
    using enum Statement::Kind;
    if (statement.kind == condition && !statement.terms.empty())
      return terms_.value(statement.terms[0]);
    const bool acts = statement.kind == assignment || statement.kind == send ||
                      statement.kind == receive || statement.kind == run ||
                      statement.kind == set_priority;
    if (acts)
      diagnostics_.fail(statement.span, "a statement with an effect is not supported in a claim");
    return Expressions::truth;
  }

  /// The statements of an atomic sequence all read one state. Gives whether some is executable.
  ExprId follow(std::size_t source, std::size_t at, ExprId so_far, std::size_t depth) {
    std::vector<ExprId> executable;
    for (const Transition& transition : flow_.locations[at].transitions) {
      const Statement& statement = *transition.statement;
      if (depth > max_nesting || edges_.size() > max_words / 10)
        diagnostics_.fail(statement.span,
                          "an atomic sequence of a claim is too long, or has a loop");
      std::vector<ExprId> tests{so_far};
      for (const std::size_t other : transition.yields)
        tests.push_back(table_.logical_not(executable[other]));
      tests.push_back(executable.emplace_back(guard_of(statement)));
      const ExprId guard = table_.all(tests);
      if (statement.kind == Statement::Kind::assertion)
        add(source, Flow::ended,
            table_.all({guard, table_.logical_not(terms_.value(statement.terms[0]))}));
      const ExprId goes_on = transition.hold == Hold::nothing
                                 ? Expressions::falsity
                                 : follow(source, transition.target, guard, depth + 1);
      add(source, transition.target, table_.all({guard, table_.logical_not(goes_on)}));
    }
    return table_.any(executable);
  }

  Flow flow_;
  Terms& terms_;
  Expressions& table_;
  Diagnostics& diagnostics_;
  std::vector<GuardedEdge> edges_;
};

/// Such a label counts in SPIN, but no state of ours shows it.
bool accepts_within_atomic(const Family& family) {
  const auto& locations = family.flow.locations;
  return std::ranges::any_of(locations, [&](const Location& location) {
    return std::ranges::any_of(location.transitions, [&](const Transition& transition) {
      return transition.hold == Hold::atomic && locations[transition.target].is_accepting;
    });
  });
}

}  // namespace

void add_properties(const World& world, ExprId stuck, Task& task, Diagnostics& diagnostics) {
  Expressions& table = task.system.expressions;
  Terms terms{world, task.system, diagnostics};
  for (const Claimed& claim : world.program->claims) {
    Question question = Unsupported{"assertions about traces are not supported"};
    if (claim.never) question = NeverClaim{*claim.never, terms, table, diagnostics}.question();
    if (claim.formula) {
      FormulaBuilder builder;
      formula_of(world.program->tree, *claim.formula, terms, table, builder);
      question = Ltl{builder.take()};
    }
    task.properties.add({claim.name, std::move(question), claim.span});
  }
  const auto add = [&](std::string name, Formula::Kind outer, Formula::Kind inner,
                       ExprId condition) {
    while (std::ranges::count(task.properties, name, &Property::name) > 0) name += "_labels";
    FormulaBuilder builder;
    builder.apply(outer, {builder.apply(inner, {builder.condition(table, condition)})});
    return task.properties.add({std::move(name), Ltl{builder.take()}});
  };
  using enum Formula::Kind;
  if (const ExprId accepts = some_process_at(&Location::is_accepting, world, table);
      accepts != Expressions::falsity) {
    const PropertyId id = add("acceptance", eventually, always, table.logical_not(accepts));
    if (std::ranges::any_of(world.families, accepts_within_atomic))
      task.properties[id].question = Unsupported{"an accept label lies within an atomic sequence"};
  }
  if (const ExprId progresses = some_process_at(&Location::is_progress, world, table);
      progresses != Expressions::falsity)
    add("progress", always, eventually, table.any({progresses, stuck}));
}

}  // namespace unplait::promela
