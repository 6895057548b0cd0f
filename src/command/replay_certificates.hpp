// What a file of certificates adds to the replay of a report.
#pragma once

#include "command/commands.hpp"
#include "recheck/recheck.hpp"
#include "report/saved.hpp"

namespace unplait {

/// On a reading of the model of their own, since the report's runs may be on merged steps.
[[nodiscard]] std::vector<Rechecked> recheck_file(const Request& request, Session& session);

/// Lets the file decide about a saved answer that it has too.
void weigh_certificate(Replayed& replayed, const SavedResult& saved,
                       const std::vector<Rechecked>& rechecked);

}  // namespace unplait
