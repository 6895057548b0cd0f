#include "portfolio/monitors.hpp"

#include <array>

#include "check/checker.hpp"
#include "transform/causal_monitor.hpp"

namespace unplait {
namespace {

void check_monitored(const Engine& engine, const Task& task, PropertyId id, const ClaimSink& sink,
                     Context& context) {
  const Property& property = task.properties[id];
  Task own = monitored(task.system, std::get<Causal>(property.question), property.name);
  if (const auto refusal = engine.declines(own.system)) throw Obstacle{*refusal};
  // The context knows by its id whether a property is settled, so the id must stay.
  own.properties.resize(id.index() + 1);
  std::swap(own.properties[PropertyId{0}], own.properties[id]);
  const ClaimSink lift = [&](PropertyId /*same*/, Claim claim) {
    if (std::holds_alternative<Proof>(claim.evidence)) {
      const Checker checker{own.system, &context};
      claim = checker.check(own.properties[id].question, std::move(claim)).claim();
    }
    sink(id, without_monitor(std::move(claim), task.system));
  };
  engine.check(own, std::array{id}, lift, context);
}

}  // namespace

void check_with_monitors(const Engine& engine, const Task& task, std::span<const PropertyId> batch,
                         const ClaimSink& sink, Context& context) {
  std::vector<PropertyId> plain;
  std::vector<PropertyId> causal;
  for (const PropertyId id : batch) {
    (std::holds_alternative<Causal>(task.properties[id].question) ? causal : plain).push_back(id);
  }
  if (causal.empty()) return engine.check(task, batch, sink, context);

  std::optional<std::string> obstacle;
  try {
    if (!plain.empty()) engine.check(task, plain, sink, context);
  } catch (const Obstacle& met) {
    obstacle = met.what();
  }
  for (const PropertyId id : causal) {
    bool claimed = false;
    const ClaimSink note = [&](PropertyId /*same*/, Claim claim) {
      claimed = true;
      sink(id, std::move(claim));
    };
    try {
      context.poll();
      check_monitored(engine, task, id, note, context);
    } catch (const Obstacle& met) {
      context.poll();
      if (!claimed) sink(id, Claim::unknown(met.what()));
    }
  }
  if (obstacle) throw Obstacle{*obstacle};
}

}  // namespace unplait
