#include "engine/symbolic/symbolic_engine.hpp"

#include <fmt/core.h>

#include "engine/symbolic/controller_questions.hpp"
#include "engine/symbolic/counting.hpp"
#include "engine/symbolic/extremes.hpp"
#include "engine/symbolic/net_certificates.hpp"
#include "engine/symbolic/net_exploration.hpp"
#include "engine/symbolic/net_questions.hpp"
#include "engine/symbolic/state_questions.hpp"
#include "engine/symbolic/synthesis.hpp"
#include "engine/symbolic/temporal_questions.hpp"
#include "model/inputs.hpp"
#include "net/firings.hpp"
#include "net/net_view.hpp"
#include "question/rank_table.hpp"
#include "question/traits.hpp"
#include "solver/dd/step_limit.hpp"
#include "solver/mdd/deep_stack.hpp"
#include "view/markings/pump.hpp"

namespace unplait {
namespace {

using symbolic::Exploration;

constexpr std::uint64_t steps_for_one_of_a_pump = 8;

constexpr auto is_about_controller =
    is_one_of<Confluence, BoundedResponse, FiniteResponse, NonblockingUnderControl>;
constexpr auto is_temporal = is_one_of<Ctl, Ltl, Live>;

bool is_about_states(const Question& question) {
  return traits_of(question).goal || is_one_of<QuasiLive, UpperBound, StablePlace>(question);
}

/// The properties of one turn that are still open.
class Agenda {
public:
  Agenda(const Task& task, std::span<const PropertyId> batch, const ClaimSink& sink,
         const SymbolicOptions& options, Context& context)
      : task_{task},
        sink_{sink},
        options_{options},
        context_{context},
        open_{batch.begin(), batch.end()} {}

  void run() {
    if (symbolic::takes_as_net(task_, options_)) {
      mdd::with_stack_for(task_.system.variables.size(), [&] { run_on_net(); });
    } else {
      count_on_a_smaller_net({});
    }
    if (!open()) return;
    const auto clocks = traits_of(question(open_[0])).clocks;
    const auto complete = symbolic::explore(task_.system, options_, context_, on_partial(), {},
                                            VariableSet(clocks.begin(), clocks.end()));
    if (complete) settle(*complete);
  }

private:
  [[nodiscard]] bool open() const { return !open_.empty(); }

  /// Leaves open what only binary diagrams answer.
  void run_on_net() {
    const auto is_ours = [&](PropertyId id) { return symbolic::is_about_markings(question(id)); };
    const auto goes_on = [&](std::uint64_t steps) {
      look_for_a_pump(steps / steps_for_one_of_a_pump + 1);
      return open();
    };
    count_on_a_smaller_net(goes_on);
    if (std::ranges::none_of(open_, is_ours)) return;
    const auto [space, exploration] = symbolic::explore_net(
        task_.system, net_of(task_).game, options_, context_, on_partial(), goes_on);
    if (exploration) settle(*exploration);
    if (!space) return;
    symbolic::NetQuestions questions{task_, *space, options_, context_};
    Batch left;
    std::ranges::copy_if(open_, std::back_inserter(left), is_ours);
    for (std::uint64_t steps = options_.first_steps; !left.empty(); steps *= 2) {
      const std::uint64_t share = left.size() == 1 ? UINT64_MAX : steps;
      std::erase_if(left, [&](PropertyId id) { return attempt(id, questions, *space, share); });
    }
  }

  void look_for_a_pump(std::uint64_t steps) {
    const auto is_count = [&](PropertyId id) { return is_one_of<StateCount>(question(id)); };
    if (std::ranges::none_of(open_, is_count)) return;
    if (!pumps_) pumps_.emplace(net_of(task_).game);
    const auto pump = pumps_->advance(steps, context_);
    if (!pump) return;
    Claim claim = Claim::holds(
        Lasso{trace_of(task_.system, pump->stem), trace_of(task_.system, pump->loop).steps});
    for (const PropertyId id : open_) {
      if (!is_count(id)) continue;
      claim.figures = {{std::get<StateCount>(question(id)).figure, "unbounded"}};
      sink_(id, claim);
    }
    std::erase_if(open_, is_count);
  }

  void count_on_a_smaller_net(const symbolic::Interlude& interlude) {
    const auto found = std::ranges::find_if(open_, [&](PropertyId id) {
      const auto* asked = std::get_if<StateCount>(&question(id));
      return asked != nullptr && asked->figure == "states";
    });
    if (found == open_.end()) return;
    const PropertyId id = *found;
    if (const auto figures = symbolic::count_reduced(task_, options_, context_, interlude)) {
      sink_(id, Claim::counted(*figures));
      std::erase(open_, id);
    }
  }

  /// Claims the witnesses that some of the states already show.
  symbolic::OnPartial on_partial() {
    return [this](Exploration& partial) {
      std::erase_if(open_, [&](PropertyId id) {
        return is_about_states(question(id)) &&
               attempt(id, partial, partial.manager().steps() + options_.first_steps,
                       [&] { return symbolic::answer_about_states(question(id), partial); });
      });
      return open();
    };
  }

