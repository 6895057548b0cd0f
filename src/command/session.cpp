#include "command/session.hpp"

#include <algorithm>
#include <cstdio>

#include "base/files.hpp"
#include "pose/questions.hpp"

namespace unplait {
namespace {

std::ptrdiff_t answers_in(const Report& report) {
  return std::ranges::count_if(report.results, [](const Result& result) {
    return result.answer.verdict.outcome() != Outcome::unknown;
  });
}

}  // namespace

void Session::flush_diagnostics() {
  while (flushed_ < diagnostics.all().size()) {
    const Diagnostic& diagnostic = diagnostics.all()[flushed_++];
    if (is_muted_ && diagnostic.severity != Severity::error) continue;
    listener_(render(diagnostic, sources, subject));
    if (diagnostic.severity != Severity::warning) continue;
    const Position position =
        diagnostic.span.known() ? sources.locate(diagnostic.span) : Position{};
    const std::scoped_lock lock{mutex_};
    warnings_.push_back(
        {diagnostic.message, std::string{position.file}, position.line, position.column});
  }
}

void Session::record_settings(std::vector<std::string> settings) {
  const std::scoped_lock lock{mutex_};
  settings_ = std::move(settings);
}

std::vector<std::string> Session::settings() const {
  const std::scoped_lock lock{mutex_};
  return settings_;
}

void Session::record_choices() { record_settings(with_choices(settings(), *scope)); }

Report Session::best_of(Report report) const {
  report.settings = settings_;
  if (answers_in(earlier_) > answers_in(report)) report = earlier_;
  report.warnings = warnings_;
  if (lead_.results.empty()) return report;
  report.results.insert(report.results.begin(), lead_.results.begin(), lead_.results.end());
  number_repeats(report.results);
  report.figures = lead_.figures;
  report.written = lead_.written;
  if (report.system == nullptr) report.system = &earlier_system_;
  report.sources = &sources;
  return report;
}

void Session::lead_with(Report report) {
  const std::scoped_lock lock{mutex_};
  lead_ = std::move(report);
  fallback_ = nullptr;
}

Report Session::completed(Report report) const {
  const std::scoped_lock lock{mutex_};
  return best_of(std::move(report));
}

void Session::replace_task(Task other, Fallback fallback, const std::string& reason) {
  const std::scoped_lock lock{mutex_};
  // Only after a halt can another thread hold a report that points into a system.
  context.poll();
  Report known = fallback_ ? fallback_(reason) : Report{};
  fallback_ = std::move(fallback);
  if (answers_in(known) > answers_in(earlier_)) {
    earlier_system_ = std::move(task.system);
    earlier_ = std::move(known);
    earlier_.system = &earlier_system_;
    earlier_.settings = settings_;
  }
  task = std::move(other);
}

void Session::set_fallback(Fallback fallback) {
  const std::scoped_lock lock{mutex_};
  fallback_ = std::move(fallback);
}

Report Session::so_far(const std::string& reason) const {
  const std::scoped_lock lock{mutex_};
  return best_of(fallback_ ? fallback_(reason) : Report{.unfinished = reason});
}

void Session::write(const std::string& path, std::string_view content) {
  {
    const std::scoped_lock lock{mutex_};
    draft_ = draft_path(path);
  }
  write_file(path, content, diagnostics);
}

void Session::discard_draft() const {
  const std::scoped_lock lock{mutex_};
  if (!draft_.empty()) std::remove(draft_.c_str());
}

}  // namespace unplait
