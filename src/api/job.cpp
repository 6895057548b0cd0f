#include <fmt/core.h>

#include "api/contents.hpp"
#include "base/archive.hpp"
#include "base/watchdog.hpp"
#include "command/commands.hpp"
#include "command/model_files.hpp"
#include "command/outputs.hpp"
#include "report/contest.hpp"

namespace unplait::api {
namespace {

std::vector<std::string> command_line(const Model& model, const std::vector<Question>& questions,
                                      const Options& options) {
  std::vector<std::string> line{"check"};
  for (const auto& [kind, argument] : questions)
    line.push_back("--" + kind + (argument ? "=" + *argument : ""));
  if (options.seconds) line.push_back(fmt::format("--time-limit={}", *options.seconds));
  if (options.bytes) line.push_back(fmt::format("--memory-limit={}", *options.bytes));
  if (options.threads) line.push_back(fmt::format("--threads={}", *options.threads));
  line.insert(line.end(), options.flags.begin(), options.flags.end());
  line.insert(line.end(), {"--", model.path});
  return line;
}

struct ResultArchive : Archive<ResultArchive> {
  using Archive::Archive;
  using Archive::transfer;
  UNPLAIT_MEMBERS(Step, action, changes)
  UNPLAIT_MEMBERS(Trace, initial, steps, loop_start)
  UNPLAIT_MEMBERS(Result, name, verdict, reason, engine, assurance, figures, traces, invariant,
                  findings, facts, model)
};

/// Lines of text are handed out as they come.
Report check_many(const Invocation& invocation, const Listeners& listeners, Session& session) {
  const bool is_streamed = listeners.output && invocation.style == Style::text;
  Report::Contents contents{.style = invocation.style, .has_printed_lines = is_streamed};
  const auto warn = [&](const std::string& text) {
    if (listeners.warning) listeners.warning(text);
  };
  const auto summarise = [&](const unplait::Report& report) {
    std::vector<Result> results = public_results(report, !is_streamed);
    if (results.empty())
      results.push_back({.reason = report.unfinished.value_or(""), .assurance = "undecided"});
    ResultArchive archive;
    archive.all(results);
    return archive.output;
  };
  const auto keep = [&](const std::string& model, const std::string& summary) {
    std::vector<Result> results;
    ResultArchive{summary}.all(results);
    for (Result& result : results) {
      result.model = model;
      if (listeners.answer && result.verdict != Verdict::unknown)
        listeners.answer(fmt::format("{}: {}", model, result.name), result.verdict);
      contents.roster_results.push_back(std::move(result));
    }
  };
  const RosterListeners ears{is_streamed ? listeners.output : nullptr, warn, summarise, keep};
  const Roster& roster = contents.roster.emplace(
      check_each(invocation.request, !is_streamed, session.context, ears, session.diagnostics));
  const std::optional<std::string> fault = roster.internal_error;
  Report report{std::make_shared<Report::Contents>(std::move(contents))};
  if (!fault) return report;
  if (listeners.output) listeners.output(report.output());
  throw InternalError{*fault};
}

}  // namespace

struct Job::State {
  explicit State(Invocation wish)
      : invocation{std::move(wish)}, session{invocation.limits, [this](const std::string& text) {
                                               diagnose(text);
                                             }} {}

  Invocation invocation;
  Session session;
  std::function<void(const std::string&)> diagnose;
  std::optional<std::string> help;
  bool has_run = false;
};

Job::Job(Model model, const std::vector<Question>& questions, const Options& options)
    : Job{command_line(model, questions, options)} {
  state_->invocation.request.model_text = std::move(model.text);
}

Job::Job(const std::vector<std::string>& arguments) {
  std::vector<const char*> words{"unplait"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  auto wish = read_arguments(static_cast<int>(words.size()), words.data());
  if (const auto* bad = std::get_if<BadUsage>(&wish)) {
    outdate_junit(bad->junit, "usage", bad->text);
    throw Error{bad->text};
  }
  auto* invocation = std::get_if<Invocation>(&wish);
  state_ = std::make_shared<State>(invocation != nullptr ? std::move(*invocation) : Invocation{});
  if (invocation == nullptr) state_->help = std::get<Help>(wish).text;
}

Report Job::run(const Listeners& listeners) {
  if (std::exchange(state_->has_run, true)) throw Error{"a job runs only once"};
  Session& session = state_->session;
  const Request& request = state_->invocation.request;
  const Style style = state_->invocation.style;
  unplait::Figures printed;
  std::mutex printing;  // the watchdog may publish a report
  const auto published = [&](unplait::Report report) {
    const std::scoped_lock lock{printing};
    return Report{std::make_shared<Report::Contents>(
        Report::Contents{state_, std::move(report), style, state_->help, printed})};
  };
  if (state_->help) return published({});

  state_->diagnose = [&](const std::string& text) {
    if (listeners.warning) listeners.warning(text);
  };
  if (listeners.prompt) session.dialogue = listeners.prompt;
  session.announce = [&](const unplait::Result& result) {
    if (listeners.answer)
      listeners.answer(result.name, public_verdict(result.answer.verdict.outcome()));
    if (listeners.output && style == Style::contest)
      listeners.output(formula_line(result, techniques_of(result.answer.engine)));
  };
  session.announce_figure = [&](const Figure& figure, const std::string& engine) {
    if (!listeners.output || style != Style::contest) return;
    const std::scoped_lock lock{printing};
    listeners.output(state_space_line(figure, techniques_of(engine)));
    printed.push_back(figure);
  };
  const auto give_up = [&](const std::string& reason) {
    if (!listeners.overdue) return;
    unplait::Report known = session.so_far(reason);
    cancel();              // so that no further turn begins
    Diagnostics problems;  // the session's belong to the other thread
    try {
      write_documents(request, known, session.context.elapsed(), problems);
    } catch (const BadInput&) {
      if (listeners.warning) listeners.warning(render(problems.all().at(0), Sources{}));
    }
    listeners.overdue(published(std::move(known)));
  };
  outdate_junit(request.junit, request.model, "the command did not end");
  try {
    if (has_many_models(request)) return check_many(state_->invocation, listeners, session);
    std::optional<Watchdog> watchdog{std::in_place, session.context, listeners.progress, give_up};
    unplait::Report report = unplait::run(request, session);
    watchdog.reset();
    session.flush_diagnostics();
    write_documents(request, report, session.context.elapsed(), session.diagnostics);
    return published(std::move(report));
  } catch (const BadInput&) {
    std::string causes;
    state_->diagnose = [&](const std::string& text) { causes += text; };
    session.flush_diagnostics();
    outdate_junit(request.junit, request.model, causes);
    throw Error{causes};
  }
}

void Job::cancel() const noexcept { state_->session.context.interrupt(); }

void Job::discard_draft() const { state_->session.discard_draft(); }

}  // namespace unplait::api
