#include "lang/plait/expression_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lang/plait/grammar.hpp"
#include "lang/plait/normalise.hpp"
#include "syntax/comparison.hpp"
#include "syntax/temporal_grammar.hpp"

namespace unplait::plait {
namespace {

constexpr std::size_t heaviest_repeated = 24;
constexpr std::size_t tallest_inline = 20;
/// Each change between `+` and `-` is one level of nesting to the parser.
constexpr std::size_t longest_mixed_sum = 8;

const Type* sort_of(const Type& type) {
  return type.kind == Type::Kind::boolean || type.kind == Type::Kind::enumeration ? &type : nullptr;
}

bool same_sort(const Type* left, const Type* right) {
  return left == right || (left != nullptr && right != nullptr && *left == *right);
}

}  // namespace

std::string name_text(const std::string& name) {
  const auto is_digit = [](char byte) { return '0' <= byte && byte <= '9'; };
  const auto fits = [&](char byte) {
    return is_digit(byte) || ('a' <= byte && byte <= 'z') || ('A' <= byte && byte <= 'Z') ||
           byte == '_';
  };
  const bool plain = !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, fits) &&
                     std::ranges::count(lexicon().keywords, name) == 0;
  const bool temporal = temporal_infix(name) || !temporal_prefix(name).empty();
  return plain && !temporal ? name : string_literal(name);
}

std::string number_text(Value value) {
  return value == std::numeric_limits<Value>::min() ? fmt::format("({} - 1)", value + 1)
                                                    : std::to_string(value);
}

std::string type_text(const Type& type) {
  if (type.kind == Type::Kind::boolean) return "bool";
  if (type.kind == Type::Kind::enumeration) {
    std::string list;
    for (const std::string& literal : type.literals) {
      list += (list.empty() ? "{" : ", ") + name_text(literal);
    }
    return list + '}';
  }
  if (type.finite() || type.max != std::numeric_limits<Value>::max()) {
    return number_text(type.min) + ".." + number_text(type.max);
  }
  if (type.min == std::numeric_limits<Value>::min()) return "int";
  return type.min == 0 ? "nat" : number_text(type.min) + "..*";
}

bool ExpressionWriter::noted(ExprId id) {
  if (!planned_) roots_.push_back(id);
  return !planned_;
}

void ExpressionWriter::plan() {
  const Expressions& expressions = system_.expressions;
  Table<ExprId, std::uint32_t> uses(expressions.size());
  for (const ExprId root : roots_) ++uses[root];
  for (std::size_t index = expressions.size(); index-- > 0;) {
    if (uses[ExprId{index}] == 0) continue;
    for (const ExprId operand : expressions.operands(ExprId{index})) ++uses[operand];
  }
  taken_ = layout_.variable_names;
  for (const auto& [id, name] : layout_.local_names) taken_.insert(name);
  for (const Variable& variable : system_.variables) {
    for (const std::string& literal : variable.type.literals) literals_.insert(name_text(literal));
  }
  sorts_.resize(expressions.size());
  Table<ExprId, std::uint32_t> heights(expressions.size());
  for (const ExprId id : uses.ids()) {
    if (uses[id] > 0) plan_node(id, uses[id], heights);
  }
  planned_ = true;
}

void ExpressionWriter::plan_node(ExprId id, std::uint32_t uses,
                                 Table<ExprId, std::uint32_t>& heights) {
  const Expr& node = system_.expressions[id];
  const auto operands = system_.expressions.operands(id);
  if (node.op == Op::variable || node.op == Op::element) {
    sorts_[id] = sort_of(system_.variables[node.variable()].type);
  } else if (node.op == Op::if_then_else) {
    if (same_sort(sorts_[operands[1]], sorts_[operands[2]])) sorts_[id] = sorts_[operands[1]];
  } else if (node.boolean && node.op != Op::constant && node.op != Op::undefined) {
    sorts_[id] = &boolean_;
  }
  if (node.op == Op::element) {
    const auto [entry, fresh] = arrays_.try_emplace({node.variable(), node.length});
    const std::string& first = system_.variables[node.variable()].name;
    if (fresh) {
      const std::string stem = first.substr(0, first.find_last_of("[("));
      entry->second = fresh_name(stem == first ? "from_" + stem : stem);
    }
  }
  for (const ExprId operand : operands) heights[id] = std::max(heights[id], heights[operand] + 1);
  if ((uses > 1 && node.weight > heaviest_repeated) || heights[id] > tallest_inline) {
    defined_[id] = fresh_name(fmt::format("part_{}", defined_.size() + 1));
    heights[id] = 0;
  }
}

std::string ExpressionWriter::fresh_name(std::string name) {
  claim(name, taken_);
  return name_text(name);
}

std::string ExpressionWriter::definitions() {
  std::string text;
  for (const auto& [run, name] : arrays_) {
    text += fmt::format("array {} = {} .. {}\n", name, variable(run.first),
                        variable(VariableId{run.first.index() + run.second - 1}));
  }
  for (const auto& [id, name] : defined_) {
    text += fmt::format("def {} = {}\n", name, expansion(id).text);
  }
  return text;
}

std::string ExpressionWriter::condition(ExprId id) { return noted(id) ? "" : truth(id).text; }

std::string ExpressionWriter::operand_condition(ExprId id) {
  return noted(id) ? "" : truth(id).at(primary);
}

std::string ExpressionWriter::assignment(const Assignment& assignment) {
  noted(assignment.target);
  if (noted(assignment.value)) return "";
  return value(assignment.target).text +
         " := " + value_as(assignment.value, sorts_[assignment.target]).at(disjunction);
}

