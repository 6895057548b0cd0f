// The variant on which engines answer a causal property.
#pragma once

#include "transform/variant.hpp"

namespace unplait {

/// For one of its `monitor_cases`, or else for all. Throws an Obstacle if the monitor would be too
/// large.
[[nodiscard]] Variant monitored(const Task& task, PropertyId id, std::optional<std::size_t> which);

}  // namespace unplait
