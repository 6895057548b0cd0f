#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <set>

#include "check/checker.hpp"
#include "command/cases.hpp"
#include "command/commands.hpp"
#include "command/every_size.hpp"
#include "command/premises.hpp"
#include "command/replay_certificates.hpp"
#include "command/size_proofs.hpp"
#include "lang/net/coloured_scope.hpp"
#include "portfolio/plan.hpp"
#include "pose/cases.hpp"
#include "pose/fair_net.hpp"
#include "pose/questions.hpp"
#include "report/json.hpp"
#include "requirements/survey.hpp"

namespace unplait {
namespace {

class Replayer {
public:
  Replayer(const Request& request, const std::vector<SavedResult>& results, Session& session)
      : session_{session},
        model_folder_{std::filesystem::path{request.model}.parent_path()},
        restorer_{session.task.system} {
    for (const SavedResult& result : results) {
      for (const SavedResult& finding : result.findings) {
        if (finding.outcome == Outcome::holds) excluded_.insert(finding.name);
      }
    }
  }

  /// A failed assertion may be an error in an atom of any of the questions.
  void assert_atoms_of(const std::vector<SavedResult>& results) {
    Table<PropertyId, Property> asked;
    const bool has_failure = std::ranges::any_of(results, [](const SavedResult& saved) {
      return saved.query.kind == Query::Kind::assertions && saved.outcome == Outcome::violated;
    });
    for (const SavedResult& saved : results) {
      if (has_failure || saved.outcome == Outcome::holds) asked.add({saved.name, question(saved)});
    }
    assert_atoms(asked, session_.task.system);
  }

  std::vector<Replayed> judge(const SavedResult& saved) {
    const Query::Kind kind = saved.query.kind;
    if (kind == Query::Kind::consistency || kind == Query::Kind::completeness ||
        kind == Query::Kind::safety)
      return judge_findings(saved);
    if (saved.outcome == Outcome::unknown)
      return {{saved.name, saved.outcome, Replayed::Status::nothing_to_replay}};
    const Question asked = question(saved);
    std::vector<Replayed> all{judge(saved, asked)};
    for (const SavedResult& listed : listed_results(saved)) {
      session_.context.poll();
      all.push_back(judge(listed, asked));
    }
    return all;
  }

  /// As much of it as its premises depend on.
  Result subject_of(const SavedResult& saved) {
    if (saved.outcome != Outcome::holds) return {{}, {}, {}, {Checker::unknown("")}};
    return {saved.name, saved.query, question(saved), {Checker::unknown("")}};
  }

private:
  /// The findings are made anew, so the model may have lost some and gained others.
  std::vector<Replayed> judge_findings(const SavedResult& saved) {
    using enum Replayed::Status;
    using requirements::Kind;
    const auto concern = std::get<NoFinding>(question(saved)).concern;
    requirements::Survey survey{session_.task.system,
                                session_.task.properties,
                                {concern},
                                saved.query.ignore_events,
                                session_.context};
    std::map<std::string, const requirements::Finding*> present;
    for (const auto& finding : survey.findings()) {
      if (finding.kind == Kind::empty_initial || (!is_note(finding.kind) && !finding.restricted))
        present[as_stored(finding.name)] = &finding;
    }
    std::vector<Replayed> all;
    for (const SavedResult& finding : saved.findings) {
      if (finding.outcome == Outcome::unknown) continue;
      const auto found = present.extract(finding.name);
      if (found && found.mapped()->question) {
        all.push_back(judge(finding, *found.mapped()->question));
        all.back().needs_premises = all.back().needs_premises && saved.outcome == Outcome::holds;
        if (all.back().status == stands && is_no_fault(finding, *found.mapped(), survey))
          all.back() = {finding.name, finding.outcome, fails, {"the run ends in no such fault"}};
      } else if (finding.outcome == Outcome::violated) {
        all.push_back({finding.name, finding.outcome, fails, {"the model has no such finding"}});
      }
    }
    for (const auto& [name, finding] : present) {
      // Every check rests on the restrictions, but a report lists one that stands only once.
      const bool counts =
          finding->kind == Kind::restriction
              ? !excluded_.contains(name)
              : finding->kind == Kind::empty_initial || concern_of(finding->kind) == concern;
      if (saved.outcome == Outcome::holds && counts)
        all.push_back({saved.name, saved.outcome, fails, {"the report does not settle " + name}});
    }
    if (all.empty())
      all.push_back({saved.name,
                     saved.outcome,
                     saved.outcome == Outcome::holds ? stands : nothing_to_replay,
                     {},
                     true});
    return all;
  }

