// Two protocols that one agent can apply at once, and one that writes two values to one place.
#include "requirements/suspect.hpp"

namespace unplait::requirements {
namespace {

bool is_intended(const Situation& situation, const Instance& one, const Instance& other,
                 const FormulaView& view) {
  const System& system = view.system();
  return std::ranges::any_of(system.requirements.choices, [&](const Choice& choice) {
    const auto lists = [&](const Instance& instance) {
      return std::ranges::count(choice.protocols,
                                system.actions[view.moves()[instance.move].action].protocol) > 0;
    };
    return (choice.family.empty() ||
            (situation.agent && system.agents[*situation.agent].family == choice.family)) &&
           lists(one) && lists(other);
  });
}

/// Each has parameters of its own, so only the agent and the event's arguments are shared.
std::optional<Suspect> overlap_of(const Instance& one, const Instance& other, bool ignore_events,
                                  FormulaView& view) {
  if (!ignore_events && one.trigger() != other.trigger()) return std::nullopt;
  Term same = view.terms().truth(true);
  std::vector<Term> arguments;
  for (std::size_t at = 0; !ignore_events && one.trigger() && at < one.clause->arguments.size();
       ++at) {
    arguments.push_back(view.number(one.clause->arguments[at]));
    same = same && equal(arguments.back(), view.number(other.clause->arguments[at])).simplified();
  }
  if (same.is_false()) return std::nullopt;
  Suspect suspect{Kind::overlap,
                  {one.protocol, other.protocol},
                  one.open && other.open && same,
                  {one.edge->span, other.edge->span}};
  suspect.hidden = view.locals_in(suspect.region);
  std::erase_if(suspect.hidden,
                [&](Term local) { return std::ranges::count(arguments, local) > 0; });
  return suspect;
}

}  // namespace

void suspect_inconsistency(const std::vector<Situation>& situations, bool ignore_events,
                           FormulaView& view, const Suspects& sink) {
  for (const Situation& situation : situations) {
    const auto offer = [&](Suspect suspect) {
      suspect.region = situation.condition && suspect.region;
      sink(std::move(suspect));
    };
    const std::vector<Instance>& all = situation.instances;
    for (auto one = all.begin(); one != all.end(); ++one) {
      view.terms().budget().poll();
      for (auto other = one + 1; situation.is_a_choice && other != all.end(); ++other) {
        if (one->protocol == other->protocol) continue;
        auto suspect = overlap_of(*one, *other, ignore_events, view);
        if (suspect && !is_intended(situation, *one, *other, view)) offer(std::move(*suspect));
      }
      if (one->clause == nullptr || one->clause->conflict == Expressions::falsity) continue;
      offer({Kind::write_conflict,
             {one->protocol},
             view.transition(one->move).enabled && one->open &&
                 view.satisfying(one->clause->conflict),
             {one->edge->span},
             unnamed_locals(one->move, view),
             std::nullopt,
             one->move});
    }
  }
}

}  // namespace unplait::requirements
