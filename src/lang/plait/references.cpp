#include <fmt/core.h>

#include "base/overloaded.hpp"
#include "lang/plait/action_atoms.hpp"
#include "lang/plait/grammar.hpp"
#include "lang/plait/lists.hpp"
#include "lang/plait/lowering.hpp"
#include "lang/plait/records.hpp"
#include "lang/plait/sets.hpp"
#include "model/updates.hpp"
#include "syntax/spelling.hpp"

namespace unplait::plait {
namespace {

using Kind = SyntaxNode::Kind;

}  // namespace

bool is_built_in(std::string_view name) {
  constexpr auto words = std::to_array<std::string_view>(
      {"new", "head", "last", "item", "length", "empty", "full", "clear", "add_to_head",
       "add_to_tail", "remove_from_head", "remove_from_tail", "min", "max", "size", "none",
       "enabled"});
  return std::ranges::count(words, name) > 0;
}

bool Lowering::is_field(SyntaxId id) const {
  if (tree()[id].kind != Kind::member) return false;
  const auto [applied, arguments] = split_call(tree(), tree().children(id)[0]);
  if (!is_name(tree()[applied])) return true;
  const std::string name = name_of(tree()[applied]);
  return !names.families.contains(name) &&
         (is_declared(name) || (!arguments.empty() && is_built_in(name)));
}

Term Lowering::reference(SyntaxId id, SortId expected) {
  const auto [applied, arguments] = split_call(tree(), id);
  if (is_name(tree()[applied])) return named(applied, expected, arguments);
  if (is_field(id)) return field_of(id, *this);
  if (tree()[applied].kind == Kind::member && !is_field(applied)) return member(applied, arguments);
  error(tree()[id].span, "this takes no arguments");
  return {};
}

bool Lowering::is_declared(const std::string& name) const {
  return names.globals.contains(name) ||
         (frame.family != nullptr && frame.family->members.contains(name)) ||
         std::ranges::any_of(frame.bindings,
                             [&](const auto& bound) { return bound.first == name; });
}

Term Lowering::named(SyntaxId id, SortId expected, std::span<const SyntaxId> arguments) {
  const std::string name = name_of(tree()[id]);
  const auto& literals = names.sorts[expected].literals;
  const bool may_be_literal = arguments.empty() && !(tree()[id].parenthesised && is_declared(name));
  if (const auto found = literals.find(name); found != literals.end() && may_be_literal) {
    if (is_declared(name)) {
      error(tree()[id].span,
            fmt::format("'{0}' is both a literal and a declared name; write ({0}) for the latter",
                        name));
    }
    return {expressions.constant(found->second), expected};
  }
  const auto bound = std::find_if(frame.bindings.rbegin(), frame.bindings.rend(),
                                  [&](const auto& binding) { return binding.first == name; });
  if (bound != frame.bindings.rend()) {
    Symbol parameter = bound->second;
    return apply(parameter, nullptr, {}, id, arguments);
  }
  if (frame.family != nullptr) {
    if (const auto own = frame.family->members.find(name); own != frame.family->members.end()) {
      return apply(own->second, frame.family, frame.self, id, arguments);
    }
  }
  if (const auto state = arguments.empty() ? own_state(id) : std::nullopt) return *state;
  if (const auto global = names.globals.find(name); global != names.globals.end()) {
    return apply(global->second, nullptr, {}, id, arguments);
  }
  if (const auto result = built_in(id, expected, arguments)) return *result;
  Symbol constant = literal(id, expected);
  const bool known = std::get<Term>(constant).sort != error_sort;
  return known ? apply(constant, nullptr, {}, id, arguments) : Term{};
}

std::optional<Term> Lowering::own_state(SyntaxId id) {
  if (frame.family == nullptr || !frame.family->location || assigned_ == id) return std::nullopt;
  const std::string name = name_of(tree()[id]);
  const Attribute& location = *frame.family->location;
  const auto& states = names.sorts[location.sort].literals;
  const bool hides = names.globals.contains(name);
  if (!states.contains(name) || (!hides && names.literals.contains(name))) return std::nullopt;
  return Term{
      expressions.equal(select(location, frame.self), expressions.constant(states.at(name))),
      boolean_sort};
}

Term Lowering::literal(SyntaxId id, SortId expected) {
  const std::string name = name_of(tree()[id]);
  const Span span = tree()[id].span;
  if (const auto found = names.literals.find(name); found != names.literals.end()) {
    const SortId sort = *found->second.begin();
    if (found->second.size() == 1) {
      return {expressions.constant(names.sorts[sort].literals.at(name)), sort};
    }
    error(span, fmt::format("'{}' is a literal of several types", name));
  } else if (name == "none" && expected != error_sort) {
    error(span, "unknown name 'none': it is a value only of a type that ends in 'or none'");
  } else if (expected != error_sort && !faulty_.contains({span.file, span.offset})) {
    std::vector<std::string_view> known = names_in(names.sorts[expected].literals);
    const auto add = [&](const auto& table) {
      for (const auto& entry : table) known.emplace_back(entry.first);
    };
    add(frame.bindings);
    if (frame.family != nullptr) add(frame.family->members);
    add(names.globals);
    add(names.literals);
    error(span, unknown_name("name", name, known));
  }
  return {};
}

Family* Lowering::family_of(SyntaxId id, std::vector<Term>& arguments) {
  const auto [applied, written] = split_call(tree(), id);
  const SyntaxNode& name = tree()[applied];
  const auto found = is_name(name) ? names.families.find(name_of(name)) : names.families.end();
  if (found == names.families.end()) {
    error(name.span, is_name(name) ? unknown_name("agent", name_of(name), names_in(names.families))
                                   : "expected an agent");
    return nullptr;
  }
  Family& family = found->second;
  return add_arguments(arguments, family.domains, applied, written) ? &family : nullptr;
}

std::optional<AgentId> Lowering::agent(SyntaxId id) {
  std::vector<Term> arguments;
  const Family* family = family_of(id, arguments);
  if (family == nullptr) return std::nullopt;
  Value offset = 0;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Domain& range = family->domains[at];
    offset = offset * range.size() + (constant(tree().children(id)[at + 1], range) - range.min);
  }
  return AgentId{family->first.index() + static_cast<std::size_t>(offset)};
}

