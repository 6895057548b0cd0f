#include "transform/diagnosed.hpp"

#include <algorithm>
#include <map>

#include "analysis/agents.hpp"
#include "model/advance.hpp"
#include "question/causes.hpp"
#include "question/twin_plant.hpp"

namespace unplait {
namespace {

Task task_of_one(System system, Question question, const Task& original, PropertyId id) {
  Task task{std::move(system)};
  for (const Property& property : original.properties)
    task.properties.add({property.name, Unsupported{"it is about another model"}});
  task.properties[id].question = std::move(question);
  return task;
}

void add_participant(Action& action, ExprId guard, Update update = {}) {
  Edge edge{guard};
  if (!update.empty()) edge.effect.push_back(std::move(update));
  action.participants.push_back({{std::move(edge)}});
}

/// Gives the goal: enough alarms have been raised.
Reachable add_clocks(System& system, const Diagnosis& asked) {
  Expressions& terms = system.expressions;
  Table<AlarmId, std::vector<ExprId>> turns(asked.alarms.names.size());
  Table<AlarmId, ExprId> clock_of(asked.alarms.names.size());
  std::vector<VariableId> clocks;
  std::vector<ExprId> counts;
  std::vector<ExprId> ends;
  std::size_t total = 0;
  for (const std::vector<AlarmId>& sequence : asked.seen) {
    if (sequence.empty()) continue;
    clocks.push_back(system.add_variable({.name = "#sensor" + std::to_string(clocks.size() + 1),
                                          .type = Type::range(0, std::ssize(sequence)),
                                          .role = Role::location,
                                          .initial = 0}));
    const ExprId clock = counts.emplace_back(terms.variable(clocks.back()));
    Value count = 0;
    for (const AlarmId alarm : sequence) {
      turns[alarm].push_back(terms.equal(clock, terms.constant(count++)));
      clock_of[alarm] = clock;
    }
    ends.push_back(terms.equal(clock, terms.constant(count)));
    total += sequence.size();
  }
  for (const ActionId id : system.actions.ids()) {
    const auto alarm = asked.alarms.of(id);
    if (!alarm) continue;
    Update tick;
    if (!turns[*alarm].empty())
      tick.push_back({clock_of[*alarm], terms.add(clock_of[*alarm], terms.constant(1))});
    add_participant(system.actions[id], terms.any(turns[*alarm]), std::move(tick));
  }
  const ExprId least = terms.constant(static_cast<Value>(asked.length));
  return {asked.length == total ? terms.all(ends) : terms.less_equal(least, terms.sum(counts)),
          std::move(clocks)};
}

/// The carriers that can lie on a chain of causes from the fault to the first alarm after it.
std::vector<CarrierId> carriers_of_fault(const System& system, const Diagnosis& asked,
                                         const Causes& causes) {
  Table<CarrierId, std::vector<ActionId>> users(causes.carriers);
  Table<CarrierId, std::vector<ActionId>> markers(causes.carriers);
  std::vector<ActionId> alarms;
  for (const ActionId id : system.actions.ids()) {
    for (const CarrierId carrier : causes.needs[id]) users[carrier].push_back(id);
    for (const CarrierId carrier : causes.marks[id]) markers[carrier].push_back(id);
    if (asked.alarms.of(id)) alarms.push_back(id);
  }
  const auto spread = [&](std::vector<ActionId> open, const auto& carriers, const auto& actions) {
    Table<CarrierId, char> reached(causes.carriers);
    for (std::size_t at = 0; at < open.size(); ++at) {
      for (const CarrierId carrier : carriers[open[at]]) {
        if (std::exchange(reached[carrier], 1) != 0) continue;
        std::ranges::copy_if(actions[carrier], std::back_inserter(open),
                             [&](ActionId id) { return !asked.alarms.of(id); });
      }
    }
    return reached;
  };
  const auto after_fault = spread(asked.fault, causes.marks, users);
  const auto before_alarm = spread(alarms, causes.needs, markers);
  // An agent's own order covers a variable that no action uses without it.
  const auto is_private = [&](CarrierId id) {
    return id.index() < system.variables.size() && share_an_agent(system, users[id]);
  };
  std::vector<CarrierId> found;
  for (const CarrierId id : users.ids()) {
    if (after_fault[id] != 0 && before_alarm[id] != 0 && !is_private(id)) found.push_back(id);
  }
  return found;
}

/// Gives the condition that the fault is, or has caused, an alarm.
ExprId follow_fault(System& system, const System& model, const Diagnosis& asked,
                    const Causes& causes) {
  Expressions& terms = system.expressions;
  const auto add_bit = [&](std::optional<AgentId> owner) {
    return terms.variable(
        system.add_variable({.name = "#effect" + std::to_string(system.variables.size()),
                             .type = Type::boolean(),
                             .owner = owner,
                             .initial = 0}));
  };
  Table<CarrierId, ExprId> bits(causes.carriers, Expressions::falsity);
  for (const CarrierId id : carriers_of_fault(model, asked, causes)) {
    const std::size_t variables = model.variables.size();
    bits[id] = add_bit(id.index() < variables ? model.variables[VariableId{id.index()}].owner
                                              : AgentId{id.index() - variables});
  }
  std::map<std::optional<AgentId>, ExprId> shown;  // one bit for all would tie the agents together
  std::vector<ExprId> cases;
  for (const ActionId id : model.actions.ids()) {
    std::vector<ExprId> sources;
    sources.reserve(causes.needs[id].size());
    for (const CarrierId carrier : causes.needs[id]) sources.push_back(bits[carrier]);
    const ExprId is_effect =
        std::ranges::binary_search(asked.fault, id) ? Expressions::truth : terms.any(sources);
    if (is_effect == Expressions::falsity) continue;
    Update update;
    if (asked.alarms.of(id)) {
      const std::vector<AgentId>& agents = model.actions[id].agents;
      const auto [entry, is_new] =
          shown.try_emplace(agents.empty() ? std::nullopt : std::optional{agents[0]});
      if (is_new) entry->second = cases.emplace_back(add_bit(entry->first));
      update.push_back({entry->second, terms.any({entry->second, is_effect})});
    } else {
      for (const CarrierId carrier : causes.marks[id]) {
        if (bits[carrier] != Expressions::falsity && bits[carrier] != is_effect)
          update.push_back({bits[carrier], is_effect});
      }
    }
    if (!update.empty()) add_participant(system.actions[id], Expressions::truth, std::move(update));
  }
  return terms.any(cases);
}

/// The run without one silent step, and without those that this disables. Nothing if an alarm is
/// one.
std::optional<std::vector<Step>> without_step(std::size_t dropped, const Trace& run,
                                              const System& system, const Alarms& alarms) {
  State state = run.initial;
  std::vector<Step> rest;
  for (std::size_t at = 0; at < run.steps.size(); ++at) {
    const Step& step = run.steps[at];
    if (at != dropped &&
        std::holds_alternative<std::vector<VariableId>>(advance(system, state, step))) {
      rest.push_back(step);
    } else if (alarms.of(step.action)) {
      return std::nullopt;
    }
  }
  return rest;
}

/// Keeps the causal past of the alarms. A short run also loses the detours that a search has taken.
Trace explanation_in(const Trace& found, const System& system, const Diagnosis& asked,
                     const Causes& causes) {
  constexpr std::size_t longest_to_shorten = 300;
  const auto is_fault = [&](const Step& step) {
    return std::ranges::binary_search(asked.fault, step.action);
  };
  Trace run{found.initial, causes.past_of(asked.alarms, found.steps)};
  for (std::size_t at = 0; at < run.steps.size() && run.steps.size() <= longest_to_shorten; ++at) {
    while (at < run.steps.size() && !asked.alarms.of(run.steps[at].action)) {
      const auto rest = without_step(at, run, system, asked.alarms);
      if (!rest) break;
      std::vector<Step> shorter = causes.past_of(asked.alarms, *rest);
      if (asked.thesis == Diagnosis::Thesis::excluded && std::ranges::none_of(shorter, is_fault))
        break;
      run.steps = std::move(shorter);
    }
  }
  return run;
}

/// What one copy does in a run of the twin plant. Throws an Obstacle if that does not count as a
/// run.
Lasso run_of_copy(std::size_t copy, const Lasso& both, const System& system, const auto& origins) {
  const auto width = [&](std::optional<ActionId> id) {
    return id ? std::ssize(system.actions[*id].participants) : 0;
  };
  const auto project = [&](const std::vector<Step>& steps) {
    std::vector<Step> own;
    for (const Step& step : steps) {
      const auto& origin = origins[step.action];
      const auto first = step.edges.begin() + (copy == 0 ? 0 : width(origin[0]));
      if (origin.at(copy))
        own.push_back({*origin.at(copy), {first, first + width(origin.at(copy))}});
    }
    return own;
  };
  Lasso run{{.steps = project(both.stem.steps)}, project(both.loop)};
  for (const VariableId id : system.variables.ids())
    run.stem.initial.add(
        both.stem.initial[VariableId{copy * system.variables.size() + id.index()}]);
  const auto is_external = [&](const Step& step) {
    return system.actions[step.action].control == Control::environment;
  };
  if (!std::ranges::all_of(run.loop, is_external)) return run;
  State knot = run.stem.initial;
  for (const Step& step : run.stem.steps) std::ignore = advance(system, knot, step);
  if (run.loop.empty() && !steps_from(system, knot).empty())
    throw Obstacle{"a run-time error cuts a run short; --assertions shows it"};
  if (!run.loop.empty() && !is_stuck(system, knot)) {
    throw Obstacle{
        "the twin plant cannot rule out the runs in which only the environment goes on, although "
        "it could let the system move"};
  }
  return run;
}

}  // namespace

Variant with_alarms(const Task& task, PropertyId id) {
  const System& model = task.system;
  const auto& asked = std::get<Diagnosis>(task.properties[id].question);
  Causes causes{model};
  System system = model;
  system.script = {};
  Reachable goal = add_clocks(system, asked);
  if (asked.thesis == Diagnosis::Thesis::certain) {
    for (const ActionId fault : asked.fault)
      add_participant(system.actions[fault], Expressions::falsity);
  } else if (asked.thesis == Diagnosis::Thesis::excluded) {
    const ExprId is_shown = follow_fault(system, model, asked, causes);
    goal.condition = system.expressions.all({goal.condition, is_shown});
  }
  const auto lift = [&model, &asked, causes = std::move(causes)](PropertyId, Claim claim,
                                                                 Context&) {
    edit_runs(
        claim.evidence, [&](State& start) { start.resize(model.variables.size()); },
        [&](Step& step) { step.edges.resize(model.actions[step.action].participants.size()); });
    if (auto* run = std::get_if<Trace>(&claim.evidence))
      *run = explanation_in(*run, model, asked, causes);
    if (asked.thesis != Diagnosis::Thesis::explained && claim.outcome != Outcome::unknown)
      claim.outcome = claim.outcome == Outcome::holds ? Outcome::violated : Outcome::holds;
    claim.certificate = nullptr;
    return claim;
  };
  return {.task = task_of_one(std::move(system), std::move(goal), task, id),
          .lift = lift,
          .description = "the model with the alarms"};
}

Variant twinned(const Task& task, PropertyId id) {
  const System& model = task.system;
  TwinPlant plant = twin_plant(model, std::get<Diagnosable>(task.properties[id].question));
  const auto lift = [&model, origins = std::move(plant.origins)](PropertyId, Claim claim,
                                                                 Context&) {
    if (const auto* both = std::get_if<Lasso>(&claim.evidence)) {
      claim.evidence =
          Twins{run_of_copy(0, *both, model, origins), run_of_copy(1, *both, model, origins)};
    }
    claim.remarks.clear();
    claim.certificate = infer("twin", {}, {claim.certificate});
    return claim;
  };
  return {.task = task_of_one(std::move(plant.system), std::move(plant.question), task, id),
          .lift = lift,
          .description = "the twin plant"};
}

}  // namespace unplait