std::string ExpressionWriter::constant(Value value, const Type& type) const {
  if (sort_of(type) == nullptr || !type.contains(value)) return number_text(value);
  if (type.kind == Type::Kind::boolean) return type.spell(value);
  const std::string literal = type.spell(value);
  return taken_.contains(literal) ? number_text(value) : name_text(literal);
}

std::string ExpressionWriter::variable(VariableId id) const {
  const auto local = layout_.local_names.find(id);
  if (local == layout_.local_names.end()) return name_text(system_.variables[id].name);
  const AgentId owner = *system_.variables[id].owner;
  return (owner == agent_ ? "" : name_text(system_.agents[owner].name) + '.') +
         name_text(local->second);
}

ExpressionWriter::Text ExpressionWriter::value(ExprId id) const {
  const auto name = defined_.find(id);
  return name == defined_.end() ? expansion(id) : Text{name->second};
}

ExpressionWriter::Text ExpressionWriter::no_literal(ExprId id) const {
  const Text written = value(id);
  return literals_.contains(written.text) ? Text{'(' + written.text + ')'} : written;
}

ExpressionWriter::Text ExpressionWriter::value_as(ExprId id, const Type* sort) const {
  if (sort == nullptr) return value(id);
  if (const auto fixed = system_.expressions.constant_value(id))
    return {constant(*fixed, *sort), sign};
  if (sorts_[id] == nullptr || same_sort(sorts_[id], sort)) return no_literal(id);
  return {value(id).at(multiplicative) + " + 0", additive};  // as a number, it mixes with any sort
}

ExpressionWriter::Text ExpressionWriter::truth(ExprId id) const {
  if (const auto fixed = system_.expressions.constant_value(id))
    return {*fixed != 0 ? "true" : "false"};
  if (same_sort(sorts_[id], &boolean_)) return value(id);
  return {value(id).at(bitwise) + " != 0", comparison};
}

ExpressionWriter::Text ExpressionWriter::expansion(ExprId id) const {
  const Expr& node = system_.expressions[id];
  const auto operands = system_.expressions.operands(id);
  switch (node.op) {
    case Op::constant: return {number_text(node.value), node.value < 0 ? sign : primary};
    case Op::undefined: return {"1 / 0", multiplicative};  // the language cannot name a cause
    case Op::variable: return {variable(node.variable())};
    case Op::element:
      return {arrays_.at({node.variable(), node.length}) + '(' + value(operands[0]).text + ')'};
    case Op::logical_not: {
      const Op inner = system_.expressions[operands[0]].op;
      if ((inner == Op::equal || inner == Op::less_equal) && !defined_.contains(operands[0])) {
        return compared(operands[0], false);
      }
      return {"not " + truth(operands[0]).at(primary), negation};
    }
    case Op::all:
    case Op::any: return junction(id);
    case Op::if_then_else:
      return {fmt::format("if {} then {} else {}", truth(operands[0]).at(disjunction),
                          no_literal(operands[1]).at(disjunction),
                          sorts_[id] == nullptr && sorts_[operands[2]] != nullptr
                              ? value(operands[2]).at(multiplicative) + " + 0"
                              : no_literal(operands[2]).text),
              loosest};
    case Op::sum: return sum(id);
    case Op::negate: return {'-' + value(operands[0]).at(primary), sign};
    case Op::equal:
    case Op::less_equal: return compared(id, true);
    default: break;
  }
  const auto* symbol =
      std::ranges::find(operator_symbols, node.op, &std::pair<std::string_view, Op>::second);
  const bool on_bits = node.op > Op::remainder;
  return {fmt::format("{} {} {}", value(operands[0]).at(on_bits ? sign : multiplicative),
                      symbol->first, value(operands[1]).at(sign)),
          on_bits ? bitwise : multiplicative};
}

ExpressionWriter::Text ExpressionWriter::junction(ExprId id) const {
  const bool all = system_.expressions[id].op == Op::all;
  Text result{"", all ? conjunction : disjunction};
  for (const ExprId operand : system_.expressions.operands(id)) {
    if (!result.text.empty()) result.text += all ? " and " : " or ";
    result.text += truth(operand).at(result.level);
  }
  return result;
}

ExpressionWriter::Text ExpressionWriter::sum(ExprId id) const {
  const auto terms = system_.expressions.operands(id);
  Text result{value(terms[0]).at(multiplicative), additive};
  for (const ExprId term : terms.subspan(1)) {
    const Text written = value(term);
    const bool subtracts =
        written.level == sign && written.text[0] == '-' && terms.size() <= longest_mixed_sum;
    result.text += subtracts ? " - " + written.text.substr(1) : " + " + written.at(multiplicative);
  }
  return result;
}

ExpressionWriter::Text ExpressionWriter::compared(ExprId id, bool holds) const {
  const Expressions& expressions = system_.expressions;
  ExprId left = expressions.operands(id)[0];
  ExprId right = expressions.operands(id)[1];
  std::string_view symbol = holds ? "==" : "!=";
  if (expressions[id].op == Op::less_equal) {
    symbol = holds ? "<=" : ">";
    if (expressions.constant_value(left)) {
      std::swap(left, right);
      symbol = holds ? ">=" : "<";
    }
  } else if (const auto state = expressions.constant_value(right);
             state && expressions[left].op == Op::variable) {
    const Variable& subject = system_.variables[expressions[left].variable()];
    if (subject.role == Role::location && subject.owner &&
        layout_.blocks.contains(*subject.owner) && subject.type.contains(*state)) {
      const std::string test =
          name_text(subject.name) + '.' + name_text(subject.type.spell(*state));
      return holds ? Text{test} : Text{"not " + test, negation};
    }
  }
  return {fmt::format("{} {} {}", value(left).at(additive), symbol,
                      value_as(right, sorts_[left]).at(additive)),
          comparison};
}

}  // namespace unplait::plait
