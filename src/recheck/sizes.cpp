#include "recheck/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "analysis/valuations.hpp"
#include "base/text.hpp"
#include "certificate/verify.hpp"
#include "lang/plait/sizes.hpp"
#include "pose/premises.hpp"
#include "pose/questions.hpp"
#include "recheck/sizes_focus.hpp"

namespace unplait {
namespace {

constexpr Value largest_checked_size = 8;
constexpr std::size_t most_parts_of_a_start = 1'000'000;

void verify_instance(const EverySize& asked, Instance& instance, cert::Means& means) {
  const std::vector<Goal> goals = instance.goals(asked);
  System& system = instance.workspace.task.system;
  const ExprId invariant = system.expressions.all(instance.lemmas);
  cert::Subject whole{system, means};
  cert::verify_exclusion(whole, cert::where(invariant, false), infer("induction", {1, 0}));
  system.constraint = system.expressions.all({system.constraint, invariant});
  cert::Subject within{system, means};
  for (const Goal& goal : goals) cert::verify_exclusion(within, goal, infer("induction", {0, 0}));
  const plait::ModelWitnesses& model = plait::witnesses_of(*instance.workspace.scope);
  if (model.contended.empty() || !is_among<DeadlockFree>(instance.workspace.task.properties))
    return;
  Focus{model, Focus::On::deadlocks}.narrow(system);
  cert::Subject narrowed{system, means};
  cert::verify_exclusion(narrowed, {Goal::Deadlock{}}, infer("induction", {0, 0}));
}

/// The findings of completeness that the system has when it is narrowed to its focus.
std::vector<Question> narrowed_findings(const EverySize& asked, Instance& instance) {
  const plait::ModelWitnesses& model = plait::witnesses_of(*instance.workspace.scope);
  if (model.contended.empty()) return {};
  System& system = instance.workspace.task.system;
  auto whole = std::pair{system.actions, system.final};
  Focus{model, Focus::On::gaps}.narrow(system);
  std::vector<Question> questions = asked.findings(instance.workspace, instance.declared);
  std::tie(system.actions, system.final) = std::move(whole);
  return questions;
}

Table<PropertyId, Property> fallible_invariants(const std::vector<Query>& queries,
                                                Workspace& workspace) {
  Table<PropertyId, Property> found;
  for (const Query& query : queries) {
    if (query.kind != Query::Kind::invariant && query.kind != Query::Kind::property) continue;
    for (Asked& one : ask(query, workspace)) {
      const auto* invariant = std::get_if<Invariant>(&one.property.question);
      if (invariant != nullptr && workspace.task.system.expressions[invariant->condition].can_fail)
        found.add(std::move(one.property));
    }
  }
  return found;
}

/// A proof would be empty if the initial conditions left only a few small sizes.
void require_start(const EverySize& asked, Context& context) {
  const Sizes sizes(asked.types.scalarsets.size(), largest_checked_size);
  const Instance large{asked, sizes, {}, context, false};
  const System& system = large.workspace.task.system;
  bool found = is_initial(system, default_state(system));
  const auto stop = [&](const State&) { return !(found = true); };
  if (!found) for_each_initial_state(system, context, stop, most_parts_of_a_start);
  if (!found)
    throw Obstacle{
        fmt::format("with {}, {}", join(size_settings(asked.types, sizes), " and "), no_start)};
}

}  // namespace

bool lacks_sizes(const System& system) {
  return system.symmetry && !std::ranges::all_of(system.symmetry->scalarsets, &Scalarset::has_size);
}

std::vector<std::string> size_settings(const Symmetry& types, const Sizes& sizes) {
  std::vector<std::string> settings;
  for (const ScalarsetId id : sizes.ids()) {
    const Scalarset& type = types.scalarsets[id];
    if (!type.has_size) settings.push_back(fmt::format("{}={}", type.name, sizes[id]));
  }
  return settings;
}

std::vector<Sizes> sizes_up_to(const Symmetry& types, const Sizes& most) {
  std::vector<Sizes> all{Sizes(most.size(), 1)};
  for (const ScalarsetId id : most.ids()) {
    for (std::size_t at = 0; at < all.size() && !types.scalarsets[id].has_size; ++at) {
      Sizes larger = all[at];
      if (++larger[id] <= most[id]) all.push_back(std::move(larger));
    }
  }
  std::ranges::stable_sort(all, {},
                           [](const Sizes& one) { return std::reduce(one.begin(), one.end()); });
  return all;
}

Instance::Instance(const EverySize& asked, const Sizes& sizes, std::span<const std::string> texts,
                   const Context& context, bool has_elsewhere)
    : workspace{Context{context.limits(), context.start()}} {
  ReadOptions options = asked.options;
  const std::vector<std::string> settings = size_settings(asked.types, sizes);
  options.settings.insert(options.settings.end(), settings.begin(), settings.end());
  options.has_elsewhere = has_elsewhere;
  options.asking = {.queries = {asked.query}, .ignore_events = asked.query.ignore_events};
  try {
    const Language& language = input_language(options, workspace.diagnostics);
    read_model(language, options, workspace);
    declared = workspace.task.properties;
    company = fallible_invariants(asked.company, workspace);
    assert_atoms(company, workspace.task.system);
    std::ignore = pose(options, language, workspace);
    for (const std::string& text : texts)
      lemmas.push_back(read_condition(workspace.sources.add("a lemma", text), workspace.sources,
                                      *workspace.scope, workspace.task.system,
                                      workspace.diagnostics));
  } catch (const BadInput&) {
    const auto error =
        std::ranges::find(workspace.diagnostics.all(), Severity::error, &Diagnostic::severity);
    throw Obstacle{fmt::format("with {}, {}", join(settings, " and "), error->message)};
  }
}

std::vector<Goal> Instance::goals(const EverySize& asked) {
  System& system = workspace.task.system;
  std::vector<Question> questions{ErrorFree{evaluation_of_assertions(system)}};
  for (const Property& property : workspace.task.properties) {
    const auto* checks = std::get_if<NoFinding>(&property.question);
    if (checks == nullptr) {
      questions.push_back(property.question);
      continue;
    }
    if (!asked.findings) throw Obstacle{"it takes a solver to pose its findings"};
    std::ranges::copy(asked.findings(workspace, declared), std::back_inserter(questions));
    if (checks->concern == NoFinding::Concern::completeness)
      std::ranges::copy(narrowed_findings(asked, *this), std::back_inserter(questions));
    for (const Property& own : declared) {
      if (checks->concern == NoFinding::Concern::safety && is_one_of<Invariant>(own.question))
        questions.push_back(own.question);
    }
  }
  std::vector<Goal> all;
  all.reserve(questions.size());
  for (const Question& question : questions) all.push_back(goal_of(question, system).value());
  return all;
}

Sizes Instance::bound() const {
  using plait::Count;
  const Scope& scope = *workspace.scope;
  const plait::ModelWitnesses& model = plait::witnesses_of(scope);
  if (!workspace.task.system.permits.empty()) throw Obstacle{"permits need a size"};
  Count goal = model.assertion | model.step;
  const auto standstill = [&](Focus::On on) {
    return model.standstill + Focus{model, on}.witnesses(workspace.task.system);
  };
  const auto add_condition = [&](const Property& property) {
    if (const auto* asked = std::get_if<Invariant>(&property.question))
      goal = goal | plait::witnesses_of(asked->condition, scope).of_false();
  };
  std::ranges::for_each(company, add_condition);
  for (const Property& property : workspace.task.properties) {
    if (!is_one_of<Invariant, Assertions, DeadlockFree, NoFinding>(property.question))
      throw Obstacle{"this question needs a size"};
    add_condition(property);
    if (is_one_of<DeadlockFree>(property.question)) goal = goal | standstill(Focus::On::deadlocks);
    const auto* checks = std::get_if<NoFinding>(&property.question);
    if (checks == nullptr) continue;
    goal = goal | model.subject;
    if (checks->concern == NoFinding::Concern::consistency) goal = goal | (model.step + model.step);
    if (checks->concern == NoFinding::Concern::completeness)
      goal = goal | (standstill(Focus::On::gaps) + model.subject);
    if (checks->concern == NoFinding::Concern::safety)
      std::ranges::for_each(declared, add_condition);
  }
  Count kept;
  Count broken;
  for (const ExprId lemma : lemmas) {
    kept = kept + plait::witnesses_of(lemma, scope).of_true();
    broken = broken | plait::witnesses_of(lemma, scope).of_false();
  }
  // What a constant condition rules out is not counted, so all bound names must be able to differ.
  const Count all =
      model.depth |
      (model.named + ((kept + (goal | (model.step + broken))) | (model.start + broken)));
  if (all.why_unbounded() != nullptr) {
    const Position at = all.span().known() ? workspace.sources.locate(all.span()) : Position{};
    throw Obstacle{fmt::format("{} ({}:{}:{})", all.why_unbounded(), at.file, at.line, at.column)};
  }
  Sizes sizes;
  for (const Scalarset& type : workspace.task.system.symmetry->scalarsets) {
    const Value size = std::max<Value>(all[ScalarsetId{sizes.size()}], 1);
    if (size > largest_checked_size)
      throw Obstacle{fmt::format("a step may involve over {} values of '{}'", largest_checked_size,
                                 type.name)};
    sizes.add(size);
  }
  return sizes;
}

void verify_for_every_size(const EverySize& asked, std::span<const std::string> lemmas,
                           cert::Means& means) {
  Sizes most(asked.types.scalarsets.size(), 1);
  std::vector<Sizes> done;
  for (std::size_t before = 1; std::exchange(before, done.size()) != done.size();) {
    for (const Sizes& sizes : sizes_up_to(asked.types, most)) {
      if (std::ranges::count(done, sizes) > 0) continue;
      Instance instance{asked, sizes, lemmas, means.context};
      const Sizes bound = instance.bound();
      for (const ScalarsetId id : most.ids()) most[id] = std::max(most[id], bound[id]);
      verify_instance(asked, instance, means);
      done.push_back(sizes);
    }
  }
  require_start(asked, means.context);
}

}  // namespace unplait
