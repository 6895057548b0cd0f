#include "ltl/terms.hpp"

#include <algorithm>

#include "base/sorted.hpp"

namespace unplait::ltl {
namespace {

using Kind = Term::Kind;

/// Bounds the stack of the passes that recurse over a term.
constexpr std::size_t max_depth = 2000;
/// A junction of more operands than this is not searched for pairs to merge.
constexpr std::size_t widest_merged = 100;
constexpr std::uint64_t look_up_cost = 30;

Kind dual(Kind kind) {
  if (kind == Kind::all || kind == Kind::any) return kind == Kind::all ? Kind::any : Kind::all;
  return kind == Kind::until ? Kind::release : Kind::until;
}

/// The left operand that makes `F` of until, and `G` of release.
TermId unary_left(Kind kind) { return kind == Kind::until ? Terms::truth : Terms::falsity; }

/// The junction that the right operand of `kind` distributes over.
Kind spreading(Kind kind) { return kind == Kind::until ? Kind::any : Kind::all; }

bool ignores_prefixes(const Term& term) { return term.eventual && term.universal; }

}  // namespace

Terms::Terms(Effort& effort) : effort_{effort} {
  intern({.kind = Kind::any});
  intern({.kind = Kind::all});
}

TermId Terms::intern(Term term) {
  effort_.spend(look_up_cost + term.operands.size());
  const auto [entry, fresh] = index_.try_emplace(
      {term.kind, term.literal.positive, term.literal.negative, term.operands}, terms_.size());
  if (!fresh) return entry->second;
  term.eventual = term.universal = term.kind != Kind::literal;
  for (const TermId operand : term.operands) {
    term.eventual = term.eventual && terms_[operand].eventual;
    term.universal = term.universal && terms_[operand].universal;
    term.depth = std::max(term.depth, terms_[operand].depth + 1);
  }
  if (term.kind == Kind::until || term.kind == Kind::release) {
    const Term& right = terms_[term.operands[1]];
    term.eventual = right.eventual || (term.kind == Kind::until && term.operands[0] == truth);
    term.universal = right.universal || (term.kind == Kind::release && term.operands[0] == falsity);
    // `a U G b` can hold now and fail later, unless `a` is true; `a R F b` is its dual.
    if (term.operands[0] != unary_left(term.kind)) {
      (term.kind == Kind::until ? term.universal : term.eventual) = false;
    }
  }
  if (term.depth > max_depth) throw Obstacle{"the formula is nested too deeply"};
  return terms_.add(std::move(term));
}

TermId Terms::literal(Cube literal) { return intern({.literal = literal}); }

TermId Terms::next(TermId operand) {
  if (ignores_prefixes(terms_[operand])) return operand;
  return intern({.kind = Kind::next, .operands = {operand}});
}

TermId Terms::junction(Kind kind, const std::vector<TermId>& operands) {
  const TermId decisive = kind == Kind::all ? falsity : truth;
  std::vector<TermId> pending{operands.rbegin(), operands.rend()};
  std::vector<TermId> kept;
  while (!pending.empty()) {
    const TermId id = pending.back();
    pending.pop_back();
    if (id == decisive) return decisive;
    if (terms_[id].kind == kind) {
      pending.insert(pending.end(), terms_[id].operands.begin(), terms_[id].operands.end());
      continue;
    }
    std::optional<TermId> merged;
    for (std::size_t at = 0; !merged && at < kept.size() && kept.size() <= widest_merged; ++at) {
      merged = merge(kind, kept[at], id);
      if (merged) kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(at));
    }
    (merged ? pending : kept).push_back(merged.value_or(id));
  }
  sort_and_unique(kept);
  return kept.size() == 1 ? kept[0] : intern({.kind = kind, .operands = std::move(kept)});
}

std::optional<TermId> Terms::merge(Kind kind, TermId first, TermId second) {
  if (implies(first, second)) return kind == Kind::all ? first : second;
  if (implies(second, first)) return kind == Kind::all ? second : first;
  const Term& one = terms_[first];
  const Term& other = terms_[second];
  if (one.kind != other.kind || one.kind == dual(kind)) return std::nullopt;
  if (one.kind == Kind::literal) {
    if (one.literal != other.literal.flipped()) return std::nullopt;
    return kind == Kind::all ? falsity : truth;
  }
  const auto joined = [&](std::size_t side) {
    return junction(kind, {one.operands[side], other.operands[side]});
  };
  if (one.kind == Kind::next) return next(joined(0));
  if (kind == spreading(one.kind)) {  // (a U b) | (a U c) is a U (b | c)
    if (one.operands[0] == other.operands[0]) return binary(one.kind, one.operands[0], joined(1));
    return std::nullopt;
  }
  if (one.operands[1] == other.operands[1]) {  // (a U c) & (b U c) is (a & b) U c
    return binary(one.kind, joined(0), one.operands[1]);
  }
  const auto is_limit = [&](TermId id) {
    return is_unary(one.kind, id) && is_unary(dual(one.kind), terms_[id].operands[1]);
  };
  if (!is_limit(first) || !is_limit(second)) return std::nullopt;
  return binary(one.kind, one.operands[0], joined(1));  // F G a & F G b is F (G a & G b)
}

