#include "engine/unfold/histories.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace unplait::unfolding {

HistoryId Histories::add(const Extension& extension, MarkingId marking) {
  UNPLAIT_ASSERT(0 < extension.level && extension.level <= extension.size);
  const HistoryId id =
      histories_.add({extension.transition, extension.size, extension.level, marking,
                      pool_position(parents_.size()), pool_position(extension.parents.size()),
                      extension.base, pool_position(outside_.size())});
  EnrichedId* stored = parents_.extend(extension.parents.size() + extension.closed.size());
  for (const EnrichedId parent : extension.parents) *stored++ = parent;
  for (const EnrichedId reader : extension.closed) *stored++ = reader;
  for (const HistoryId other : extension.outside) outside_.push_back(other);
  return id;
}

std::uint32_t Histories::level_after(std::span<const EnrichedId> parents) const {
  std::uint32_t level = 0;
  for (const EnrichedId id : parents) {
    level = std::max(level, histories_[conditions_[id].history].level);
  }
  return level + 1;
}

std::vector<HistoryId> Histories::within(std::span<const EnrichedId> conditions) const {
  std::vector<HistoryId> found;
  Table<HistoryId, bool> seen(size());
  seen[empty] = true;
  const auto visit = [&](std::span<const EnrichedId> enriched) {
    for (const EnrichedId id : enriched) {
      const HistoryId history = conditions_[id].history;
      if (!seen[history]) found.push_back(history);
      seen[history] = true;
    }
  };
  visit(conditions);
  for (std::size_t next = 0; next < found.size();) visit(parents(found[next++]));
  std::ranges::sort(found, {}, [&](HistoryId id) {
    return std::pair{histories_[id].level, histories_[id].transition};
  });
  return found;
}

}  // namespace unplait::unfolding
