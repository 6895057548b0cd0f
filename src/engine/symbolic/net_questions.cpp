#include "engine/symbolic/net_questions.hpp"

#include "base/overloaded.hpp"
#include "engine/engine.hpp"
#include "engine/symbolic/exploration.hpp"
#include "engine/symbolic/net_certificates.hpp"
#include "evidence/all_dead.hpp"
#include "model/ctl_builder.hpp"
#include "net/firings.hpp"
#include "question/traits.hpp"
#include "solver/dd/step_limit.hpp"

namespace unplait::symbolic {

bool is_about_markings(const Question& question) {
  return traits_of(question).goal ||
         is_one_of<QuasiLive, UpperBound, StablePlace, Live, Ctl, StateCount>(question);
}

NetQuestions::NetQuestions(const Task& task, markings::Space& space, const SymbolicOptions& options,
                           const Context& context)
    : task_{task},
      space_{space},
      context_{context},
      first_steps_{options.first_steps},
      conditions_{space, task.system.expressions},
      branching_{space, conditions_},
      tracer_{space, space.reached(), first_steps_},
      firings_{{}, std::vector<char>(space.net().rules.size())},
      changes_{{}, std::vector<char>(space.net().initial.size())} {}

Exhausted NetQuestions::exhausted() { return {{{"states", figure("states")}}}; }

Certificate NetQuestions::diagram() {
  if (!diagram_) diagram_ = diagram_of(space_, space_.reached(), context_.work_for_certificates());
  return *diagram_;
}

std::vector<Value> NetQuestions::numbers_of(const markings::Run& run) const {
  const Trace trace = trace_of(task_.system, run);
  std::vector<Value> numbers;
  write_run(task_.system, trace.initial, trace.steps, numbers);
  return numbers;
}

const Table<PlaceId, mdd::Sum::Range>& NetQuestions::ranges() {
  if (ranges_) return *ranges_;
  const auto layers = space_.forest().layers(space_.reached());
  auto& ranges = ranges_.emplace(space_.net().initial.size());
  for (mdd::Level level = 0; level < space_.layout().size(); ++level) {
    mdd::Digit least = mdd::greatest_digit;
    mdd::Digit most = 0;
    for (const mdd::Node node : layers[level]) {
      for (const mdd::Edge edge : space_.forest().edges(node)) {
        const auto [place, tokens] = space_.meaning(level, edge.value);
        ranges[place].most = std::max(ranges[place].most, tokens);
        least = std::min(least, edge.value);
        most = std::max(most, edge.value);
      }
    }
    const auto [place, tokens] = space_.meaning(level, least);
    if (least == most || space_.layout()[level].size() == 1) ranges[place].least = tokens;
  }
  return ranges;
}

mdd::Node NetQuestions::where_differs(PlaceId place, Value least, Value most) {
  mdd::Sum tokens = space_.sum({{place, 1}});
  const mdd::Node above =
      space_.forest().subtract(space_.reached(), tokens.at_most(space_.reached(), most));
  return space_.forest().unite(above, tokens.at_most(space_.reached(), least - 1));
}

mdd::Node NetQuestions::markings_of(const Goal& goal) {
  mdd::Forest& forest = space_.forest();
  const mdd::Node reached = space_.reached();
  const Overloaded find{
      [&](Goal::Condition asked) {
        const mdd::Node satisfying = conditions_.satisfying(asked.condition, reached);
        return asked.wanted ? satisfying : forest.subtract(reached, satisfying);
      },
      [&](Goal::Deadlock) {
        const mdd::Node ends = space_.ends();
        return forest.subtract(ends, conditions_.satisfying(task_.system.final, ends));
      },
      [&](const Goal::Failure& failure) {  // no firing fails
        mdd::Node sound = reached;
        for (const ExprId condition : failure.conditions)
          sound = conditions_.satisfying(condition, sound);
        return forest.subtract(reached, sound);
      },
      [&](Goal::SecondToken) {
        for (const PlaceId place : ranges().ids()) {
          if (ranges()[place].most > 1) return where_differs(place, 0, 1);
        }
        return mdd::empty;
      }};
  return std::visit(find, goal.states);
}

void NetQuestions::extend(Covering& covering, mdd::Node target,
                          const std::function<bool(TransitionId)>& wanted,
                          const std::function<void(TransitionId)>& note) {
  const TokenNet& net = space_.net();
  markings::Run run = tracer_.run_to(target);
  Tokens marking = net.initial;
  for (const TransitionId id : run) {
    net.rules[id].fire(marking);
    note(id);
  }
  for (std::size_t length = SIZE_MAX; std::exchange(length, run.size()) != run.size();) {
    for (const TransitionId id : net.rules.ids()) {
      if (!wanted(id) || !net.rules[id].is_enabled(marking)) continue;
      net.rules[id].fire(marking);
      run.push_back(id);
      note(id);
    }
  }
  covering.cover.traces.push_back(trace_of(task_.system, run));
}

Claim NetQuestions::settle_quasi_liveness() {
  if (!dead_) dead_ = space_.dead_in(space_.reached());
  if (!dead_->empty()) {
    Exhausted search = exhausted();
    for (const TransitionId id : *dead_) search.dead_actions.emplace_back(id.index());
    Claim claim = Claim::violated(search);
    claim.certificate = all_dead(search.dead_actions, diagram());
    return claim;
  }
  const TokenNet& net = space_.net();
  const auto wanted = [&](TransitionId id) { return firings_.is_shown[id.index()] == 0; };
  const auto note = [&](TransitionId id) { firings_.is_shown[id.index()] = 1; };
  for (const TransitionId id : net.rules.ids()) {
    while (wanted(id))
      extend(firings_, space_.enabling({&net.rules[id], 1}, space_.reached()), wanted, note);
  }
  return Claim::holds(firings_.cover);
}

Claim NetQuestions::settle_stability() {
  const TokenNet& net = space_.net();
  for (const PlaceId place : net.initial.ids()) {
    if (ranges()[place].least != ranges()[place].most) continue;
    Claim claim = Claim::holds(exhausted());
    claim.remarks.push_back(stable_remark(task_.system, VariableId{place.index()}));
    claim.certificate = infer("stable", {place.index()}, {diagram()});
    return claim;
  }
  const auto is_new = [&](const Arc& arc) { return changes_.is_shown[arc.place.index()] == 0; };
  const auto wanted = [&](TransitionId id) {
    return std::ranges::any_of(net.rules[id].changes, is_new);
  };
  const auto note = [&](TransitionId id) {
    for (const Arc& arc : net.rules[id].changes) changes_.is_shown[arc.place.index()] = 1;
  };
  for (const PlaceId place : net.initial.ids()) {
    if (is_new({place}))
      extend(changes_, where_differs(place, net.initial[place], net.initial[place]), wanted, note);
  }
  return Claim::violated(changes_.cover);
}

Certificate NetQuestions::certify_loss(const markings::Run& run, TransitionId lost) {
  Tokens marking = space_.net().initial;
  for (const TransitionId id : run) space_.net().rules[id].fire(marking);
  const mdd::Node later = space_.descendants(space_.set_of(marking), space_.reached());
  const Certificate set = diagram_of(space_, later, context_.work_for_certificates());
  return infer("lost", numbers_of(run), {infer("dead", {lost.index()}, {set})});
}

Claim NetQuestions::settle_bound(ExprId sum) {
  Claim claim = Claim::holds(exhausted());
  const Value bound = conditions_.greatest(sum, space_.reached());
  claim.figures = bound_figure(bound);
  if (!diagram()) return claim;
  dd::within_steps(space_.forest(), steps_to_certify(context_), [&] {
    const markings::Run run = tracer_.run_to(conditions_.reaching(sum, bound, space_.reached()));
    claim.certificate = infer("bound", numbers_of(run), {diagram()});
  });
  return claim;
}

Claim NetQuestions::settle_liveness() {
  const auto loss = branching_.find_loss();
  if (!loss) return Claim::holds(exhausted());
  Claim claim = Claim::violated(exhausted());
  // The verdict is worth more than its witness.
  dd::within_steps(
      space_.forest(), std::max(8 * steps_for_a_witness, steps_to_certify(context_)), [&] {
        const markings::Run run = tracer_.run_to(loss->markings);
        claim.evidence = trace_of(task_.system, run);
        claim.remarks.push_back(lost_remark(task_.system, ActionId{loss->transition.index()}));
        dd::within_steps(space_.forest(), steps_to_certify(context_),
                         [&] { claim.certificate = certify_loss(run, loss->transition); });
      });
  return claim;
}

Claim NetQuestions::decide(const Ctl& formula) {
  const bool holds = branching_.holds_at_first(formula, formula.root());
  Claim claim{holds ? Outcome::holds : Outcome::violated, exhausted()};
  const auto path = path_shown_by(formula, holds);
  if (!path) return claim;
  dd::within_steps(space_.forest(), 2 * steps_for_a_witness, [&] {
    const mdd::Node target = branching_.satisfying(formula, path->target);
    const mdd::Node allowed =
        space_.forest().unite(target, branching_.satisfying(formula, path->meanwhile));
    if (allowed == space_.reached()) {
      claim.evidence = trace_of(task_.system, tracer_.run_to(target));
      return;
    }
    const mdd::Node within = space_.descendants(space_.initial(), allowed);
    markings::Tracer tracer{space_, within, first_steps_};
    claim.evidence =
        trace_of(task_.system, tracer.run_to(space_.forest().intersect(target, within)));
  });
  return claim;
}

std::string NetQuestions::figure(const std::string& name) {
  const TokenNet& net = space_.net();
  if (name == "states") {
    if (!states_) states_ = mdd::count(space_.forest(), space_.reached()).digits();
    return *states_;
  }
  if (name == "transitions") {
    for (; edges_counted_ < net.rules.size(); ++edges_counted_) {
      const FiringRule& rule = net.rules[TransitionId{edges_counted_}];
      edges_.add_multiple(
          mdd::count(space_.forest(), space_.enabling({&rule, 1}, space_.reached())), 1);
    }
    return edges_.digits();
  }
  std::map<PlaceId, Value> all;
  Value most = 0;
  for (const PlaceId place : net.initial.ids()) {
    all[place] = 1;
    most = std::max(most, ranges()[place].most);
  }
  return std::to_string(name == "most-in-a-marking" ? space_.sum(all).range(space_.reached()).most
                                                    : most);
}

Claim NetQuestions::answer(const Question& question) {
  if (const auto goal = goal_of(question, task_.system)) {
    const mdd::Node target = markings_of(*goal);
    if (target != mdd::empty) return goal->reached(trace_of(task_.system, tracer_.run_to(target)));
    Claim claim = goal->excluded(exhausted());
    claim.certificate = diagram();
    return claim;
  }
  if (const auto* asked = std::get_if<StateCount>(&question))
    return Claim::counted({{asked->figure, figure(asked->figure)}});
  if (const auto* asked = std::get_if<UpperBound>(&question)) return settle_bound(asked->sum);
  if (const auto* formula = std::get_if<Ctl>(&question)) return decide(*formula);
  if (is_one_of<QuasiLive>(question)) return settle_quasi_liveness();
  return is_one_of<StablePlace>(question) ? settle_stability() : settle_liveness();
}

}  // namespace unplait::symbolic
