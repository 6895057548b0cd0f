#include "engine/explicit/explicit_engine.hpp"

#include <list>

#include "engine/explicit/breadth_first.hpp"
#include "engine/explicit/duel.hpp"
#include "engine/explicit/graph_questions.hpp"
#include "engine/explicit/priority_search.hpp"
#include "engine/explicit/random_walk.hpp"
#include "engine/explicit/swarm.hpp"
#include "engine/explicit/symmetries.hpp"
#include "engine/explicit/temporal_search.hpp"
#include "ltl/bad_runs.hpp"
#include "ltl/stutter.hpp"
#include "question/traits.hpp"
#include "view/stepper/extents.hpp"

namespace unplait {
namespace {

using namespace search;

constexpr std::size_t first_turn = 1 << 14;
constexpr std::size_t longest_turn = 1 << 21;
// Small systems are left to breadth-first search, for its shortest traces.
constexpr std::size_t first_turn_of_a_scout = 1 << 18;
constexpr std::size_t actions_of_a_large_system = 10'000;
constexpr std::size_t share_of_a_scout = 32;
constexpr std::size_t actions_of_a_wide_state = 1024;

/// A search of representatives counts orbits, which must not pass for the number of states.
Claim counting_orbits(Claim claim) {
  auto* searched = std::get_if<Exhausted>(&claim.evidence);
  if (searched == nullptr) return claim;
  for (Figure& figure : searched->statistics) {
    if (figure.name.starts_with("reduced-")) figure.name.erase(0, figure.name.find('-') + 1);
    figure.name.insert(0, "representative-");
  }
  return claim;
}

/// One turn of the engine on a batch of properties.
class Campaign {
public:
  Campaign(const Task& task, const ExplicitOptions& options, const ClaimSink& sink,
           Context& context)
      : task_{task},
        sink_{sink},
        system_{task.system},
        extents_{system_},
        setting_{system_, options, extents_, context},
        sink_of_goals_{[this](PropertyId id, Claim claim) {
          sink_(id, setting_.symmetries != nullptr ? counting_orbits(std::move(claim))
                                                   : std::move(claim));
        }},
        goals_{system_, sink_of_goals_} {}

  void run(std::span<const PropertyId> batch) {
    setting_.skips_transient = std::ranges::none_of(batch, [&](PropertyId id) {
      return traits_of(task_.properties[id].question).needs_every_action;
    });
    std::vector<PropertyId> temporal;
    bool tells_actions_apart = false;
    for (const PropertyId id : batch) {
      const Question& question = task_.properties[id].question;
      if (std::holds_alternative<Ltl>(question)) {
        temporal.push_back(id);
      } else {
        goals_.add(id, question);
        tells_actions_apart = tells_actions_apart || traits_of(question).needs_every_action;
      }
    }
    if (!goals_.open() && temporal.empty()) return;
    if (is_swarm()) {
      bytes_of_a_swarm_ = spare_bytes() / 2 / (temporal.size() + (goals_.open() ? 1 : 0));
    } else if (setting_.options.reduction != Reduction::never) {
      footprints_ = footprints_of(system_);
    }
    if (goals_.open() && !tells_actions_apart)
      setting_.symmetries = symmetries_for(goals_.conditions());
    if (goals_.open()) plan_for_goals();
    for (const PropertyId id : temporal) {
      plans_.push_back({[this, id] { return cycle_search(id); }});
    }
    std::size_t searched = 0;
    for (std::size_t turn = first_turn; !plans_.empty(); turn = std::min(2 * turn, longest_turn)) {
      const std::size_t most = setting_.options.most_states.value_or(SIZE_MAX);
      if (searched > 0 && searched + turn > most) throw Obstacle{"a short search did not reach it"};
      turn = std::min(turn, most);
      searched += turn;
      std::erase_if(plans_, [&](Plan& plan) { return !advance(plan, turn); });
    }
  }

private:
  /// A search is set up when its first turn comes. A scout only helps to find witnesses early.
  struct Plan {
    std::function<std::unique_ptr<Search>()> start;
    bool scout = false;
    std::unique_ptr<Search> search;
  };

  [[nodiscard]] const Footprints* footprints() const {
    return footprints_ ? &*footprints_ : nullptr;
  }

  [[nodiscard]] bool is_swarm() const { return setting_.options.order == SearchOrder::swarm; }

  /// Null if the search must tell all states apart.
  const Renamings* symmetries_for(std::span<const ExprId> conditions) {
    const ExplicitOptions& options = setting_.options;
    if (options.reduction == Reduction::never || is_swarm() || options.order == SearchOrder::random)
      return nullptr;
    auto found = symmetries_of(system_, conditions, setting_.context);
    return found ? &symmetries_.emplace_back(std::move(*found)) : nullptr;
  }

  [[nodiscard]] std::size_t spare_bytes() const {
    constexpr std::size_t without_a_limit = 1 << 30;
    const auto limit = setting_.context.limits().memory;
    return limit ? *limit - std::min(*limit, resident_bytes()) : without_a_limit;
  }

  bool advance(Plan& plan, std::size_t turn) {
    const bool is_early =
        turn < first_turn_of_a_scout && system_.actions.size() < actions_of_a_large_system;
    if (plan.scout && (is_early || !goals_.open())) return goals_.open();
    if (!plan.search) plan.search = plan.start();
    std::size_t states = plan.scout ? turn / share_of_a_scout : turn;
    // With thousands of successors to each state, one turn would keep the others waiting for long.
    if (!setting_.options.most_states)
      states /= 1 + system_.actions.size() / actions_of_a_wide_state;
    return plan.search && plan.search->advance(std::max<std::size_t>(states, 1));
  }

