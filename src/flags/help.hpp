// A command's help. That of `check` explains what applies to the model, and only names the rest.
#pragma once

#include <CLI/App.hpp>

namespace unplait {

/// The app has parsed the command line, which may name a model. Its footer has the examples.
[[nodiscard]] std::string help_of(const CLI::App& app, bool explains_all);

}  // namespace unplait
