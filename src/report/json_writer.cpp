#include <algorithm>
#include <utility>

#include "report/culprit_text.hpp"
#include "report/diagnosis.hpp"
#include "report/evidence_json.hpp"
#include "report/findings_text.hpp"
#include "report/json.hpp"
#include "report/run_json.hpp"

namespace unplait {
namespace {

/// Indents as the library would, and unpacks the lines of a RunWriter.
void print(const Json& json, const std::string& margin, std::string& text) {
  if (!json.is_binary() && (!json.is_structured() || json.empty())) {
    text += dump(json);
    return;
  }
  const std::string inner = margin + "  ";
  const char* separator = json.is_object() ? "{" : "[";
  const auto next_item = [&] { text.append(std::exchange(separator, ",")).append(inner); };
  if (json.is_binary()) {
    const auto& lines = json.get_binary();
    text.reserve(text.size() + lines.size() + std::ranges::count(lines, '\n') * inner.size() +
                 4096);
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      next_item();
      const auto end = std::find(line, lines.end(), '\n');
      text.append(std::exchange(line, end), end);
    }
  } else {
    for (const auto& member : json.items()) {
      next_item();
      if (json.is_object()) text += dump(member.key()) + ": ";
      print(member.value(), inner, text);
    }
  }
  text.append(margin).append(json.is_object() ? "}" : "]");
}

Json simulation_json(const Run& run, RunWriter& runs) {
  const System& system = runs.narrator().system();
  Json json = runs.trace(run.trace);
  json["state"] = Json::array();
  for (const VariableId id : system.variables.ids())
    json["state"].push_back(value_json(system, run.ending.state, id));
  runs.add_values("state-values", run.ending.state, json);
  if (runs.narrator().is_standstill(run.ending)) runs.add_rests(run.ending.state, json);
  return json;
}

Json query_json(const Query& query) {
  const QueryForm& form = form_of(query.kind);
  Json json{{"kind", form.name}};
  if (!query.file.empty()) json["file"] = query.file;
  if (!form.text_key.empty()) json[std::string{form.text_key}] = query.text;
  if (!query.priorities.empty()) json["priorities"] = query.priorities;
  if (!query.event.empty()) json["event"] = query.event;
  if (query.fairness == Fairness::weak) json["fairness"] = "weak";
  const auto& [compared, conflicts, unit] = query.responses;
  if (!compared.empty()) json["compare"] = compared;
  if (conflicts) json["conflicts"] = true;
  if (!query.alarms.observed.empty()) json["observe"] = query.alarms.observed;
  for (const std::vector<std::string>& sensor : query.alarms.seen)
    json["seen"].push_back({{"alarms", sensor}});
  if (query.kind == Query::Kind::longest_part) json["length"] = query.alarms.length;
  if (query.ignore_events) json["ignore-events"] = true;
  if (query.kind == Query::Kind::bounded_response)
    json["unit"] = response_units.at(static_cast<std::size_t>(unit));
  return json;
}

void add_answer(Json& json, const Answer& answer, const Question* question, const Report& report) {
  const Claim& claim = answer.verdict.claim();
  if (!answer.engine.empty()) json["engine"] = answer.engine;
  if (answer.confirmed_by)
    json["confirmed-by"] = answer.confirmed_by->empty() ? Json{} : Json(*answer.confirmed_by);
  if (!claim.figures.empty()) json["figures"] = figures_json(claim.figures);
  if (!claim.remarks.empty()) json["remarks"] = claim.remarks;
  if (answer.verdict.assurance() == Assurance::undecided) {
    json["reason"] = claim.reason;
  } else {
    json["assurance"] = name_of(answer.verdict.assurance());
    json["evidence"] = question != nullptr && is_one_of<NoFinding>(*question) &&
                               !std::holds_alternative<Proof>(claim.evidence)
                           ? Json{{"kind", "findings"}}
                           : evidence_json(claim.evidence, question, report);
  }
}

Json requirement_json(const requirements::Finding& finding, const Report& report) {
  Json json{{"name", finding.name}, {"kind", name_of(finding.kind)}};
  if (!is_note(finding.kind)) {
    json["status"] = name_of(status_of(finding));
    json["region"] = finding.region;
    json["instances"] = finding.instances;
    json["witness"] = witness_of(finding, {*report.system, *report.sources});
  }
  json["sources"] = Json::array();
  for (const Span span : finding.spans) {
    if (!span.known()) continue;
    const Position position = report.sources->locate(span);
    json["sources"].push_back({{"file", position.file}, {"line", position.line}});
  }
  if (finding.question || (!is_note(finding.kind) && !finding.restricted))
    add_answer(json, finding.answer, nullptr, report);
  if (finding.step) json["step"] = step_json(*report.system, *finding.step);
  if (status_of(finding) == requirements::Status::reachable)
    json["depth"] = trace_of(finding).steps.size();
  return json;
}

void add_culprit(Json& json, const Result& result, const Trace& trace, const Report& report) {
  const Culprit* culprit = culprit_of(result, trace);
  if (culprit == nullptr) return;
  Json& fails = json["fails"];
  fails["condition"] = false_part(*culprit, {*report.system, *report.sources});
  fails["elements"] = Json::array();
  for (const auto& [name, value] : culprit->elements)
    fails["elements"].push_back({{"name", name}, {"value", value}});
  if (const Span span = place_in_file(*culprit, *report.sources); span.known()) {
    const Position position = report.sources->locate(span);
    fails.update({{"file", position.file}, {"line", position.line}});
  }
}

Json all_json(const Result& result, const Report& report) {
  const auto& why_not_all = result.all->why_not_all;
  Json json{{"complete", !why_not_all}};
  if (why_not_all) json["reason"] = *why_not_all;
  Json& traces = json["traces"] = Json::array();
  RunWriter runs{*report.system, *report.sources};
  for (const Trace* trace : listed_runs(result)) {
    traces.push_back(trace_json(*trace, &result.question, runs));
    add_culprit(traces.back(), result, *trace, report);
  }
  return json;
}

Json story_json(const CaseStory& story, const System& system) {
  Json json = Json::object();
  for (auto [label, text] : story.facts) {
    std::ranges::replace(label, ' ', '-');
    json[label] = text;
  }
  if (story.fatal_step) json["fatal-step"] = *story.fatal_step;
  for (const VariableId id : story.places) json["places"].push_back(system.variables[id].name);
  for (const ActionId id : story.tasks) json["transitions"].push_back(system.actions[id].name);
  return json;
}

Json result_json(const Result& result, const Report& whole) {
  const Report& report = setting_of(result, whole);
  Json json{{"name", result.name}, {"verdict", name_of(result.answer.verdict.outcome())}};
  json["question"] = query_json(result.query);
  if (result.instance) json["set"] = report.settings;
  add_answer(json, result.answer, &result.question, report);
  if (const auto* trace = std::get_if<Trace>(&result.answer.verdict.claim().evidence))
    add_culprit(json, result, *trace, report);
  if (result.story) json["workflow"] = story_json(*result.story, *report.system);
  if (result.all) json["all"] = all_json(result, report);
  if (std::holds_alternative<NoFinding>(result.question)) json["findings"] = Json::array();
  for (const auto& finding : result.findings)
    json[is_note(finding.kind) ? "notes" : "findings"].push_back(requirement_json(finding, report));
  return json;
}

void add_simulations(Json& json, const Report& report) {
  if (report.run) {
    RunWriter runs{*report.system, *report.sources};
    json["run"] = simulation_json(*report.run, runs);
  }
  for (const auto& [protocol, states] : report.classes) {
    json["classes"].push_back({{"states", states}});
    if (!protocol.empty()) json["classes"].back()[report.backward ? "before" : "after"] = protocol;
  }
  if (!report.coverage) return;
  json["scenarios"] = Json::array();
  RunWriter runs{*report.system, *report.sources};
  for (const Trace& trace : report.coverage->scenarios)
    json["scenarios"].push_back(runs.trace(trace));
  json["unreachable"] = report.coverage->unreachable;
  json["open"] = report.coverage->open;
}

Json finding_json(const audit::Finding& finding, const Report& report) {
  Json json{{"name", finding.name}, {"verdict", name_of(finding.outcome)}};
  if (!finding.figures.empty()) json["figures"] = figures_json(finding.figures);
  if (finding.outcome == Outcome::unknown) {
    json["reason"] = finding.explanation;
    return json;
  }
  if (!finding.explanation.empty()) json["remarks"].push_back(finding.explanation);
  json["assurance"] = "engine";
  json["evidence"]["kind"] = finding.witness.empty() ? "exhausted" : "runs";
  for (const audit::Exhibit& exhibit : finding.witness) {
    const auto run_of = [&](const auto& run) { return evidence_json(run, nullptr, report); };
    json["evidence"]["runs"].push_back(std::visit(run_of, exhibit.run));
    json["evidence"]["runs"].back()["caption"] = exhibit.caption;
  }
  return json;
}

Json replay_json(const Replayed& replayed) {
  constexpr std::array statuses{"stands", "fails", "nothing-to-replay", "trace-stands"};
  Json json{{"name", replayed.name},
            {"claimed", name_of(replayed.claimed)},
            {"status", statuses.at(static_cast<std::size_t>(replayed.status))}};
  if (replayed.flaw.run) json["run"] = *replayed.flaw.run;
  if (replayed.flaw.step) json["step"] = *replayed.flaw.step;
  if (!replayed.flaw.cause.empty()) json["reason"] = replayed.flaw.cause;
  return json;
}

}  // namespace

