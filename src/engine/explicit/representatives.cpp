#include "engine/explicit/representatives.hpp"

#include "base/hash.hpp"
#include "view/stepper/stepper.hpp"

namespace unplait::search {
namespace {

constexpr std::size_t most_orders_of_a_state = 720;

}  // namespace

Representatives::Representatives(const System& system, const Renamings& renamings)
    : renamings_{renamings},
      cells_of_(renamings.identity().size()),
      values_(system.variables.size()),
      colours_(cells_of_.size()),
      order_{renamings.identity()},
      renaming_{order_},
      swap_{order_} {
  for (const Cell& cell : renamings.cells()) {
    for (const Cell::Subscript& subscript : cell.subscripts)
      cells_of_[subscript.point].push_back(&cell);
    if (cell.held > 0) holders_.push_back(&cell);
  }
  has_rows_ = lay_out_rows(system);
  for (const Point point : order_) first_colours_.push_back(scramble(point + 1));
  for (const Renamings::Class& points : renamings.classes()) {
    for (const Point point : points) first_colours_[point] = first_colours_[points[0]];
  }
}

/// The lowest bits of a key say which variables hold the point.
bool Representatives::lay_out_rows(const System& system) {
  for (const std::vector<const Cell*>& cells : cells_of_) {
    std::vector<Digit>& row = rows_.emplace_back();
    auto shift = static_cast<std::uint32_t>(holders_.size());
    for (const Cell* cell : cells) {
      if (cell->subscripts.size() > 1 || cell->held > 0) return false;
      const Type& type = system.variables[cell->id].type;
      row.push_back({cell->id, shift, type.min});
      shift += stepping::bits_for(Interval::of(type));
    }
    if (shift >= stepping::word_bits) return false;
  }
  return true;
}

void Representatives::colour_by_rows(const State& state) {
  for (std::size_t point = 0; point < rows_.size(); ++point) {
    std::uint64_t key = 0;
    for (const Digit& digit : rows_[point])
      key |= static_cast<std::uint64_t>(state[digit.id] - digit.min) << digit.shift;
    colours_[point] = key;
  }
  for (std::size_t at = 0; at < holders_.size(); ++at) {
    if (const auto point = holders_[at]->point_of(state[holders_[at]->id]))
      colours_[*point] |= std::uint64_t{1} << at;
  }
}

/// By insertion, since the successor of a representative is nearly in order.
void Representatives::sort_by(const Colours& colours) {
  for (const Renamings::Class& points : renamings_.classes()) {
    for (std::size_t next = 0; next < points.size(); ++next) {
      const Point point = points[next];
      std::size_t at = next;
      for (; at > 0 && colours[order_[points[at - 1]]] < colours[point]; --at)
        order_[points[at]] = order_[points[at - 1]];
      order_[points[at]] = point;
    }
    for (const Point point : points) renaming_[order_[point]] = point;
  }
}

std::size_t Representatives::count_distinct(const Colours& colours) {
  sums_ = colours;
  std::ranges::sort(sums_);
  return std::unique(sums_.begin(), sums_.end()) - sums_.begin();
}

void Representatives::refine(const State& state, Colours& colours) {
  for (std::size_t distinct = count_distinct(colours); distinct < colours.size();) {
    std::ranges::fill(sums_, 0);
    for (const Cell& cell : renamings_.cells()) {
      const auto held = cell.point_of(state[cell.id]);
      std::uint64_t hash = hash_next(scramble(cell.column), held ? colours[*held] : state[cell.id]);
      for (const auto& [point, stride] : cell.subscripts) {
        const unsigned equalities =
            (point == held ? 2 : 0) + (point == cell.subscripts[0].point ? 1 : 0);
        hash = hash_next(hash, colours[point] + equalities);
      }
      for (const auto& [point, stride] : cell.subscripts) sums_[point] += scramble(hash + stride);
      if (held) sums_[*held] += scramble(hash);
    }
    for (std::size_t point = 0; point < colours.size(); ++point)
      colours[point] = hash_next(colours[point], sums_[point]);
    const std::size_t before = std::exchange(distinct, count_distinct(colours));
    if (distinct <= before) return;
  }
}

bool Representatives::can_swap(const State& state, Point one, Point other) {
  std::swap(swap_[one], swap_[other]);
  const auto stays = [&](const Cell* cell) {
    return state[cell->moved(swap_)] == cell->renamed(state[cell->id], swap_);
  };
  // A swap is its own inverse, so this covers the cells of the other point too.
  const bool is_same =
      std::ranges::all_of(cells_of_[one], stays) && std::ranges::all_of(holders_, stays);
  std::swap(swap_[one], swap_[other]);
  return is_same;
}

std::vector<Point> Representatives::rivals(const State& state, const Colours& colours) {
  std::vector<Point> kinds;
  for (const Renamings::Class& points : renamings_.classes()) {
    kinds.clear();
    for (const Point place : points) {
      const Point point = order_[place];
      if (!kinds.empty() && colours[kinds[0]] != colours[point]) {
        if (kinds.size() > 1) return kinds;
        kinds.clear();
      }
      if (std::ranges::none_of(kinds, [&](Point kind) { return can_swap(state, kind, point); }))
        kinds.push_back(point);
    }
    if (kinds.size() > 1) return kinds;
  }
  return {};
}

void Representatives::try_orders(const State& state, Colours& colours, std::size_t depth) {
  refine(state, colours);
  sort_by(colours);
  const auto points = depth < colours.size() ? rivals(state, colours) : std::vector<Point>{};
  for (const Point point : points) {
    if (orders_tried_ == most_orders_of_a_state) break;
    Colours split = colours;
    split[point] = scramble(split[point] + 1);
    try_orders(state, split, depth + 1);
  }
  if (!points.empty() || depth == 0) return;
  State image = renamings_.renamed(state, renaming_);
  if (orders_tried_++ > 0 && !std::ranges::lexicographical_compare(image, least_)) return;
  least_ = std::move(image);
  best_ = renaming_;
}

const Renaming& Representatives::renaming_of(const State& state) {
  if (has_rows_) {
    colour_by_rows(state);
    sort_by(colours_);
    return renaming_;
  }
  colours_ = first_colours_;
  orders_tried_ = 0;
  try_orders(state, colours_, 0);
  return orders_tried_ > 0 ? best_ : renaming_;
}

void Representatives::replace(const stepping::Layout& layout, stepping::Word* state) {
  for (const Cell& cell : renamings_.cells()) values_[cell.id] = layout[cell.id].read(state);
  const Renaming& renaming = renaming_of(values_);
  bool fits = true;
  const auto move = [&](const Cell* cell) {
    const Value value = cell->renamed(values_[cell->id], renaming);
    fits = layout[cell->moved(renaming)].write(state, value) && fits;
  };
  for (Point point = 0; point < renaming.size(); ++point) {
    if (renaming[point] != point) std::ranges::for_each(cells_of_[point], move);
  }
  std::ranges::for_each(holders_, move);
  if (fits) return;
  State whole = layout.unpack(state);
  for (const Cell& cell : renamings_.cells()) whole[cell.id] = values_[cell.id];
  throw stepping::Outgrown{renamings_.renamed(whole, renaming)};
}

}  // namespace unplait::search