  /// A region without an exact form also has states that are no fault.
  bool is_no_fault(const SavedResult& saved, const requirements::Finding& finding,
                   requirements::Survey& survey) {
    if (finding.exact || saved.outcome != Outcome::violated) return false;
    const Evidence evidence = std::get<Evidence>(restorer_.restore(saved.evidence));
    const auto end = std::get<Ending>(replay(session_.task.system, std::get<Trace>(evidence)));
    return survey.instance_at(&finding - survey.findings().data(), end.state) == nullptr;
  }

  Replayed judge(const SavedResult& saved, Question asked) {
    using enum Replayed::Status;
    auto restored = restorer_.restore(saved.evidence);
    if (const auto* flaw = std::get_if<Flaw>(&restored))
      return {saved.name, saved.outcome, fails, *flaw};

    const Claim claim{saved.outcome, std::get<Evidence>(std::move(restored)), "", saved.figures};
    const Query::Kind kind = saved.query.kind;
    std::optional<CaseJudge> cases;
    if (is_about_cases(kind)) {
      if (auto why = why_no_cases(kind, session_))
        return {saved.name, saved.outcome, fails, {std::move(*why)}};
      asked = cases.emplace(session_).part_shown(kind, claim, asked);
    }
    if (const auto flaw =
            Checker{session_.task.system, &session_.context}.find_flaw(asked, claim)) {
      return {saved.name, saved.outcome, fails, *flaw};
    }
    if (const auto flaw = cases ? cases->find_flaw(kind, claim) : std::nullopt)
      return {saved.name, saved.outcome, fails, *flaw};
    if (auto why = why_not_fair(asked, claim.outcome, claim.evidence, *session_.scope,
                                session_.task.system))
      return {saved.name, saved.outcome, fails, {std::move(*why)}};
    if (const ColouredScope* coloured = as_coloured(session_.scope.get())) {
      if (auto flaw = coloured->find_flaw(claim.evidence, session_.task.system))
        return {saved.name, saved.outcome, fails, {std::move(*flaw)}};
    }
    if (std::holds_alternative<Exhausted>(claim.evidence))
      return {saved.name, saved.outcome, nothing_to_replay};
    const Assurance basis = Checker::assurance(asked, claim);
    // Every net has the empty run.
    const auto* trace = std::get_if<Trace>(&claim.evidence);
    if (cases && basis == Assurance::engine && trace != nullptr && trace->steps.empty())
      return {saved.name, saved.outcome, nothing_to_replay};
    return {saved.name,
            saved.outcome,
            basis == Assurance::engine ? trace_stands : stands,
            {},
            saved.outcome == Outcome::holds &&
                (basis == Assurance::certified || !session_.task.system.permits.empty())};
  }

  Question question(const SavedResult& saved) {
    Query query = saved.query;
    if (form_of(query.kind).names_file()) query.file = model_folder_ / query.file;
    if (query.kind != Query::Kind::properties) {
      return ask(query, session_).front().property.question;
    }
    const auto [formulas, fresh] = formulas_.try_emplace({query.file, query.fairness});
    if (fresh) formulas->second = ask(query, session_);
    for (const Asked& asked : formulas->second) {
      if (as_stored(asked.query.text) == query.text) return asked.property.question;
    }
    session_.diagnostics.fail(saved.span,
                              fmt::format("'{}' has no formula '{}'", query.file, query.text));
  }

