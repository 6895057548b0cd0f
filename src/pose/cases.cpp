#include "pose/cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lang/net/expression.hpp"
#include "question/workflow.hpp"

namespace unplait {

namespace {

struct CaseDefaults {
  bool starts = false;
  bool ends = false;
  bool takes_stray_nodes = false;
};

CaseDefaults case_defaults(const ReadOptions& options, const System& system) {
  if (options.liberties.is_for_saved_runs)
    return {std::ranges::count(options.saved_settings, case_start_setting) > 0,
            std::ranges::count(options.saved_settings, case_end_setting) > 0, true};
  if (options.purpose != Purpose::check) return {options.purpose == Purpose::simulate};
  const std::vector<Query>& queries = options.asking.queries;
  const bool is_asked = std::ranges::any_of(queries, is_about_cases, &Query::kind);
  if (options.is_for_contest && !is_asked) return {};
  return {true, is_asked || (queries.empty() && !system.surplus), is_asked};
}

}  // namespace

void read_as_workflow(const ReadOptions& options, Workspace& workspace) try {
  auto* scope = dynamic_cast<NetScope*>(workspace.scope.get());
  if (scope == nullptr || scope->folding() != nullptr || workspace.task.system.circuit) return;
  System& system = workspace.task.system;
  const CaseDefaults wanted = case_defaults(options, system);
  const auto marked = std::ranges::count_if(
      system.variables, [](const Variable& place) { return place.initial != 0; });
  const bool starts = wanted.starts && marked == 0;
  const bool stays_empty = !starts && marked == 0 && options.purpose == Purpose::other;
  if (marked > 1 || (!starts && !wanted.ends && !stays_empty)) return;
  const Workflow workflow = workflow_of(system);
  if (!workflow.has_source_and_sink) return;
  if (workflow.defect && wanted.ends && !options.liberties.is_for_saved_runs)
    workspace.diagnostics.warning(
        {}, *workflow.defect + (wanted.takes_stray_nodes
                                    ? ""
                                    : ", so the net is checked as a workflow only with --sound"));
  if (workflow.defect && !wanted.takes_stray_nodes) return;
  Variable& source = system.variables[VariableId{workflow.source.index()}];
  if (starts) {
    source.initial = 1;
    workspace.diagnostics.warning(
        source.span, fmt::format("the net has no tokens, so it starts with one on its source '{}'",
                                 display_name(source)));
  } else if (stays_empty) {
    workspace.diagnostics.warning(
        source.span,
        fmt::format("the net has no tokens, and only check and simulate put one on its source '{}'",
                    display_name(source)));
  }
  scope->starts_case = starts;
  scope->ends_cases = wanted.ends && workflow.net.final_markings.empty();
  if (scope->ends_cases && !workflow.ends.empty())
    system.final = CaseConditions{workflow, system}.final;
} catch (const Obstacle&) {
  return;  // it is no net
}

bool is_usually_a_workflow(const Language& language, const Workspace& workspace) try {
  const System& system = workspace.task.system;
  if (ends_cases(*workspace.scope)) return true;
  return has_case_defaults(language) && system.final != Expressions::falsity && !system.surplus &&
         folding_of(*workspace.scope) == nullptr && !workflow_of(system).defect;
} catch (const Obstacle&) {
  return false;  // it is no net
}

bool has_case_defaults(const Language& language) {
  return language.usual_checks == std::vector{Query::Kind::deadlock_free};
}

void record_case_choices(const Scope& scope, std::vector<std::string>& settings) {
  std::erase(settings, case_start_setting);
  std::erase(settings, case_end_setting);
  const auto* net = dynamic_cast<const NetScope*>(&scope);
  if (net != nullptr && net->starts_case) settings.emplace_back(case_start_setting);
  if (ends_cases(scope)) settings.emplace_back(case_end_setting);
}

bool ends_cases(const Scope& scope) {
  const auto* net = dynamic_cast<const NetScope*>(&scope);
  return net != nullptr && net->ends_cases;
}

std::optional<std::string> why_no_cases(Query::Kind kind, const Workspace& workspace) try {
  const System& system = workspace.task.system;
  if (kind != Query::Kind::bounded && !is_about_cases(kind)) return std::nullopt;
  if (folding_of(*workspace.scope) != nullptr) return "the net is coloured";
  if (system.variables.empty() || !has_only_places(system)) return "the model is not a Petri net";
  if (kind == Query::Kind::bounded) return std::nullopt;
  if (system.circuit) return "a signal transition graph has no cases that start and end";
  if (system.actions.empty()) return "the net has no transition";
  const Workflow workflow = workflow_of(system);
  if (workflow.defect && !workflow.has_end())
    return "the net declares no final marking, and is no workflow net: " + *workflow.defect;
  if (std::ranges::all_of(workflow.net.places, [](const Place& one) { return one.tokens == 0; }))
    return "the net has no tokens" +
           (workflow.defect ? ", and is no workflow net: " + *workflow.defect : "");
  return std::nullopt;
} catch (const Obstacle& obstacle) {
  return obstacle.what();
}

std::optional<Question> question_about_cases(Query::Kind kind, Workspace& workspace) {
  System& system = workspace.task.system;
  if (const auto why = why_no_cases(kind, workspace)) return Unsupported{*why};
  if (kind == Query::Kind::bounded) return UpperBound{total_tokens(system)};
  // With several sinks, the final markings are no list that the system could declare.
  const bool has_other_ends = kind == Query::Kind::deadlock_free && ends_cases(*workspace.scope) &&
                              system.final == Expressions::falsity;
  if (!is_about_cases(kind) && !has_other_ends) return std::nullopt;
  return CaseConditions{workflow_of(system), system}.question(kind, system);
}

}  // namespace unplait