  /// Gives each the same number of steps, more in each round, so that none waits for a hard one.
  void settle(Exploration& exploration) {
    const auto is_served = [&](PropertyId id) { return is_about_states(question(id)); };
    if (std::ranges::any_of(open_, is_served) && !net_of(task_).refusal)
      exploration.certificate = symbolic::diagram_of(exploration, context_.work_for_certificates());
    symbolic::ControllerQuestions controller{exploration, options_};
    symbolic::TemporalQuestions temporal{exploration};
    try {
      for (std::uint64_t steps = options_.first_steps; open(); steps *= 2) {
        for (const PropertyId id : std::vector{open_}) {
          const auto answer = [&]() -> std::optional<Claim> {
            if (const auto* asked = std::get_if<StateCount>(&question(id)))
              return Claim::counted(symbolic::census(asked->figure, exploration));
            if (is_temporal(question(id))) return temporal.answer(question(id));
            if (is_about_controller(question(id))) return controller.answer(question(id));
            return symbolic::answer_about_states(question(id), exploration);
          };
          if (attempt(id, exploration, open_.size() == 1 ? UINT64_MAX : steps, answer))
            std::erase(open_, id);
        }
      }
    } catch (const Unfinished&) {
      for (const PropertyId id : open_) {
        if (auto claim = controller.answer_so_far(question(id))) sink_(id, std::move(*claim));
      }
      throw;
    }
  }

  [[nodiscard]] const Question& question(PropertyId id) const {
    return task_.properties[id].question;
  }

  /// Says whether the property is dealt with.
  bool attempt(PropertyId id, Exploration& exploration, std::uint64_t steps,
               const std::function<std::optional<Claim>()>& answer) {
    if (context_.is_settled(id.index())) return true;
    std::optional<Claim> claim;
    try {
      dd::within_steps(exploration.manager(), steps, [&] { claim = answer(); });
    } catch (const Obstacle& obstacle) {
      if (exploration.is_complete()) claim = Claim::unknown(obstacle.what());
    }
    if (claim) sink_(id, std::move(*claim));
    return claim.has_value();
  }

  /// Says whether these diagrams have done what they can.
  bool attempt(PropertyId id, symbolic::NetQuestions& questions, markings::Space& space,
               std::uint64_t steps) {
    std::optional<Claim> claim;
    try {
      if (!context_.is_settled(id.index()) &&
          !dd::within_steps(space.forest(), steps, [&] { claim = questions.answer(question(id)); }))
        return false;
    } catch (const Obstacle& obstacle) {
      if (options_.on_nets == NetDiagrams::both) return true;
      claim = Claim::unknown(obstacle.what());
    }
    if (claim) sink_(id, std::move(*claim));
    std::erase(open_, id);
    return true;
  }

  const Task& task_;
  const ClaimSink& sink_;
  const SymbolicOptions& options_;
  Context& context_;
  std::vector<PropertyId> open_;
  std::optional<markings::PumpSearch> pumps_;
};

}  // namespace

std::optional<std::string> SymbolicEngine::declines(const Task& task) const {
  const System& system = task.system;
  if (auto reason = why_search_needed(system)) return reason;
  if (!has_only_input_parameters(system)) return why_solver_needed(system);
  if (auto reason = why_ranks_need_states(system)) return reason;
  const auto varies = [](const Variable& variable) {
    return variable.type.min != variable.type.max;
  };
  if (std::ranges::count_if(system.variables, varies) <= std::ptrdiff_t{dd::Manager::max_bits} ||
      symbolic::takes_as_net(task, options_))
    return std::nullopt;
  return fmt::format("decision diagrams take at most {} variables", dd::Manager::max_bits);
}

bool SymbolicEngine::is_first_choice(const System& system) const {
  return std::ranges::any_of(
      system.actions, [](const Action& action) { return action.control != Control::unspecified; });
}

std::optional<std::string> SymbolicEngine::declines(const Task& task, PropertyId id) const {
  const Question& question = task.properties[id].question;
  const auto* formula = std::get_if<Ctl>(&question);
  if (formula != nullptr &&
      (formula->fairness != Fairness::none || task.system.transient != Expressions::falsity))
    return "decision diagrams do not check CTL under fairness or with long atomic sequences";
  if (is_about_states(question) || is_about_controller(question) || is_temporal(question) ||
      is_one_of<StateCount, Supervisable>(question))
    return std::nullopt;
  return "decision diagrams do not answer this kind of question";
}

bool SymbolicEngine::certifies(const Task& task, const Question& question) const {
  return !net_of(task).refusal && (is_about_states(question) || is_one_of<Live>(question));
}

void SymbolicEngine::check(const Task& task, std::span<const PropertyId> batch,
                           const ClaimSink& sink, Context& context) const {
  if (is_among<Supervisable>(task.properties))
    return symbolic::synthesise(task, batch, sink, options_, context);
  Agenda{task, batch, sink, options_, context}.run();
}

}  // namespace unplait
