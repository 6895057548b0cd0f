// Poses the questions about alarms.
#pragma once

#include "pose/workspace.hpp"

namespace unplait {

[[nodiscard]] bool is_about_alarms(Query::Kind kind);

/// Fails if there is no pattern, or one names no action.
[[nodiscard]] Alarms alarms_of(const std::vector<std::string>& patterns, Workspace& workspace);

/// For a query that is about alarms. Fails on bad input.
[[nodiscard]] Question question_about_alarms(const Query& query, Workspace& workspace);

}  // namespace unplait
