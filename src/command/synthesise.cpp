// Synthesises a supervisor, writes it, and checks what was written.
#include <fmt/core.h>

#include <filesystem>

#include "check/checker.hpp"
#include "command/commands.hpp"
#include "command/output_file.hpp"
#include "command/priorities.hpp"
#include "lang/cif/supervisor.hpp"
#include "lang/cif/vouching.hpp"
#include "lang/plait/writer.hpp"
#include "model/ctl_builder.hpp"
#include "portfolio/plan.hpp"
#include "pose/questions.hpp"
#include "pose/supervision.hpp"
#include "question/traits.hpp"
#include "view/relation/overlaps.hpp"

namespace unplait {
namespace {

void refuse_overlaps(const Supervisable& problem, Session& session) {
  const System& system = session.task.system;
  const auto overlap = relation::find_overlap(system, problem, session.context);
  if (!overlap) return;
  const bool is_one_edge = overlap->first.file == overlap->second.file &&
                           overlap->first.offset == overlap->second.offset;
  session.diagnostics.error(
      overlap->second,
      fmt::format("the controllable event '{}' has two {} in one state, and a supervisor "
                  "cannot choose between them",
                  display_name(system.actions[overlap->action]),
                  is_one_edge ? "outcomes" : "edges"));
  if (!is_one_edge) session.diagnostics.note(overlap->first, "this is the other edge");
  session.diagnostics.throw_if_errors();
}

Report unsynthesised(const std::string& reason) {
  const Query query{Query::Kind::supervisor};
  return {.results = {{result_name(query), query, {}, {Checker::unknown(reason)}}}};
}

Report solve(const Request& request, const Supervisable& problem, Session& session) {
  std::vector<Result> results = unsynthesised("").results;
  results[0].question = problem;
  if (const SynthesisSettings& asked = request.synthesis; !asked.event.empty()) {
    Supervisable challenged = problem;
    challenged.challenge = challenge_of(asked.event, asked.state, session);
    const Query query{.kind = Query::Kind::allowed, .text = asked.state, .event = asked.event};
    results.push_back({result_name(query), query, challenged, results[0].answer});
  }
  Task& task = session.task;
  task.properties = {};
  for (const Result& result : results) task.properties.add({result.name, result.question});
  Board board{results.size()};
  pursue(task, request.options, board, session.context);
  for (const PropertyId id : task.properties.ids()) {
    results[id.index()].answer =
        board.answer(id, session.context.halted() ? session.context.halt_reason() : "it is open");
    results[id.index()].time = session.context.elapsed();
  }
  return {.system = &task.system, .sources = &session.sources, .results = std::move(results)};
}

/// Whether synthesis is sure to make it hold.
bool is_enforced(const Question& question, const SynthesisSettings& settings) {
  const auto* formula = std::get_if<Ctl>(&question);
  return is_one_of<Invariant, Assertions>(question) ||
         (settings.priorities.empty() && formula != nullptr && always_reached_by(*formula));
}

/// No supervisor avoids an error in a property that is only checked.
bool may_err_freely(const Task& task, const SynthesisSettings& settings) {
  return std::ranges::any_of(task.properties, [&](Property property) {
    return !is_enforced(property.question, settings) &&
           std::ranges::any_of(atoms_of(property.question), [&](const ExprId* atom) {
             return task.system.expressions[*atom].can_fail;
           });
  });
}

/// The file that was written, and not a link to it.
void withdraw(const std::string& path) {
  std::error_code error;
  const auto file = std::filesystem::canonical(path, error);
  if (std::filesystem::is_regular_file(file, error)) std::filesystem::remove(file, error);
}

Report check_output(const Request& request, Session& session) try {
  Request checking{.model = request.output, .options = request.options};
  const std::vector<std::string> settings = session.settings();
  session.mute_warnings();  // they were given for the input
  const Language& language = load(checking, session);
  session.record_settings(settings);
  for (const Property& property : session.task.properties)
    checking.queries.push_back({Query::Kind::property, property.name});
  if (!session.task.system.permits.empty()) checking.queries.push_back({Query::Kind::controllable});
  checking.queries.push_back({Query::Kind::nonblocking});
  for (const Query::Kind kind : controller_checks()) checking.queries.push_back({kind});
  const bool may_err = may_err_freely(session.task, request.synthesis);
  Report report = check_loaded(checking, language, session);
  bool diverges = false;
  for (const Result& result : report.results) {
    if (result.answer.verdict.outcome() != Outcome::violated) continue;
    diverges = diverges || result.query.kind == Query::Kind::confluence;
    if (!is_enforced(result.question, request.synthesis) ||
        (may_err && is_one_of<Assertions>(result.question)))
      continue;
    withdraw(request.output);
    throw InternalError{fmt::format("the supervisor fails the check '{}'", result.name)};
  }
  if (diverges && request.synthesis.priorities.empty() && !session.context.halted())
    report.results.push_back(suggest_priorities(request.options, session));
  return report;
} catch (const BadInput&) {
  withdraw(request.output);
  throw;
}

}  // namespace

Report run_synthesise(const Request& request, Session& session) {
  session.set_fallback(unsynthesised);
  const Language& language = load(request, session);
  Supervisable problem = control_problem(language, session);
  session.flush_diagnostics();
  problem.wants_guards = !request.output.empty();
  problem.priorities = read_priorities(request.synthesis.priorities, session);
  const auto write = [&, declared = session.task.properties](const Supervisor& supervisor) {
    const System& system = session.task.system;
    return language.name == "cif"
               ? supervised_cif(*session.scope, system, supervisor, session.sources)
               : write_plait({supervised(system, supervisor), declared});
  };
  std::optional<Output<Supervisor>> output;
  if (problem.wants_guards)
    output.emplace(request.output,
                   std::vector{OutputFormat<Supervisor>{language.extensions[0], write}}, session);
  if (output && language.name == "cif")
    vouch_for_cif(*session.scope, session.sources, session.diagnostics);
  refuse_overlaps(problem, session);

  Report report = solve(request, problem, session);
  const Verdict verdict = report.results[0].answer.verdict;
  const auto* supervisor = std::get_if<Supervisor>(&verdict.claim().evidence);
  if (supervisor == nullptr && output)
    session.diagnostics.warning({}, fmt::format("nothing is written to '{}'", request.output));
  if (supervisor == nullptr) return report;
  report.figures = {{"states", supervisor->states}};
  if (!output) return report;
  output->save(*supervisor);
  report.written = request.output;
  if (!request.synthesis.checks) return report;
  session.announce(report.results[0]);
  session.lead_with(std::move(report));
  return check_output(request, session);
}

}  // namespace unplait
