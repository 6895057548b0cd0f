#include "lang/plait/reader.hpp"

#include <fmt/core.h>

#include "lang/plait/actions.hpp"
#include "lang/plait/classes.hpp"
#include "lang/plait/conditions.hpp"
#include "lang/plait/culprits.hpp"
#include "lang/plait/declarations.hpp"
#include "lang/plait/grammar.hpp"
#include "lang/plait/lost_inputs.hpp"
#include "lang/plait/parser.hpp"
#include "lang/plait/patterns.hpp"
#include "lang/plait/properties.hpp"
#include "lang/plait/sends.hpp"
#include "lang/plait/sizes.hpp"
#include "lang/plait/skipped_names.hpp"
#include "lang/plait/writes.hpp"
#include "model/inputs.hpp"

namespace unplait {
namespace plait {
namespace {

constexpr std::size_t input_value_cost = 15;
/// Enough that no model is refused for what it spells out in full.
constexpr std::size_t budget_per_byte = 16;

class PlaitScope : public Scope {
public:
  explicit PlaitScope(FileSyntax file) : names{std::move(file)} {}

  [[nodiscard]] Lexicon lexicon() const override { return plait::lexicon(); }
  [[nodiscard]] Grammar grammar() const override { return plait::grammar(); }

  ExprId condition(const SyntaxTree& tree, SyntaxId id, System& system,
                   Diagnostics& diagnostics) override {
    Lowering lowering = for_question(tree, system, diagnostics);
    const auto mark = names.ledger.mark();
    const auto aim = std::exchange(next_aim, std::nullopt);
    const ExprId result = names.reads_classes ? lower_class(id, lowering)
                          : aim               ? lowering.sought(id, *aim)
                                              : lowering.condition(id);
    if (!names.reads_classes) keep_witnesses(result, mark, names);
    finish_question(id, lowering);
    return result;
  }

  Formula formula(const SyntaxTree& tree, SyntaxId id, System& system,
                  Diagnostics& diagnostics) override {
    Lowering lowering = for_question(tree, system, diagnostics);
    Formula result = lower_formula(id, lowering);
    finish_question(id, lowering);
    return result;
  }

  Causal causal(const SyntaxTree& tree, SyntaxId id, System& system,
                Diagnostics& diagnostics) override {
    Lowering lowering = for_question(tree, system, diagnostics);
    Causal result = causal_of(id, Fairness::none, lowering);
    finish_question(id, lowering);
    return result;
  }

  Names names;
  std::optional<Aim> next_aim;

private:
  Lowering for_question(const SyntaxTree& tree, System& system, Diagnostics& diagnostics) {
    names.budget = max_expansion;
    Lowering lowering{tree, names, system, diagnostics};
    lowering.is_in_property = true;
    // A proof for every size must not depend on which element is which.
    lowering.names_elements = !names.has_elsewhere;
    return lowering;
  }

