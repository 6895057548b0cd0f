// One race of a plan, and how it is run.
#pragma once

#include <map>

#include "portfolio/race.hpp"
#include "transform/variant.hpp"

namespace unplait {

struct Entry {
  EngineKind engine;
  Batch batch;
  double share = 1;
  const Variant* variant = nullptr;
};

struct Stage {
  std::vector<Entry> entries;
  EngineOptions options;
  Timing timing;
  bool wants_proofs = false;    ///< Also of what a search has settled.
  bool repeats = false;         ///< For as long as it settles something.
  std::vector<Entrant> others;  ///< They run beside the entries.
};

/// Those of the batch that a search answers on a graph of states, or else the others.
[[nodiscard]] Batch about_graph(const Task& task, Batch batch, bool wanted);

class StageRunner {
public:
  StageRunner(const Task& task, Board& board, Context& context)
      : task_{task}, board_{board}, context_{context} {}

  void run(const Stage& stage);
  [[nodiscard]] Batch open_among(Batch batch) const;

private:
  [[nodiscard]] std::vector<Entrant> entrants_of(const Stage& stage);
  /// Null if there can be none, which the board then says.
  const Variant* monitor_for(PropertyId id);

  const Task& task_;
  Board& board_;
  Context& context_;
  std::map<PropertyId, std::optional<Variant>> monitors_;
};

}  // namespace unplait
