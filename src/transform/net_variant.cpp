#include "transform/net_variant.hpp"

#include <algorithm>

#include "analysis/drift.hpp"
#include "base/overloaded.hpp"
#include "ltl/stutter.hpp"
#include "model/reads.hpp"
#include "model/transcription.hpp"
#include "net/firings.hpp"
#include "net/net_view.hpp"
#include "net/reduction_log.hpp"

namespace unplait {
namespace {

constexpr std::size_t longest_lifted_run = 1 << 22;

Net written_out(const ReducedNet& reduced, const System& original, const Table<PlaceId, char>& used,
                PlaceNames& renamed) {
  Net net{.name = original.name, .units = original.agents};
  for (const PlaceId place : used.ids()) {
    renamed.add(std::nullopt);
    if (used[place] != 0)
      renamed[place] =
          net.places.add({.name = original.variables[VariableId{place.index()}].name,
                          .tokens = reduced.net.initial[place],
                          .unit = original.variables[VariableId{place.index()}].owner});
  }
  for (const TransitionId id : reduced.net.rules.ids()) {
    const Action& first = original.actions[ActionId{reduced.sequences[id][0].index()}];
    net.transitions.add(transition_of(reduced.net.rules[id], first.name, renamed));
  }
  return net;
}

/// Plays runs of the reduced net on the original one.
class Lifting {
public:
  Lifting(const System& system, const TokenNet& net, const ReducedNet& reduced, Context& context)
      : system_{system}, net_{net}, reduced_{reduced}, context_{context}, marking_{net.initial} {}

  Trace from_the_start(const Trace& trace) {
    Trace lifted{default_state(system_)};
    for (const TransitionId id : reduced_.start) fire(id, lifted.steps);
    follow(trace.steps, lifted.steps);
    return lifted;
  }

  void follow(const std::vector<Step>& steps, std::vector<Step>& lifted) {
    for (const Step& step : steps) {
      for (const TransitionId id : reduced_.sequences[TransitionId{step.action.index()}])
        fire(id, lifted);
    }
  }

  /// Where the reduced net is dead, only the steps that pre-agglomeration put off are left.
  void run_out(std::vector<Step>& lifted) {
    for (bool moved = true; std::exchange(moved, false);) {
      for (const TransitionId id : net_.rules.ids()) {
        for (; net_.rules[id].is_enabled(marking_); moved = true) fire(id, lifted);
      }
    }
  }

  [[nodiscard]] const Tokens& marking() const { return marking_; }

private:
  void fire(TransitionId id, std::vector<Step>& lifted) {
    context_.poll();
    if (lifted.size() >= longest_lifted_run) throw Obstacle{"the witness is too long to write out"};
    net_.rules[id].fire(marking_);
    lifted.push_back(step_of(id));
  }

