#include "cluster/spread.hpp"

#include <csignal>

#include "api/contents.hpp"
#include "base/machine.hpp"
#include "base/watchdog.hpp"
#include "cluster/partitioned_engine.hpp"
#include "command/commands.hpp"
#include "command/model_files.hpp"
#include "command/outputs.hpp"
#include "report/contest.hpp"

namespace unplait::cluster {
namespace {

Context* interruptible = nullptr;  // a signal handler takes no argument

std::optional<std::string> why_not_spread(const Request& request, const Limits& limits) {
  if (request.command != Command::check && request.command != Command::count)
    return "only 'check' and 'count' can use all ranks";
  if (has_many_models(request)) return "only one model can use all ranks";
  if (request.options.engine && request.options.engine != EngineKind::explicit_search)
    return "only explicit search can use all ranks";
  const SearchOrder order = request.options.search.order;
  if (order != SearchOrder::automatic && order != SearchOrder::breadth)
    return "only a breadth-first search can use all ranks";
  if (request.confirm || !request.proofs.empty() || !request.output.empty())
    return "--confirm, --proofs and -o need the other engines";
  if (limits.certify) return "no rank keeps enough states for --certify or --certificate";
  return std::nullopt;
}

/// The ranks wait for each other, so one that fails between their agreements must end them all.
template <class Work>
auto or_abort(Console& console, Work work) try {
  return work();
} catch (const std::bad_alloc&) {
  console.complain("unplait-mpi: a rank has no more memory\n");
  Ranks::abort(static_cast<int>(ExitStatus::unknown));
}

/// May run beside the command, so it keeps away from the session's diagnostics.
ExitStatus publish(Report report, const Invocation& invocation, Seconds elapsed, Console& console) {
  Diagnostics problems;
  try {
    write_documents(invocation.request, report, elapsed, problems);
  } catch (const BadInput&) {
    console.complain(render(problems.all().at(0), Sources{}));
    return ExitStatus::bad_input;
  }
  const api::Report whole{std::make_shared<api::Report::Contents>(
      api::Report::Contents{{}, std::move(report), invocation.style})};
  return console.print(whole.output(), status_of(whole.verdict()));
}

}  // namespace

ExitStatus run_spread(Invocation invocation, Ranks& ranks, Console& console) {
  auto& [request, limits, style] = invocation;
  if (const auto refusal = why_not_spread(request, limits)) {
    if (ranks.is_first())
      console.complain("unplait-mpi: error: " + *refusal + "; put this command in a batch\n");
    return ExitStatus::bad_input;
  }
  if (limits.memory == default_memory_limit()) *limits.memory /= ranks.on_this_node();

  if (!ranks.is_first()) request.page = request.junit = "";

  std::string complaint;
  Session session{limits, [&](const std::string& text) {
                    complaint = text.substr(0, text.find('\n'));
                    if (ranks.is_first()) console.complain(text);
                  }};
  PartitionedEngine engine{ranks, request.options.search, session};
  session.own_check = [&](Board& board) { or_abort(console, [&] { engine.check(board); }); };
  session.own_count = [&] {
    return Report{.engine = PartitionedEngine::name,
                  .figures = or_abort(console, [&] { return engine.count(); })};
  };
  if (ranks.is_first() && style == Style::contest)
    session.announce = [&](const Result& result) {
      std::ignore = console.print(formula_line(result, techniques_of(result.answer.engine)), {});
    };
  const Watchdog::Overdue give_up = [&](const std::string& reason) {
    const Seconds elapsed = session.context.elapsed();
    Ranks::abort(static_cast<int>(publish(session.so_far(reason), invocation, elapsed, console)));
  };

  interruptible = &session.context;
  on_interrupt([](int) { interruptible->interrupt(); });
  std::optional<Report> report;
  try {
    const Watchdog watchdog{session.context, nullptr, ranks.is_first() ? give_up : nullptr};
    report = run(request, session);
  } catch (const BadInput&) {
    report.reset();
  }
  on_interrupt(SIG_DFL);
  session.flush_diagnostics();
  engine.withdraw(report ? report->unfinished.value_or("it has stopped") : complaint);
  if (!ranks.is_first()) return ExitStatus::holds;
  if (!report) return ExitStatus::bad_input;
  return publish(std::move(*report), invocation, session.context.elapsed(), console);
}

}  // namespace unplait::cluster
