#include "portfolio/stage.hpp"

#include <fmt/format.h>

#include "check/checker.hpp"
#include "engine/explicit/graph_questions.hpp"
#include "portfolio/registry.hpp"
#include "transform/diagnosed.hpp"
#include "transform/monitored.hpp"

namespace unplait {

Batch StageRunner::open_among(Batch batch) const {
  std::erase_if(batch, [&](PropertyId id) { return !board_.is_open(id); });
  return batch;
}

void StageRunner::run(const Stage& stage) {
  const auto asked = stage.wants_proofs
                         ? std::optional{board_.set_doubt(Board::Doubt::until_proved)}
                         : std::nullopt;
  for (bool again = true; again;) {
    const std::size_t before = stage.repeats ? open_among(stage.entries.at(0).batch).size() : 0;
    race(task_, entrants_of(stage), board_, context_, stage.timing);
    again = stage.repeats && open_among(stage.entries.at(0).batch).size() < before;
  }
  if (asked) board_.set_doubt(*asked);
}

std::vector<Entrant> StageRunner::entrants_of(const Stage& stage) {
  const Engines engines = all_engines(stage.options);
  EngineOptions hunting = stage.options;
  hunting.search.order = SearchOrder::swarm;
  const bool may_hunt = !stage.timing.length && !stage.options.search.most_states;
  const auto swarm = all_engines(hunting).at(static_cast<std::size_t>(EngineKind::explicit_search));
  std::vector<Entrant> entrants;
  for (const auto& [kind, batch, share, variant] : stage.entries) {
    const auto entrant_on = [&, kind = kind, share = share](const Variant* subject, Batch some,
                                                            const Causal* causal = nullptr) {
      const auto placed = [&](const std::shared_ptr<const Engine>& engine) {
        if (causal != nullptr) return on_monitors(engine, *causal, *subject);
        return subject != nullptr ? on_variant(engine, *subject) : engine;
      };
      Entrant entrant{placed(engines.at(static_cast<std::size_t>(kind))), std::move(some), share};
      if (kind != EngineKind::explicit_search) return entrant;
      if (may_hunt) entrant.hunter = placed(swarm);
      if (stage.options.search.order == SearchOrder::swarm) entrant.hunter = entrant.engine;
      return entrant;
    };
    Entrant plain = entrant_on(variant, {});
    if (variant != nullptr && variant->base != nullptr) {
      const System& net = variant->task.system;
      plain.subject =
          fmt::format("{} places and {} transitions", net.variables.size(), net.actions.size());
    }
    const std::size_t first = entrants.size();
    entrants.push_back(std::move(plain));
    for (const PropertyId id : open_among(batch)) {
      const auto* causal = std::get_if<Causal>(&task_.properties[id].question);
      if (!is_one_of<Causal, Diagnosable, Diagnosis>(task_.properties[id].question)) {
        entrants[first].batch.push_back(id);
      } else if (const Variant* monitor = monitor_for(id)) {
        entrants.push_back(entrant_on(monitor, {id}, causal));
      }
    }
  }
  entrants.insert(entrants.end(), stage.others.begin(), stage.others.end());
  return entrants;
}

const Variant* StageRunner::monitor_for(PropertyId id) try {
  const auto [entry, is_new] = monitors_.try_emplace(id);
  const Question& question = task_.properties[id].question;
  if (is_new) {
    entry->second = is_one_of<Diagnosis>(question)     ? with_alarms(task_, id)
                    : is_one_of<Diagnosable>(question) ? twinned(task_, id)
                                                       : monitored(task_, id, 0);
  }
  return entry->second ? &*entry->second : nullptr;
} catch (const Obstacle& obstacle) {
  board_.post(id, {Checker::unknown(obstacle.what())});
  return nullptr;
}

Batch about_graph(const Task& task, Batch batch, bool wanted) {
  std::erase_if(batch, [&](PropertyId id) {
    return search::needs_graph(task.properties[id].question) != wanted;
  });
  return batch;
}

}  // namespace unplait
