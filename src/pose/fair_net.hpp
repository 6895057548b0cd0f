// The weak and strong fairness that a net declares for single transitions.
//
// Engines know only weak fairness of all transitions. So a question is posed about some of the
// runs, which include every fair one, and its answer stands only if the others cannot have caused
// it. Every finite run has a fair continuation, so questions about finite runs are left alone.
//
// Checked by: FairNetTest.
#pragma once

#include "evidence/claim.hpp"
#include "lang/lola/reader.hpp"
#include "syntax/scope.hpp"

namespace unplait {

[[nodiscard]] std::unique_ptr<Scope> scope_of_fair_net(std::vector<FairTransition> fair);
[[nodiscard]] bool has_fair_transitions(const Scope& scope);

/// Makes the question pass over as many unfair runs as it can.
void assume_fairness(Question& question, const Scope& scope, System& system);

/// Why a checked answer to such a question may not be the one about the fair runs, if it may not.
[[nodiscard]] std::optional<std::string> why_not_fair(const Question& question, Outcome outcome,
                                                      const Evidence& evidence, const Scope& scope,
                                                      const System& system);

}  // namespace unplait
