#include "engine/explicit/goals.hpp"

namespace unplait::search {
namespace {

ExprId all_safe(System& system) {
  Expressions& table = system.expressions;
  std::vector<ExprId> tests;
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role != Role::place) continue;
    tests.push_back(table.less_equal(table.variable(id), Expressions::truth));
  }
  return table.all(tests);
}

ExprId all_assertions(System& system) {
  std::vector<ExprId> conditions;
  conditions.reserve(system.assertions.size());
  for (const Assertion& assertion : system.assertions) conditions.push_back(assertion.condition);
  return system.expressions.all(conditions);
}

}  // namespace

bool is_stuck(const stepping::Stepper& stepper, const stepping::Successors& successors,
              std::size_t first) {
  const stepping::Program& program = stepper.program();
  for (std::size_t at = first; at < successors.size(); ++at) {
    const Action& action = program.system().actions[program.moves()[successors.move(at)].action];
    if (action.control != Control::environment) return false;
  }
  if (!program.has_inputs()) return stepper.failures().empty();
  return program.is_stuck(stepper.state());
}

bool Goals::add(PropertyId id, const Question& question) {
  if (std::holds_alternative<DeadlockFree>(question)) {
    goals_.push_back({id, Kind::deadlock});
  } else if (const auto* invariant = std::get_if<Invariant>(&question)) {
    goals_.push_back({id, Kind::condition, {invariant->condition, false}});
  } else if (const auto* reachable = std::get_if<Reachable>(&question)) {
    goals_.push_back({id, Kind::condition, {reachable->condition, true}, Outcome::holds});
  } else if (std::holds_alternative<OneSafe>(question)) {
    goals_.push_back({id, Kind::condition, {all_safe(system_), false}});
  } else if (std::holds_alternative<Assertions>(question)) {
    goals_.push_back({id, Kind::assertions, {all_assertions(system_), false}});
  } else if (std::holds_alternative<QuasiLive>(question)) {
    goals_.push_back({id, Kind::cover});
    uncovered_ = system_.actions.size();
    covered_.resize(uncovered_);
  } else {
    return false;
  }
  open_.push_back(goals_.size() - 1);
  if (goals_.back().kind == Kind::cover && uncovered_ == 0)
    claim(open_.back(), Claim::holds(Cover{}));
  update_preserve();
  return true;
}

std::vector<ExprId> Goals::conditions() const {
  std::vector<ExprId> conditions;
  conditions.reserve(open_.size());
  for (const std::size_t goal : open_) conditions.push_back(goals_[goal].target.condition);
  return conditions;
}

std::optional<Target> Goals::target(std::size_t turn) const {
  for (std::size_t at = 0; at < open_.size(); ++at) {
    const Goal& goal = goals_[open_[(turn + at) % open_.size()]];
    if (goal.target.condition != Expressions::truth) return goal.target;
  }
  return std::nullopt;
}

void Goals::update_preserve() {
  preserve_.emplace();
  if (system_.horizon) preserve_->targets.push_back({system_.horizon->condition, true});
  for (const std::size_t index : open_) {
    const Goal& goal = goals_[index];
    // With inputs, a deadlock is not a state without steps.
    if (goal.kind == Kind::cover || (goal.kind == Kind::deadlock && has_inputs(system_))) {
      return preserve_.reset();
    }
    preserve_->deadlocks = preserve_->deadlocks || goal.kind == Kind::deadlock;
    preserve_->failures = preserve_->failures || goal.kind == Kind::assertions;
    preserve_->targets.push_back(goal.target);
  }
}

void Goals::inspect(const stepping::Stepper& stepper, const stepping::Successors& successors,
                    std::size_t first, std::vector<Sighting>& sightings) const {
  const stepping::Program& program = stepper.program();
  const bool fails = !stepper.failures().empty();
  if (fails) saw_failure_.store(true, std::memory_order_relaxed);
  if (program.is_beyond(stepper.state())) passed_horizon_.store(true, std::memory_order_relaxed);
  for (const std::size_t index : open_) {
    const Goal& goal = goals_[index];
    if (goal.kind == Kind::deadlock) {
      if (is_deadlock(stepper, successors, first)) sightings.push_back({index});
    } else if (goal.kind == Kind::cover) {
      for (std::size_t at = first; at < successors.size(); ++at) {
        if (covered_[program.moves()[successors.move(at)].action]) continue;
        sightings.push_back({index, stepper.step_to(successors.move(at), successors.state(at))});
      }
    } else if (program.satisfies(goal.target.condition, stepper.state()) == goal.target.wanted) {
      sightings.push_back({index});
    } else if (goal.kind == Kind::assertions && fails) {
      sightings.push_back({index, stepper.failures().front()});
    }
  }
}

void Goals::settle(const Sighting& sighting, const std::function<Trace()>& trace_to_state) {
  const Goal& goal = goals_[sighting.goal];
  if (std::ranges::find(open_, sighting.goal) == open_.end()) return;
  if (goal.kind == Kind::cover && covered_[sighting.last_step->action]) return;
  Trace trace = trace_to_state();
  if (sighting.last_step) trace.steps.push_back(*sighting.last_step);
  if (goal.kind != Kind::cover) return claim(sighting.goal, {goal.if_seen, std::move(trace)});

  for (const Step& step : trace.steps) {
    uncovered_ -= covered_[step.action] ? 0 : 1;
    covered_[step.action] = true;
  }
  cover_.traces.push_back(std::move(trace));
  if (uncovered_ > 0) return;
  for (const std::size_t index : std::vector{open_}) {
    if (goals_[index].kind == Kind::cover) claim(index, Claim::holds(cover_));
  }
}

void Goals::exhaust(Figures statistics) {
  if (passed_horizon_) return give_up(system_.horizon.value().reason);
  const Exhausted searched{std::move(statistics)};
  for (const std::size_t index : std::vector{open_}) {
    const Goal& goal = goals_[index];
    if (goal.kind != Kind::cover) {
      claim(index,
            goal.if_seen == Outcome::holds ? Claim::violated(searched) : Claim::holds(searched));
      continue;
    }
    Exhausted with_dead = searched;
    for (const ActionId id : covered_.ids()) {
      if (!covered_[id]) with_dead.dead_actions.push_back(id);
    }
    claim(index, Claim::violated(std::move(with_dead)));
  }
}

void Goals::give_up(const std::string& reason) {
  for (const std::size_t index : std::vector{open_}) claim(index, Claim::unknown(reason));
}

void Goals::claim(std::size_t goal, Claim claim) {
  std::erase(open_, goal);
  update_preserve();
  if (saw_failure_ && goals_[goal].kind != Kind::assertions)
    claim.remarks.emplace_back(failure_remark);
  sink_(goals_[goal].id, std::move(claim));
}

}  // namespace unplait::search
