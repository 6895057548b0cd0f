#include "lang/promela/claims.hpp"

#include "lang/promela/monitors.hpp"
#include "lang/promela/terms.hpp"
#include "lang/promela/words.hpp"
#include "model/formula_builder.hpp"
#include "question/traits.hpp"
#include "syntax/guarded_automaton.hpp"
#include "syntax/nodes.hpp"

namespace unplait::promela {
namespace {

FormulaId formula_of(const SyntaxTree& tree, SyntaxId id, Terms& terms, const Expressions& table,
                     FormulaBuilder& builder) {
  using enum Formula::Kind;
  static const std::map<std::string_view, Formula::Kind> kinds{
      {"!", negation}, {"[]", always},    {"<>", eventually},  {"X", next},        {"U", until},
      {"V", release},  {"W", weak_until}, {"&&", conjunction}, {"||", disjunction}};
  const std::string_view symbol = tree[id].text;
  const bool implies = tree[id].kind == SyntaxNode::Kind::infix && symbol.ends_with("->");
  if (!has_node(tree, id, is_temporal) || !(implies || kinds.contains(symbol)))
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
    const bool acts = statement.kind == assignment || statement.kind == fill ||
                      statement.kind == send || statement.kind == receive ||
                      statement.kind == run || statement.kind == set_priority;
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

/// Lets the formula, of LTL or of CTL, hold wherever the condition does at the start.
template <class Logic>
void exempt(Logic& formula, ExprId condition) {
  const FormulaId root = formula.root();
  const FormulaId atom = formula.nodes.add({.atom = condition});
  formula.nodes.add({.kind = Logic::Kind::disjunction, .operands = {atom, root}});
}

/// The same for an automaton of the bad runs, and a condition that never changes.
bool exempt(Automaton& automaton, ExprId condition) {
  if (automaton.atoms.size() == Automaton::max_atoms) return false;
  for (auto& edges : automaton.edges) {
    for (Automaton::Edge& edge : edges) edge.negative |= Letter{1} << automaton.atoms.size();
  }
  automaton.atoms.push_back(condition);
  return true;
}

/// Such a label counts in SPIN, but no state of ours shows it.
bool accepts_within(Hold hold, const Family& family) {
  const auto& locations = family.flow.locations;
  return std::ranges::any_of(locations, [&](const Location& location) {
    return std::ranges::any_of(location.transitions, [&](const Transition& transition) {
      return transition.hold == hold && locations[transition.target].is_accepting;
    });
  });
}

Question acceptance(ExprId accepts, const World& world, System& system) {
  using enum Formula::Kind;
  const bool may_never_end = system.transient != Expressions::falsity;
  for (const Family& family : world.families) {
    if (accepts_within(Hold::atomic, family) ||
        (may_never_end && accepts_within(Hold::d_step, family)))
      return Unsupported{"an accept label lies within an atomic sequence"};
  }
  FormulaBuilder builder;
  const FormulaId elsewhere =
      builder.condition(system.expressions, system.expressions.logical_not(accepts));
  builder.apply(eventually, {builder.apply(always, {elsewhere})});
  return Ltl{builder.take()};
}

/// An atomic sequence that never ends makes no progress, even if it starts at such a label.
Question progress(ExprId progresses, ExprId transient, const Expressions& table) {
  using enum Formula::Kind;
  FormulaBuilder builder;
  const FormulaId recurs =
      builder.apply(always, {builder.apply(eventually, {builder.condition(table, progresses)})});
  if (transient != Expressions::falsity)
    builder.apply(conjunction, {recurs, builder.negation(builder.atom(transient))});
  return Ltl{builder.take()};
}

}  // namespace

bool has_claims(const Program& program, const std::vector<Family>& families) {
  const auto is_process = [](const Claimed& claim) { return !claim.events; };
  return std::ranges::any_of(program.claims, is_process) ||
         std::ranges::any_of(families, [](const Family& family) {
           return std::ranges::any_of(family.flow.locations, &Location::is_progress);
         });
}

Question on_runs(bool with_claim, Question question, const World& world, Expressions& table) {
  if (table[world.claim].op != Op::variable) return question;
  const ExprId others = with_claim ? table.logical_not(world.claim) : world.claim;
  if (pass_over(others, question, table)) return question;
  if (auto* branching = std::get_if<Ctl>(&question)) {
    exempt(*branching, others);
  } else if (auto* temporal = std::get_if<Ltl>(&question)) {
    if (auto* formula = std::get_if<Formula>(&temporal->specification)) {
      exempt(*formula, others);
    } else if (!exempt(std::get<Automaton>(temporal->specification), others)) {
      return Unsupported{"the automaton has too many atoms"};
    }
  } else if (!is_one_of<DeadlockFree, Assertions, Unsupported>(question)) {
    return Unsupported{"a claim changes _nr_pr, so ask this question in a run without one"};
  }
  return question;
}

Question question_of(const Claimed& claim, const World& world, System& system,
                     Diagnostics& diagnostics) {
  Terms terms{world, system, diagnostics};
  terms.count_claim(true);
  if (claim.never)
    return NeverClaim{*claim.never, terms, system.expressions, diagnostics}.question();
  FormulaBuilder builder;
  formula_of(world.program->tree, claim.formula.value(), terms, system.expressions, builder);
  return Ltl{builder.take()};
}

void add_properties(const World& world, const Offers& offers, ExprId stuck, Task& task,
                    Diagnostics& diagnostics) {
  Expressions& table = task.system.expressions;
  for (const Claimed& claim : world.program->claims) {
    if (claim.file) continue;
    Question question = claim.events ? question_on_events(claim, world, offers, stuck, task.system)
                                     : question_of(claim, world, task.system, diagnostics);
    task.properties.add(
        {claim.name, on_runs(!claim.events, std::move(question), world, table), claim.span});
  }
  const auto add = [&](std::string name, Question question) {
    while (std::ranges::count(task.properties, name, &Property::name) > 0) name += "_labels";
    task.properties.add({std::move(name), std::move(question)});
  };
  const ExprId transient = task.system.transient;
  if (const ExprId accepts = some_process_at(&Location::is_accepting, world, table);
      accepts != Expressions::falsity)
    add("acceptance", on_runs(false, acceptance(accepts, world, task.system), world, table));
  if (const ExprId progresses = some_process_at(&Location::is_progress, world, table);
      progresses != Expressions::falsity)
    add("progress",
        on_runs(true, progress(table.any({progresses, stuck}), transient, table), world, table));
}

}  // namespace unplait::promela
