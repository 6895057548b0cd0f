#include "command/size_proofs.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "check/proofs.hpp"
#include "engine/deduce/generalisation.hpp"
#include "lang/plait/sizes.hpp"
#include "report/narrator.hpp"
#include "requirements/survey.hpp"

namespace unplait {
namespace {

constexpr Value largest_size_of_a_breaking_step = 4;

std::vector<Question> posed_findings(Workspace& workspace,
                                     const Table<PropertyId, Property>& declared,
                                     bool ignore_events, Context& context) {
  const auto concern =
      std::get<NoFinding>(workspace.task.properties[PropertyId{0}].question).concern;
  const requirements::Survey survey{
      workspace.task.system, declared, {concern}, ignore_events, context};
  std::vector<Question> questions;
  for (const requirements::Finding& finding : survey.findings()) {
    if (is_note(finding.kind) || finding.restricted) continue;
    if (!finding.question) throw Obstacle{"no invariant can settle " + finding.name};
    questions.emplace_back(*finding.question);
  }
  return questions;
}

/// The model's conditions, and the question's, as far as a proof can use them.
std::vector<plait::DeclaredCondition> own_conditions(const EverySize& asked, Context& context) {
  const Sizes sizes(asked.types.scalarsets.size(), 2);
  const Instance plain{asked, sizes, {}, context};
  auto all = plait::declared_conditions(*plain.workspace.scope, plain.workspace.sources);
  if (asked.query.kind == Query::Kind::invariant)
    all.push_back({"the invariant", asked.query.text});
  std::erase_if(all, [&](const plait::DeclaredCondition& one) {
    try {
      std::ignore = Instance{asked, sizes, {&one.text, 1}, context}.bound();
      return false;
    } catch (const Obstacle&) {
      return true;
    }
  });
  return all;
}

std::vector<std::string> texts_of(const std::vector<plait::DeclaredCondition>& conditions) {
  std::vector<std::string> texts;
  std::ranges::transform(conditions, std::back_inserter(texts), &plait::DeclaredCondition::text);
  return texts;
}

}  // namespace

EverySize every_size(const Query& query, const std::vector<Query>& company, const Request& request,
                     Session& session) {
  EverySize asked{read_options(request, {}), *session.task.system.symmetry, query, company};
  asked.options.saved_settings = session.settings();
  asked.options.settings.clear();
  asked.options.purpose = Purpose::check;
  if (!asked.options.model_text)
    asked.options.model_text =
        session.sources.text(read_file_once(request.model, session.sources, session.diagnostics));
  asked.findings = [&session, ignores = query.ignore_events](Workspace& workspace,
                                                             const auto& declared) {
    return posed_findings(workspace, declared, ignores, session.context);
  };
  return asked;
}

Verdict SizesChecker::check(const EverySize& asked, std::vector<std::string> lemmas,
                            std::vector<std::string> remarks, Context& context,
                            std::string& queries) {
  std::string written;
  cert::Means means{context, UINT64_MAX,
                    [&, refutes = own_solver(context)](const std::string& script) {
                      written += "(push 1)\n" + script + "(pop 1)\n";
                      return refutes(script);
                    }};
  verify_for_every_size(asked, lemmas, means);
  queries += written;
  Claim claim = Claim::holds(Proof{.invariant = std::move(lemmas), .is_for_every_size = true});
  claim.remarks = std::move(remarks);
  return {std::move(claim), Assurance::certified};
}

std::optional<std::vector<std::string>> find_lemmas(const EverySize& asked, Value size,
                                                    Context& context) {
  const std::vector<std::string> own = texts_of(own_conditions(asked, context));
  Instance instance{asked, Sizes(asked.types.scalarsets.size(), size), own, context};
  const std::vector<Goal> goals = instance.goals(asked);
  const auto found =
      deduce::generalise(instance.workspace.task.system, goals, instance.lemmas, context);
  if (!found) return std::nullopt;
  std::vector<std::string> lemmas;
  for (const std::size_t at : found->given) lemmas.push_back(own[at]);
  lemmas.insert(lemmas.end(), found->found.begin(), found->found.end());
  return lemmas;
}

std::optional<std::string> why_not_inductive(const EverySize& asked, bool needs_lemma,
                                             Context& context) try {
  auto own = own_conditions(asked, context);
  std::erase_if(own, [&](const plait::DeclaredCondition& one) {
    return !one.is_lemma && one.name != asked.query.text && one.text != asked.query.text;
  });
  if (needs_lemma && std::ranges::none_of(own, &plait::DeclaredCondition::is_lemma))
    return std::nullopt;
  const Sizes most(asked.types.scalarsets.size(), largest_size_of_a_breaking_step);
  for (const Sizes& sizes : own.empty() ? std::vector<Sizes>{} : sizes_up_to(asked.types, most)) {
    const Instance instance{asked, sizes, texts_of(own), context, false};
    const System& system = instance.workspace.task.system;
    const auto found = deduce::find_breaking_step(system, instance.lemmas, context);
    if (!found) continue;
    return fmt::format(
        "as written, '{}' is not inductive: with {}, {} breaks it from the state {}",
        own[found->broken].name, join(size_settings(asked.types, sizes), " and "),
        display_name(system.actions[found->step.action]),
        join(Narrator{system, instance.workspace.sources}.state(found->before), ", "));
  }
  return std::nullopt;
} catch (const Obstacle&) {
  return std::nullopt;
}

}  // namespace unplait
