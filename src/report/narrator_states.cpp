// How the narrator tells a state, and what a step changes in it.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "report/collections.hpp"
#include "report/narrator.hpp"

namespace unplait {
namespace {

/// Behind the elements of an array that follow this one, and have its value.
std::size_t end_of_equal_elements(const System& system, const State& state, VariableId first) {
  const Variable& variable = system.variables[first];
  std::size_t end = first.index() + 1;
  if (variable.role != Role::data || !variable.name.ends_with(']')) return end;
  const std::string stem = variable.name.substr(0, variable.name.rfind('[') + 1);
  while (end < state.size() && state[VariableId{end}] == state[first] &&
         system.variables[VariableId{end}].name.starts_with(stem) &&
         system.variables[VariableId{end}].name.find(']', stem.size()) + 1 ==
             system.variables[VariableId{end}].name.size())
    ++end;
  return end;
}

}  // namespace

std::string Narrator::value(const State& state, VariableId id) const {
  const Variable& variable = system_.variables[id];
  return fmt::format("{} {} {}", subject(variable), variable.role == Role::location ? "at" : "=",
                     spell(state, id));
}

std::string Narrator::spell(const State& state, VariableId id) const {
  constexpr Value most_items = 12;
  const Variable& variable = system_.variables[id];
  const Type& type = variable.type;
  if (!variable.is_function) {
    const Storyteller teller{system_};
    std::string name = teller.spell(id, state[id]);
    const bool is_line =
        variable.role == Role::location && variable.owner && name.starts_with("line ");
    // All the uses of an inline share its lines.
    const Station* station = is_line ? teller.station(*variable.owner, state) : nullptr;
    return station != nullptr && station->call ? route(station->span, station->call) : name;
  }
  const Function& function = *system_.expressions.functions().find(state[id]);
  std::vector<std::string> items;
  if (const auto list = std::ranges::find(system_.lists, id, &List::items);
      list != system_.lists.end()) {
    const Value length = state[list->length];
    for (Value at = 0; at < std::min(length, most_items); ++at)
      items.push_back(type.spell(function.at(checked_add(state[list->start], at))));
    if (length > most_items) items.push_back(fmt::format("and {} more", length - most_items));
    return '[' + join(items, ", ") + ']';
  }
  for (const auto& [at, value] : function.exceptions)
    items.push_back(fmt::format("{}: {}", at, type.spell(value)));
  items.push_back("else: " + type.spell(function.otherwise));
  return '{' + join(items, ", ") + '}';
}

bool Narrator::is_hidden(VariableId id) const {
  return system_.variables[id].role == Role::parameter ||
         std::ranges::any_of(system_.lists, [&](const List& list) {
           return id == list.start || id == list.length;
         });
}

bool Narrator::shows(const State& state, VariableId id) const {
  return !is_hidden(id) && !Storyteller{system_}.hides(state, id);
}

std::string Narrator::tokens(const Variable& place, Value count) const {
  if (!label_uses_) {
    label_uses_.emplace();
    if (!std::ranges::all_of(system_.variables,
                             [](const Variable& one) { return one.caption.empty(); })) {
      for (const Variable& variable : system_.variables) ++(*label_uses_)[display_name(variable)];
    }
  }
  std::string label = display_name(place);
  if (!place.caption.empty() && label_uses_->at(label) > 1)
    label += fmt::format(" [{}]", place.name);
  return count == 1 ? label : fmt::format("{}*{}", count, label);
}

std::vector<std::string> Narrator::state(const State& state) const {
  constexpr std::size_t most_listed = 100;  // equal elements in a row
  std::vector<std::string> items;
  for (std::size_t at = 0, listed = 0; at < state.size(); ++at) {
    const VariableId id{at};
    const Variable& variable = system_.variables[id];
    if (!shows(state, id)) continue;
    if (const auto whole = collection_around(system_, id)) {
      if (whole->length == id) continue;
      items.push_back(whole->name + " = " + contents_of(*whole, system_, state));
      at = whole->cells.end().index - 1;
      continue;
    }
    if (at >= listed) listed = end_of_equal_elements(system_, state, id);
    if (listed - at > most_listed) {
      at = listed - 1;
      items.push_back(subject(variable) + " to " + value(state, VariableId{at}));
    } else if (variable.role != Role::place) {
      items.push_back(value(state, id));
    } else if (state[id] > 0) {
      items.push_back(tokens(variable, state[id]));
    }
  }
  std::ranges::copy(Storyteller{system_}.contents(state), std::back_inserter(items));
  if (items.empty()) items.emplace_back("(empty)");
  return items;
}

std::string Narrator::changes(const State& before, const State& after) const {
  std::vector<std::string> taken;
  std::vector<std::string> given;
  std::vector<std::string> parts;
  std::set<VariableId> collections;
  for (const VariableId id : system_.variables.ids()) {
    const Variable& variable = system_.variables[id];
    if (variable.is_function ? spell(before, id) == spell(after, id)
                             : before[id] == after[id] || is_hidden(id))
      continue;
    const Type& type = variable.type;
    if (const auto whole = collection_around(system_, id)) {
      if (collections.insert(whole->cells[0]).second)
        parts.push_back(change_of(*whole, system_, before, after));
    } else if (variable.role == Role::place) {
      const Value gain = after[id] - before[id];
      (gain < 0 ? taken : given).push_back(tokens(variable, std::abs(gain)));
    } else if (variable.role == Role::location) {
      parts.push_back(fmt::format("{}: {} -> {}", subject(variable), type.spell(before[id]),
                                  type.spell(after[id])));
    } else {
      parts.push_back(fmt::format("{} := {}", subject(variable), spell(after, id)));
    }
  }
  if (!taken.empty() || !given.empty()) {
    const auto side = [](const auto& places) { return places.empty() ? "()" : join(places, ", "); };
    parts.insert(parts.begin(), side(taken) + " -> " + side(given));
  }
  return parts.empty() ? "changes nothing" : join(parts, "; ");
}

const std::string& Narrator::subject(const Variable& variable) const {
  const bool locates_agent = variable.role == Role::location && variable.owner;
  return locates_agent ? system_.agents[*variable.owner].name : display_name(variable);
}

}  // namespace unplait