  static void finish_question(SyntaxId id, Lowering& lowering) {
    resolve_skipped_names(id, lowering);
    refuse_idle_patterns(lowering);
  }
};

/// In order, so that a long chain of definitions needs no deep recursion.
void expand_plain_definitions(Lowering& lowering) {
  for (const auto* syntax : lowering.names.file.all<DefinitionSyntax>()) {
    if (!syntax->head.parameters.empty()) continue;
    lowering.try_out(std::get<Definition>(lowering.names.globals.at(syntax->head.name)));
  }
}

void add_input_changes(const std::set<VariableId>& driven, Lowering& lowering) {
  System& system = lowering.system;
  std::vector<VariableId> inputs;
  for (const VariableId id : free_inputs(system)) {
    Variable& input = system.variables[id];
    if (driven.contains(id)) {
      input.role = Role::data;  // each action that would change it is ruled out
      continue;
    }
    const auto width =
        static_cast<std::size_t>(input.type.max) - static_cast<std::size_t>(input.type.min);
    if (!input.type.finite() || width >= max_input_values) {
      lowering.fail(input.span, fmt::format("an input has at most {} values", max_input_values));
    }
    lowering.spend(input_value_cost * (width + 1), input.span);
    system.actions.add(input_change(id, system));
    inputs.push_back(id);
  }
  const std::size_t single = system.actions.size();
  add_joint_changes(inputs, system.constraint, system);
  if (system.actions.size() > single)
    lowering.names.witnesses.step = Count::unbounded(system.variables[inputs[0]].span,
                                                     "any number of inputs may change at once");
}

const Names& names_of(const Scope& scope) { return dynamic_cast<const PlaitScope&>(scope).names; }

}  // namespace

const Names* names_in_scope(const Scope& scope) {
  const auto* own = dynamic_cast<const PlaitScope*>(&scope);
  return own != nullptr ? &own->names : nullptr;
}

const ModelWitnesses& witnesses_of(const Scope& scope) { return names_of(scope).witnesses; }

Witnesses witnesses_of(ExprId condition, const Scope& scope) {
  const auto& known = names_of(scope).conditions;
  if (const auto found = known.find(condition); found != known.end()) return found->second;
  const Count unknown = Count::unbounded({}, "the condition is not the model's own");
  return {unknown, unknown};
}

std::vector<DeclaredCondition> declared_conditions(const Scope& scope, const Sources& sources) {
  const FileSyntax& file = names_of(scope).file;
  const auto text_of = [&](SyntaxId id) {
    const Span span = file.tree[id].span;
    return std::string{sources.text(span.file).substr(span.offset, span.length)};
  };
  std::vector<DeclaredCondition> all;
  for (const auto* syntax : file.all<PropertySyntax>()) {
    const bool is_lemma = syntax->kind == PropertySyntax::Kind::lemma;
    if (!is_lemma && syntax->kind != PropertySyntax::Kind::safety) continue;
    std::string text;
    for (const SyntaxId binder : syntax->head.parameters)
      text += "forall " + text_of(binder) + ". ";
    all.push_back({syntax->head.name, text + text_of(syntax->formula), is_lemma});
  }
  return all;
}

}  // namespace plait

namespace {

Model read_with_bounds(FileId file, const Sources& sources, Diagnostics& diagnostics,
                       std::span<const FileId> settings, std::span<const FileId> saved,
                       bool has_elsewhere, std::map<std::uint32_t, Value> bounds) try {
  auto scope = std::make_unique<plait::PlaitScope>(plait::parse(file, sources, diagnostics));
  plait::Names& names = scope->names;
  names.budget = plait::max_expansion + plait::budget_per_byte * sources.text(file).size();
  names.has_elsewhere = has_elsewhere;
  names.inferred_bounds = std::move(bounds);
  std::vector<plait::ConstantSyntax> overrides;
  for (const FileId setting : saved) {
    auto constant = plait::parse_setting(setting, sources, names.file.tree, diagnostics);
    const auto is_it = [&](const auto* own) { return own->head.name == constant.head.name; };
    if (std::ranges::any_of(names.file.all<plait::ConstantSyntax>(), is_it) ||
        std::ranges::any_of(names.file.all<plait::TypeSyntax>(), is_it)) {
      overrides.push_back(std::move(constant));
    } else {
      diagnostics.warning(constant.head.span, "the model has no such constant");
    }
  }
  for (const FileId setting : settings) {
    overrides.push_back(plait::parse_setting(setting, sources, names.file.tree, diagnostics));
  }

  Task task{.system = {.name = names.file.name}};
  plait::Lowering lowering{names.file.tree, names, task.system, diagnostics};
  declare(lowering, overrides);
  diagnostics.throw_if_errors();
  check_sends(lowering);
  resolve_owners(lowering);
  plait::expand_plain_definitions(lowering);
  const std::set<VariableId> driven = add_actions(lowering);
  add_conditions(lowering);
  task.properties = lower_properties(lowering);
  resolve_skipped_names(lowering);
  refuse_idle_patterns(lowering);
  diagnostics.throw_if_errors();
  plait::check_writes(task.system, diagnostics);
  plait::add_input_changes(driven, lowering);
  plait::warn_of_lost_input_values(task.system, diagnostics);
  if (!names.symmetry.scalarsets.empty())
    task.system.symmetry = std::make_shared<const Symmetry>(names.symmetry);
  return {std::move(task), std::move(scope)};
} catch (const TooDeep& obstacle) {
  diagnostics.fail({file}, obstacle.what());
}

}  // namespace

Span test_of_a_controllable_action(const Scope& scope) {
  const auto* own = dynamic_cast<const plait::PlaitScope*>(&scope);
  return own != nullptr ? own->names.asks_if_allowed : Span{};
}

bool has_inferred_bounds(const Scope& scope) {
  const auto* own = dynamic_cast<const plait::PlaitScope*>(&scope);
  return own != nullptr && !own->names.inferred_bounds.empty();
}

void look_for(bool truth, Scope& scope) {
  if (auto* own = dynamic_cast<plait::PlaitScope*>(&scope))
    own->next_aim = truth ? plait::Aim::to_reach() : plait::Aim::to_break();
}

void admit_classes(Scope& scope) {
  if (auto* own = dynamic_cast<plait::PlaitScope*>(&scope)) own->names.reads_classes = true;
}

std::string as_written_in(const Scope& scope, const std::string& name) {
  const auto* own = dynamic_cast<const plait::PlaitScope*>(&scope);
  return own != nullptr ? with_quotes(name, own->names) : name;
}

Model read_plait(FileId file, const Sources& sources, Diagnostics& diagnostics,
                 std::span<const FileId> settings, std::span<const FileId> saved,
                 bool has_elsewhere, bool infers_bounds) {
  Model model = read_with_bounds(file, sources, diagnostics, settings, saved, has_elsewhere, {});
  // If the guards bound every list, the same model is also one of plain variables.
  std::map<std::uint32_t, Value> bounds;
  bool has_growth = false;
  for (const auto& [first, growth] : plait::names_of(*model.scope).growth) {
    if (!growth.longest) return model;
    bounds.emplace(growth.place, *growth.longest);
    has_growth = has_growth || growth.is_added_to;
  }
  if (!infers_bounds || !has_growth || model.task.system.requirements.are_stated()) return model;
  try {
    Diagnostics repeated;
    Model plain = read_with_bounds(file, sources, repeated, settings, saved, has_elsewhere,
                                   std::move(bounds));
    return is_specification(plain.task.system) ? std::move(model) : std::move(plain);
  } catch (const BadInput&) {
    return model;  // it is too large that way, or does what only lists without a bound allow
  }
}

}  // namespace unplait
