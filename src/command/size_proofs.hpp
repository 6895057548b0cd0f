// Finds and checks proofs for every size of a model's types.
#pragma once

#include "command/commands.hpp"
#include "recheck/sizes.hpp"

namespace unplait {

/// Requires the loaded model.
[[nodiscard]] EverySize every_size(const Query& query, const std::vector<Query>& company,
                                   const Request& request, Session& session);

class SizesChecker {
public:
  /// Throws Rejected or Unfinished unless the lemmas prove it. Appends the solver's queries.
  [[nodiscard]] static Verdict check(const EverySize& asked, std::vector<std::string> lemmas,
                                     std::vector<std::string> remarks, Context& context,
                                     std::string& queries);
};

/// Lemmas that are inductive where each type has this size, with the model's own if they help.
[[nodiscard]] std::optional<std::vector<std::string>> find_lemmas(const EverySize& asked,
                                                                  Value size, Context& context);

/// Describes the step at the least size that breaks one of the model's lemmas or the question's
/// condition, from a state that satisfies them all. With `needs_lemma`, only if it declares any.
[[nodiscard]] std::optional<std::string> why_not_inductive(const EverySize& asked, bool needs_lemma,
                                                           Context& context);

}  // namespace unplait
