#include "cluster/batch.hpp"

#include <thread>

#include "base/files.hpp"
#include "cluster/ledger.hpp"

namespace unplait::cluster {
namespace {

constexpr std::chrono::milliseconds nap{2};

/// A letter is some texts, each with a zero byte behind it. An empty letter dismisses a rank.
std::string as_letter(const std::vector<std::string>& texts) {
  std::string letter;
  for (const std::string& text : texts) (letter += text) += '\0';
  return letter;
}

std::vector<std::string> texts_of(const std::string& letter) {
  std::vector<std::string> texts;
  for (std::size_t at = 0; at < letter.size(); at += texts.back().size() + 1)
    texts.emplace_back(&letter[at]);
  return texts;
}

template <class Poll>
auto wait_for(Poll poll) {
  for (;; std::this_thread::sleep_for(nap)) {
    if (auto result = poll()) return std::move(*result);
  }
}

void serve(const Ranks& ranks) {
  while (true) {
    const std::string letter = wait_for(Ranks::receive).text;
    if (letter.empty()) return;
    const ChildProcess process{command_for(texts_of(letter), ranks.on_this_node())};
    const ProcessEnding ending = wait_for([&] { return process.ending(); });
    Ranks::send(as_letter({std::to_string(ending.status), ending.output, ending.errors}), 0);
  }
}

void direct(Ledger& ledger, const Ranks& ranks) {
  const std::vector<std::size_t> queue = ledger.unfinished();
  std::vector<std::size_t> job_of_rank(ranks.size());
  std::optional<ChildProcess> own;
  std::size_t given = 0;
  const auto employ = [&](std::size_t rank) {
    if (given == queue.size()) return;
    const Job& job = ledger.job(job_of_rank[rank] = queue[given++]);
    if (rank == 0) own.emplace(command_for(job.words, ranks.on_this_node()));
    if (rank != 0) Ranks::send(as_letter(job.words), rank);
  };
  const auto next_ending = [&]() -> std::optional<std::pair<std::size_t, ProcessEnding>> {
    if (auto ending = own ? own->ending() : std::nullopt) {
      own.reset();
      return {{0, std::move(*ending)}};
    }
    const auto letter = Ranks::receive();
    if (!letter) return std::nullopt;
    const std::vector<std::string> texts = texts_of(letter->text);
    return {{letter->sender, {std::stoi(texts.at(0)), texts.at(1), texts.at(2)}}};
  };
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) employ(rank);
  for (std::size_t ended = 0; ended < queue.size(); ++ended) {
    const auto [rank, ending] = wait_for(next_ending);
    ledger.record(job_of_rank[rank], ending);
    employ(rank);
  }
}

}  // namespace

ExitStatus run_batch(const BatchRequest& request, const Ranks& ranks, Console& console) {
  if (!ranks.is_first()) {
    serve(ranks);
    return ExitStatus::holds;
  }
  Sources sources;
  Diagnostics diagnostics;
  ExitStatus status = ExitStatus::bad_input;
  try {
    const FileId file = read_file(request.jobs, sources, diagnostics);
    Ledger ledger{read_jobs(file, sources, diagnostics), request.results, diagnostics};
    direct(ledger, ranks);
    status = console.print(request.json ? ledger.json() : ledger.text(), ledger.status());
  } catch (const BadInput&) {
    console.complain(render(diagnostics.all().back(), sources));
  }
  for (std::size_t rank = 1; rank < ranks.size(); ++rank) Ranks::send("", rank);
  return status;
}

}  // namespace unplait::cluster
