// The stages for a net: short tries on the net as it is, and then a race on reduced nets.
//
// Checked by: RoadDifferentialTest.
#pragma once

#include <list>

#include "engine/structure/structure_engine.hpp"
#include "portfolio/stage.hpp"

namespace unplait {

class NetStages {
public:
  /// The short stages get parts of `time`.
  NetStages(const Task& task, const EngineOptions& options, Seconds time, Board& board,
            Context& context)
      : task_{task}, options_{options}, time_{time}, board_{board}, context_{context} {}

  [[nodiscard]] std::vector<Stage> first(const Batch& all) const;
  /// It refers to variants that this object holds.
  [[nodiscard]] Stage last(const Batch& all, const Batch& open);

private:
  std::vector<Entry> on_reduced_nets(const Batch& batch);
  Constancy find_constants(const Batch& batch);

  const Task& task_;
  const EngineOptions& options_;
  Seconds time_;
  Board& board_;
  Context& context_;
  std::list<Variant> variants_;
};

}  // namespace unplait
