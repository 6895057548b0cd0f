#include <fmt/core.h>

#include <csignal>
#include <cstdlib>
#include <unplait/unplait.hpp>

#include "base/diagnostics.hpp"
#include "cli/console.hpp"

namespace unplait {
namespace {

api::Job* running = nullptr;  // a signal handler takes no argument

/// Runs no destructor: freeing a large model takes time.
[[noreturn]] void leave(ExitStatus status) { std::_Exit(static_cast<int>(status)); }

[[noreturn]] void finish(const api::Report& report, Console& console) {
  on_interrupt(SIG_DFL);  // printing can block for ever, and Ctrl-C must still work then
  const ExitStatus status = console.print(report.output(), status_of(report.verdict()));
  running->discard_draft();
  leave(status);
}

}  // namespace
}  // namespace unplait

int main(int count, char** arguments) {
  using namespace unplait;
  // With these ignored, a write that fails says so and the program decides what follows.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Console console;
  std::optional<api::Job> job;
  try {
    running = &job.emplace(std::vector<std::string>(arguments + 1, arguments + count));
    on_interrupt([](int) { running->cancel(); });
    api::Listeners listeners = console.listeners();
    listeners.overdue = [&](const api::Report& report) { finish(report, console); };
    finish(job->run(listeners), console);
  } catch (const api::Error& error) {
    console.complain(error.what());
    leave(ExitStatus::bad_input);
  } catch (const std::exception& error) {
    console.complain(fmt::format("unplait: internal error: {}\n", printable(error.what())));
    leave(ExitStatus::internal_error);
  }
}
