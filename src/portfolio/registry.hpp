// The engines, as they are and on a variant of their task.
#pragma once

#include <memory>

#include "engine/engine.hpp"
#include "transform/variant.hpp"

namespace unplait {

using Engines = std::vector<std::shared_ptr<const Engine>>;

/// In the order of EngineKind.
[[nodiscard]] Engines all_engines(const EngineOptions& options = {});
[[nodiscard]] std::string name_of(EngineKind kind);
/// Of the engine of that name. A search of the caller's own counts as explicit.
[[nodiscard]] std::string_view techniques_of(std::string_view name);

/// Its claims are about the original task. The variant must outlive it.
[[nodiscard]] std::shared_ptr<const Engine> on_variant(std::shared_ptr<const Engine> engine,
                                                       const Variant& variant);
/// Answers one causal property, on the monitor of each of its cases in turn. The variant of the
/// first must outlive it.
[[nodiscard]] std::shared_ptr<const Engine> on_monitors(const std::shared_ptr<const Engine>& engine,
                                                        const Causal& property,
                                                        const Variant& first);

}  // namespace unplait
