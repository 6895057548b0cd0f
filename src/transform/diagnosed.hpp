// The variants on which engines answer questions about alarms.
//
// For a diagnosis, each sensor gets a clock that counts its alarms, and an alarm occurs only when
// it is its sensor's next. The runs that reach the last counts are then those that raise the
// alarms. To exclude a fault, bits follow its effects along the causes of question/causes.hpp.
//
// Benveniste, Fabre, Haar and Jard, "Diagnosis of asynchronous discrete-event systems: a net
// unfolding approach", IEEE TAC 48 (2003). Checked by: DiagnosisDifferentialTest.
#pragma once

#include "transform/variant.hpp"

namespace unplait {

/// For a Diagnosis.
[[nodiscard]] Variant with_alarms(const Task& task, PropertyId id);
/// For Diagnosable. Throws an Obstacle if there is no twin plant.
[[nodiscard]] Variant twinned(const Task& task, PropertyId id);

}  // namespace unplait
