// Reads the place/transition nets of LoLA, and its formulas.
#pragma once

#include "base/diagnostics.hpp"
#include "question/property.hpp"

namespace unplait {

struct FairTransition {
  ActionId action;
  bool is_strong = false;
  ExprId after;  ///< Holds in each marking that it leads to.
};

struct LolaNet {
  Task task;  ///< The lowered net, with the formulas that follow it.
  std::vector<FairTransition> fair;
};

/// Throws BadInput.
[[nodiscard]] LolaNet read_lola(FileId file, const Sources& sources, Diagnostics& diagnostics);

/// The formulas from `start` to the end of the file, about a lowered net. They are named `formula`,
/// `formula-2` and so on. Throws BadInput.
[[nodiscard]] std::vector<Property> read_lola_formulas(FileId file, std::size_t start,
                                                       const Sources& sources, System& system,
                                                       Diagnostics& diagnostics);

}  // namespace unplait
