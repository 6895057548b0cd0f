#include "report/evidence_json.hpp"

#include "base/overloaded.hpp"
#include "check/responses.hpp"
#include "report/circuits.hpp"
#include "report/supervision.hpp"

namespace unplait {
namespace {

Json lasso_json(const Lasso& lasso, RunWriter& runs) {
  Ending end;
  Json json = runs.trace(lasso.stem, end);
  json["kind"] = "lasso";
  std::string output = json.value("output", "");
  json["loop"] = runs.steps(lasso.loop, end, output);
  if (!output.empty()) json["output"] = std::move(output);
  if (lasso.loop.empty()) runs.add_rests(end.state, json);
  return json;
}

Json divergence_json(const Confluence& question, const Divergence& divergence, RunWriter& runs) {
  const System& system = runs.narrator().system();
  Ending fork;
  Json json = runs.trace(divergence.stem, fork);
  json["kind"] = "divergence";
  json["inputs"] = Json::array();
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role == Role::input)
      json["inputs"].push_back(value_json(system, fork.state, id));
  }
  const auto respond = [&](const char* which, const std::vector<Step>& steps) {
    Ending end = fork;
    std::string output;
    json[which] = runs.steps(steps, end, output);
    return end.state;
  };
  const State left = respond("left", divergence.left);
  const State right = respond("right", divergence.right);
  for (const VariableId id : differences(question, left, right)) {
    json["differences"].push_back({{"variable", system.variables[id].name},
                                   {"index", id.index()},
                                   {"left", left[id]},
                                   {"right", right[id]}});
  }
  if (question.list_pairs) json["conflicts"] = Json::array();
  for (const auto& [one, other] : divergence.conflicts) {
    json["conflicts"].push_back(
        Json::array({action_json(system, one), action_json(system, other)}));
  }
  return json;
}

Json coding_json(const Divergence& divergence, RunWriter& runs) {
  const System& system = runs.narrator().system();
  const CodingConflict conflict{system, divergence};
  Json json = divergence_json({}, divergence, runs);
  for (const Circuit::Signal& signal : system.circuit->signals)
    json["code"].push_back({{"signal", signal.name}, {"value", conflict.ends[0][signal.high]}});
  json["signals"] = conflict.differing;
  return json;
}

Json defeat_json(const Supervisable& question, const Defeat& defeat, RunWriter& runs) {
  constexpr std::array ends{"breach", "blocking", "impossible"};
  Json json{{"kind", "defeat"}, {"runs", Json::array()}};
  for (const Defeat::Branch& branch : defeat.branches) {
    Json run = runs.trace(branch.run);
    run["end"] = ends.at(static_cast<std::size_t>(branch.end));
    run["moral"] = moral_of(branch, question, runs.narrator());
    if (!json["runs"].empty()) run["after"] = branch.parent;
    for (const ActionId id : branch.ways)
      run["ways"].push_back(action_json(runs.narrator().system(), id));
    json["runs"].push_back(std::move(run));
  }
  return json;
}

}  // namespace

Json figures_json(const Figures& figures) {
  Json json = Json::object();
  for (const auto& [name, value] : figures) json[name] = value;
  return json;
}

Json trace_json(const Trace& trace, const Question* question, RunWriter& runs) {
  Ending end;
  Json json = runs.trace(trace, end);
  if (question != nullptr && is_one_of<DeadlockFree>(*question)) runs.add_rests(end.state, json);
  return json;
}

Json evidence_json(const Evidence& evidence, const Question* question, const Report& report) {
  const System& system = *report.system;
  RunWriter runs{system, *report.sources};
  const Overloaded convert{
      [](std::monostate) { return Json{}; },
      [&](const Trace& trace) { return trace_json(trace, question, runs); },
      [&](const Lasso& lasso) { return lasso_json(lasso, runs); },
      [&](const Divergence& divergence) {
        if (is_one_of<StateCoding>(*question)) return coding_json(divergence, runs);
        return divergence_json(*std::get_if<Confluence>(question), divergence, runs);
      },
      [&](const Twins& twins) {
        return Json{{"kind", "twins"},
                    {"faulty", lasso_json(twins.faulty, runs)},
                    {"sound", lasso_json(twins.sound, runs)}};
      },
      [&](const Cover& cover) {
        Json json{{"kind", "cover"}, {"traces", Json::array()}};
        for (const Trace& trace : cover.traces) json["traces"].push_back(runs.bare_trace(trace));
        return json;
      },
      [](const Supervisor& supervisor) {
        return Json{{"kind", "supervisor"},
                    {"guarded", supervisor.guarded},
                    {"dead", supervisor.dead},
                    {"narrows-start", supervisor.narrows_start}};
      },
      [&](const Defeat& defeat) {
        return defeat_json(*std::get_if<Supervisable>(question), defeat, runs);
      },
      [](const Proof& proof) {
        Json json{{"kind", "proof"}, {"invariant", proof.invariant}};
        if (!proof.words.empty()) json["words"] = proof.words;
        if (proof.depth > 0) json["depth"] = proof.depth;
        if (proof.counts_firings) json["state-equation"] = true;
        if (proof.is_for_every_size) json["every-size"] = true;
        return json;
      },
      [&](const Exhausted& search) {
        Json json{{"kind", "exhausted"}, {"statistics", figures_json(search.statistics)}};
        if (!search.method.empty()) json["method"] = search.method;
        for (const ActionId id : search.dead_actions)
          json["dead"].push_back(action_json(system, id));
        for (const StatementPlace place : search.unreached)
          json["unreached"].push_back(runs.quote(system.script.quote(place)));
        return json;
      }};
  return std::visit(convert, evidence);
}

}  // namespace unplait