Term Lowering::member(SyntaxId id, std::span<const SyntaxId> arguments) {
  std::vector<Term> self;
  Family* family = family_of(tree().children(id)[0], self);
  if (family == nullptr) return {};
  const SyntaxId selector = tree().children(id)[1];
  const std::string name = name_of(tree()[selector]);
  if (const auto found = family->members.find(name); found != family->members.end()) {
    return apply(found->second, family, std::move(self), selector, arguments);
  }
  const auto& states = names.sorts[family->location ? family->location->sort : error_sort].literals;
  if (const auto found = states.find(name); found != states.end()) {
    Symbol test = Term{
        expressions.equal(select(*family->location, self), expressions.constant(found->second)),
        boolean_sort};
    return apply(test, nullptr, {}, selector, arguments);
  }
  std::vector<std::string_view> known = names_in(states);
  for (const auto& entry : family->members) known.emplace_back(entry.first);
  error(tree()[selector].span, unknown_name("state or variable", name, known));
  return {};
}

bool Lowering::add_arguments(std::vector<Term>& arguments, const std::vector<Domain>& domains,
                             SyntaxId name, std::span<const SyntaxId> written) {
  const std::size_t wanted = domains.size() - arguments.size();
  if (written.size() != wanted) {
    error(tree()[name].span, fmt::format("'{}' takes {} argument(s), not {}", name_of(tree()[name]),
                                         wanted, written.size()));
    return false;
  }
  arguments.reserve(domains.size());
  for (const SyntaxId id : written) {
    const Domain& range = domains[arguments.size()];
    const Term given = value(id, range.sort);
    Term passed = admit(given, range, tree()[id].span);
    // Sets, records and optional values rely on a term being within its sort.
    if (given.sort == number_sort && passed.sort != number_sort && !stays_in(passed.id, range))
      passed.id = within(passed.id, range, Fault::argument);
    arguments.push_back(passed);
  }
  return std::ranges::count(arguments, error_sort, &Term::sort) == 0;
}

Term Lowering::apply(Symbol& symbol, Family* family, std::vector<Term> arguments, SyntaxId name,
                     std::span<const SyntaxId> written) {
  const auto complete = [&](const std::vector<Domain>& domains) {
    return add_arguments(arguments, domains, name, written);
  };
  return std::visit(Overloaded{[&](const Term& fixed) { return complete({}) ? fixed : Term{}; },
                               [&](const Attribute& attribute) {
                                 return attribute_at(attribute, arguments, name, written);
                               },
                               [&](Definition& definition) {
                                 return complete(definition.domains)
                                            ? expand(definition, family, arguments)
                                            : Term{};
                               }},
                    symbol);
}

Term Lowering::attribute_at(const Attribute& attribute, std::vector<Term> arguments, SyntaxId name,
                            std::span<const SyntaxId> written) {
  std::vector<Domain> domains = attribute.domains;
  if (attribute.argument && whole_function == std::pair{tree_, name} &&
      arguments.size() + written.size() == domains.size())
    return add_arguments(arguments, domains, name, written) ? cell_at(attribute, arguments)
                                                            : Term{};
  if (attribute.argument) domains.push_back(*attribute.argument);
  const bool is_whole =
      (attribute.set || attribute.list) && arguments.size() + written.size() != domains.size();
  if (is_whole) domains.pop_back();
  if (attribute.array && written.size() == 1) {
    arguments.push_back({number(written[0]), number_sort});
  } else if (!add_arguments(arguments, domains, name, written)) {
    return {};
  }
  if (is_whole) return collection_at(attribute, arguments);
  if (!attribute.argument) return cell_at(attribute, arguments);
  const ExprId last = within(arguments.back().id, *attribute.argument, Fault::argument);
  arguments.pop_back();
  return {expressions.lookup(select(attribute, arguments), last, attribute.sort == boolean_sort),
          attribute.sort};
}

