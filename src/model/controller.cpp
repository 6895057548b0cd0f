#include "model/controller.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

#include "base/text.hpp"

namespace unplait {

std::vector<ActionId> event_loop(const System& system, Control events) {
  std::vector<std::tuple<std::string, std::string, ActionId>> keyed;
  for (const ActionId id : system.actions.ids()) {
    if (system.actions[id].control != events) continue;
    keyed.emplace_back(lower_case(system.actions[id].name), system.actions[id].name, id);
  }
  std::ranges::sort(keyed);
  std::vector<ActionId> order;
  order.reserve(keyed.size());
  for (const auto& entry : keyed) order.push_back(std::get<ActionId>(entry));
  return order;
}

}  // namespace unplait
