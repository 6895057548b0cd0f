// Vectors that serve as sets.
#pragma once

#include <algorithm>
#include <vector>

namespace unplait {

template <class Item>
void sort_and_unique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace unplait
