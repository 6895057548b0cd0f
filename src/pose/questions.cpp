#include "pose/questions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/unreached.hpp"
#include "base/files.hpp"
#include "lang/contest/reader.hpp"
#include "lang/hoa/reader.hpp"
#include "lang/lola/reader.hpp"
#include "lang/net/expression.hpp"
#include "lang/plait/reader.hpp"
#include "lang/promela/reader.hpp"
#include "model/ctl_builder.hpp"
#include "pose/alarms.hpp"
#include "pose/cases.hpp"
#include "pose/circuits.hpp"
#include "pose/fair_net.hpp"
#include "pose/premises.hpp"
#include "question/observation.hpp"
#include "syntax/spelling.hpp"

namespace unplait {
namespace {

std::vector<Asked> contest_formulas(const Query& query, Workspace& workspace) {
  const FileId file = read_file(query.file, workspace.sources, workspace.diagnostics);
  std::vector<Asked> all;
  System& system = workspace.task.system;
  const Folding* folding = folding_of(*workspace.scope);
  const bool is_lola =
      extension_of(query.file) == ".task" || extension_of(query.file) == ".formula";
  if (is_lola && (folding != nullptr || !has_only_places(system)))
    workspace.diagnostics.fail({file}, "LoLA's formulas are about place/transition nets");
  for (Property& property :
       is_lola ? read_lola_formulas(file, 0, workspace.sources, system, workspace.diagnostics)
               : read_contest_properties(file, workspace.sources, system, folding,
                                         workspace.diagnostics)) {
    Query alone{query.kind, property.name, query.file};
    all.push_back({std::move(property), std::move(alone)});
  }
  return all;
}

Property declared(const std::string& name, Workspace& workspace) {
  std::vector<std::string_view> known;
  for (const Property& property : workspace.task.properties) {
    if (property.name == name) return property;
    known.emplace_back(property.name);
  }
  workspace.diagnostics.fail(
      {}, fmt::format("the model declares no property '{}'{}", name, suggestion(name, known)));
}

void refuse_if_declared(const std::string& formula, Workspace& workspace) {
  if (std::ranges::count(workspace.task.properties, formula, &Property::name) == 0) return;
  workspace.diagnostics.fail(
      {}, "--ltl takes a formula; for the declared one give --property " + formula);
}

Question automaton_in(const std::string& path, Workspace& workspace) {
  System& system = workspace.task.system;
  const FileId file = read_file_once(path, workspace.sources, workspace.diagnostics);
  if (auto claim = claim_in(file, *workspace.scope, system, workspace.diagnostics)) return *claim;
  return Ltl{read_hoa(file, workspace.sources, *workspace.scope, system, workspace.diagnostics)};
}

/// Any path can be continued fairly, so only what lasts for ever can tell. Without fairness, more
/// engines take the formula.
bool ignores_fairness(const Question& question) {
  const auto* formula = std::get_if<Ctl>(&question);
  return formula != nullptr &&
         std::ranges::count(formula->nodes, Ctl::Kind::some_always, &Ctl::Node::kind) == 0;
}

Confluence confluence_of(Control events, const ResponseSettings& settings, Workspace& workspace) {
  std::set<VariableId> compared;
  for (const std::string& name : settings.compared)
    compared.insert(variable_named(name, workspace));
  return {events, {compared.begin(), compared.end()}, settings.conflicts};
}

/// Those of the settings that the question takes.
ResponseSettings settings_for(const Question& question, const ResponseSettings& all) {
  if (std::holds_alternative<Confluence>(question)) return {all.compared, all.conflicts};
  if (std::holds_alternative<BoundedResponse>(question)) return {.unit = all.unit};
  return {};
}

/// While it lives, the atom `deadlock` ignores an end that only follows from a workflow's shape, as
/// it does in the formulas of the model's own file.
class DeclaredEndsOnly {
public:
  explicit DeclaredEndsOnly(Workspace& workspace)
      : system_{workspace.task.system},
        final_{system_.final},
        hides_{ends_cases(*workspace.scope)} {
    if (hides_) system_.final = Expressions::falsity;
  }
  DeclaredEndsOnly(const DeclaredEndsOnly&) = delete;
  DeclaredEndsOnly& operator=(const DeclaredEndsOnly&) = delete;
  ~DeclaredEndsOnly() {
    if (hides_) system_.final = final_;
  }

private:
  System& system_;
  ExprId final_;
  bool hides_;
};

std::vector<Asked> ask_without_fairness(const Query& query, Workspace& workspace) {
  const auto one = [&](Question question) {
    return std::vector<Asked>{{{result_name(query), std::move(question)}, query}};
  };
  const auto read = [&](const auto& reader) {
    const FileId file = form_of(query.kind).names_file()
                            ? read_file(query.file, workspace.sources, workspace.diagnostics)
                            : workspace.sources.add("--" + result_name(query), query.text);
    return reader(file, workspace.sources, *workspace.scope, workspace.task.system,
                  workspace.diagnostics);
  };
  if (query.kind == Query::Kind::invariant || query.kind == Query::Kind::reachable)
    look_for(query.kind == Query::Kind::reachable, *workspace.scope);
  if (auto question = question_about_cases(query.kind, workspace)) return one(std::move(*question));
  const DeclaredEndsOnly declared_ends{workspace};
  if (const QueryForm& form = form_of(query.kind); form.pose != nullptr)
    return one(form.pose(form.argument.empty() ? Expressions::truth : read(read_condition)));
  if (is_about_alarms(query.kind)) return one(question_about_alarms(query, workspace));
  if (is_about_signals(query.kind))
    return one(question_about_signals(query.kind, workspace.task.system));
  switch (query.kind) {
    case Query::Kind::ltl:
      refuse_if_declared(query.text, workspace);
      return one(Ltl{read(read_formula)});
    case Query::Kind::never: return one(automaton_in(query.file, workspace));
    case Query::Kind::causal: return one(read(read_causal));
    case Query::Kind::confluence:
      return one(confluence_of(Control::controllable, query.responses, workspace));
    case Query::Kind::confluence_uncontrollable:
      return one(confluence_of(Control::uncontrollable, query.responses, workspace));
    case Query::Kind::bounded_response: return one(BoundedResponse{query.responses.unit});
    case Query::Kind::controllable: return one(controllability(workspace.task.system));
    case Query::Kind::nonblocking: return one(always_reachable(workspace.task.system.marked));
    case Query::Kind::consistency: return one(NoFinding{NoFinding::Concern::consistency});
    case Query::Kind::completeness: return one(NoFinding{NoFinding::Concern::completeness});
    case Query::Kind::safety: return one(NoFinding{NoFinding::Concern::safety});
    case Query::Kind::bound:
      return one(UpperBound{read_places(workspace.sources.add("--bound", query.text),
                                        workspace.sources, workspace.task.system,
                                        workspace.diagnostics, folding_of(*workspace.scope))});
    case Query::Kind::ctl: return one(read(read_ctl));
    case Query::Kind::property: return {{declared(query.text, workspace), query}};
    case Query::Kind::properties: return contest_formulas(query, workspace);
    default: throw InternalError{"nothing poses --" + result_name(query)};
  }
}

}  // namespace

VariableId variable_named(const std::string& name, Workspace& workspace) {
  const System& system = workspace.task.system;
  const auto variable = std::ranges::find(system.variables, name, &Variable::name);
  if (variable != system.variables.end()) return VariableId(variable - system.variables.begin());
  const auto agent = std::ranges::find(system.agents, name, &Agent::name);
  if (agent == system.agents.end()) {
    std::vector<std::string_view> known;
    for (const Variable& other : system.variables) known.emplace_back(other.name);
    for (const Agent& other : system.agents) known.emplace_back(other.name);
    workspace.diagnostics.fail({}, fmt::format("the model has no variable or agent '{}'{}", name,
                                               suggestion(name, known)));
  }
  if (!agent->location)
    workspace.diagnostics.fail(agent->span, fmt::format("'{}' has no location", name));
  return *agent->location;
}

std::vector<Asked> ask(const Query& query, Workspace& workspace) {
  workspace.scope->reads_claim = query.kind == Query::Kind::ltl || query.kind == Query::Kind::never;
  if ((query.kind == Query::Kind::live || query.kind == Query::Kind::quasi_live) &&
      is_program(workspace.task.system))
    add_dead_statements(workspace.task.system);
  std::vector<Asked> all = ask_without_fairness(query, workspace);
  for (auto& [property, alone] : all) {
    if (query.kind != Query::Kind::property)
      property.question =
          workspace.scope->posed(std::move(property.question), workspace.task.system);
    property.question = observed(std::move(property.question), workspace.task.system);
    alone.responses = settings_for(property.question, query.responses);
    alone.ignore_events =
        query.ignore_events && std::holds_alternative<NoFinding>(property.question);
    Fairness* fairness = fairness_in(property.question);
    alone.fairness = fairness != nullptr && !ignores_fairness(property.question) ? query.fairness
                                                                                 : Fairness::none;
    if (alone.fairness != Fairness::none) *fairness = alone.fairness;
    assume_fairness(property.question, *workspace.scope, workspace.task.system);
  }
  return all;
}

std::vector<Query> default_queries(const Task& task, const Language& language, bool findings) {
  std::vector<Query> queries;
  for (const Property& property : task.properties)
    queries.push_back({Query::Kind::property, property.name});
  const bool is_controller =
      std::ranges::count(task.system.actions, Control::controllable, &Action::control) > 0;
  std::vector<Query::Kind> kinds = is_controller ? controller_checks() : language.usual_checks;
  if (language.has_requirements &&
      (findings || (!is_controller && is_specification(task.system)))) {
    // The findings already have the run-time errors.
    if (task.system.assertions.empty()) std::erase(kinds, Query::Kind::assertions);
    kinds.insert(kinds.begin(),
                 {Query::Kind::consistency, Query::Kind::completeness, Query::Kind::safety});
  }
  for (const Query::Kind kind : kinds) queries.push_back({kind});
  return queries;
}

std::string result_name(const Query& query) {
  return query.kind == Query::Kind::property ? query.text : std::string{form_of(query.kind).name};
}

}  // namespace unplait
