// Lets every engine check causal properties, without knowing of them.
#pragma once

#include "engine/engine.hpp"

namespace unplait {

/// As Engine::check. Each causal property becomes a task of its own, on a monitored system.
void check_with_monitors(const Engine& engine, const Task& task, std::span<const PropertyId> batch,
                         const ClaimSink& sink, Context& context);

}  // namespace unplait
