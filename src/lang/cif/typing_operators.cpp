// The types of the operators and of the standard library.
#include <cmath>
#include <cstdlib>

#include "analysis/ranges.hpp"
#include "lang/cif/grammar.hpp"
#include "lang/cif/typing.hpp"
#include "lang/cif/words.hpp"
#include "syntax/words.hpp"

namespace unplait::cif {
namespace {

Interval range_of(const Sort* type) { return {type->min, type->max}; }

/// Of powers with an exponent that is not negative. Beyond 32 bits it is no more than that.
Interval powers_of(Interval base, Interval exponent) {
  Interval result{max_int, min_int};
  for (const Value x : {base.min, base.max, std::clamp<Value>(0, base.min, base.max)}) {
    for (const Value y : {exponent.min, exponent.max, std::max(exponent.min, exponent.max - 1)}) {
      const Value power =
          std::llround(std::clamp<double>(std::pow(x, y), min_int - 1, max_int + 1));
      result = result.hull({power, power});
    }
  }
  return result;
}

}  // namespace

const Sort* Typing::integers(Value min, Value max, Span span) {
  if (min < min_int || max > max_int)
    fail(span, "by the ranges of its operands this may leave 32 bits, which CIF rejects");
  return make(Shape::integer, min, max);
}

const Sort* Typing::prefix(SyntaxId id, const Site& site, const Sort* hint) {
  const SyntaxNode& node = site.tree[id];
  const SyntaxId operand = site.tree.children(id)[0];
  if (node.text == "not") return expect(operand, site, plain(Shape::boolean));
  if (node.text == "sample") cannot_vouch(node.span, "distributions");
  const Sort* type = of(operand, site, hint);
  if (!is_numeric(type)) expect_fit(type, plain(Shape::integer), Fit::any, node.span);
  if (node.text == "+" || type->shape == Shape::real || !is_ranged(type)) return type;
  return integers(-type->max, -type->min, node.span);
}

const Sort* Typing::infix(SyntaxId id, const Site& site, const Sort* hint) {
  const SyntaxNode& node = site.tree[id];
  const auto operands = site.tree.children(id);
  const bool is_equality = node.text == "=" || node.text == "!=";
  const bool is_test = is_equality || is_one_of(node.text, {"<", "<=", ">", ">=", "in", "sub"});
  if (is_test || node.text == "/") hint = nullptr;
  const Sort* result = of(operands[0], site, hint);
  for (const SyntaxId next : operands.subspan(1)) {
    const Sort* like = is_equality || !is_numeric(result) ? result : hint;
    const Sort* right = of(next, site, node.text == "in" ? nullptr : like);
    if (is_equality && next == operands[1] && result->shape == Shape::integer &&
        right->shape == Shape::real)
      result = of(operands[0], site, right);
    result = binary(node.text, result, right, node.span);
  }
  return result;
}

const Sort* Typing::binary(std::string_view symbol, const Sort* left, const Sort* right,
                           Span span) {
  const Sort* boolean = plain(Shape::boolean);
  const Shape shape = left->shape;
  const bool is_alike = has_fit(left, right, Fit::any);
  const auto holds = [&](const Sort* whole, const Sort* item) {
    return !whole->parts.empty() && whole->shape != Shape::tuple &&
           has_fit(item, whole->parts[0], Fit::any);
  };
  if (symbol == "=" || symbol == "!=") {
    if (is_alike) return boolean;
  } else if (symbol == "in") {
    if (holds(right, left)) return boolean;
  } else if (is_one_of(symbol, {"and", "or", "=>", "<=>", "sub"})) {
    if (is_alike && shape == (symbol == "sub" ? Shape::set : Shape::boolean)) return boolean;
    if (is_alike && shape == Shape::set && !symbol.ends_with('>')) return merged(left, right, span);
  } else if (is_numeric(left) && is_numeric(right)) {
    return symbol[0] == '<' || symbol[0] == '>' ? boolean : arithmetic(symbol, left, right, span);
  } else if (symbol == "+" && is_alike && shape == Shape::list) {
    const bool has_range = is_ranged(left) && is_ranged(right);
    return make(shape, has_range ? std::min(left->min + right->min, max_int) : 0,
                std::min(left->max + right->max, max_int), merged(left, right, span)->parts);
  } else if (symbol == "+") {
    if (is_alike && shape >= Shape::string) return merged(left, right, span);
  } else if (symbol == "-") {
    if (shape == Shape::set ? is_alike : shape == Shape::dictionary && holds(right, left->parts[0]))
      return left;
  }
  fail(span, fmt::format("'{}' does not take the types '{}' and '{}'", symbol, spelling_of(left),
                         spelling_of(right)));
}

const Sort* Typing::arithmetic(std::string_view symbol, const Sort* left, const Sort* right,
                               Span span) {
  const bool is_division = symbol == "div" || symbol == "mod";
  if (symbol == "/" || left->shape == Shape::real || right->shape == Shape::real) {
    if (is_division)
      fail(span, fmt::format("'{}' takes integers, and to CIF these are reals", symbol));
    sightings.is_risky = true;
    return plain(Shape::real);
  }
  if (is_division && range_of(right).contains(0)) sightings.is_risky = true;
  if (!is_ranged(left) || !is_ranged(right)) {
    sightings.is_risky = true;
    return plain(Shape::integer);
  }
  if (is_division && right->min == 0 && right->max == 0) fail(span, "the divisor is zero");
  if (symbol == "mod") {
    const Value most = std::max(-right->min, right->max) - 1;
    return integers(left->min < 0 ? -most : 0, left->max < 0 ? 0 : most, span);
  }
  const Op op = is_division ? Op::divide : symbol == "*" ? Op::multiply : Op::sum;
  const auto [min, max] = interval_of(
      op, range_of(left), symbol == "-" ? Interval{-right->max, -right->min} : range_of(right));
  return integers(min, max, span);
}

void Typing::check_index(const Sort* list, const Sort* index, Span span) {
  expect_fit(index, plain(Shape::integer), Fit::any, span);
  if (index->min < -list->min || index->max >= list->min) sightings.is_risky = true;
  if (is_ranged(index) && (index->max < -list->max || index->min >= list->max))
    fail(span, "this index is outside the list");
}

const Sort* Typing::projection(SyntaxId id, const Site& site) {
  const auto parts = site.tree.children(id);
  const Sort* whole = of(parts[0], site);
  const SyntaxNode& index = site.tree[parts[1]];
  if (whole->shape == Shape::list) {
    check_index(whole, of(parts[1], site), index.span);
    return whole->parts[0];
  }
  if (whole->shape == Shape::tuple) {
    const auto field = std::ranges::find(whole->names, unescaped(index.text));
    const Value at = index.kind == SyntaxNode::Kind::name && field != whole->names.end()
                         ? field - whole->names.begin()
                         : fixed_number(parts[1], site);
    if (at < 0 || at >= whole->max) fail(index.span, "the tuple has no such field");
    return whole->parts[at];
  }
  if (whole->shape < Shape::string)
    fail(index.span, fmt::format("a value of type '{}' has no items", spelling_of(whole)));
  const bool is_string = whole->shape == Shape::string;
  expect(parts[1], site, is_string ? plain(Shape::integer) : whole->parts[0], Fit::any);
  sightings.is_risky = true;
  return is_string ? whole : whole->parts[1];
}

const Sort* Typing::slice(SyntaxId id, const Site& site, const Sort* hint) {
  const SyntaxNode& node = site.tree[id];
  const auto parts = site.tree.children(id);
  const Sort* whole = of(parts[0], site, hint);
  const auto bound = [&](bool is_absent, SyntaxId part, Value otherwise) {
    return is_absent ? Interval{otherwise, otherwise}
                     : range_of(expect(part, site, plain(Shape::integer)));
  };
  const Interval begin = bound(node.text.starts_with("[:"), parts[parts.size() > 1 ? 1 : 0], 0);
  const Interval end = bound(node.text.ends_with(":]"), parts.back(), max_int);
  if (whole->shape == Shape::string) return whole;
  if (whole->shape != Shape::list) fail(node.span, "only a list or a string has slices");
  if (!is_ranged(whole)) return whole;
  const auto size = [&](Value length) {
    const auto at = [&](Value index) {
      return std::clamp<Value>(index < 0 ? index + length : index, 0, length);
    };
    return std::max<Value>(at(end.min) - at(begin.min), 0);
  };
  // Where the length varies, CIF knows only the whole list and its tail.
  const bool is_known =
      begin.is_point() && end.is_point() &&
      (whole->min == whole->max || (end.min == max_int && Interval{0, 1}.contains(begin)));
  return make(Shape::list, is_known ? size(whole->min) : 0,
              is_known ? size(whole->max) : whole->max, whole->parts);
}

const Sort* Typing::call(SyntaxId id, const Site& site, const Sort* hint) {
  const auto arguments = site.tree.children(id).subspan(1);
  const Span span = site.tree[id].span;
  const SyntaxNode& callee = site.tree[site.tree.children(id)[0]];
  const std::string_view name = callee.text;
  if (is_distribution(name)) cannot_vouch(callee.span, "distributions");
  const auto expect_count = [&](std::size_t count) {
    if (arguments.size() != count)
      fail(span, fmt::format("'{}' takes {} argument(s), not {}", name, count, arguments.size()));
  };
  if (!is_library_function(name)) {
    Symbol& function =
        evaluator_.symbols.resolve(callee, site.scope, Declaration::Kind::function, "a function");
    const std::vector<Declaration>& parameters = function.syntax->parameters;
    expect_count(parameters.size());
    for (std::size_t at = 0; at < arguments.size(); ++at)
      expect(arguments[at], site, written(*parameters[at].type, {evaluator_.tree, *function.home}));
    sightings.of_state = callee.span;
    return declared(function);
  }
  const bool is_of_list = is_one_of(name, {"del", "empty", "pop", "size"});
  const Sort* like = is_one_of(name, {"abs", "del", "max", "min", "pow"})      ? hint
                     : is_of_list || is_one_of(name, {"fmt", "scale", "sign"}) ? nullptr
                                                                               : plain(Shape::real);
  std::vector<const Sort*> given;
  given.reserve(arguments.size());
  for (const SyntaxId argument : arguments) given.push_back(of(argument, site, like));
  if (name == "fmt" && !arguments.empty()) {
    check_pattern(site.tree[arguments[0]], std::span{given}.subspan(1));
    return plain(Shape::string);
  }
  expect_count(name == "scale" ? 5 : is_one_of(name, {"del", "max", "min", "pow"}) ? 2 : 1);
  return is_of_list ? list_function(name, given, span) : number_function(name, given, span);
}

const Sort* Typing::list_function(std::string_view name, std::span<const Sort* const> given,
                                  Span span) {
  const Sort* whole = given[0];
  const bool is_list = whole->shape == Shape::list;
  const bool is_container =
      is_list || whole->shape == Shape::set || whole->shape == Shape::dictionary;
  if (name == "empty" && is_container) return plain(Shape::boolean);
  if (name == "size" && (is_container || whole->shape == Shape::string))
    return is_list && is_ranged(whole) ? integers(whole->min, whole->max, span)
                                       : plain(Shape::integer);
  if (!is_list)
    fail(span, fmt::format("'{}' does not take the type '{}'", name, spelling_of(whole)));
  const Sort* rest = !is_ranged(whole) ? whole
                                       : make(Shape::list, std::max<Value>(whole->min - 1, 0),
                                              std::max<Value>(whole->max - 1, 0), whole->parts);
  if (name == "del") check_index(whole, given[1], span);
  if (whole->min == 0) sightings.is_risky = true;
  return name == "del" ? rest : make(Shape::tuple, 2, 2, {whole->parts[0], rest});
}

const Sort* Typing::number_function(std::string_view name, std::span<const Sort* const> given,
                                    Span span) {
  const Sort* real = plain(Shape::real);
  const bool takes_integers = is_one_of(name, {"abs", "max", "min", "pow", "scale", "sign"});
  for (const Sort* type : given) {
    if (!takes_integers || !is_numeric(type)) expect_fit(type, real, Fit::any, span);
  }
  sightings.is_risky = true;
  const auto [min, max] = range_of(given[0]);
  if (name == "sign") {
    return given[0] == real
               ? integers(-1, 1, span)
               : integers(std::clamp<Value>(min, -1, 1), std::clamp<Value>(max, -1, 1), span);
  }
  if (is_one_of(name, {"ceil", "floor", "round"})) return plain(Shape::integer);
  if (name == "scale" || std::ranges::count(given, real) > 0) return real;
  if (!std::ranges::all_of(given, is_ranged)) return name == "pow" ? real : plain(Shape::integer);
  if (name == "abs") return integers(std::max<Value>({min, -max, 0}), std::max(-min, max), span);
  const Interval other = range_of(given[1]);
  if (name == "min") return integers(std::min(min, other.min), std::min(max, other.max), span);
  if (name == "max") return integers(std::max(min, other.min), std::max(max, other.max), span);
  if (other.min < 0) return real;
  const Interval powers = powers_of({min, max}, other);
  return integers(powers.min, powers.max, span);
}

/// A specifier is `%`, perhaps `N$`, flags, a width and a precision, and a letter.
void Typing::check_pattern(const SyntaxNode& pattern, std::span<const Sort* const> values) {
  if (pattern.kind != SyntaxNode::Kind::string) fail(pattern.span, "expected a pattern in quotes");
  const std::string_view text = pattern.text;
  std::size_t next = 0;
  for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 1)) {
    const std::size_t start = at + 1;
    at = text.find_first_not_of("0123456789$-+ ,.", start);
    if (at == start && text[at] == '%') continue;
    std::string_view options = text.substr(start, at - start);
    std::size_t index = next;
    if (const std::size_t dollar = options.find('$'); dollar != std::string_view::npos) {
      index = std::strtoul(std::string{options.substr(0, dollar)}.c_str(), nullptr, 10) - 1;
      options.remove_prefix(dollar + 1);
    } else {
      ++next;
    }
    const char letter = text[at];
    const bool is_real = std::string_view{"eEfgG"}.find(letter) != std::string_view::npos;
    const std::string_view flags = options.substr(0, options.find_first_not_of("-+ ,0"));
    const std::string_view sizes = options.substr(flags.size());
    const bool is_valid =
        (is_real || letter == 'd' ||
         ((letter == 'b' || letter == 's') && (flags.empty() || flags == "-"))) &&
        sizes.find_first_not_of(is_real ? "0123456789." : "0123456789") == std::string_view::npos &&
        !sizes.ends_with('.') &&
        (flags.find_first_of("-0") == std::string_view::npos ||
         (!sizes.empty() && sizes[0] != '.'));
    if (!is_valid) fail(pattern.span, "this pattern has a specifier that CIF does not know");
    if (index >= values.size())
      fail(pattern.span, "this pattern asks for a value that is not given");
    if (letter == 's') continue;
    const Shape wanted = is_real ? Shape::real : letter == 'd' ? Shape::integer : Shape::boolean;
    if (values[index]->shape != wanted)
      fail(pattern.span,
           fmt::format("'%{}' does not take the type '{}'", letter, spelling_of(values[index])));
  }
}

}  // namespace unplait::cif