bool Terms::is_unary(Kind kind, TermId id) const {
  return terms_[id].kind == kind && terms_[id].operands[0] == unary_left(kind);
}

TermId Terms::binary(Kind kind, TermId left, TermId right) {
  const auto absorbed = [&](TermId by) {
    return kind == Kind::until ? implies(left, by) : implies(by, left);
  };
  const Term& first = terms_[left];
  const Term& second = terms_[right];
  if ((kind == Kind::until ? second.eventual : second.universal) || absorbed(right)) return right;
  if (second.kind == kind && absorbed(second.operands[0])) return right;  // a U (a U b)
  if (first.kind == kind && first.operands[1] == right) return left;      // (a U b) U b
  if (second.kind == Kind::next && (first.kind == Kind::next || ignores_prefixes(first))) {
    return next(
        binary(kind, first.kind == Kind::next ? first.operands[0] : left, second.operands[0]));
  }
  if (left == unary_left(kind)) {
    if (const auto simpler = simplify_unary(kind, right)) return *simpler;
  }
  return intern({.kind = kind, .operands = {left, right}});
}

std::optional<TermId> Terms::simplify_unary(Kind kind, TermId operand) {
  const Term& term = terms_[operand];
  const auto unary = [&](Kind which, TermId id) { return binary(which, unary_left(which), id); };
  if (term.kind == kind) return unary(kind, term.operands[1]);  // F (a U b) is F b

  const Kind across = dual(spreading(kind));
  if (term.kind == across) {  // F (a & G F b) is F a & G F b
    std::vector<TermId> inside;
    std::vector<TermId> outside;
    for (const TermId id : term.operands) {
      (ignores_prefixes(terms_[id]) ? outside : inside).push_back(id);
    }
    if (outside.empty()) return std::nullopt;
    outside.push_back(unary(kind, junction(across, inside)));
    return junction(across, outside);
  }
  if (!is_unary(dual(kind), operand)) return std::nullopt;
  const Term& inner = terms_[term.operands[1]];
  if (inner.kind != across) return std::nullopt;
  std::vector<TermId> parts = inner.operands;  // F G (a & X b & G c) is F G (a & b & c)
  for (TermId& id : parts) {
    if (terms_[id].kind == Kind::next || terms_[id].kind == dual(kind))
      id = terms_[id].operands.back();
  }
  if (parts == inner.operands) return std::nullopt;
  return unary(kind, unary(dual(kind), junction(across, parts)));
}

bool Terms::implies(TermId premise, TermId result) {
  if (premise == result || premise == falsity || result == truth) return true;
  if (terms_[premise].kind == Kind::literal && terms_[result].kind == Kind::literal) return false;
  effort_.spend(look_up_cost);
  const auto [entry, fresh] = implications_.try_emplace({premise, result});
  if (fresh) entry->second = implies_by_shape(premise, result);
  return entry->second;
}

bool Terms::implies_by_shape(TermId premise, TermId result) {
  const Term& from = terms_[premise];
  const Term& to = terms_[result];
  const auto gives_result = [&](TermId id) { return implies(id, result); };
  const auto follows = [&](TermId id) { return implies(premise, id); };
  if (from.kind == Kind::any) return std::ranges::all_of(from.operands, gives_result);
  if (to.kind == Kind::all) return std::ranges::all_of(to.operands, follows);
  if (from.kind == Kind::all && std::ranges::any_of(from.operands, gives_result)) return true;
  if (to.kind == Kind::any && std::ranges::any_of(to.operands, follows)) return true;

  if (from.kind == Kind::release && gives_result(from.operands[1])) return true;
  if (to.kind == Kind::until && follows(to.operands[1])) return true;
  if (from.kind == Kind::until && gives_result(from.operands[1]) &&
      (to.eventual || gives_result(from.operands[0]))) {
    return true;
  }
  if (to.kind == Kind::release && follows(to.operands[1]) &&
      (from.universal || follows(to.operands[0]))) {
    return true;
  }
  if (from.kind == Kind::next && to.eventual && gives_result(from.operands[0])) return true;
  if (to.kind == Kind::next && from.universal && follows(to.operands[0])) return true;
  if (from.kind != to.kind || from.kind == Kind::literal) return false;
  return std::ranges::equal(from.operands, to.operands,
                            [&](TermId one, TermId other) { return implies(one, other); });
}

}  // namespace unplait::ltl