Term Lowering::cell_at(const Attribute& attribute, const std::vector<Term>& arguments) {
  const ExprId cell = select(attribute, arguments);
  if (attribute.is_pointer) names.ledger.add_pointer(*names.sorts[attribute.sort].scalarset, cell);
  return {cell, attribute.sort};
}

Term Lowering::collection_at(const Attribute& attribute, const std::vector<Term>& arguments) {
  std::vector key{expressions.variable(attribute.first)};
  std::ranges::transform(arguments, std::back_inserter(key), &Term::id);
  const auto [entry, fresh] =
      names.homes.try_emplace(std::move(key), expressions.constant(std::ssize(names.collections)));
  if (fresh) {
    Collection whole{.home = attribute, .arguments = arguments};
    const Domain& last = attribute.domains.back();
    spend(static_cast<std::size_t>(last.size()), system.variables[attribute.first].span);
    std::vector<Term> all = arguments;
    all.emplace_back();
    for (Value offset = 0; offset < last.size(); ++offset) {
      all.back().id = expressions.constant(last.min + offset);
      whole.cells.push_back(select(attribute, all));
    }
    whole.can_fail = expressions[whole.cells[0]].can_fail;
    names.collections.push_back(std::move(whole));
  }
  return {entry->second, attribute.set.value_or(list_sort)};
}

std::optional<Term> Lowering::built_in(SyntaxId name, SortId expected,
                                       std::span<const SyntaxId> arguments) {
  if (arguments.empty()) return std::nullopt;
  const std::string word = name_of(tree()[name]);
  if (word == "min" || word == "max") return extremum(name, arguments);
  if (word == "size" && arguments.size() == 1) return size_of_set(arguments[0], *this);
  if (word == "enabled" && arguments.size() == 1) return is_enabled(arguments[0], *this);
  if (word != "new" || arguments.size() != 1) return read_list(name, arguments, *this);
  if (frame.effect == nullptr) {
    error(tree()[name].span, "'new' belongs after 'ensure', and does not nest");
    return Term{};
  }
  const std::vector<Update>* effect = std::exchange(frame.effect, nullptr);
  Term result = term(arguments[0], expected);
  frame.effect = effect;
  if (names.sorts[result.sort].members) return set_after(*effect, result, *this);
  result.id = value_after(*effect, result.id, expressions);
  return result;
}

ExprId Lowering::select(const Attribute& attribute, const std::vector<Term>& arguments) {
  Value length = 1;
  for (const Domain& range : attribute.domains) length *= range.size();
  Value first = attribute.first.index();
  Value stride = length;
  std::vector<ExprId> offsets;
  std::vector<ExprId> checks;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Domain& range = attribute.domains[at];
    const ExprId given = arguments[at].id;
    const ExprId offset = expressions.subtract(given, expressions.constant(range.min));
    stride /= range.size();
    const auto fixed = expressions.constant_value(offset);
    if (fixed && offsets.empty() && !attribute.array) {  // a shorter run touches fewer variables
      first += *fixed * stride;
      length = stride;
      continue;
    }
    // The run's own bounds catch the first index. A later one could stray into the next row.
    if (!offsets.empty() && !stays_in(given, range)) {
      checks.push_back(expressions.less_equal(expressions.constant(range.min), given));
      checks.push_back(expressions.less_equal(given, expressions.constant(range.max)));
    }
    offsets.push_back(stride == 1
                          ? offset
                          : expressions.binary(Op::multiply, offset, expressions.constant(stride)));
  }
  const ExprId index = expressions.if_then_else(expressions.all(checks), expressions.sum(offsets),
                                                expressions.constant(-1));
  return expressions.element(VariableId{static_cast<std::size_t>(first)},
                             static_cast<std::uint32_t>(length), index);
}

std::optional<Term> Lowering::probe(const std::function<Term()>& lower) {
  probe_failed_ = false;
  const Term result = lower();
  const bool failed = std::exchange(probe_failed_, std::nullopt).value();
  return failed || result.sort == error_sort ? std::nullopt : std::optional{result};
}

Term Lowering::target(SyntaxId id) {
  assigned_ = id;
  const Term result = term(id);
  assigned_.reset();
  names.ledger.spare_last_pointer();
  const SyntaxNode& applied = tree()[split_call(tree(), id).first];
  const Op op = expressions[result.id].op;
  const bool refers = is_name(applied) || applied.kind == Kind::member;
  if (refers && names.sorts[result.sort].members && collection(result).home) return result;
  if (op == Op::variable || op == Op::element) {
    const VariableId first = expressions[result.id].variable();
    const auto behind = names.list_runs.upper_bound(first);
    if (behind != names.list_runs.begin() && first < std::prev(behind)->second) {
      error(tree()[id].span, "a list changes only by its operations, such as add_to_tail");
      return {};
    }
  }
  const bool is_cell =
      op == Op::lookup ||
      ((op == Op::variable || op == Op::element) &&
       system.variables[expressions[result.id].variable()].role != Role::parameter);
  if (refers && is_cell) return result;
  if (result.sort != error_sort) error(tree()[id].span, "expected a variable");
  return {};
}

}  // namespace unplait::plait
