#include "check/causal.hpp"

#include <algorithm>

#include "base/sorted.hpp"
#include "check/event_truths.hpp"
#include "check/lasso.hpp"
#include "check/word.hpp"
#include "model/causal_start.hpp"

namespace unplait {
namespace {

bool holds_along(const System& system, const Causal& property, const AlongAgent& along,
                 const Lasso& lasso) {
  const EventTruths truths{system, property.parts, lasso};
  const Table<EventFormulaId, bool> at_start = truths_at_start(property);
  Word word{.length = truths.events() + 1};
  word.loop_start = word.length - std::max<std::size_t>(lasso.loop.size(), 1);
  for (const Formula::Node& node : along.formula.nodes) {
    if (node.kind != Formula::Kind::atom) continue;
    const EventFormulaId shown{node.atom.index()};
    std::vector<bool> latest{at_start[shown]};
    for (std::size_t event = 0; event < truths.events(); ++event) {
      latest.push_back(truths.moves(along.agent, event) ? truths[shown][event]
                                                        : static_cast<bool>(latest.back()));
    }
    word.truth[node.atom] = std::move(latest);
  }
  return satisfies(word, along.formula);
}

std::optional<CausalBreach> first_breach(const EventTruths& truths, const Causal& property) {
  if (const auto* next = std::get_if<NextPrecedes>(&property.form)) {
    const std::vector<std::size_t> firsts = truths.events_where(next->first);
    const std::vector<std::size_t> seconds = truths.events_where(next->second);
    for (const std::size_t trigger : truths.events_where(next->trigger)) {
      const auto first = truths.next_after(firsts, trigger);
      const auto second = truths.next_after(seconds, trigger);
      if (second && !(first && truths.order().precedes(*first, *second)))
        return {{*second, trigger}};
    }
    return std::nullopt;
  }
  const auto* whole = std::get_if<OnWholeRuns>(&property.form);
  const std::vector<bool>& of_root =
      truths[whole != nullptr ? whole->formula : std::get<AtEveryEvent>(property.form).formula];
  const auto first = std::find(of_root.begin(), of_root.end(), false);
  if (first == of_root.end()) return std::nullopt;
  return CausalBreach{static_cast<std::size_t>(first - of_root.begin())};
}

std::optional<Flaw> find_flaw_of_whole_run(const System& system, const Causal& property,
                                           const Lasso& lasso) {
  if (auto flaw = find_run_flaw(system, lasso)) return flaw;
  // Every run breaks `false`, so this checks the lasso's fairness alone.
  Formula absurd;
  absurd.nodes.add({Formula::Kind::atom, Expressions::falsity});
  return find_lasso_flaw(system, Ltl{absurd, property.fairness}, lasso);
}

}  // namespace

std::optional<CausalBreach> find_breach(const System& system, const Causal& property,
                                        const Lasso& run) {
  const EventTruths truths{system, property.parts, run};
  std::optional<CausalBreach> breach = first_breach(truths, property);
  if (!breach) return breach;
  const std::size_t stem = run.stem.steps.size();
  const auto step_of = [&](std::size_t event) {
    return event < stem ? event : stem + (event - stem) % run.loop.size();
  };
  const std::size_t found = breach->event;
  const bool ahead = std::holds_alternative<OnWholeRuns>(property.form);
  for (std::size_t event = 0; event < truths.events(); ++event) {
    if (ahead ? truths.order().precedes(found, event) : truths.order().precedes(event, found))
      breach->related.push_back(step_of(event));
  }
  sort_and_unique(breach->related);
  if (found >= stem) breach->turn = (found - stem) / run.loop.size();
  breach->event = step_of(found);
  return breach;
}

std::optional<Flaw> find_causal_flaw(const System& system, const Causal& property,
                                     const Evidence& evidence) {
  const auto* along = std::get_if<AlongAgent>(&property.form);
  Lasso run;
  if (along != nullptr || std::holds_alternative<OnWholeRuns>(property.form)) {
    if (!std::holds_alternative<Lasso>(evidence)) return Flaw{"this answer needs a lasso"};
    run = std::get<Lasso>(evidence);
    if (auto flaw = find_flaw_of_whole_run(system, property, run)) return flaw;
  } else {
    if (!std::holds_alternative<Trace>(evidence)) return Flaw{"this answer needs a trace"};
    run.stem = std::get<Trace>(evidence);
    const auto result = replay(system, run.stem);
    if (const auto* flaw = std::get_if<Flaw>(&result)) return *flaw;
    if (const auto& error = std::get<Ending>(result).error)
      return Flaw{"run-time error: " + error->cause, run.stem.steps.size()};
  }
  if (along == nullptr) {
    if (find_breach(system, property, run)) return std::nullopt;
    return Flaw{"no event of the run breaks the formula"};
  }
  if (holds_along(system, property, *along, run)) return Flaw{"the run satisfies the formula"};
  return std::nullopt;
}

}  // namespace unplait
