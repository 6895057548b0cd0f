#include "pose/supervision.hpp"

#include <fmt/core.h>

#include "lang/plait/reader.hpp"
#include "model/ctl_builder.hpp"
#include "model/errors.hpp"
#include "syntax/spelling.hpp"

namespace unplait {
namespace {

constexpr std::uint64_t most_values_to_control = std::uint64_t{1} << 31;

void refuse_uncontrollable_models(const System& system, Diagnostics& diagnostics) {
  for (const Action& action : system.actions) {
    if (action.control != Control::unspecified) continue;
    diagnostics.error(action.span, fmt::format("'{}' is neither controllable nor uncontrollable",
                                               display_name(action)));
  }
  for (const Variable& variable : system.variables) {
    if (variable.is_new_value && variable.type.finite()) continue;
    const std::uint64_t width = static_cast<std::uint64_t>(variable.type.max) -
                                static_cast<std::uint64_t>(variable.type.min);
    if (variable.is_function || !variable.type.finite() || width > most_values_to_control)
      diagnostics.error(variable.span,
                        fmt::format("synthesis needs a range for '{}'", display_name(variable)));
  }
  diagnostics.throw_if_errors();
}

/// The requirements of `.plait` are its conditions, which restrict nothing by themselves.
Supervisable problem_of_conditions(const Task& task, Diagnostics& diagnostics) {
  const System& system = task.system;
  if (system.marked == Expressions::falsity)
    diagnostics.fail({}, "the model marks no state; if any state will do, add 'marked true'");
  Supervisable problem{.goals = {{system.marked}}};
  for (const Permit& permit : system.permits)
    problem.duties.push_back({permit.condition, permit.span});
  for (const auto& [name, question, span] : task.properties) {
    const auto* formula = std::get_if<Ctl>(&question);
    if (const auto* invariant = std::get_if<Invariant>(&question)) {
      problem.duties.push_back({invariant->condition, span});
    } else if (const auto goal = formula != nullptr ? always_reached_by(*formula) : std::nullopt) {
      problem.goals.push_back({*goal, span});
    } else if (!is_one_of<Assertions>(question)) {
      diagnostics.warning(span, fmt::format("no supervisor enforces '{}'; it is only checked on "
                                            "an output",
                                            name));
    }
  }
  return problem;
}

}  // namespace

Supervisable control_problem(const Language& language, Workspace& workspace) {
  Task& task = workspace.task;
  if (language.name != "cif" && language.name != "plait")
    workspace.diagnostics.fail({}, "synthesis takes a model in CIF or .plait");
  refuse_uncontrollable_models(task.system, workspace.diagnostics);
  if (const Span test = test_of_a_controllable_action(*workspace.scope); test.known())
    workspace.diagnostics.fail(test,
                               "whether a controllable action is enabled depends on the "
                               "supervisor; ask this of the output");
  Supervisable problem = is_among<Supervisable>(task.properties)
                             ? std::get<Supervisable>(task.properties[PropertyId{0}].question)
                             : problem_of_conditions(task, workspace.diagnostics);
  for (const Assertion& assertion : task.system.assertions)
    problem.duties.push_back({assertion.condition, assertion.span});
  for (const auto& [condition, span] : problem.goals) {
    if (task.system.expressions[condition].can_fail)
      problem.duties.push_back({evaluation_of(task.system.expressions, condition), span});
  }
  return problem;
}

Supervisable::Challenge challenge_of(const std::string& event, const std::string& condition,
                                     Workspace& workspace) {
  System& system = workspace.task.system;
  Supervisable::Challenge challenge{{}, Expressions::truth};
  std::vector<std::string_view> known;
  for (const ActionId id : system.actions.ids()) {
    known.emplace_back(system.actions[id].name);
    if (system.actions[id].name == event && !system.actions[id].is_free_change)
      challenge.event.push_back(id);
  }
  if (challenge.event.empty()) workspace.diagnostics.fail({}, unknown_name("event", event, known));
  if (!condition.empty()) {
    challenge.condition =
        read_condition(workspace.sources.add("--in", condition), workspace.sources,
                       *workspace.scope, system, workspace.diagnostics);
  }
  return challenge;
}

}  // namespace unplait
