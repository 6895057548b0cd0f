#include "flags/flags.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace unplait {

CLI::Option* Flags::add_value(const std::string& flag, const std::string& kind,
                              const std::string& wanted, const std::string& help,
                              const std::function<bool(const std::string&)>& store) {
  const auto read = [=](const CLI::results_t& texts) {
    if (store(texts[0])) return true;
    throw CLI::ValidationError{fmt::format("{} needs {}, not '{}'", flag, wanted, texts[0])};
  };
  return app.add_option(flag, read, help)->type_name(kind);
}

CLI::Option* Flags::add_choice(const std::string& flag, const std::vector<std::string>& names,
                               const std::string& help,
                               const std::function<void(std::size_t)>& store) {
  return add_value(flag, join(names, "|"), "one of " + join(names, ", "), help,
                   [=](const auto& text) {
                     const auto found = std::ranges::find(names, text);
                     if (found != names.end()) store(found - names.begin());
                     return found != names.end();
                   });
}

CLI::Option* Flags::add_list(const std::string& flag, std::vector<std::string>& target,
                             const std::string& help, const std::string& kind) {
  return app.add_option(flag, target, help)->allow_extra_args(false)->type_name(kind);
}

CLI::Option* Flags::add_switch(const std::string& flag, bool& target, const std::string& help) {
  return app.add_flag(flag, target, help)->disable_flag_override();
}

CLI::Option* Flags::add_path(const std::string& flag, std::string& path, const std::string& help) {
  return add_value(flag, "FILE", "a file's name", help, [&path](const auto& text) {
    path = text;
    return !path.empty() && !path.starts_with("--");
  });
}

CLI::Option* Flags::add_output(const std::string& help) {
  return add_path("-o,--output", request.output, help);
}

}  // namespace unplait
