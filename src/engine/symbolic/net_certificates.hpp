// Writes a set of markings as the rule `diagram`. Checked by: DiagramCertificateTest.
#pragma once

#include "engine/symbolic/exploration.hpp"
#include "view/markings/marking_space.hpp"

namespace unplait::symbolic {

/// Null if checking it would plainly take more work than that, or more levels than are allowed.
[[nodiscard]] Certificate diagram_of(markings::Space& space, mdd::Node set, std::uint64_t work);
/// The same for a complete exploration of a net, with a level for each place.
[[nodiscard]] Certificate diagram_of(Exploration& exploration, std::uint64_t work);

/// The steps for a run that only a certificate needs.
[[nodiscard]] inline std::uint64_t steps_to_certify(const Context& context) {
  return context.limits().certify ? UINT64_MAX : steps_for_a_witness / 4;
}

}  // namespace unplait::symbolic
