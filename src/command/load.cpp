// Reads what a command works on.
#include <algorithm>
#include <filesystem>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "command/commands.hpp"
#include "command/every_size.hpp"
#include "command/outputs.hpp"
#include "command/slots.hpp"
#include "recheck/sizes.hpp"
#include "report/json.hpp"

namespace unplait {

namespace {

Purpose purpose_of(Command command) {
  switch (command) {
    case Command::check: return Purpose::check;
    case Command::replay: return Purpose::replay;
    case Command::info: return Purpose::describe;
    case Command::simulate: return Purpose::simulate;
    case Command::synthesise: return Purpose::synthesise;
    default: return Purpose::other;
  }
}

Asking asking_of(const Request& request) {
  Asking asking{request.queries,       request.fairness,    request.responses,
                request.ignore_events, request.static_only, request.all.has_value(),
                request.observed};
  // An annotated model must have no run-time error. Its usual questions include that one.
  if (request.command == Command::check && !request.output.empty() && !asking.queries.empty() &&
      std::ranges::count(asking.queries, Query::Kind::assertions, &Query::kind) == 0)
    asking.queries.push_back({Query::Kind::assertions});
  return asking;
}

/// Whether the command asks for slots as it needs them.
bool can_start_again(const Request& request, const Session& session) {
  if (request.command == Command::simulate) return !request.simulation.choose;
  return (request.command == Command::check || request.command == Command::count) &&
         !session.own_check && !session.own_count;
}

}  // namespace

ReadOptions read_options(const Request& request, const Limits& limits) {
  const bool transforms = request.options.transform;
  const bool is_free = transforms && !limits.certify;
  return {request.model,
          request.model_text,
          request.format,
          request.settings,
          request.saved_settings,
          request.saved_automata,
          request.max_processes,
          request.include_folders,
          request.net,
          request.untimed,
          request.colours,
          purpose_of(request.command),
          asking_of(request),
          request.audit.visible,
          {.merges_steps = is_free && request.options.search.reduction != Reduction::never,
           .narrows_channels = is_free && request.saved_report.empty(),
           .grows_slots = grows_slots(request),
           .shrinks_colours = transforms,
           .only_if_forced = limits.certify,
           .is_for_saved_runs = !request.saved_report.empty()},
          false,
          request.census};
}

const Language& load(const Request& request, Session& session) {
  const ReadOptions options = read_options(request, session.context.limits());
  const Language& language = input_language(options, session.diagnostics);
  if (request.printed && language.name != "promela")
    session.diagnostics.fail({}, "--printed applies only to Promela");
  session.record_settings(settings_of(language, options));
  read_model(language, options, session);
  const bool takes_every_size = request.command == Command::replay ||
                                (request.command == Command::check && !session.own_check);
  if (lacks_sizes(session.task.system) && !takes_every_size)
    session.diagnostics.fail(
        {}, "this is for one instance of the model; " + ask_for_size(session.task.system));
  vet_outputs(request, session.sources, session.diagnostics);  // imports are known only now
  session.flush_diagnostics();
  session.record_choices();
  if (!can_start_again(request, session)) fit_slots(session);
  return language;
}

std::vector<SavedResult> load_with_report(Request request, Session& session) {
  const FileId file = read_file(request.saved_report, session.sources, session.diagnostics);
  refuse_wide_text(file, session.sources, session.diagnostics);
  SavedReport saved = read_report(file, session.sources, session.diagnostics);
  request.saved_settings = std::move(saved.settings);
  for (const SavedResult& result : saved.results) {
    if (result.query.kind == Query::Kind::never)
      request.saved_automata.push_back(std::filesystem::path{request.model}.parent_path() /
                                       result.query.file);
  }
  load(request, session);
  return std::move(saved.results);
}

}  // namespace unplait