  const System& system_;
  const TokenNet& net_;
  const ReducedNet& reduced_;
  Context& context_;
  Tokens marking_;
};

void lift_evidence(const Question& question, Claim& claim, Lifting lifting) {
  const Overloaded lift{[&](Trace& trace) {
                          trace = lifting.from_the_start(trace);
                          if (is_one_of<DeadlockFree>(question)) lifting.run_out(trace.steps);
                        },
                        [&](Lasso& lasso) {
                          lasso.stem = lifting.from_the_start(lasso.stem);
                          if (lasso.loop.empty()) lifting.run_out(lasso.stem.steps);
                          const Tokens start = lifting.marking();
                          lifting.follow(std::exchange(lasso.loop, {}), lasso.loop);
                          if (is_one_of<Ltl>(question) && lifting.marking() != start)
                            claim.remarks = {growing_loop_remark};
                        },
                        [](OneOf<Cover, Divergence, Twins, Supervisor, Defeat> auto&) {
                          throw InternalError{"no net is reduced for such a question"};
                        },
                        [](OneOf<std::monostate, Exhausted, Proof> auto&) {}};
  std::visit(lift, claim.evidence);
  if (!is_one_of<Live>(question)) return;
  // A sequence that is lost does not say which of its transitions is.
  claim.remarks.clear();
  if (auto* search = std::get_if<Exhausted>(&claim.evidence)) search->dead_actions.clear();
}

/// The run of a bound is one of the smaller net too: a length, and then each action and its edge.
Certificate lifted_bound(const Inference& bound, const Certificate& reduction, const System& system,
                         Lifting lifting) {
  Trace run;
  for (std::size_t at = 1; at < bound.numbers.size(); at += 2)
    run.steps.push_back({ActionId{static_cast<std::size_t>(bound.numbers[at])}, {0}});
  run = lifting.from_the_start(run);
  std::vector<Value> numbers;
  write_run(system, run.initial, run.steps, numbers);
  return infer("bound", std::move(numbers), {infer("reduced", {}, {reduction, bound.parts.at(0)})});
}

}  // namespace

std::optional<Preserved> needs_of(const Question& question, Context& context) {
  if (is_one_of<Live>(question)) return Preserved::liveness;
  const Dependence dependence = traits_of(question).depends_on;
  if (dependence == Dependence::model) return std::nullopt;
  if (dependence == Dependence::atoms) return Preserved::markings;
  const auto* property = std::get_if<Ltl>(&question);
  const bool counts_steps = dependence == Dependence::branches ||
                            (property != nullptr && !is_stutter_invariant(*property, context));
  return counts_steps ? Preserved::steps : Preserved::runs;
}

std::optional<Variant> net_variant(const Task& task, std::span<const PropertyId> batch,
                                   Preserved preserved, const Reductions& reductions,
                                   Context& context, std::size_t most_size,
                                   const Certificate& why_dead) {
  const TokenNet& net = net_of(task).game;
  Variant variant;
  for (const Property& property : task.properties)
    variant.task.properties.add({property.name, Unsupported{"the net was reduced for others"}});
  std::vector<ExprId*> atoms;
  ReadCollector reads{task.system.expressions};
  for (const PropertyId id : batch) {
    for (ExprId* atom :
         atoms_of(variant.task.properties[id].question = task.properties[id].question))
      reads.add(*atoms.emplace_back(atom));
  }
  const auto is_about_deadlocks = [&](PropertyId id) {
    return std::holds_alternative<DeadlockFree>(task.properties[id].question);
  };
  ExprId final =
      std::ranges::any_of(batch, is_about_deadlocks) ? task.system.final : Expressions::falsity;
  reads.add(*atoms.emplace_back(&final));
  Table<PlaceId, char> observed(net.initial.size());
  for (const VariableId id : reads.take()) observed[PlaceId{id.index()}] = 1;

  ReductionLog log;
  ReducedNet reduced = reduce(net, observed, preserved, reductions, context, log);
  PlaceNames renamed;
  Table<PlaceId, char> used = observed;
  for (const FiringRule& rule : reduced.net.rules) {
    for (const auto* arcs : {&rule.needs, &rule.inhibitors, &rule.changes}) {
      for (const Arc& arc : *arcs) used[arc.place] = 1;
    }
  }
  if (std::ranges::count(used, 1) + reduced.net.rules.size() > most_size) return std::nullopt;
  set_net(variant.task, written_out(reduced, task.system, used, renamed));
  Transcriber transcribe{task.system.expressions, renamed, variant.task.system.expressions};
  for (ExprId* atom : atoms) *atom = transcribe(*atom);
  variant.task.system.final = final;
  const Certificate reduction =
      certificate_of(std::move(log), BarePlaces::dropped, reductions, why_dead);
  variant.lift = [&task, &net, reduction, reduced = std::move(reduced)](PropertyId id, Claim claim,
                                                                        Context& budget) {
    const Question& question = task.properties[id].question;
    const Lifting lifting{task.system, net, reduced, budget};
    lift_evidence(question, claim, lifting);
    const Certificate inner = std::exchange(claim.certificate, nullptr);
    if (traits_of(question).goal) claim.certificate = infer("reduced", {}, {reduction, inner});
    if (is_one_of<UpperBound>(question) && inner && reduction)
      claim.certificate = lifted_bound(*inner, reduction, task.system, lifting);
    return claim;
  };
  return variant;
}

}  // namespace unplait
