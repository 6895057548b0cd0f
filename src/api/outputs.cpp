#include "api/outputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <set>

#include "api/languages.hpp"

namespace unplait {

void vet_outputs(const Request& request, const Sources& sources, Diagnostics& diagnostics) {
  namespace fs = std::filesystem;
  std::set<fs::path> taken;
  for (const std::string* output :
       {&request.output, &request.proofs, &request.page, &request.junit}) {
    const std::string& path = *output;
    if (path.empty()) continue;
    const auto refuse = [&](std::string_view cause) {
      diagnostics.fail({}, fmt::format("cannot write '{}': {}", path, cause));
    };
    std::error_code error;
    const auto is_this = [&](const std::string& other) {
      return fs::equivalent(path, other, error);
    };
    if (output == &request.page && extension_of(path) != ".html" && extension_of(path) != ".htm")
      refuse("a page's extension must be .html");
    const bool rewrites_model =
        output == &request.output && is_this(request.model) &&
        (request.command == Command::convert || request.command == Command::check);
    if (!rewrites_model && (is_this(request.model) || is_this(request.saved_report) ||
                            std::ranges::any_of(request.queries, is_this, &Query::file) ||
                            std::ranges::any_of(sources.names(), is_this)))
      refuse("the command reads it");
    if (fs::is_directory(path, error)) refuse(std::strerror(EISDIR));
    const fs::path whole = fs::weakly_canonical(fs::absolute(path, error), error);
    const bool exists = fs::exists(path, error);
    if (!exists && access(whole.parent_path().c_str(), W_OK) != 0) refuse(std::strerror(errno));
    if ((!exists || fs::is_regular_file(path, error)) && !taken.insert(whole).second)
      refuse("two outputs have this name");
  }
}

}  // namespace unplait
