// Standard output and standard error. Every member may be called from any thread.
#pragma once

#include <atomic>
#include <mutex>
#include <string_view>
#include <unplait/unplait.hpp>

namespace unplait {

enum class ExitStatus { holds = 0, violated = 1, bad_input = 2, unknown = 3, internal_error = 70 };

[[nodiscard]] ExitStatus status_of(api::Verdict verdict);

/// For Ctrl-C, SIGTERM and a terminal that closes.
void on_interrupt(void (*handler)(int));

class Console {
public:
  /// All but `overdue`. They refer to the console.
  [[nodiscard]] api::Listeners listeners();

  /// To standard error.
  void complain(std::string_view text);

  /// To standard output. Gives `status`, unless this or an earlier text was lost for a reason other
  /// than that its reader has seen enough.
  [[nodiscard]] ExitStatus print(std::string_view text, ExitStatus status);

private:
  /// Redraws the progress line if standard error is a terminal, after the answers of a long run.
  /// Never waits for other output.
  void show_progress(double seconds, const std::string& text);
  /// Prompts on standard error, and reads a line of standard input. Ends the progress line for
  /// good.
  [[nodiscard]] std::optional<std::string> ask(const std::string& prompt);
  void erase_progress();

  std::mutex mutex_;
  std::string news_;
  bool progress_shown_ = false;
  std::atomic<bool> has_asked_{false};
  std::atomic<bool> has_lost_output_{false};
};

}  // namespace unplait
