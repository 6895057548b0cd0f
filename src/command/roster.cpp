#include "command/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/watchdog.hpp"
#include "command/commands.hpp"
#include "command/outputs.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"

namespace unplait {
namespace {

bool is_folder(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

bool has_model_extension(const std::string& path, const std::string& format) {
  return std::ranges::any_of(languages(), [&](const Language& language) {
    return (format.empty() || format == language.name) &&
           std::ranges::count(language.extensions, extension_of(path)) > 0;
  });
}

/// Most files that end in `.xml` are no models.
std::vector<std::string> models_in(const std::string& folder, const std::string& format,
                                   Diagnostics& diagnostics) try {
  std::vector<std::string> models;
  for (std::filesystem::recursive_directory_iterator entry{folder}, end; entry != end; ++entry) {
    const std::string path = entry->path().string();
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!is_folder(path) && has_model_extension(path, format) &&
               (extension_of(path) != ".xml" || !format.empty())) {
      models.push_back(path);
    }
  }
  std::ranges::sort(models);
  return models;
} catch (const std::filesystem::filesystem_error& error) {
  diagnostics.fail({}, fmt::format("cannot list '{}': {}", folder, error.code().message()));
}

std::string gist_of(const Report& report) {
  std::vector<std::string> parts;
  for (const Result& result : report.results) {
    const Claim& claim = result.answer.verdict.claim();
    std::string why = claim.reason;
    for (const auto& [label, text] : result.story ? result.story->facts : Figures{}) {
      if (label == "fails") why = text;
    }
    parts.push_back(fmt::format("{} {}{}", result.name, name_of(claim.outcome),
                                why.empty() ? "" : fmt::format(" ({})", why)));
  }
  if (parts.empty() && report.unfinished) return "unfinished: " + *report.unfinished;
  return join(parts, ", ");
}

/// The source may be another file, or the text of a flag.
std::string located(const Diagnostic& error, const std::string& model, const Sources& sources) {
  if (!error.span.known()) return error.message;
  const std::string& source = sources.name(error.span.file);
  if (source.starts_with("--")) return fmt::format("in {}: {}", source, error.message);
  return fmt::format("{}line {}: {}", source == model ? "" : source + ", ",
                     sources.locate(error.span).line, error.message);
}

class RosterRun {
public:
  RosterRun(bool wants_json, const Context& whole, const RosterListeners& listeners)
      : wants_json_{wants_json}, whole_{whole}, listeners_{listeners} {}

  void check(const Request& request) {
    if (is_folder(request.model))
      return add(request, {.unfinished = "the folder has no model"}, true, {});
    Session session{whole_.limits(), listeners_.diagnostic};
    const auto follow = [&](auto&&...) {
      if (whole_.halted()) session.context.interrupt();
    };
    std::string refusal;
    try {
      if (whole_.halted()) return add(request, {.unfinished = "interrupted"}, false, {});
      std::optional<Watchdog> watchdog{std::in_place, session.context, follow, nullptr};
      const Report report = run(request, session);
      watchdog.reset();
      return add(request, report, false, session.context.elapsed());
    } catch (const BadInput&) {
      session.flush_diagnostics();
      const auto& all = session.diagnostics.all();
      const auto error = std::ranges::find(all, Severity::error, &Diagnostic::severity);
      refusal = located(*error, request.model, session.sources);
    } catch (const InternalError& error) {
      refusal = fmt::format("internal error: {}", error.what());
      roster_.internal_error = fmt::format("{}: {}", request.model, error.what());
    }
    add(request, {.unfinished = refusal}, true, session.context.elapsed());
  }

  Roster finish(const std::string& junit, Diagnostics& diagnostics) && {
    const auto [holds, violated, unknown, refused] = counts_;
    const std::size_t models = holds + violated + unknown + refused;
    if (unknown + refused > 0) roster_.outcome = Outcome::unknown;
    if (violated > 0) roster_.outcome = Outcome::violated;
    roster_.summary = fmt::format("models: {}; hold: {}, violated: {}, unknown: {}, refused: {}\n",
                                  models, holds, violated, unknown, refused);
    roster_.totals = {{"models", std::to_string(models)},
                      {"holds", std::to_string(holds)},
                      {"violated", std::to_string(violated)},
                      {"unknown", std::to_string(unknown)},
                      {"refused", std::to_string(refused)}};
    roster_.json = to_json(reports_, roster_.totals);
    if (!junit.empty()) write_file(junit, to_junit(suites_, whole_.elapsed()), diagnostics);
    return std::move(roster_);
  }

private:
  void add(const Request& request, const Report& report, bool is_refused, Seconds time) {
    const Outcome outcome = overall_outcome(report);
    ++counts_.at(is_refused ? 3 : static_cast<std::size_t>(outcome));
    const std::string line =
        printable(fmt::format(
            "{}: {}", request.model,
            is_refused ? "refused: " + report.unfinished.value_or("") : gist_of(report))) +
        '\n';
    roster_.lines += line;
    if (listeners_.line) listeners_.line(line);
    listeners_.report(request.model, report);
    if (wants_json_)
      reports_.push_back(
          {request.model, is_refused ? "refused" : name_of(outcome), to_json(report)});
    if (!request.junit.empty()) suites_.push_back(junit_suite(report, request.model, time));
  }

  bool wants_json_;
  const Context& whole_;
  const RosterListeners& listeners_;
  Roster roster_;
  std::array<std::size_t, 4> counts_{};  // in the order of Outcome, and then those refused
  std::vector<ModelReport> reports_;
  std::vector<JunitSuite> suites_;
};

}  // namespace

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

Roster check_each(const Request& request, bool wants_json, const Context& whole,
                  const RosterListeners& listeners, Diagnostics& diagnostics) {
  if (!request.output.empty() || !request.page.empty() || !request.certificate.empty() ||
      !request.proofs.empty() || request.printed || request.census)
    diagnostics.fail(
        {}, "-o, --report, --certificate, --proofs, --printed and --contest are for one model");
  Request one = request;
  one.is_one_of_many = true;
  one.more_models.clear();
  const std::vector<std::string> models = models_of(request, diagnostics);
  for (const std::string& model : models) {
    one.model = model;
    vet_outputs(one, {}, diagnostics);
  }
  RosterRun roster{wants_json, whole, listeners};
  for (const std::string& model : models) {
    one.model = model;
    roster.check(one);
  }
  return std::move(roster).finish(request.junit, diagnostics);
}

}  // namespace unplait
