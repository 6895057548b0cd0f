#include "transform/simplification.hpp"

#include <algorithm>
#include <set>

#include "ltl/bad_runs.hpp"
#include "model/ctl_builder.hpp"
#include "transform/ctl_folding.hpp"

namespace unplait {
namespace {

std::vector<ExprId> parts_of_condition(ExprId id, const Expressions& expressions) {
  const Op op = expressions[id].op;
  if (op != Op::all && op != Op::any && op != Op::logical_not) return {};
  return {expressions.operands(id).begin(), expressions.operands(id).end()};
}

ExprId with_constants(ExprId id, const std::map<ExprId, bool>& constants, Expressions& expressions,
                      std::map<ExprId, ExprId>& done) {
  if (const auto known = constants.find(id); known != constants.end())
    return known->second ? Expressions::truth : Expressions::falsity;
  if (const auto known = done.find(id); known != done.end()) return known->second;
  std::vector<ExprId> parts = parts_of_condition(id, expressions);
  for (ExprId& part : parts) part = with_constants(part, constants, expressions, done);
  return done[id] = parts.empty() ? id : expressions.with_operands(id, parts);
}

/// The rule `given`, without its last part. It visits the condition as `with_constants` does.
void write_constants(ExprId id, const std::map<ExprId, bool>& constants,
                     const std::map<ExprId, Certificate>& reasons, const Expressions& expressions,
                     std::set<ExprId>& seen, Inference& given) {
  if (!seen.insert(id).second) return;
  if (const auto known = constants.find(id); known != constants.end()) {
    given.numbers.push_back(known->second ? 1 : 0);
    given.parts.push_back(reasons.contains(id) ? reasons.at(id) : nullptr);
    return;
  }
  given.numbers.push_back(2);
  for (const ExprId part : parts_of_condition(id, expressions))
    write_constants(part, constants, reasons, expressions, seen, given);
}

Certificate lifted_certificate(const Question& question, const Certificate& inner,
                               const std::map<ExprId, bool>& constants,
                               const std::map<ExprId, Certificate>& reasons,
                               const Expressions& expressions) {
  const Traits traits = traits_of(question);
  if (traits.atoms.empty() || is_one_of<UpperBound>(question))
    return is_one_of<Ltl, Ctl>(question) ? nullptr : inner;
  if (!inner || !is_one_of<Invariant, Reachable>(question) ||
      expressions[*traits.atoms[0]].can_fail)
    return nullptr;
  Inference given;
  std::set<ExprId> seen;
  write_constants(*traits.atoms[0], constants, reasons, expressions, seen, given);
  if (given.parts.empty()) return inner;
  given.parts.push_back(inner);
  return infer("given", std::move(given.numbers), std::move(given.parts));
}

void simplify(Question& question, const std::map<ExprId, bool>& constants, System& system,
              Context& context) {
  if (std::holds_alternative<UpperBound>(question)) return;
  std::map<ExprId, ExprId> done;
  for (ExprId* atom : atoms_of(question))
    *atom = with_constants(*atom, constants, system.expressions, done);
  if (const auto* formula = std::get_if<Ctl>(&question)) {
    // The rules hold of all paths, and not of the fair ones.
    if (formula->fairness == Fairness::none) question = plainest(*formula, system);
  } else if (const auto* property = std::get_if<Ltl>(&question)) {
    const std::vector<ExprId> read = bad_runs(*property, context).atoms;
    for (ExprId* atom : atoms_of(question)) {
      if (*atom != Expressions::truth && std::ranges::count(read, *atom) == 0)
        *atom = Expressions::falsity;
    }
  }
}

/// Whether a run that shows the answer for the simpler formula shows it for this one. With
/// inner temporal operators, folding may have put another one outermost.
bool keeps_its_path(const Ctl& formula, const Ctl& simpler, bool holds) {
  if (simpler.nodes.size() == formula.nodes.size()) return true;  // nothing was folded
  const auto path = path_shown_by(formula, holds);
  const auto is_flat = [&](FormulaId id) {
    const Ctl::Node& node = formula.nodes[id];
    return (node.kind == Ctl::Kind::negation ? formula.nodes[node.operands[0]] : node).kind ==
           Ctl::Kind::atom;
  };
  return path && is_flat(path->meanwhile) && is_flat(path->target);
}

}  // namespace

std::vector<ExprId> conditions_in(Question question, const Expressions& expressions) {
  if (std::holds_alternative<UpperBound>(question)) return {};
  std::set<ExprId> seen;
  std::vector<ExprId> found;
  const auto add = [&](ExprId id) {
    if (seen.insert(id).second) found.push_back(id);
  };
  for (const ExprId* atom : atoms_of(question)) add(*atom);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
  for (std::size_t at = 0; at < found.size(); ++at)
    std::ranges::for_each(parts_of_condition(found[at], expressions), add);
  return found;
}

Variant simplified(const Task& task, std::span<const PropertyId> batch,
                   const std::map<ExprId, bool>& constants, Context& context,
                   const std::map<ExprId, Certificate>& reasons) {
  Variant variant{task};
  variant.task.net.view = task.net.view;
  for (const PropertyId id : batch) {
    try {
      simplify(variant.task.properties[id].question, constants, variant.task.system, context);
    } catch (const Obstacle&) {
      variant.task.properties[id] = task.properties[id];
    }
  }
  variant.lift = [&task, constants, reasons, simpler = variant.task.properties](
                     PropertyId id, Claim claim, Context&) {
    const auto* folded = std::get_if<Ctl>(&simpler[id].question);
    const auto* formula = std::get_if<Ctl>(&task.properties[id].question);
    if (formula != nullptr && std::holds_alternative<Trace>(claim.evidence) &&
        !keeps_its_path(*formula, folded != nullptr ? *folded : Ctl{},
                        claim.outcome == Outcome::holds))
      claim.evidence = Exhausted{.method = "a run that decides a simpler formula"};
    claim.certificate = lifted_certificate(task.properties[id].question, claim.certificate,
                                           constants, reasons, task.system.expressions);
    return claim;
  };
  return variant;
}

}  // namespace unplait
