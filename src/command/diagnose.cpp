#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "check/diagnosis.hpp"
#include "command/commands.hpp"
#include "command/outputs.hpp"
#include "command/slots.hpp"
#include "lang/alarms/reader.hpp"
#include "portfolio/plan.hpp"
#include "pose/alarms.hpp"
#include "pose/questions.hpp"

namespace unplait {
namespace {

/// Spreadsheets save "Unicode text" as UTF-16.
FileId alarm_file_at(const std::string& path, Session& session) {
  const FileId file = read_file_once(path, session.sources, session.diagnostics);
  const std::string_view bytes = session.sources.text(file);
  const auto encoding = wide_encoding(bytes);
  auto decoded = encoding ? decode(bytes, *encoding) : std::nullopt;
  if (decoded && decoded->is_whole) return session.sources.add(path, std::move(decoded->text));
  refuse_wide_text(file, session.sources, session.diagnostics);
  return file;
}

std::vector<Sensor> sensors_of(const Request& request, const Alarms& alarms, Session& session) {
  std::vector<FileId> files;
  files.reserve(request.observation.lists.size() + request.observation.files.size());
  for (const std::string& list : request.observation.lists)
    files.push_back(session.sources.add("--seen", list));
  for (const std::string& path : request.observation.files)
    files.push_back(alarm_file_at(path, session));
  vet_outputs(request, session.sources, session.diagnostics);
  std::vector<Sensor> sensors;
  for (const FileId file : files) {
    for (Sensor& one :
         read_alarms(file, session.sources, session.task.system, alarms, session.diagnostics)) {
      if (!one.alarms.empty()) sensors.push_back(std::move(one));
    }
  }
  if (sensors.empty()) {
    session.diagnostics.fail(files.empty() ? Span{} : Span{files.back()},
                             "there is no alarm to explain; give some with --seen or --seen-file");
  }
  return sensors;
}

AlarmSettings settings_of_alarms(const Request& request, Session& session) {
  const Alarms alarms = alarms_of(request.observed, session);
  AlarmSettings settings{request.observed};
  std::map<AlarmId, std::size_t> owners;
  std::size_t count = 0;
  for (const Sensor& sensor : sensors_of(request, alarms, session)) {
    settings.seen.emplace_back();
    for (const auto& [alarm, span] : sensor.alarms) {
      if (++count > most_alarms)
        session.diagnostics.fail(span, "there are more than 100,000 alarms");
      if (owners.try_emplace(alarm, settings.seen.size()).first->second != settings.seen.size()) {
        session.diagnostics.fail(
            span, fmt::format("another sensor has '{}' too; each alarm belongs to one sensor",
                              alarms.names[alarm]));
      }
      settings.seen.back().push_back(alarms.names[alarm]);
    }
  }
  return settings;
}

/// Halves the range of lengths. A run that goes further than it must is often the longest.
void add_longest_part(Report& report, const Request& request, Session& session) {
  const Result whole = report.results.at(0);
  Diagnosis asked = std::get<Diagnosis>(whole.question);
  const auto publish = [&] {
    session.set_fallback([known = report](const std::string& reason) {
      Report stopped = known;
      stopped.unfinished = "a longer part may have an explanation: " + reason;
      return stopped;
    });
  };
  bool seems_longest = false;
  for (std::size_t least = 0, beyond = asked.length; least < beyond;) {
    publish();
    asked.length = seems_longest ? least : (least + beyond) / 2;
    Task task{session.task.system};
    const PropertyId id = task.properties.add({"longest-part", asked});
    Board board{task.properties.size()};
    pursue(task, request.options, board, session.context);
    const Answer answer = board.answer(
        id, session.context.halted() ? session.context.halt_reason() : "no engine can tell");
    const Claim& claim = answer.verdict.claim();
    if (claim.outcome == Outcome::unknown) throw Obstacle{claim.reason};
    if (claim.outcome == Outcome::violated) {
      beyond = asked.length;
      continue;
    }
    const std::size_t raised =
        alarms_in(std::get<Trace>(claim.evidence).steps, asked.alarms).size();
    seems_longest = !seems_longest && raised > asked.length;
    asked.length = raised;
    least = asked.length + 1;
    Query query = whole.query;
    query.kind = Query::Kind::longest_part;
    query.alarms.length = asked.length;
    std::erase_if(report.results, [&](const Result& one) { return one.query.kind == query.kind; });
    report.results.insert(report.results.begin() + 1, {result_name(query), query, asked, answer});
  }
}

}  // namespace

Report run_diagnose(const Request& request, Session& session) {
  const Session::Fallback unread = [](const std::string& reason) {
    return Report{.unfinished = reason};
  };
  session.set_fallback(unread);
  const Language& language = load(request, session);
  const AlarmSettings settings = settings_of_alarms(request, session);
  Request asking = request;
  asking.queries = {{.kind = Query::Kind::explained, .alarms = settings}};
  for (const std::string& fault : request.observation.faults) {
    for (const Query::Kind kind : {Query::Kind::fault_excluded, Query::Kind::fault_certain})
      asking.queries.push_back({.kind = kind, .text = fault, .alarms = settings});
  }
  Report report =
      with_enough_slots(session, unread, [&] { return check_loaded(asking, language, session); });
  // Timing may rule out the run that explains a part.
  if (report.results.at(0).answer.verdict.outcome() == Outcome::violated &&
      !session.task.system.surplus)
    add_longest_part(report, request, session);
  return report;
}

}  // namespace unplait
