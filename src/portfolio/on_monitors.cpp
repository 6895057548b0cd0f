#include <algorithm>

#include "portfolio/registry.hpp"
#include "question/causal_monitor.hpp"
#include "transform/monitored.hpp"

namespace unplait {
namespace {

void add_statistics(const Figures& more, Figures& sums) {
  for (const auto& [name, value] : more) {
    const auto known = std::ranges::find(sums, name, &Figure::name);
    if (known == sums.end()) {
      sums.push_back({name, value});
    } else if (value.size() < 18 && value.find_first_not_of("0123456789") == std::string::npos) {
      known->value = std::to_string(std::stoull(known->value) + std::stoull(value));
    }
  }
}

class OnMonitors final : public Engine {
public:
  OnMonitors(const std::shared_ptr<const Engine>& engine, const Variant& first)
      : engine_{engine}, first_{on_variant(engine, first)} {}

  [[nodiscard]] std::string_view name() const override { return engine_->name(); }
  [[nodiscard]] std::string_view techniques() const override { return engine_->techniques(); }
  [[nodiscard]] std::optional<std::string> declines(const Task& task) const override {
    return first_->declines(task);
  }
  [[nodiscard]] std::optional<std::string> declines(const Task& task,
                                                    PropertyId id) const override {
    return first_->declines(task, id);
  }

  void check(const Task& task, std::span<const PropertyId> batch, const ClaimSink& sink,
             Context& context) const override {
    const PropertyId id = batch[0];
    const std::size_t cases = monitor_cases(std::get<Causal>(task.properties[id].question));
    Exhausted whole{{{"cases", std::to_string(cases)}}};
    std::optional<Claim> open;
    for (std::size_t which = 0; which < cases; ++which) {
      Claim claim = claim_in_case(task, id, which, context);
      if (claim.outcome == Outcome::violated) return sink(id, std::move(claim));
      if (claim.outcome == Outcome::holds) {
        add_statistics(std::get<Exhausted>(claim.evidence).statistics, whole.statistics);
      } else if (!open) {
        open = std::move(claim);
      }
    }
    sink(id, open ? std::move(*open) : Claim::holds(std::move(whole)));
  }

private:
  Claim claim_in_case(const Task& task, PropertyId id, std::size_t which, Context& context) const {
    context.poll();
    Claim found = Claim::unknown("the engine gave no answer");
    try {
      const Variant monitor = monitored(task, id, which);
      const auto engine = on_variant(engine_, monitor);
      if (const auto why = engine->declines(task)) throw Obstacle{*why};
      if (const auto why = engine->declines(task, id)) throw Obstacle{*why};
      const auto keep = [&](PropertyId, Claim claim) { found = std::move(claim); };
      engine->check(task, {&id, 1}, keep, context);
    } catch (const Obstacle& obstacle) {
      if (found.outcome == Outcome::unknown) found.reason = obstacle.what();
    }
    return found;
  }

  std::shared_ptr<const Engine> engine_;
  std::shared_ptr<const Engine> first_;
};

}  // namespace

std::shared_ptr<const Engine> on_monitors(const std::shared_ptr<const Engine>& engine,
                                          const Causal& property, const Variant& first) {
  if (monitor_cases(property) == 1) return on_variant(engine, first);
  return std::make_shared<OnMonitors>(engine, first);
}

}  // namespace unplait
