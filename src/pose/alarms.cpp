#include "pose/alarms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "syntax/event_names.hpp"
#include "syntax/spelling.hpp"

namespace unplait {
namespace {

/// Spaced as the names of actions are, and with `any_argument` for `_`.
std::string in_form_of_names(std::string_view pattern) {
  std::string form;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = trimmed(pattern.substr(at + 1));
    const bool starts_argument = form.ends_with('(') || form.ends_with(", ");
    const bool ends_argument = rest.starts_with(',') || rest.starts_with(')');
    if (pattern[at] == ' ' && (starts_argument || ends_argument)) continue;
    form += pattern[at] == '_' && starts_argument && ends_argument ? any_argument : pattern[at];
    if (pattern[at] == ',') form += ' ';
  }
  return form;
}

/// By their names, or by what traces show in place of those.
std::vector<ActionId> actions_called(const System& system, std::string_view pattern) {
  if (pattern.size() > 1 && pattern.starts_with('"') && pattern.ends_with('"'))
    pattern = pattern.substr(1, pattern.size() - 2);
  System shown;
  std::vector<ActionId> found;
  for (const ActionId id : system.actions.ids()) {
    const Action& action = system.actions[id];
    if (action.name == pattern || display_name(action) == pattern) found.push_back(id);
    shown.actions.add({display_name(action)});
  }
  if (found.empty()) found = actions_matching(system, in_form_of_names(pattern));
  return found.empty() ? actions_matching(shown, in_form_of_names(pattern)) : found;
}

std::vector<ActionId> actions_of(const std::string& flag, const std::string& text,
                                 Workspace& workspace) {
  System& system = workspace.task.system;
  std::string pattern{trimmed(text)};
  if (pattern.starts_with('@')) pattern.erase(0, 1);
  if (pattern.empty()) workspace.diagnostics.fail({}, flag + " needs a pattern of actions");
  if (auto found = actions_called(system, pattern); !found.empty()) return found;
  // An argument may be an expression, which only the model's language can read.
  const auto has_agents = [](const Action& action) { return !action.agents.empty(); };
  if (pattern.find('(') != std::string::npos && std::ranges::any_of(system.actions, has_agents)) {
    const Causal atom = read_causal(workspace.sources.add(flag, '@' + pattern), workspace.sources,
                                    *workspace.scope, system, workspace.diagnostics);
    if (atom.parts.size() == 1 && !atom.parts.begin()->actions.empty())
      return atom.parts.begin()->actions;
  }
  std::vector<std::string_view> known;
  for (const Action& action : system.actions) known.emplace_back(display_name(action));
  workspace.diagnostics.fail(
      {workspace.sources.add(flag, pattern), 0, static_cast<std::uint32_t>(pattern.size())},
      unknown_name("action", pattern, known));
}

std::vector<std::vector<AlarmId>> sequences_of(const AlarmSettings& settings, const Alarms& alarms,
                                               Diagnostics& diagnostics) {
  std::map<std::string_view, AlarmId> ids;
  for (const AlarmId id : alarms.names.ids()) ids.emplace(alarms.names[id], id);
  std::map<AlarmId, std::size_t> sensors;
  std::vector<std::vector<AlarmId>> seen;
  for (const std::vector<std::string>& names : settings.seen) {
    seen.emplace_back();
    for (const std::string& name : names) {
      const auto found = ids.find(name);
      if (found == ids.end())
        diagnostics.fail({}, fmt::format("no observed action raises the alarm '{}'", name));
      if (sensors.try_emplace(found->second, seen.size()).first->second != seen.size())
        diagnostics.fail({}, fmt::format("two sensors have the alarm '{}'", name));
      seen.back().push_back(found->second);
    }
  }
  return seen;
}

}  // namespace

bool is_about_alarms(Query::Kind kind) {
  using enum Query::Kind;
  return kind == diagnosable || kind == explained || kind == longest_part ||
         kind == fault_certain || kind == fault_excluded;
}

Alarms alarms_of(const std::vector<std::string>& patterns, Workspace& workspace) {
  if (patterns.empty())
    workspace.diagnostics.fail({}, "no action raises an alarm; name some with --observe PATTERN");
  std::set<ActionId> observed;
  for (const std::string& pattern : patterns) {
    for (const ActionId id : actions_of("--observe", pattern, workspace)) observed.insert(id);
  }
  const System& system = workspace.task.system;
  Alarms alarms;
  alarms.raised.resize(system.actions.size());
  std::map<std::string_view, AlarmId> ids;
  for (const ActionId id : observed) {
    const std::string& name = display_name(system.actions[id]);
    const auto [entry, is_new] = ids.try_emplace(name, alarms.names.size());
    if (is_new) alarms.names.add(name);
    alarms.raised[id] = entry->second;
  }
  return alarms;
}

Question question_about_alarms(const Query& query, Workspace& workspace) {
  using enum Query::Kind;
  Alarms alarms = alarms_of(query.alarms.observed, workspace);
  if (query.kind == diagnosable)
    return Diagnosable{std::move(alarms), actions_of("--diagnosable", query.text, workspace)};
  Diagnosis asked{.alarms = std::move(alarms)};
  asked.seen = sequences_of(query.alarms, asked.alarms, workspace.diagnostics);
  for (const std::vector<AlarmId>& sequence : asked.seen) asked.length += sequence.size();
  if (query.kind == longest_part) asked.length = query.alarms.length;
  if (query.kind == explained || query.kind == longest_part) return asked;
  asked.thesis =
      query.kind == fault_certain ? Diagnosis::Thesis::certain : Diagnosis::Thesis::excluded;
  asked.fault = actions_of("--fault", query.text, workspace);
  return asked;
}

}  // namespace unplait
