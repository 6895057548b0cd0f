#include "certifier/labels.hpp"

#include <algorithm>
#include <set>

#include "base/components.hpp"
#include "base/overloaded.hpp"
#include "certificate/controllers.hpp"
#include "certificate/verify.hpp"
#include "certifier/whole_graph.hpp"
#include "evidence/all_dead.hpp"

namespace unplait::certifier {
namespace {

using cert::Node;

/// That the action is dead from the state where the run ends. Nothing unless few states follow.
std::optional<Claim> loss_after(const Trace& run, std::size_t effort, cert::Subject& subject) {
  std::vector<Value> numbers;
  write_run(subject.system, run.initial, run.steps, numbers);
  const Inference written{"", numbers};
  cert::Subject later{cert::started_at(cert::Reading{written}.run(subject), subject.system),
                      subject.means};
  if (!later.once<cert::Census>().grow(effort)) return std::nullopt;
  const WholeGraph rest{later};
  const std::vector<ActionId> dead = rest.dead_actions();
  if (dead.empty()) throw InternalError{"no action is lost after the run that should show it"};
  return certified(Outcome::violated,
                   infer("lost", numbers, {infer("dead", {dead[0].index()}, {rest.states})}));
}

class Labeller {
public:
  Labeller(const Hints& hints, cert::Subject& subject)
      : hints_{hints},
        subject_{subject},
        system_{subject.system},
        whole_{subject.once<WholeGraph>()} {}

  Claim answer(const Question& question) {
    if (const auto goal = goal_of(question, system_)) return exclusion(*goal);
    const Overloaded cases{
        [&](QuasiLive) { return dead_actions(); },
        [&](Live) { return liveness(); },
        [&](StablePlace) { return stable_place(); },
        [&](UpperBound asked) { return bound(asked.sum); },
        [&](const Confluence& asked) { return confluence(asked); },
        [&](BoundedResponse asked) { return response_bounds(asked.unit); },
        [&](FiniteResponse) {
          auto found = lengths(Control::controllable, ResponseUnit::transitions);
          return found ? labelled("lengths", std::move(*found)) : refuted(hints_);
        },
        [&](NonblockingUnderControl) { return nonblocking(); },
        [](const auto&) { return Claim::unknown("no certificate answers this question"); }};
    return std::visit(cases, question);
  }

private:
  Claim labelled(const char* rule, std::vector<Value> numbers) {
    return certified(Outcome::holds, infer(rule, std::move(numbers), {whole_.states}));
  }

  Successors responses(Control events, ResponseUnit unit = ResponseUnit::transitions) {
    const cert::Responses responses{subject_, events, unit};
    return whole_.successors([&](Node node) { return responses.after(node); });
  }

  Claim exclusion(const Goal& goal) {
    for (const Node node : whole_.members()) {
      if (!cert::is_among(goal, node, subject_, whole_.graph)) continue;
      Trace run = whole_.run_to(node);
      if (const auto* failure = std::get_if<Goal::Failure>(&goal.states)) {
        if (const auto last = failure->last_step(system_, whole_.graph.state(node)))
          run.steps.push_back(*last);
      }
      return goal.reached(std::move(run));
    }
    return certified(goal.excluded({}).outcome, whole_.states);
  }

  Claim dead_actions() {
    const std::vector<ActionId> dead = whole_.dead_actions();
    if (dead.empty()) return no_refutation();
    Claim claim = certified(Outcome::violated, all_dead(dead, whole_.states));
    std::get<Exhausted>(claim.evidence).dead_actions = dead;
    return claim;
  }

  [[nodiscard]] Claim no_refutation() const {
    if (hints_.claim)
      throw InternalError{"an answer 'violated' is false in the reference semantics"};
    return Claim::unknown("it holds, but no runs were found that show it");
  }

  /// Each component that no step leaves has one home.
  Claim liveness() {
    if (!whole_.members().empty() && !whole_.dead_actions().empty()) return dead_actions();
    const Successors successors = whole_.successors();
    const std::vector<std::uint32_t> parts = components(successors);
    std::vector<bool> is_left(parts.size());
    for (std::size_t at = 0; at < parts.size(); ++at) {
      for (const std::uint32_t next : successors[at]) {
        if (parts[next] != parts[at]) is_left[parts[at]] = true;
      }
    }
    std::map<std::uint32_t, std::pair<std::uint32_t, std::set<ActionId>>> bottoms;
    for (std::uint32_t at = 0; at < parts.size(); ++at) {
      if (is_left[parts[at]]) continue;
      auto& actions = bottoms.try_emplace(parts[at], at, std::set<ActionId>{}).first->second.second;
      for (const cert::Arrow& arrow : whole_.graph.expand(whole_.members()[at]).arrows)
        actions.insert(arrow.action);
    }
    std::vector<std::uint32_t> homes;
    for (const auto& [part, bottom] : bottoms) {
      homes.push_back(bottom.first);
      if (bottom.second.size() < system_.actions.size())
        return loss_after(whole_.run_to(whole_.members()[bottom.first]), SIZE_MAX, subject_)
            .value();
    }
    return labelled("homes", distances(successors, std::move(homes)));
  }

  Claim stable_place() {
    Table<VariableId, bool> changes(system_.variables.size());
    for (const Node node : whole_.members()) {
      const State& state = whole_.graph.state(node);
      for (const VariableId id : state.ids()) {
        if (state[id] != system_.variables[id].initial) changes[id] = true;
      }
    }
    for (const VariableId id : changes.ids()) {
      if (!changes[id] && system_.variables[id].role == Role::place)
        return labelled("stable", {id.index()});
    }
    return refuted(hints_);
  }