std::string to_json(const Report& report) {
  Json json{{"format", format_version}};
  if (report.unfinished) json["reason"] = *report.unfinished;
  if (!report.language.empty()) json["language"] = report.language;
  if (!report.engine.empty()) json["engine"] = report.engine;
  if (!report.written.empty()) json["written"] = report.written;
  if (!report.automaton.empty()) json["automaton"] = report.automaton;
  if (!report.settings.empty()) json["set"] = report.settings;
  for (const auto& [message, file, line, column] : report.warnings) {
    json["warnings"].push_back({{"message", message}});
    if (!file.empty())
      json["warnings"].back().update({{"file", file}, {"line", line}, {"column", column}});
  }
  json["figures"] = figures_json(report.figures);
  json["figures"].update(figures_json(diagnosis_figures(report)));
  for (const auto& [engine, refusal] : report.engines) {
    json["engines"].push_back({{"name", engine}, {"accepts", !refusal}});
    if (refusal) json["engines"].back()["reason"] = *refusal;
  }
  for (const Replayed& replayed : report.replays) json["replays"].push_back(replay_json(replayed));
  add_simulations(json, report);
  for (const auto& [engine, seconds, answers, ending, subject] : report.explanation) {
    json["explanation"].push_back({{"engine", engine}, {"seconds", seconds}, {"answers", answers}});
    if (!ending.empty()) json["explanation"].back()["reason"] = ending;
    if (!subject.empty()) json["explanation"].back()["on"] = subject;
  }
  json["results"] = Json::array();
  for (const Result& result : report.results) {
    json["results"].push_back(result_json(result, report));
  }
  for (const audit::Finding& finding : report.audited)
    json["results"].push_back(finding_json(finding, report));
  std::string text;
  print(json, "\n", text);
  text += '\n';
  return text;
}

std::string to_json(const std::vector<ModelReport>& reports, const Figures& figures) {
  std::string text = "{\n  \"format\": " + dump(format_version) + ",\n  \"figures\": ";
  print(figures_json(figures), "\n  ", text);
  text += ",\n  \"models\": [";
  const char* separator = "";
  for (const auto& [model, verdict, json] : reports) {
    text.append(std::exchange(separator, ",")).append("\n    {\n      \"model\": ");
    text.append(dump(model)).append(",\n      \"verdict\": \"").append(verdict).append("\",");
    for (const char letter : std::string_view{json}.substr(1, json.size() - 2)) {
      text += letter;
      if (letter == '\n') text += "    ";
    }
  }
  return text + "\n  ]\n}\n";
}

std::string as_stored(const std::string& name) { return Json::parse(dump(name)); }

}  // namespace unplait
