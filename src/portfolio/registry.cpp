#include "portfolio/registry.hpp"

#include <algorithm>

#include "engine/deduce/deduce_engine.hpp"
#include "engine/explicit/explicit_engine.hpp"
#include "engine/structure/structure_engine.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/unfold/unfold_engine.hpp"

namespace unplait {

Engines all_engines(const EngineOptions& options) {
  UnfoldOptions unfold = options.unfold;
  unfold.count_tokens = options.engine.has_value();  // the other engines count tokens far better
  return {std::make_shared<ExplicitEngine>(options.search),
          std::make_shared<SymbolicEngine>(options.symbolic),
          std::make_shared<UnfoldEngine>(unfold), std::make_shared<DeduceEngine>(options.deduce),
          std::make_shared<StructureEngine>(options.structure)};
}

std::string name_of(EngineKind kind) {
  return std::string{all_engines().at(static_cast<std::size_t>(kind))->name()};
}

std::string_view techniques_of(std::string_view name) {
  const Engines all = all_engines();
  const auto found = std::ranges::find(all, name, &Engine::name);
  return (found != all.end() ? *found : all.front())->techniques();
}

}  // namespace unplait
