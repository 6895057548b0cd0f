#include "view/formula/formula_view.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/sorted.hpp"

namespace unplait::formula {
namespace {

/// The prefix keeps a name apart from SMT-LIB's own. Bars cannot quote every character.
std::string symbol_name(const Variable& variable, VariableId id, std::set<std::string>& taken) {
  std::string name = "$" + variable.name;
  std::erase_if(name, [](char letter) {
    return letter < ' ' || letter > '~' || letter == '|' || letter == '\\';
  });
  while (!taken.insert(name).second) name += fmt::format("@{}", id.index());
  return name;
}

smt::Sort sort_of(const Variable& variable) {
  const bool boolean = variable.type.kind == Type::Kind::boolean;
  if (variable.is_function) return boolean ? smt::Sort::booleans : smt::Sort::integers;
  return boolean ? smt::Sort::boolean : smt::Sort::integer;
}

}  // namespace

std::optional<std::string> why_no_formulas(const System& system) {
  constexpr std::size_t most_variables = 200'000;
  if (system.variables.size() <= most_variables) return std::nullopt;
  return fmt::format("the solver takes at most {} variables", most_variables);
}

FormulaView::FormulaView(const System& system, Context& context)
    : system_{system},
      terms_{context},
      ranges_{system},
      moves_{moves_of(system)},
      transitions_(moves_.size()) {
  if (const auto reason = why_no_formulas(system)) throw Obstacle{*reason};
  std::set<std::string> taken;
  VariableSet all;
  std::vector<Term> starts;
  for (const VariableId id : system.variables.ids()) {
    const Variable& variable = system.variables[id];
    symbols_.add(terms_.symbol(symbol_name(variable, id, taken), sort_of(variable)));
    variables_.emplace(symbols_[id], id);
    all.push_back(id);
    if (variable.initial && variable.role != Role::parameter)
      starts.push_back(has_value(id, *variable.initial));
  }
  typing_ = typing(all) && satisfying(system.constraint);
  initial_ = terms_.all(starts) && satisfying(system.initial);
}

std::optional<VariableId> FormulaView::variable_of(Term term) const {
  const auto found = variables_.find(term);
  return found == variables_.end() ? std::nullopt : std::optional{found->second};
}

VariableSet FormulaView::variables_in(Term term) const {
  VariableSet found;
  for (const Term& part : term.parts()) {
    if (const auto id = variable_of(part)) found.push_back(*id);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Term> FormulaView::locals_in(Term term) const {
  std::vector<Term> found = term.parts();
  std::erase_if(found, [&](Term part) {
    const auto id = variable_of(part);
    return id ? system_.variables[*id].role != Role::parameter : part.kind() != smt::Kind::symbol;
  });
  return found;
}

Term FormulaView::in_type(const Type& type, Term value) const {
  if (value.sort() != smt::Sort::integer) return terms_.truth(true);
  const bool has_least = type.finite() || type.min != std::numeric_limits<Value>::min();
  return (has_least ? at_least(value, type.min) : terms_.truth(true)) &&
         (type.finite() ? at_most(value, type.max) : terms_.truth(true));
}

Term FormulaView::typing(const VariableSet& variables) const {
  std::vector<Term> parts;
  for (const VariableId id : variables)
    parts.push_back(in_type(system_.variables[id].type, symbols_[id]));
  return terms_.all(parts);
}

Term FormulaView::satisfying(ExprId condition) {
  const Translated result = translate(condition);
  return as_condition(result.value) && !result.fails;
}

Term FormulaView::not_false(ExprId guard) {
  const Translated result = translate(guard);
  return as_condition(result.value) || result.fails;
}

Term FormulaView::number(ExprId id) { return as_number(translate(id).value); }

Term FormulaView::constant(VariableId id, Value value) const {
  const Variable& variable = system_.variables[id];
  const auto scalar = [&](Value number) {
    return variable.type.kind == Type::Kind::boolean ? terms_.truth(number != 0)
                                                     : terms_.number(number);
  };
  if (!variable.is_function) return scalar(value);
  const Function& function = *system_.expressions.functions().find(value);
  Term array = constant_array(scalar(function.otherwise));
  for (const auto& [argument, result] : function.exceptions) {
    array = store(array, terms_.number(argument), scalar(result));
  }
  return array;
}

Valuation FormulaView::valuation(const State& state) const {
  Valuation result;
  for (const VariableId id : system_.variables.ids()) {
    if (system_.variables[id].role == Role::parameter) continue;
    result.variables.push_back(id);
    result.symbols.push_back(symbols_[id]);
    result.values.push_back(constant(id, state[id]));
  }
  return result;
}

struct FormulaView::EdgeTerms {
  Term open;  ///< The guard is not false.
  Term fails;
  std::map<VariableId, Term> values;
};

FormulaView::EdgeTerms FormulaView::translate(const Edge& edge) {
  const Translated guard = translate(edge.guard);
  EdgeTerms result{as_condition(guard.value) || guard.fails, guard.fails};
  for (const Update& update : edge.effect) {
    Valuation before;
    for (const auto& [id, value] : result.values) {
      before.symbols.push_back(symbols_[id]);
      before.values.push_back(value);
    }
    for (const auto& [target, written] : update) {
      const Expr& node = system_.expressions[target];
      const Translated given = translate(written);
      const Term value = before.apply(given.value);
      const Type& type = system_.variables[node.variable()].type;
      result.fails = result.fails || before.apply(given.fails || translate(target).fails);
      const bool boolean = symbols_[node.variable()].sort() == smt::Sort::boolean;
      const Range range = ranges_.of(written);
      if (!value.is_array() && (range.may_overflow || !Interval::of(type).contains(range.values)))
        result.fails = result.fails || !in_type(type, as_number(value));
      const Term index = node.op == Op::element
                             ? before.apply(number(system_.expressions.operands(target)[0]))
                             : terms_.number(0);
      for (const VariableId id : run_of(node)) {
        Term& cell = result.values.try_emplace(id, symbols_[id]).first->second;
        cell = choose(equal(index, id.index() - node.value),
                      boolean ? as_condition(value) : as_number(value), cell);
      }
    }
  }
  return result;
}

Transition FormulaView::translate(const Move& move) {
  const Action& action = system_.actions[move.action];
  Transition result{move};
  for (const VariableId id : action.parameters) result.locals.push_back(symbols_[id]);
  std::vector<Term> open{typing(action.parameters)};
  std::vector<Term> fails;
  std::map<VariableId, Term> values;
  for (const Participant& participant : action.participants) {
    const Term pick = move.edge || participant.edges.size() == 1
                          ? terms_.number(move.edge.value_or(0))
                          : terms_.fresh(smt::Sort::integer);
    if (!move.edge) result.locals.push_back(pick);
    std::vector<Term> ways;
    for (std::uint32_t at = move.edge.value_or(0);
         at < (move.edge ? *move.edge + 1 : participant.edges.size()); ++at) {
      const EdgeTerms edge = translate(participant.edges[at]);
      ways.push_back(equal(pick, at) && edge.open);
      fails.push_back(equal(pick, at) && edge.fails);
      for (const auto& [id, value] : edge.values) {
        Term& cell = values.try_emplace(id, symbols_[id]).first->second;
        cell = choose(equal(pick, at), value, cell);
      }
    }
    open.push_back(terms_.any(ways));
  }
  std::set<VariableId> reads;
  const auto note_reads = [&](Term term) {
    for (const VariableId id : variables_in(term)) reads.insert(id);
  };
  for (const auto& [id, value] : values) {
    if (value == symbols_[id]) continue;
    result.update.variables.push_back(id);
    result.update.symbols.push_back(symbols_[id]);
    result.update.values.push_back(value);
    note_reads(value);
  }
  const Term constraint = satisfying(system_.constraint);
  const Term afterwards = result.update.apply(constraint);
  result.failing = terms_.all(open) && terms_.any(fails);
  result.enabled = terms_.all(open) && !terms_.any(fails);
  if (afterwards != constraint) result.enabled = result.enabled && afterwards;
  note_reads(result.enabled);
  result.reads.assign(reads.begin(), reads.end());
  return result;
}

const Transition& FormulaView::transition(MoveId id) {
  terms_.budget().poll();
  if (!transitions_[id]) transitions_[id] = translate(moves_[id]);
  return *transitions_[id];
}

std::vector<MoveId> FormulaView::writers(const VariableSet& variables) {
  if (writers_.size() != symbols_.size()) {
    Table<VariableId, std::vector<MoveId>> index(symbols_.size());
    for (const MoveId move : moves_.ids()) {
      for (const VariableId id : transition(move).update.variables) index[id].push_back(move);
    }
    writers_ = std::move(index);
  }
  std::vector<MoveId> found;
  for (const VariableId id : variables)
    found.insert(found.end(), writers_[id].begin(), writers_[id].end());
  sort_and_unique(found);
  return found;
}

std::optional<Value> FormulaView::source(MoveId id, VariableId variable) const {
  const Move& move = moves_[id];
  for (const Participant& participant : system_.actions[move.action].participants) {
    if (!move.edge && participant.edges.size() != 1) continue;
    for (const ExprId test :
         system_.expressions.conjuncts(participant.edges[move.edge.value_or(0)].guard)) {
      if (system_.expressions[test].can_fail) break;
      const auto bound = as_bound(system_, test);
      if (bound && bound->variable == variable && bound->values.is_point())
        return bound->values.min;
    }
  }
  return std::nullopt;
}

}  // namespace unplait::formula
