#include "view/stepper/layout.hpp"

#include <bit>

#include "model/reads.hpp"

namespace unplait::stepping {
namespace {

Word distance(Interval values) {
  return static_cast<Word>(values.max) - static_cast<Word>(values.min);
}

std::uint32_t bits_for(Interval values) {
  return static_cast<std::uint32_t>(std::bit_width(distance(values)));
}

Word ones(std::uint32_t bits) { return bits >= word_bits ? ~Word{0} : (Word{1} << bits) - 1; }

Value plus(Value value, Word offset) {
  return static_cast<Value>(static_cast<Word>(value) + offset);
}

/// One more bit's worth of values, above where the type allows and otherwise below.
Interval doubled(Interval values, const Type& type) {
  const Word wanted = ones(bits_for(values) + 1);
  const Word above = std::min(wanted, distance({values.min, type.max}));
  const Word below = std::min(wanted - above, distance({type.min, values.min}));
  return {plus(values.min, -below), plus(values.min, above)};
}

/// Gives each growing variable up to `spare` bits more than it needs.
Table<VariableId, Field> place_fields(const System& system, const Extents& extents,
                                      std::uint32_t spare) {
  Table<VariableId, Field> fields;
  Field next;
  for (const VariableId id : system.variables.ids()) {
    const Interval values = extents.of(id);
    const Interval room{values.min, system.variables[id].type.max};
    const std::uint32_t needed = bits_for(values);
    // Guards on fields of up to a byte are looked up in tables.
    const std::uint32_t most = std::min(bits_for(room), needed <= 8 ? 8 : word_bits);
    const std::uint32_t bits = extents.is_growing(id) ? std::min(needed + spare, most) : needed;
    if (next.shift + bits > word_bits) next = {next.word + 1, 0};
    fields.add({next.word, bits > 0 ? next.shift : 0, ones(bits), values.min,
                std::min(ones(bits), distance(room))});
    next.shift += bits;
  }
  return fields;
}

std::size_t words_of(const Table<VariableId, Field>& fields) {
  return fields.empty() ? 1 : fields[VariableId{fields.size() - 1}].word + 1;
}

}  // namespace

Extents::Extents(const System& system) : system_{system}, growing_(system.variables.size()) {
  for (const Variable& variable : system.variables) {
    needed_.add(variable.initial ? Interval{*variable.initial, *variable.initial}
                                 : Interval::of(variable.type));
  }
  const auto expect = [&](const Assignment& assignment) {
    const auto constant = system.expressions.constant_value(assignment.value);
    for (const VariableId id : run_of(system.expressions[assignment.target])) {
      const Variable& variable = system.variables[id];
      Interval& needed = needed_[id];
      if (constant) {
        if (variable.type.contains(*constant)) needed = needed.hull({*constant, *constant});
        continue;
      }
      // Values tend to fall back to zero, and a place that is never empty is rare.
      if (variable.type.contains(0)) needed = needed.hull({0, 0});
      if (needed.is_point()) needed = doubled(needed, variable.type);
      growing_[id] = variable.role != Role::place;
    }
  };
  for (const Action& action : system.actions) {
    for (const Participant& participant : action.participants) {
      for (const Edge& edge : participant.edges) {
        for (const Update& update : edge.effect) std::ranges::for_each(update, expect);
      }
    }
  }
}

void Extents::include(const State& state) {
  for (const VariableId id : needed_.ids()) {
    Interval& needed = needed_[id];
    if (needed.contains(state[id])) continue;
    growing_[id] = true;
    if (state[id] < needed.min) {
      const Word spare =
          std::min(distance(needed), distance({system_.variables[id].type.min, state[id]}));
      needed.min = plus(state[id], -spare);
    }
    needed.max = std::max(needed.max, state[id]);
  }
}

void Extents::include_with_twins(const State& state) {
  const Table<VariableId, Interval> before = needed_;
  include(state);
  for (const VariableId id : needed_.ids()) {
    const Variable& variable = system_.variables[id];
    if (before[id].contains(state[id]) || variable.role == Role::place) continue;
    for (const VariableId twin : needed_.ids()) {
      const Variable& other = system_.variables[twin];
      if (growing_[twin] && before[twin] == before[id] && other.type == variable.type &&
          other.owner.has_value() == variable.owner.has_value()) {
        needed_[twin] = needed_[twin].hull(needed_[id]);
      }
    }
  }
}

void Extents::include(const Layout& layout, std::span<const Word> bits) {
  for (const VariableId id : needed_.ids()) {
    const Field& field = layout[id];
    const Word most = std::min((bits[field.word] >> field.shift) & field.mask, field.span);
    needed_[id] = needed_[id].hull({field.base, plus(field.base, most)});
  }
}

void Extents::widen_all() {
  for (const VariableId id : needed_.ids()) {
    const Variable& variable = system_.variables[id];
    const bool may_grow = growing_[id] || (variable.role == Role::place && !needed_[id].is_point());
    if (may_grow) needed_[id] = doubled(needed_[id], variable.type);
  }
}

Layout::Layout(const System& system, const Extents& extents)
    : fields_{place_fields(system, extents, 0)}, words_{words_of(fields_)} {
  for (const std::uint32_t spare : {1, 2, 4, 8}) {
    auto roomier = place_fields(system, extents, spare);
    if (words_of(roomier) > words_) break;
    fields_ = std::move(roomier);
  }
}

bool Layout::pack(const State& state, Word* packed) const {
  std::fill_n(packed, words_, 0);
  for (const VariableId id : fields_.ids()) {
    if (!fields_[id].write(packed, state[id])) return false;
  }
  return true;
}

State Layout::unpack(const Word* packed) const {
  State state(fields_.size());
  for (const VariableId id : fields_.ids()) state[id] = fields_[id].read(packed);
  return state;
}

Repacker::Repacker(const Layout& from, const Layout& to) : words_{to.words()} {
  const auto continues = [](const Field& run, const Field& next) {
    return run.word == next.word && run.shift + std::bit_width(run.mask) == next.shift;
  };
  for (const VariableId id : from.variables()) {
    Run run{from[id], to[id]};
    run.from.base = plus(run.from.base, -static_cast<Word>(run.to.base));
    if (run.from.mask == 0 && run.from.base == 0) continue;
    Run* last = runs_.empty() ? nullptr : &runs_.back();
    if (last != nullptr && run.from.base == 0 && last->from.base == 0 &&
        last->from.mask == last->to.mask && continues(last->from, run.from) &&
        continues(last->to, run.to)) {
      last->from.mask |= run.from.mask << (run.from.shift - last->from.shift);
      last->to.mask |= run.to.mask << (run.to.shift - last->to.shift);
    } else {
      runs_.push_back(run);
    }
  }
}

void Repacker::operator()(const Word* from, Word* to) const {
  std::fill_n(to, words_, 0);
  for (const Run& run : runs_) {
    to[run.to.word] |= static_cast<Word>(run.from.read(from)) << run.to.shift;
  }
}

}  // namespace unplait::stepping
