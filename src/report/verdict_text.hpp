// The words for an answer, which are the same on a terminal, on a page and in JUnit.
#pragma once

#include "check/causal.hpp"
#include "report/narrator.hpp"
#include "report/report.hpp"

namespace unplait {

/// A figure's value, with its digits in groups if it is a number.
[[nodiscard]] std::string readable(const std::string& value);

/// What the verdict rests on, such as "found by unfold, replayed", or why it is unknown.
[[nodiscard]] std::string basis_of(const Result& result);

/// A sentence on what a proof rests on.
[[nodiscard]] std::string grounds(const Proof& proof);

/// The formula, the settings and the figures of the answer, each with a label.
[[nodiscard]] Figures particulars_of(const Result& result);

/// What a trace with this ending shows about the question.
[[nodiscard]] std::string moral_of(const Result& result, const Trace& trace, const Ending& ending,
                                   const Narrator& narrator);

/// Where the run breaks a causal property that is about single events.
[[nodiscard]] std::optional<CausalBreach> breach_of(const Result& result, const System& system,
                                                    const Lasso& run);
/// Names that event, and the only steps that bear on it.
[[nodiscard]] std::string causal_moral(const Causal& property, const CausalBreach& breach);

[[nodiscard]] std::string describe(const EngineRun& run);
[[nodiscard]] std::string describe(const Replayed& replayed);
/// Such as "after phone.Call".
[[nodiscard]] std::string label_of(const StateClass& states, const Report& report);

}  // namespace unplait
