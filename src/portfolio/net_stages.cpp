#include "portfolio/net_stages.hpp"

#include <fmt/format.h>

#include "transform/net_variant.hpp"
#include "transform/simplification.hpp"

namespace unplait {
namespace {

constexpr Seconds first_search{0.1};
constexpr double part_for_structure = 0.08;
constexpr Seconds start_for_a_node{6e-6};
constexpr double part_for_constants = 0.1;
constexpr double part_for_solo_nets = 0.08;
constexpr int rounds_of_structure = 4;
constexpr double size_worth_a_copy = 0.97;
constexpr double size_that_copies_at_once = 5000;
constexpr double size_worth_a_solo = 0.8;
constexpr std::size_t most_solo_nets = 16;

/// On contest nets, the unfolder and deduction answer few of the questions that come this far.
void enter(const Batch& batch, const Variant* variant, double share, bool with_all,
           std::vector<Entry>& entries) {
  using enum EngineKind;
  entries.insert(entries.end(), {{structure, batch, share, variant},
                                 {symbolic, batch, share, variant},
                                 {explicit_search, batch, 0.7 * share, variant}});
  if (with_all)
    entries.insert(entries.end(),
                   {{unfold, batch, 0.3 * share, variant}, {deduce, batch, 0.3 * share, variant}});
}

}  // namespace

std::vector<Stage> NetStages::first(const Batch& all) const {
  using enum EngineKind;
  const auto nodes =
      static_cast<double>(task_.system.variables.size() + task_.system.actions.size());
  Stage walks{{{structure, all}},
              options_,
              {std::max(time_ * part_for_structure, nodes * start_for_a_node)}};
  walks.options.structure.rounds = rounds_of_structure;
  if (task_.system.actions.size() >= 1000 && !is_among<Ltl>(task_.properties)) return {walks};
  return {{{{explicit_search, about_graph(task_, all, false)}}, options_, {first_search}}, walks};
}

Stage NetStages::last(const Batch& all, const Batch& open) {
  Stage stage{.options = options_};
  stage.options.structure.reductions = options_.reductions;
  ++stage.options.structure.seed;  // the first stage has tried this one's walks
  try {
    stage.entries = on_reduced_nets(open);
  } catch (const Obstacle&) {
    enter(all, nullptr, 1, true, stage.entries);
  }
  return stage;
}

/// Reduces the net jointly, so that one state space serves many questions, and for a question
/// alone where that makes it much smaller.
std::vector<Entry> NetStages::on_reduced_nets(const Batch& batch) {
  const Constancy constancy = find_constants(batch);
  const Variant& simpler = variants_.emplace_back(
      simplified(task_, batch, constancy.conditions, context_, constancy.reasons));
  const Reductions reductions{options_.reductions.rules, constancy.dead};
  const auto reduced_for = [&](const Batch& some, Preserved preserved,
                               double size) -> const Variant* {
    auto variant = net_variant(simpler.task, some, preserved, reductions, context_,
                               static_cast<std::size_t>(size), constancy.why_dead);
    if (!variant) return nullptr;
    variant->base = &simpler;
    return &variants_.emplace_back(std::move(*variant));
  };
  std::vector<Entry> entries;
  std::map<PropertyId, Preserved> needs;
  Batch reducible;
  Batch irreducible;
  Preserved jointly = Preserved::markings;
  for (const PropertyId id : batch) {
    auto needed = needs_of(simpler.task.properties[id].question, context_);
    if (needed == Preserved::liveness) {
      // The net as it is stays in the race, because only it can name a transition that is lost.
      const double size = size_worth_a_solo * static_cast<double>(simpler.size());
      // No certificate of liveness can be lifted.
      if (const Variant* own =
              board_.requires_certificates() ? nullptr : reduced_for({id}, *needed, size))
        enter({id}, own, 3, false, entries);
      needed.reset();
    }
    (needed ? reducible : irreducible).push_back(id);
    if (!needed) continue;
    needs[id] = *needed;
    jointly = std::max(jointly, *needed);
  }
  enter(irreducible, nullptr, 1, true, entries);
  if (reducible.empty()) return entries;

  const auto whole = static_cast<double>(simpler.size());
  const Variant* smaller = reduced_for(
      reducible, jointly, std::max(size_worth_a_copy * whole, size_that_copies_at_once));
  const Variant& joint = smaller != nullptr ? *smaller : simpler;
  const double share_of_one = 1 / static_cast<double>(reducible.size());
  const Seconds end = context_.elapsed() + time_ * part_for_solo_nets;
  std::size_t solos = 0;
  for (const PropertyId id : reducible.size() > 1 ? reducible : Batch{}) {
    if (solos == most_solo_nets || context_.elapsed() > end) break;
    const Variant* solo =
        reduced_for({id}, needs[id], size_worth_a_solo * static_cast<double>(joint.size()));
    if (solo == nullptr) continue;
    ++solos;
    enter({id}, solo, share_of_one, false, entries);
  }
  enter(reducible, &joint, 1 - share_of_one * static_cast<double>(solos) / 2, true, entries);
  std::ranges::stable_sort(entries, std::greater{}, &Entry::share);
  return entries;
}

Constancy NetStages::find_constants(const Batch& batch) {
  std::vector<ExprId> conditions;
  for (const PropertyId id : batch)
    std::ranges::copy(conditions_in(task_.properties[id].question, task_.system.expressions),
                      std::back_inserter(conditions));
  const auto is_reducible = [&](PropertyId id) {
    return traits_of(task_.properties[id].question).depends_on != Dependence::model;
  };
  if (std::ranges::none_of(batch, is_reducible)) return {};
  const StructureEngine engine{{options_.structure.seed, rounds_of_structure}};
  const Seconds start = context_.elapsed();
  context_.begin_turn(time_ * part_for_constants);
  auto constants = engine.constants_among(conditions, task_, context_);
  context_.begin_turn(std::nullopt);
  board_.record({std::string{engine.name()}, (context_.elapsed() - start).count(), 0,
                 fmt::format("{} of {} never change, and {} transitions are dead",
                             constants.conditions.size(), conditions.size(), constants.dead.size()),
                 "the questions' conditions"});
  return constants;
}

}  // namespace unplait
