#include "certifier/attempt.hpp"

#include "certifier/labels.hpp"
#include "certifier/ranks.hpp"
#include "certifier/seeds.hpp"
#include "certifier/strategy.hpp"
#include "question/causal_monitor.hpp"
#include "question/twin_plant.hpp"

namespace unplait::certifier {
namespace {

constexpr std::size_t states_before_reducing = 2048;
constexpr std::size_t part_for_reducing = 16;

Attempt attempt_at_case(const Causal& asked, std::size_t which, const Hints& hints,
                        cert::Subject& subject) {
  const auto watched = std::make_shared<cert::Subject>(subject.system, subject.means);
  const auto question = std::make_shared<Question>(add_monitor(watched->system, asked, which));
  return [watched, question, inner = attempt_at(*question, hints, *watched)](std::size_t effort) {
    return inner(effort);
  };
}

Attempt attempt_with_monitor(const Causal& asked, const Hints& hints, cert::Subject& subject) {
  return [&, cases = monitor_cases(asked), parts = std::vector<Certificate>{},
          inner = Attempt{}](std::size_t effort) mutable -> std::optional<Claim> {
    while (parts.size() < cases) {
      if (!inner) inner = attempt_at_case(asked, parts.size(), hints, subject);
      std::optional<Claim> claim = inner(effort / cases + 1);
      if (!claim || claim->outcome == Outcome::unknown) return claim;
      if (claim->outcome == Outcome::violated) return refuted(hints);
      parts.push_back(claim->certificate);
      inner = {};
    }
    return certified(Outcome::holds, infer("monitor", {}, parts));
  };
}

Attempt attempt_on_twin(TwinPlant plant, const Hints& hints, cert::Subject& subject) {
  const auto twin = std::make_shared<cert::Subject>(std::move(plant.system), subject.means);
  const auto question = std::make_shared<Question>(std::move(plant.question));
  const auto none = std::make_shared<Hints>();  // the hints are about the model
  return [twin, question, none, &hints,
          inner = attempt_at(*question, *none, *twin)](std::size_t effort) -> std::optional<Claim> {
    std::optional<Claim> claim = inner(effort);
    if (!claim || claim->outcome == Outcome::unknown) return claim;
    if (claim->outcome == Outcome::violated) return refuted(hints);
    return certified(Outcome::holds, infer("twin", {}, {claim->certificate}));
  };
}

}  // namespace

Attempt attempt_at(const Question& question, const Hints& hints, cert::Subject& subject) {
  if (const auto* asked = std::get_if<Ltl>(&question)) return find_ranks(*asked, hints, subject);
  if (const auto* asked = std::get_if<Ctl>(&question)) return find_strategy(*asked, hints, subject);
  if (const auto* asked = std::get_if<Causal>(&question))
    return attempt_with_monitor(*asked, hints, subject);
  if (const auto* asked = std::get_if<Diagnosable>(&question))
    return attempt_on_twin(twin_plant(subject.system, *asked), hints, subject);
  Attempt whole = find_labels(question, hints, subject);
  const auto goal = goal_of(question, subject.system);
  if (!goal) return whole;
  // One set of all states serves every question, so it comes first.
  return [whole, goal, &subject, reduced = Attempt{}](std::size_t effort) mutable {
    std::optional<Claim> claim = whole(effort);
    if (claim || effort < states_before_reducing) return claim;
    if (!reduced) reduced = find_seeds(*goal, subject);
    return reduced(effort / part_for_reducing);
  };
}

Claim certified(Outcome outcome, Certificate certificate) {
  return {.outcome = outcome,
          .evidence = Exhausted{.method = "the reference semantics"},
          .certificate = std::move(certificate)};
}

Claim refuted(const Hints& hints) {
  if (hints.claim && hints.claim->outcome == Outcome::holds)
    throw InternalError{"an answer 'holds' is false in the reference semantics"};
  return Claim::unknown("it is violated, but no run was found that shows it");
}

}  // namespace unplait::certifier
