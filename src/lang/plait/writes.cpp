#include "lang/plait/writes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/reads.hpp"

namespace unplait::plait {
namespace {

std::size_t end_of(const Write& write) { return write.variables.end().index; }

void check_participants(const Action& action, std::vector<Write> writes, const System& system,
                        Diagnostics& diagnostics) {
  std::ranges::stable_sort(writes, {}, [](const Write& write) { return write.variables[0]; });
  const Write* furthest = nullptr;
  for (const Write& write : writes) {
    const VariableId first = write.variables[0];
    if (furthest != nullptr && first.index() < end_of(*furthest) &&
        furthest->participant != write.participant) {
      diagnostics.error(write.span, fmt::format("two participants of '{}' may write '{}'",
                                                action.name, system.variables[first].name));
      diagnostics.note(furthest->span, "the other is here");
      throw BadInput{};
    }
    if (furthest == nullptr || end_of(write) > end_of(*furthest)) furthest = &write;
  }
}

}  // namespace

std::vector<Write> writes_of(const Action& action, const Expressions& expressions) {
  std::vector<Write> writes;
  for (std::size_t party = 0; party < action.participants.size(); ++party) {
    for (const Edge& edge : action.participants[party].edges) {
      for (const Update& update : edge.effect) {
        for (const Assignment& assignment : update) {
          writes.push_back({run_of(expressions[assignment.target]), party, edge.span});
        }
      }
    }
  }
  return writes;
}

void check_writes(const System& system, Diagnostics& diagnostics) {
  std::vector<VariableId> inputs;
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role == Role::input) inputs.push_back(id);
  }
  for (const Action& action : system.actions) {
    const std::vector<Write> writes = writes_of(action, system.expressions);
    if (action.participants.size() > 1) check_participants(action, writes, system, diagnostics);
    if (action.control == Control::environment) continue;
    for (const Write& write : writes) {
      const auto input = std::ranges::lower_bound(inputs, write.variables[0]);
      if (input == inputs.end() || input->index() >= end_of(write)) continue;
      diagnostics.fail(write.span, fmt::format("'{}' is an input: only the environment changes it",
                                               system.variables[*input].name));
    }
  }
}

std::vector<VariableId> free_inputs(const System& system) {
  Table<VariableId, bool> driven(system.variables.size());
  for (const Action& action : system.actions) {
    if (action.control != Control::environment) continue;
    for (const Write& write : writes_of(action, system.expressions)) {
      for (const VariableId id : write.variables) driven[id] = true;
    }
  }
  std::vector<VariableId> inputs;
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role == Role::input && !driven[id]) inputs.push_back(id);
  }
  return inputs;
}

}  // namespace unplait::plait
