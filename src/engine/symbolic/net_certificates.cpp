#include "engine/symbolic/net_certificates.hpp"

#include <unordered_map>

namespace unplait::symbolic {
namespace {

constexpr std::size_t most_checked_levels = 8192;
constexpr std::uint64_t work_to_check_an_edge = 300;
/// A binary diagram can hold more numbers of tokens than could ever be listed.
constexpr std::uint64_t most_listed_edges = 1 << 23;

/// Visits each value of a variable that the node allows, in order, with what then remains. The
/// bits come lowest first. Stops when `visit` gives false.
template <class Visit>
bool for_each_value(const dd::Manager& manager, dd::Node node, std::span<const dd::Var> bits,
                    Value value, const Visit& visit) {
  if (node == dd::zero) return true;
  if (bits.empty()) return visit(value, node);
  const auto [low, high] = manager.split(node, bits.back());
  const auto lower = bits.first(bits.size() - 1);
  return for_each_value(manager, low, lower, value, visit) &&
         for_each_value(manager, high, lower, value + (Value{1} << lower.size()), visit);
}

}  // namespace

Certificate diagram_of(markings::Space& space, mdd::Node set, std::uint64_t work) {
  const markings::Layout& layout = space.layout();
  if (layout.size() > most_checked_levels) return nullptr;
  const auto layers = space.forest().layers(set);
  std::uint64_t edges = 0;
  for (std::size_t level = 0; level < layout.size(); ++level) {
    for (const mdd::Node node : layers[level]) edges += space.forest().edges(node).size();
  }
  if (edges > work / work_to_check_an_edge) return nullptr;

  std::vector<Value> numbers{std::ssize(layout)};
  for (const std::vector<PlaceId>& places : layout) {
    numbers.push_back(std::ssize(places));
    for (const PlaceId place : places) numbers.push_back(place.index());
  }
  std::unordered_map<mdd::Node, Value> below{{mdd::full, 0}};
  for (std::size_t level = layout.size(); level-- > 0;) {
    std::unordered_map<mdd::Node, Value> here;
    numbers.push_back(std::ssize(layers[level]));
    for (const mdd::Node node : layers[level]) {
      here.emplace(node, std::ssize(here));
      numbers.push_back(std::ssize(space.forest().edges(node)));
      for (const auto [digit, child] : space.forest().edges(node))
        numbers.insert(numbers.end(), {digit, below.at(child)});
    }
    below = std::move(here);
  }
  return infer("diagram", std::move(numbers));
}

Certificate diagram_of(Exploration& exploration, std::uint64_t work) {
  const relation::Encoding& encoding = exploration.view().encoding();
  std::vector<VariableId> order;
  for (const VariableId id : exploration.system().variables.ids()) {
    if (encoding.domain(id).max >= INT32_MAX) return nullptr;
    order.push_back(id);
  }
  if (order.size() > most_checked_levels) return nullptr;
  std::ranges::stable_sort(order, {}, [&](VariableId id) { return encoding.vars(id); });
  std::uint64_t edges_left = std::min(work / work_to_check_an_edge, most_listed_edges);
  std::vector<Value> numbers{std::ssize(order)};
  std::vector<std::vector<Value>> levels;
  std::vector<dd::Node> layer{exploration.reached().node()};
  for (const VariableId id : order) {
    exploration.context().poll();
    numbers.insert(numbers.end(), {1, id.index()});
    std::vector<Value>& level = levels.emplace_back(1, std::ssize(layer));
    std::unordered_map<dd::Node, Value> below;
    for (const dd::Node node : std::exchange(layer, {})) {
      const std::size_t count = level.size();
      level.push_back(0);
      const auto add_edge = [&](Value tokens, dd::Node child) {
        const auto [entry, is_new] = below.try_emplace(child, std::ssize(layer));
        if (is_new) layer.push_back(child);
        ++level[count];
        level.insert(level.end(), {tokens, entry->second});
        return edges_left-- > 0;
      };
      if (!for_each_value(exploration.manager(), node, encoding.vars(id), encoding.domain(id).min,
                          add_edge))
        return nullptr;
    }
  }
  for (; !levels.empty(); levels.pop_back())
    numbers.insert(numbers.end(), levels.back().begin(), levels.back().end());
  return infer("diagram", std::move(numbers));
}

}  // namespace unplait::symbolic