  Claim bound(ExprId sum) {
    const auto value_at = [&](Node node) {
      return evaluate(system_.expressions, sum, whole_.graph.state(node));
    };
    if (whole_.members().empty() || system_.expressions[sum].can_fail)
      return Claim::unknown("the sum may have no value");
    const Node fullest = std::ranges::max(whole_.members(), {}, value_at);
    Claim claim = labelled("bound", whole_.numbers_of(whole_.run_to(fullest)));
    claim.figures = bound_figure(value_at(fullest));
    return claim;
  }

  Claim confluence(const Confluence& question) {
    const Successors successors = responses(question.events);
    const std::vector<std::uint32_t> parts = components(successors);
    const Value none = std::ssize(parts);
    std::map<std::vector<Value>, Value> kinds;
    const auto first_alike = [&](std::uint32_t end) -> Value {
      if (question.compared.empty()) return end;
      std::vector<Value> values;
      values.reserve(question.compared.size());
      for (const VariableId id : question.compared)
        values.push_back(whole_.graph.state(whole_.members()[end])[id]);
      return kinds.try_emplace(std::move(values), end).first->second;
    };
    std::vector<Value> ends(parts.size(), none);  // by component
    for (const std::uint32_t at : bottom_up(parts)) {
      Value& own = ends[parts[at]];
      if (successors[at].empty()) own = first_alike(at);
      for (const std::uint32_t next : successors[at]) {
        const Value other = ends[parts[next]];
        if (own != none && other != none && own != other) return refuted(hints_);
        own = std::min(own, other);
      }
    }
    std::vector<Value> labels;
    labels.reserve(parts.size());
    for (const std::uint32_t part : parts) labels.push_back(ends[part]);
    return labelled("ends", std::move(labels));
  }

  /// Nothing if a response can go on for ever.
  std::optional<std::vector<Value>> lengths(Control events, ResponseUnit unit) {
    const Successors successors = responses(events, unit);
    const std::vector<std::uint32_t> parts = components(successors);
    std::vector<Value> found(parts.size());
    for (const std::uint32_t at : bottom_up(parts)) {
      for (const std::uint32_t next : successors[at]) {
        if (parts[next] == parts[at]) return std::nullopt;
        found[at] = std::max(found[at], found[next] + 1);
      }
    }
    return found;
  }

  Claim response_bounds(ResponseUnit unit) {
    std::vector<Value> numbers;
    Figures bounds;
    for (const auto& [events, name] : {std::pair{Control::controllable, "controllable"},
                                       std::pair{Control::uncontrollable, "uncontrollable"}}) {
      const auto found = lengths(events, unit);
      if (!found) return refuted(hints_);
      bounds.push_back({name, std::to_string(found->empty() ? 0 : std::ranges::max(*found))});
      numbers.insert(numbers.end(), found->begin(), found->end());
    }
    Claim claim = labelled("lengths", std::move(numbers));
    claim.figures = std::move(bounds);
    return claim;
  }

  Claim nonblocking() {
    const cert::Responses controlled{subject_, Control::controllable};
    std::vector<std::uint32_t> rests;
    for (std::uint32_t at = 0; at < whole_.members().size(); ++at) {
      const Node node = whole_.members()[at];
      if (controlled.after(node).empty() && whole_.graph.satisfies(node, system_.marked))
        rests.push_back(at);
    }
    const auto after = [&](Node node) { return under_control(node, controlled, whole_.graph); };
    std::vector<Value> ranks = distances(whole_.successors(after), std::move(rests));
    const auto blocking = std::ranges::find(ranks, WholeGraph::unreached);
    if (blocking == ranks.end()) return labelled("rests", std::move(ranks));
    const Trace run = whole_.run_to(whole_.members()[blocking - ranks.begin()]);
    std::vector<Value> numbers = whole_.numbers_of(run);
    numbers.push_back(std::ssize(ranks));
    return {
        .outcome = Outcome::violated, .evidence = run, .certificate = infer("blocked", numbers)};
  }

  const Hints& hints_;
  cert::Subject& subject_;
  const System& system_;
  WholeGraph& whole_;
};

/// The checker itself tells whether so few states follow the run.
std::optional<Claim> blocking_after(const Trace& run, std::size_t effort, cert::Subject& subject) {
  std::vector<Value> numbers;
  write_run(subject.system, run.initial, run.steps, numbers);
  numbers.push_back(static_cast<Value>(effort));
  const Certificate certificate = infer("blocked", std::move(numbers));
  try {
    cert::verify_blocking(subject, cert::Reading{*certificate});
    return Claim{.outcome = Outcome::violated, .evidence = run, .certificate = certificate};
  } catch (const cert::Rejected&) {
    return std::nullopt;
  }
}

}  // namespace

Attempt find_labels(const Question& question, const Hints& hints, cert::Subject& subject) {
  return [&](std::size_t effort) -> std::optional<Claim> {
    if (const auto* run = hints.claim ? std::get_if<Trace>(&hints.claim->evidence) : nullptr) {
      if (is_one_of<Live>(question)) return loss_after(*run, effort, subject);
      if (is_one_of<NonblockingUnderControl>(question)) {
        if (auto claim = blocking_after(*run, effort, subject)) return claim;
      }
    }
    if (!subject.once<cert::Census>().grow(effort)) return std::nullopt;
    return Labeller{hints, subject}.answer(question);
  };
}

}  // namespace unplait::certifier