  Session& session_;
  std::filesystem::path model_folder_;
  Restorer restorer_;
  std::set<std::string> excluded_;  // the findings that the report calls unreachable
  std::map<std::pair<std::string, Fairness>, std::vector<Asked>> formulas_;
};

/// A proof shows nothing of a model that has lost its premises since, so those are settled anew.
/// Each replay has its subject at the same index.
void weigh_premises(std::vector<Replayed>& replays, std::span<const Result> subjects,
                    const Request& request, Session& session) {
  const auto rests_on_them = [](const Replayed& replayed) {
    return replayed.status == Replayed::Status::stands && replayed.needs_premises;
  };
  if (std::ranges::none_of(replays, rests_on_them)) return;
  Task task{session.task.system};
  const Premises premises{subjects, task};
  Board board{task.properties.size()};
  pursue(task, request.options, board, session.context);
  const std::string stop =
      session.context.halted() ? session.context.halt_reason() : "no engine can tell";
  for (std::size_t at = 0; at < replays.size(); ++at) {
    Replayed& replayed = replays[at];
    const auto objection = premises.objection(subjects[at], board, stop);
    if (!objection || !rests_on_them(replayed)) continue;
    replayed.status =
        objection->second ? Replayed::Status::fails : Replayed::Status::nothing_to_replay;
    replayed.flaw = {objection->first};
  }
}

Report replay_all(const std::vector<SavedResult>& results, const Request& request,
                  Session& session) {
  Replayer replayer{request, results, session};
  replayer.assert_atoms_of(results);
  const std::vector<Rechecked> rechecked =
      request.certificate.empty() ? std::vector<Rechecked>{} : recheck_file(request, session);
  Report report;
  std::vector<Result> subjects;
  for (const SavedResult& saved : results) {
    session.context.poll();
    std::vector<Replayed> judged = replayer.judge(saved);
    weigh_certificate(judged.at(0), saved, rechecked);
    std::ranges::move(judged, std::back_inserter(report.replays));
    subjects.resize(report.replays.size(), replayer.subject_of(saved));
    session.set_fallback([known = report](const std::string& reason) {
      Report stopped = known;
      stopped.unfinished = reason;
      return stopped;
    });
  }
  session.diagnostics.throw_if_errors();
  weigh_premises(report.replays, subjects, request, session);
  return report;
}

bool has_proof_for_every_size(const SavedResult& saved) {
  const auto* proof = std::get_if<Proof>(&saved.evidence);
  return proof != nullptr && proof->is_for_every_size;
}

/// A result of a check for every size is a proof, or has the settings of its own instance.
std::vector<Replayed> replay_for_every_size(const SavedResult& saved,
                                            const std::vector<Query>& company, Request request,
                                            Session& session) try {
  using enum Replayed::Status;
  if (saved.outcome == Outcome::unknown) return {{saved.name, saved.outcome, nothing_to_replay}};
  if (has_proof_for_every_size(saved)) {
    cert::require(saved.outcome == Outcome::holds && session.task.system.symmetry,
                  "the proof is for another question");
    std::string queries;
    std::ignore = SizesChecker::check(every_size(saved.query, company, request, session),
                                      std::get<Proof>(saved.evidence).invariant, {},
                                      session.context, queries);
    return {{saved.name, saved.outcome, stands}};
  }
  cert::require(saved.outcome == Outcome::violated,
                "one instance does not show that it holds for every size");
  request.certificate.clear();
  const auto replay_there = [&](const Request& inner, Session& there) {
    load(inner, there);
    return replay_all({saved}, inner, there);
  };
  return on_instance(request, saved.settings, session.context.limits().time, session, replay_there)
      ->replays;
} catch (const cert::Rejected& flaw) {
  return {{saved.name, saved.outcome, Replayed::Status::fails, {flaw.what()}}};
} catch (const Obstacle& obstacle) {
  return {{saved.name, saved.outcome, Replayed::Status::nothing_to_replay, {obstacle.what()}}};
}

}  // namespace

Report run_replay(const Request& request, Session& session) {
  const std::vector<SavedResult> results = load_with_report(request, session);
  if (results.empty()) session.diagnostics.fail({}, "the report has no results");
  const auto is_of_other_sizes = [](const SavedResult& saved) {
    return has_proof_for_every_size(saved) || !saved.settings.empty();
  };
  if (!lacks_sizes(session.task.system) && std::ranges::none_of(results, is_of_other_sizes))
    return replay_all(results, request, session);
  std::vector<Query> company;
  std::ranges::transform(results, std::back_inserter(company), &SavedResult::query);
  const std::vector<Rechecked> rechecked =
      request.certificate.empty() ? std::vector<Rechecked>{} : recheck_file(request, session);
  Report report;
  for (const SavedResult& saved : results) {
    std::vector<Replayed> judged = replay_for_every_size(saved, company, request, session);
    if (!judged.empty()) weigh_certificate(judged[0], saved, rechecked);
    std::ranges::move(judged, std::back_inserter(report.replays));
  }
  return report;
}

}  // namespace unplait
