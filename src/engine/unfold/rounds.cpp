#include "engine/unfold/rounds.hpp"

#include "net/firings.hpp"

namespace unplait::unfolding {

Trace as_trace(const Rounds& rounds, const System& system, const Product* product) {
  Trace trace{.initial = product != nullptr ? product->initial : default_state(system)};
  const auto add = [&](TransitionId id) {
    if (product == nullptr) return trace.steps.push_back(step_of(id));
    if (id.index() >= product->meanings.size()) return;
    const Meaning& meaning = product->meanings[id];
    if (meaning.kind != Meaning::Kind::setup) return trace.steps.push_back(meaning.step);
    for (const Arc& arc : product->net.transitions[id].outputs) {
      if (const auto fact = product->facts[arc.place]) trace.initial[fact->variable] = fact->value;
    }
  };
  for (const auto& round : rounds) {
    const std::size_t before = trace.steps.size();
    for (const TransitionId id : round) add(id);
    if (trace.steps.size() == before) continue;
    trace.rounds.push_back(static_cast<std::uint32_t>(trace.steps.size() - before));
  }
  return trace;
}

State end_of(const Trace& trace, const System& system) {
  State state = trace.initial;
  for (const Step& step : trace.steps) {
    StepResult result = take(system, state, step);
    if (!std::holds_alternative<State>(result)) break;
    state = std::get<State>(std::move(result));
  }
  return state;
}

}  // namespace unplait::unfolding
