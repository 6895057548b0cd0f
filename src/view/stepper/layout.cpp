#include "view/stepper/layout.hpp"

#include "view/stepper/extents.hpp"

namespace unplait::stepping {
namespace {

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
