// Everything that one command owns. A report points into it, so it must outlive the report.
//
// Invariant: while a fallback refers to the task or the sources, neither changes. That is what lets
// another thread print `so_far` while the command still runs.
#pragma once

#include <functional>
#include <mutex>

#include "pose/workspace.hpp"
#include "report/report.hpp"

namespace unplait {

class Board;

class Session : public Workspace {
public:
  /// Makes the report of a command that stops early, from the reason.
  using Fallback = std::function<Report(const std::string&)>;
  using Listener = std::function<void(const std::string&)>;

  /// Shows the user a prompt. Gives the line that they answer, or nothing once the answers end.
  using Dialogue = std::function<std::optional<std::string>(const std::string&)>;

  /// The listener gets the text of each diagnostic.
  Session(Limits limits, Listener listener)
      : Workspace{Context{limits}}, listener_{std::move(listener)} {}

  /// Gives the listener the diagnostics that it has not seen.
  void flush_diagnostics();
  /// From now on it hears no warning.
  void mute_warnings() { is_muted_ = true; }

  /// The constants that the model is read with. Reports carry them, for `replay` and `simulate`.
  void record_settings(std::vector<std::string> settings);
  [[nodiscard]] std::vector<std::string> settings() const;
  /// Adds to them what the reader has chosen so far.
  void record_choices();
  /// Adds those, and the warnings that the listener has seen.
  [[nodiscard]] Report completed(Report report) const;

  void set_fallback(Fallback fallback);
  /// What is known now. May be called from any thread.
  [[nodiscard]] Report so_far(const std::string& reason) const;

  /// Starts again, on another reading of the model. If that should end with fewer answers than are
  /// known now, reports give these, and `reason` for the others. Throws Halted.
  void replace_task(Task other, Fallback fallback, const std::string& reason);

  /// From now on, each report starts with the results, the figures and the file of this one. Its
  /// evidence must not refer to a system. The fallback is dropped, so the task may be replaced.
  void lead_with(Report report);

  void write(const std::string& path, std::string_view content);
  /// Removes a file that is half written. For a thread that is about to end the process.
  void discard_draft() const;

  /// What a diagnostic without a place is about.
  std::string subject = "unplait";
  Dialogue dialogue = [](const std::string&) { return std::nullopt; };
  /// Hears each answer as it is found.
  std::function<void(const Result&)> announce = [](const Result&) {};
  /// Hears each figure of a count as it is found.
  std::function<void(const Figure&, const std::string& engine)> announce_figure =
      [](const Figure&, const std::string&) {};
  /// If set, they take the place of the engines, for a program with a search of its own.
  std::function<void(Board&)> own_check;
  std::function<Report()> own_count;

private:
  /// Needs the lock.
  [[nodiscard]] Report best_of(Report report) const;

  Listener listener_;
  std::size_t flushed_ = 0;
  bool is_muted_ = false;
  mutable std::mutex mutex_;
  Fallback fallback_;
  std::vector<std::string> settings_;
  std::vector<Warning> warnings_;
  std::string draft_;
  Report lead_;
  Report earlier_;
  System earlier_system_;
};

}  // namespace unplait
