#pragma once

#include <gtest/gtest.h>

#include "check/checker.hpp"
#include "lang/plait/writer.hpp"
#include "portfolio/registry.hpp"
#include "transform/monitored.hpp"

namespace unplait {

/// Of the task's first property, which is causal. A violation has passed the checker.
inline Outcome causal_outcome(const Engine& engine, const Task& task) {
  Outcome outcome = Outcome::unknown;
  Context context;
  const ClaimSink sink = [&](PropertyId id, const Claim& claim) {
    const auto flaw = Checker{task.system}.find_flaw(task.properties[id].question, claim);
    EXPECT_FALSE(flaw) << describe(*flaw) << '\n' << write_plait(task);
    outcome = claim.outcome;
  };
  const PropertyId id{0};
  try {
    const Variant first = monitored(task, id, 0);
    const auto lifted = on_monitors({std::shared_ptr<void>{}, &engine},
                                    std::get<Causal>(task.properties[id].question), first);
    if (!lifted->declines(task) && !lifted->declines(task, id))
      lifted->check(task, {&id, 1}, sink, context);
  } catch (const Obstacle&) {
    return outcome;  // it may have come before the engine gave up
  }
  return outcome;
}

}  // namespace unplait
