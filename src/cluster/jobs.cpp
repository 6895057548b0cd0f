#include "cluster/jobs.hpp"

#include <fmt/core.h>
#include <wordexp.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/machine.hpp"
#include "command/model_files.hpp"
#include "flags/arguments.hpp"

namespace unplait::cluster {
namespace {

std::uint64_t hash_text(std::uint64_t hash, std::string_view text) {
  for (const char byte : text) hash = hash_next(hash, byte);
  return hash_next(hash, text.size());
}

std::vector<std::string> words_of(const std::string& line, Span span, Diagnostics& diagnostics) {
  wordexp_t found{};
  if (wordexp(line.c_str(), &found, WRDE_NOCMD | WRDE_UNDEF) != 0) {
    diagnostics.fail(span,
                     "a quote is open, a variable is not set, or one of | & ; < > ( ) { } "
                     "is not in quotes");
  }
  std::vector<std::string> words{found.we_wordv, found.we_wordv + found.we_wordc};
  wordfree(&found);
  return words;
}

Invocation invocation_of(const Job& job, Span span, Diagnostics& diagnostics) {
  std::vector<const char*> arguments{"unplait"};
  for (const std::string& word : job.words) arguments.push_back(word.c_str());
  auto wish = read_arguments(static_cast<int>(arguments.size()), arguments.data());
  if (const auto* bad = std::get_if<BadUsage>(&wish)) {
    constexpr std::string_view prefix = "unplait: error: ";
    const std::string first = bad->text.substr(0, bad->text.find('\n'));
    if (first.starts_with(prefix)) diagnostics.fail(span, first.substr(prefix.size()));
  }
  auto* invocation = std::get_if<Invocation>(&wish);
  if (invocation == nullptr || invocation->style == Style::contest)
    diagnostics.fail(span, "a job must be a command that can give its report in JSON");
  return std::move(*invocation);
}

Job job_of(const std::string& line, Span span, Diagnostics& diagnostics) {
  Job job{line, words_of(line, span, diagnostics)};
  const auto [request, limits, style] = invocation_of(job, span, diagnostics);
  if (style != Style::json) job.words.insert(job.words.begin() + 1, "--json");

  std::uint64_t hash = 0;
  for (const std::string& word : job.words) hash = hash_text(hash, word);
  std::set<std::string> inputs{request.saved_report, request.audit.ample_file};
  for (const Query& query : request.queries) inputs.insert(query.file);
  inputs.insert(request.observation.files.begin(), request.observation.files.end());
  if (request.command == Command::replay) inputs.insert(request.certificate);
  if (has_many_models(request)) {
    for (const std::string& model : models_of(request, diagnostics)) {
      hash = hash_text(hash, model);
      // The job refuses the others in their turn.
      if (std::ifstream{model} && std::filesystem::is_regular_file(model)) inputs.insert(model);
    }
  } else {
    inputs.insert(request.model);
  }
  inputs.erase("");
  for (const std::string& path : inputs) {
    Sources content;
    hash = hash_text(hash, content.text(read_file(path, content, diagnostics, span)));
  }
  const std::string stem = std::filesystem::path{request.model}.stem();
  job.name = fmt::format("{:.100}-{:016x}.json", stem.empty() ? job.words[0] : stem, hash);
  return job;
}

}  // namespace

std::vector<Job> read_jobs(FileId file, const Sources& sources, Diagnostics& diagnostics) {
  refuse_wide_text(file, sources, diagnostics);
  const std::string_view text = sources.text(file);
  std::vector<Job> jobs;
  std::set<std::string> names;
  for (std::size_t end = 0;;) {
    const std::size_t start = text.find_first_not_of(" \t\r\n", end);
    if (start == std::string_view::npos) return jobs;
    end = std::min(text.find_first_of("\r\n", start), text.size());
    if (text[start] == '#') continue;
    const Span span{file, static_cast<std::uint32_t>(start),
                    static_cast<std::uint32_t>(end - start)};
    Job job = job_of(std::string{text.substr(start, end - start)}, span, diagnostics);
    if (names.insert(job.name).second) jobs.push_back(std::move(job));
  }
}

std::vector<std::string> command_for(std::vector<std::string> words, std::size_t shares) {
  const auto add = [&](std::string_view flag, std::size_t value) {
    if (std::ranges::none_of(words, [&](const auto& word) { return word.starts_with(flag); }))
      words.insert(words.begin() + 1, fmt::format("{}={}", flag, value));
  };
  add("--memory-limit", default_memory_limit() / shares);
  add("--threads",
      std::clamp<std::size_t>(std::thread::hardware_concurrency() / shares, 1, default_threads()));
  words.insert(words.begin(),
               std::filesystem::read_symlink("/proc/self/exe").replace_filename("unplait"));
  return words;
}

}  // namespace unplait::cluster
