#include "cluster/ledger.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/files.hpp"
#include "report/lines.hpp"

namespace unplait::cluster {
namespace {

using Json = nlohmann::ordered_json;

std::string dumped(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

bool was_interrupted(const Json& json) {
  if (!json.is_structured()) return false;
  // A name from the model stands in quotes, so it never starts a clause.
  const std::string reason =
      json.contains("reason") ? ": " + json["reason"].get<std::string>() : "";
  return reason.find(": interrupted") != std::string::npos ||
         std::any_of(json.begin(), json.end(), was_interrupted);
}

bool has_report(int status) {
  return status == static_cast<int>(ExitStatus::holds) ||
         status == static_cast<int>(ExitStatus::violated) ||
         status == static_cast<int>(ExitStatus::unknown);
}

std::vector<std::string> findings_of(const Json& report) {
  std::vector<std::string> lines;
  for (const auto& [name, value] : report.at("figures").items())
    lines.push_back(name + ": " + value.get<std::string>());
  if (report.contains("models")) {
    for (const Json& one : report["models"])
      lines.push_back(one.at("model").get<std::string>() + ": " +
                      one.at("verdict").get<std::string>());
    return lines;
  }
  for (const Json& result : report.at("results")) {
    std::string& line = lines.emplace_back(result.at("name").get<std::string>());
    line += ": " + result.at("verdict").get<std::string>();
    if (result.contains("reason")) line += " (" + result["reason"].get<std::string>() + ')';
  }
  if (report.contains("reason"))
    lines.push_back("unfinished: " + report["reason"].get<std::string>());
  return lines;
}

}  // namespace

Ledger::Ledger(std::vector<Job> jobs, std::filesystem::path folder, Diagnostics& diagnostics)
    : folder_{std::move(folder)} {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error)
    diagnostics.fail({}, fmt::format("cannot make '{}': {}", folder_.string(), error.message()));
  for (Job& job : jobs) {
    const std::ifstream file{folder_ / job.name};
    Entry& entry = entries_.emplace_back(Entry{std::move(job)});
    entry.is_resumed = accept(entry, (std::ostringstream{} << file.rdbuf()).str());
  }
}

bool Ledger::accept(Entry& entry, const std::string& report) try {
  const Json json = Json::parse(report);
  if (!has_report(json.at("status").get<int>())) return false;
  entry.findings = findings_of(json);
  entry.status = json["status"].get<ExitStatus>();
  return true;
} catch (const Json::exception&) {
  return false;
}

std::vector<std::size_t> Ledger::unfinished() const {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    if (!entries_[index].status) indices.push_back(index);
  }
  return indices;
}

void Ledger::record(std::size_t index, const ProcessEnding& ending) {
  Entry& entry = entries_[index];
  const auto fail = [&](ExitStatus status, std::string cause) {
    entry.status = status;
    entry.failure = std::move(cause);
  };
  if (ending.status == static_cast<int>(ExitStatus::bad_input))
    return fail(ExitStatus::bad_input, ending.errors);
  Json report = Json::parse(ending.output, nullptr, false);
  if (!has_report(ending.status) || !report.is_object()) {
    return fail(ExitStatus::internal_error,
                fmt::format("{}the job ended with status {}", ending.errors, ending.status));
  }
  if (was_interrupted(report)) return fail(ExitStatus::unknown, "the job was interrupted");

  report["command"] = entry.job.line;
  report["status"] = ending.status;

  const std::string text = dumped(report);
  Diagnostics diagnostics;
  try {
    write_file(folder_ / entry.job.name, text, diagnostics);
  } catch (const BadInput&) {
    return fail(ExitStatus::bad_input, diagnostics.all().back().message);
  }
  if (!accept(entry, text)) fail(ExitStatus::internal_error, "the job's output is no report");
}

ExitStatus Ledger::status() const {
  using enum ExitStatus;
  for (const ExitStatus worst : {internal_error, bad_input, violated, unknown}) {
    if (std::ranges::count(entries_, worst, &Entry::status) > 0) return worst;
  }
  return holds;
}

std::string Ledger::text() const {
  Lines lines;
  std::size_t failed = 0;
  for (const Entry& entry : entries_) {
    lines.add(entry.job.line);
    for (const std::string& finding : entry.findings) lines.add("  " + finding);
    std::istringstream failure{entry.failure};
    for (std::string line; std::getline(failure, line);) lines.add("  " + line);
    if (entry.failure.empty()) lines.add("  report: " + (folder_ / entry.job.name).string());
    failed += entry.failure.empty() ? 0 : 1;
  }
  const std::size_t resumed = std::ranges::count(entries_, true, &Entry::is_resumed);
  lines.add(fmt::format("{}: {} finished now, {} earlier, {} not", counted(entries_.size(), "job"),
                        entries_.size() - resumed - failed, resumed, failed));
  return lines.take();
}

std::string Ledger::json() const {
  Json jobs = Json::array();
  for (const Entry& entry : entries_) {
    Json job{{"command", entry.job.line}, {"status", entry.status.value()}};
    if (entry.failure.empty()) job["report"] = (folder_ / entry.job.name).string();
    if (!entry.failure.empty()) job["error"] = entry.failure;
    job["resumed"] = entry.is_resumed;
    jobs.push_back(std::move(job));
  }
  return dumped({{"format", 1}, {"jobs", std::move(jobs)}});
}

}  // namespace unplait::cluster
