#include "command/roster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/archive.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/watchdog.hpp"
#include "command/commands.hpp"
#include "command/isolation.hpp"
#include "command/model_files.hpp"
#include "command/outputs.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"

namespace unplait {
namespace {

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

/// What is kept of one model.
struct RosterEntry {
  Outcome outcome = Outcome::unknown;
  bool is_refused = false;
  std::string gist;
  std::string json;
  JunitSuite suite;
  std::string summary;
  std::vector<std::string> diagnostics;
  std::optional<std::string> internal_error;
};

struct RosterArchive : Archive<RosterArchive> {
  using Archive::Archive;
  using Archive::transfer;
  UNPLAIT_MEMBERS(JunitSuite, element, outcomes)
  UNPLAIT_MEMBERS(RosterEntry, outcome, is_refused, gist, json, suite, summary, diagnostics,
                  internal_error)
};

class RosterRun {
public:
  RosterRun(bool wants_json, const Context& whole, const RosterListeners& listeners)
      : wants_json_{wants_json}, whole_{whole}, listeners_{listeners} {}

  void check(const Request& request) {
    const auto [outcome, is_refused, gist, json, suite, summary, diagnostics, internal_error] =
        entry_for(request);
    for (const std::string& text : diagnostics) listeners_.diagnostic(text);
    ++counts_.at(is_refused ? 3 : static_cast<std::size_t>(outcome));
    const std::string line = printable(fmt::format("{}: {}", request.model, gist)) + '\n';
    roster_.lines += line;
    if (listeners_.line) listeners_.line(line);
    listeners_.summary(request.model, summary);
    if (wants_json_)
      reports_.push_back({request.model, is_refused ? "refused" : name_of(outcome), json});
    if (!request.junit.empty()) suites_.push_back(suite);
    if (internal_error) roster_.internal_error = request.model + ": " + *internal_error;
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
  [[nodiscard]] RosterEntry entry_of(const Request& request, const Report& report,
                                     Seconds time = {}) const {
    return {
        .outcome = overall_outcome(report),
        .gist = gist_of(report),
        .json = wants_json_ ? to_json(report) : "",
        .suite = request.junit.empty() ? JunitSuite{} : junit_suite(report, request.model, time),
        .summary = listeners_.summarise(report)};
  }

  [[nodiscard]] RosterEntry refusal(const Request& request, const std::string& cause) const {
    RosterEntry entry = entry_of(request, {.unfinished = cause});
    entry.is_refused = true;
    entry.gist = "refused: " + cause;
    return entry;
  }

  [[nodiscard]] RosterEntry failure(const Request& request, const std::exception& error) const {
    RosterEntry entry = refusal(request, fmt::format("internal error: {}", error.what()));
    entry.internal_error = error.what();
    return entry;
  }

  void check_in_child(const Request& request, Caller& caller) const {
    std::mutex mutex;  // the watchdog may answer
    std::vector<std::string> heard;
    Session session{whole_.limits(), [&](const std::string& text) {
                      const std::scoped_lock lock{mutex};
                      heard.push_back(text);
                    }};
    session.subject = request.model;
    const auto answer = [&](RosterEntry entry) {
      const std::scoped_lock lock{mutex};
      entry.diagnostics = heard;
      RosterArchive archive;
      archive.all(entry);
      caller.answer(archive.output);
    };
    const auto follow = [&](auto&&...) {
      if (caller.has_halted()) session.context.interrupt();
    };
    const auto give_up = [&](const std::string& reason) {
      answer(entry_of(request, session.so_far(reason), session.context.elapsed()));
    };
    try {
      std::optional<Watchdog> watchdog{std::in_place, session.context, follow, give_up};
      const Report report = run(request, session);
      watchdog.reset();
      answer(entry_of(request, report, session.context.elapsed()));
    } catch (const BadInput&) {
      session.flush_diagnostics();
      const auto& all = session.diagnostics.all();
      const auto error = std::ranges::find(all, Severity::error, &Diagnostic::severity);
      answer(refusal(request, located(*error, request.model, session.sources)));
    } catch (const std::exception& error) {
      answer(failure(request, error));
    }
  }

  [[nodiscard]] RosterEntry entry_for(const Request& request) const try {
    if (is_folder(request.model)) return refusal(request, "the folder has no model");
    if (whole_.halted()) return entry_of(request, {.unfinished = "interrupted"});
    const std::string bytes =
        isolated(whole_, [&](Caller& caller) { check_in_child(request, caller); });
    RosterEntry entry;
    RosterArchive{bytes}.all(entry);
    return entry;
  } catch (const Obstacle& obstacle) {
    return entry_of(request, {.unfinished = obstacle.what()});
  } catch (const InternalError& error) {
    return failure(request, error);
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

Roster check_each(const Request& request, bool wants_json, const Context& whole,
                  const RosterListeners& listeners, Diagnostics& diagnostics) {
  if (!request.output.empty() || !request.page.empty() || !request.certificate.empty() ||
      !request.proofs.empty() || request.printed || request.census)
    diagnostics.fail(
        {}, "-o, --report, --certificate, --proofs, --printed and --contest are for one model");
  if ((request.all || request.explain) && !wants_json)
    diagnostics.fail({}, "with many models, only --json shows what --all and --explain add");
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