  void plan_for_goals() {
    const auto plan = [&](SearchOrder order, bool scout) {
      const auto start = [this, order]() -> std::unique_ptr<Search> {
        if (order == SearchOrder::swarm) {
          return std::make_unique<Swarm>(
              setting_, &goals_, bytes_of_a_swarm_,
              [this](const Claim& claim) { goals_.excuse(claim.reason); });
        }
        if (order == SearchOrder::random) return std::make_unique<RandomWalk>(setting_, goals_);
        if (order == SearchOrder::breadth && footprints_ &&
            setting_.options.reduction == Reduction::adaptive)
          return std::make_unique<Duel>(setting_, goals_, *footprints_);
        if (order == SearchOrder::breadth)
          return std::make_unique<BreadthFirst>(setting_, &goals_, footprints());
        return std::make_unique<PrioritySearch>(setting_, goals_, footprints(), order);
      };
      plans_.push_back({start, scout});
    };
    if (setting_.options.order != SearchOrder::automatic)
      return plan(setting_.options.order, false);
    plan(SearchOrder::random, true);
    plan(SearchOrder::best, true);
    plan(SearchOrder::breadth, false);
  }

  [[nodiscard]] std::optional<std::string> why_not_reduce(const Ltl& property) const {
    if (property.fairness != Fairness::none) return "fairness depends on the order of steps";
    if (has_inputs(system_)) return "the model has inputs";
    if (is_stutter_invariant(property, setting_.context)) return std::nullopt;
    return "the property is not known to be stutter-invariant";
  }

  /// Null if the property has no automaton.
  std::unique_ptr<Search> cycle_search(PropertyId id) {
    const Ltl& property = std::get<Ltl>(task_.properties[id].question);
    Automaton automaton;
    try {
      automaton = bad_runs(property, setting_.context);
    } catch (const Obstacle& obstacle) {
      sink_(id, Claim::unknown(obstacle.what()));
      return nullptr;
    }
    const auto excuse = footprints_ ? why_not_reduce(property) : std::nullopt;
    // Fairness is owed to each party by name, and a renaming confuses them.
    Setting setting = setting_;
    setting.symmetries =
        property.fairness == Fairness::none ? symmetries_for(automaton.atoms) : nullptr;
    const auto report = [this, id, excuse, symmetries = setting.symmetries](Claim claim) {
      if (symmetries != nullptr) claim = counting_orbits(std::move(claim));
      if (excuse) claim.remarks.push_back("partial-order reduction is off: " + *excuse);
      sink_(id, std::move(claim));
    };
    if (is_swarm()) {
      return std::make_unique<Swarm>(setting_,
                                     Swarm::Temporal{std::move(automaton), property.fairness},
                                     bytes_of_a_swarm_, report);
    }
    return std::make_unique<TemporalSearch>(setting, std::move(automaton), property.fairness,
                                            excuse ? nullptr : footprints(), report);
  }

  const Task& task_;
  const ClaimSink& sink_;
  System system_;  // goals and footprints add expressions
  stepping::Extents extents_;
  Setting setting_;
  ClaimSink sink_of_goals_;
  Goals goals_;
  std::list<Renamings> symmetries_;
  std::optional<Footprints> footprints_;
  std::size_t bytes_of_a_swarm_ = 0;
  std::vector<Plan> plans_;
};

}  // namespace

std::optional<std::string> ExplicitEngine::declines(const Task& task) const {
  return why_solver_needed(task.system);
}

std::optional<std::string> ExplicitEngine::declines(const Task& task, PropertyId id) const {
  const Question& question = task.properties[id].question;
  const auto* counted = std::get_if<StateCount>(&question);
  if (options_.order == SearchOrder::swarm && (counted != nullptr || needs_graph(question)))
    return "a swarm only looks for runs";
  if (traits_of(question).goal || is_one_of<Ltl, QuasiLive>(question) || needs_graph(question) ||
      (counted != nullptr && counted->figure == "states"))
    return std::nullopt;
  return "explicit search does not answer this kind of question";
}

void ExplicitEngine::check(const Task& task, std::span<const PropertyId> batch,
                           const ClaimSink& sink, Context& context) const {
  Batch searched;
  for (const PropertyId id : batch) {
    if (is_one_of<StateCount>(task.properties[id].question)) {
      sink(id, Claim::counted(count(task.system, context)));
    } else if (!needs_graph(task.properties[id].question)) {
      searched.push_back(id);
    }
  }
  if (!searched.empty()) Campaign{task, options_, sink, context}.run(searched);
  check_on_graph(task, batch, options_, sink, context);
}

Figures ExplicitEngine::count(const System& system, Context& context) const {
  std::optional<System> extended;
  std::optional<Footprints> footprints;
  if (options_.reduction == Reduction::always && !has_inputs(system)) {
    footprints = footprints_of(extended.emplace(system));
  }
  stepping::Extents extents{system};
  BreadthFirst search{{extended ? *extended : system, options_, extents, context, true},
                      nullptr,
                      footprints ? &*footprints : nullptr};
  while (search.advance(longest_turn)) {
  }
  return search.figures();
}

}  // namespace unplait
