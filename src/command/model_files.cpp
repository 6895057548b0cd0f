#include "command/model_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "pose/languages.hpp"

namespace unplait {
namespace {

bool has_model_extension(const std::string& path, const std::string& format) {
  return std::ranges::any_of(languages(), [&](const Language& language) {
    return (format.empty() || format == language.name) &&
           std::ranges::count(language.extensions, extension_of(path)) > 0;
  });
}

/// Most files that end in `.xml` are no models. A link that leads nowhere is listed, to be refused.
std::vector<std::string> models_in(const std::string& folder, const std::string& format,
                                   Diagnostics& diagnostics) try {
  namespace fs = std::filesystem;
  std::vector<std::string> models;
  std::set<fs::path> seen{fs::canonical(folder)};
  for (fs::recursive_directory_iterator
           entry{folder, fs::directory_options::follow_directory_symlink},
       end;
       entry != end; ++entry) {
    const std::string path = entry->path().string();
    std::error_code error;
    if (entry->path().filename().string().starts_with('.') ||
        (is_folder(path) && !seen.insert(fs::canonical(path)).second)) {
      entry.disable_recursion_pending();
    } else if (!is_folder(path) && !entry->is_other(error) && has_model_extension(path, format) &&
               (extension_of(path) != ".xml" || !format.empty())) {
      models.push_back(path);
    }
  }
  std::ranges::sort(models);
  return models;
} catch (const std::filesystem::filesystem_error& error) {
  diagnostics.fail({}, fmt::format("cannot list '{}': {}", folder, error.code().message()));
}

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

bool has_many_models(const Request& request) {
  return request.command == Command::check && !request.model_text &&
         (!request.more_models.empty() || is_folder(request.model));
}

bool may_be_model(const std::string& path, const Request& request) {
  std::error_code error;
  return is_folder(path) || has_model_extension(path, "") ||
         (std::filesystem::exists(path, error) && extension_of(path) != ".json" &&
          (!request.format.empty() || !extension_of(path).empty()));
}

std::vector<std::string> models_of(const Request& request, Diagnostics& diagnostics) {
  std::vector<std::string> named = request.more_models;
  named.insert(named.begin(), request.model);
  std::vector<std::string> models;
  for (const std::string& path : named) {
    std::vector<std::string> found =
        is_folder(path) ? models_in(path, request.format, diagnostics) : std::vector{path};
    if (found.empty() && named.size() == 1)
      diagnostics.fail({}, fmt::format("the folder '{}' has no model", path));
    if (found.empty()) found.push_back(path);  // to be refused in its turn
    std::ranges::move(found, std::back_inserter(models));
  }
  return models;
}

}  // namespace unplait
