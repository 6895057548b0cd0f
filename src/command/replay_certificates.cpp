#include "command/replay_certificates.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/watchdog.hpp"
#include "report/json.hpp"

namespace unplait {

std::vector<Rechecked> recheck_file(const Request& request, Session& session) {
  const FileId source = read_file(request.certificate, session.sources, session.diagnostics);
  const cert::File file = cert::parse_file(source, session.sources, session.diagnostics);
  std::vector<std::string> settings = session.settings();
  for (const std::string& own : request.settings) std::erase(settings, own);
  ReadOptions options = options_for(file, settings, read_options(request, {}));
  // A pipe can be read only once.
  options.model_text =
      session.sources.text(read_file_once(request.model, session.sources, session.diagnostics));
  Workspace workspace{Context{session.context.limits(), session.context.start()}};
  const Watchdog watchdog{workspace.context, nullptr, nullptr};
  cert::Means means{session.context, UINT64_MAX, own_solver(session.context)};
  try {
    return recheck(file, options, workspace, means);
  } catch (const BadInput&) {
    const auto& all = workspace.diagnostics.all();
    session.diagnostics.fail(
        {source}, "its questions do not fit the model: " +
                      std::ranges::find(all, Severity::error, &Diagnostic::severity)->message);
  }
}

void weigh_certificate(Replayed& replayed, const SavedResult& saved,
                       const std::vector<Rechecked>& rechecked) {
  const auto is_same = [&](const Rechecked& one) {
    if (!one.query || one.status == Rechecked::Status::absent) return false;
    const Query& query = *one.query;
    return query.kind == saved.query.kind && as_stored(query.text) == saved.query.text &&
           as_stored(query.file) == saved.query.file && query.fairness == saved.query.fairness &&
           query.responses.compared == saved.query.responses.compared &&
           query.alarms.observed == saved.query.alarms.observed &&
           query.responses.unit == saved.query.responses.unit;
  };
  const auto found = std::ranges::find_if(rechecked, is_same);
  if (found == rechecked.end() || saved.outcome == Outcome::unknown ||
      replayed.status == Replayed::Status::fails)
    return;
  const auto is_listed = [&](const SavedName& action) {
    return std::ranges::any_of(found->claimed.dead_actions, [&](const auto& dead) {
      return as_stored(dead.second) == action.name;
    });
  };
  const auto* search = std::get_if<SavedSearch>(&saved.evidence);
  const bool agrees = found->claimed.outcome == saved.outcome &&
                      (found->claimed.figures.empty() ||
                       std::ranges::is_permutation(found->claimed.figures, saved.figures)) &&
                      (search == nullptr || std::ranges::all_of(search->dead_actions, is_listed));
  if (found->status == Rechecked::Status::undecided) {
    if (replayed.status != Replayed::Status::stands) replayed.flaw = {found->reason};
  } else if (found->status == Rechecked::Status::stands && agrees) {
    replayed = {saved.name, saved.outcome, Replayed::Status::stands};
  } else {
    replayed = {saved.name,
                saved.outcome,
                Replayed::Status::fails,
                {found->reason.empty() ? "the certificate is for another answer"
                                       : "its certificate: " + found->reason}};
  }
}

}  // namespace unplait
