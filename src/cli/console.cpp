#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <utility>

#include "base/diagnostics.hpp"

namespace unplait {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr double seconds_before_news = 2;

bool put(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

}  // namespace

ExitStatus status_of(api::Verdict verdict) {
  if (verdict == api::Verdict::unknown) return ExitStatus::unknown;
  return verdict == api::Verdict::holds ? ExitStatus::holds : ExitStatus::violated;
}

void on_interrupt(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
  if (std::signal(SIGHUP, handler) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // as under nohup
}

api::Listeners Console::listeners() {
  return {.warning = [this](const std::string& text) { complain(text); },
          .answer =
              [this](const std::string& name, api::Verdict verdict) {
                const std::scoped_lock lock{mutex_};
                news_ += fmt::format("found: {}: {}\n", printable(name), to_string(verdict));
              },
          .output = [this](const std::string& text) { std::ignore = print(text, {}); },
          .prompt = [this](const std::string& prompt) { return ask(prompt); },
          .progress = [this](double seconds, const auto& text) { show_progress(seconds, text); }};
}

void Console::show_progress(double seconds, const std::string& text) {
  const std::unique_lock lock{mutex_, std::try_to_lock};
  if (!lock || has_asked_) return;
  if (seconds >= seconds_before_news && !news_.empty()) {
    erase_progress();
    put(stderr, std::exchange(news_, {}));
  }
  if (isatty(STDERR_FILENO) != 0)
    progress_shown_ = put(stderr, fmt::format("{}{:.1f} s, {}", erase_line, seconds, text));
}

void Console::complain(std::string_view text) {
  const std::scoped_lock lock{mutex_};
  erase_progress();
  put(stderr, text);
}

std::optional<std::string> Console::ask(const std::string& prompt) {
  has_asked_ = true;
  complain(prompt);
  std::string line;
  const bool answered = static_cast<bool>(std::getline(std::cin, line));
  if (!answered || isatty(STDIN_FILENO) == 0)
    complain(printable(line) + '\n');  // as a terminal echoes
  return answered ? std::optional{line} : std::nullopt;
}

ExitStatus Console::print(std::string_view text, ExitStatus status) {
  if (has_lost_output_) return ExitStatus::bad_input;
  complain("");
  if (put(stdout, text) || errno == EPIPE) return status;
  has_lost_output_ = true;
  complain(
      fmt::format("unplait: error: cannot write to standard output: {}\n", std::strerror(errno)));
  return ExitStatus::bad_input;
}

void Console::erase_progress() {
  if (std::exchange(progress_shown_, false)) put(stderr, erase_line);
}

}  // namespace unplait
