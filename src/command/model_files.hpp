// The models that a command line names, as files or by their folders.
#pragma once

#include "command/request.hpp"

namespace unplait {

[[nodiscard]] bool is_folder(const std::string& path);

/// Whether the request is a check of a folder, or of several files.
[[nodiscard]] bool has_many_models(const Request& request);

/// Whether a further word of the command line can be a model or a folder of them.
[[nodiscard]] bool may_be_model(const std::string& path, const Request& request);

/// Folders stand for the models below them. One that has none is listed itself. Throws BadInput.
[[nodiscard]] std::vector<std::string> models_of(const Request& request, Diagnostics& diagnostics);

}  // namespace unplait
