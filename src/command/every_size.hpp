// Answers for every size of a model's types: a violation on the least instance that has one, or
// else a checked proof. That small instances hold never gives a verdict.
#pragma once

#include "command/commands.hpp"

namespace unplait {

/// Requires a loaded model that lacks sizes.
[[nodiscard]] Report check_every_size(const Request& request, const Language& language,
                                      Session& session);

/// Runs a command on a session of its own, which the report keeps. The settings give way to the
/// request's. Throws an Obstacle for bad input.
[[nodiscard]] std::shared_ptr<Report> on_instance(
    Request request, std::vector<std::string> settings, std::optional<Seconds> time, Session& outer,
    const std::function<Report(const Request&, Session&)>& command);

/// Such as "give a size, as in -D Node=3".
[[nodiscard]] std::string ask_for_size(const System& system);

}  // namespace unplait
