// Expands definitions where they are used.
#include <fmt/core.h>

#include "lang/plait/grammar.hpp"
#include "lang/plait/lowering.hpp"

namespace unplait::plait {

Term Lowering::expand(Definition& definition, Family* family, const std::vector<Term>& arguments) {
  std::vector<ExprId> key;
  key.reserve(arguments.size());
  for (const Term& given : arguments) key.push_back(given.id);
  if (const auto known = definition.expansions.find(key); known != definition.expansions.end()) {
    if (definition.has_empty_range) ++empty_ranges;
    if (definition.has_empty_range && is_in_property)
      error(definition.syntax->head.span,
            "this has an empty range, so the property would check nothing");
    names.ledger.add_value(known->second.second);
    return known->second.first;
  }
  const Head& head = definition.syntax->head;
  spend(10, head.span);
  if (definition.expanding) {
    error(head.span, fmt::format("'{}' is defined in terms of itself", head.name));
    return {};
  }

  Term result;
  const std::size_t before = empty_ranges;
  const std::size_t used = aims_used_;
  Witnesses witnesses;
  unlisted([&] {
    const auto mark = names.ledger.mark();
    within(definition, family, arguments, [&](SyntaxId body) {
      next_aim_ = aim_;
      result = term(body);
    });
    witnesses = names.ledger.take_operand(mark);
  });
  names.ledger.add_value(witnesses);
  if (empty_ranges > before) definition.has_empty_range = true;
  if (!probe_failed_ && aims_used_ == used) definition.expansions[key] = {result, witnesses};
  return result;
}

void Lowering::try_out(Definition& definition) {
  aim_ = Aim{Aim::Means::trial};
  expand(definition, nullptr, {});
  aim_.reset();
}

bool Lowering::enter_definition(SyntaxId id, const std::function<void(SyntaxId)>& visit) {
  auto [name, written] = split_call(tree(), id);
  if (!is_name(tree()[name]) && (tree()[name].kind != SyntaxNode::Kind::member || is_field(name)))
    return false;
  next_aim_ = Aim{Aim::Means::trial};
  condition(id);  // for its errors
  diagnostics_.throw_if_errors();
  Family* family = frame.family;
  std::vector<Term> arguments = frame.self;
  if (tree()[name].kind == SyntaxNode::Kind::member) {
    arguments.clear();
    family = family_of(tree().children(name)[0], arguments);
    name = tree().children(name)[1];
  } else if (std::ranges::count(frame.bindings, name_of(tree()[name]),
                                &std::pair<std::string, Term>::first) > 0 ||
             (written.empty() && own_state(name))) {
    return false;
  } else if (family != nullptr && !family->members.contains(name_of(tree()[name]))) {
    family = nullptr;
    arguments.clear();
  }
  Symbols& symbols = family != nullptr ? family->members : names.globals;
  const auto found = symbols.find(name_of(tree()[name]));
  auto* definition = found == symbols.end() ? nullptr : std::get_if<Definition>(&found->second);
  if (definition == nullptr || !add_arguments(arguments, definition->domains, name, written))
    return false;
  spend(10, tree()[id].span);
  ++depth_;
  if (depth_ > max_depth / 4)
    fail(
        tree()[id].span,
        fmt::format("definitions in a causal formula are nested more than {} deep", max_depth / 4));
  within(*definition, family, arguments, visit);
  --depth_;
  return true;
}

void Lowering::within(Definition& definition, Family* family, const std::vector<Term>& arguments,
                      const std::function<void(SyntaxId)>& visit) {
  const Head& head = definition.syntax->head;
  const SyntaxTree* outer_tree = std::exchange(tree_, &names.file.tree);
  Frame outer = std::exchange(frame, {family});
  std::vector<SyntaxId> binders;
  if (family != nullptr) binders = family->syntax->head.parameters;
  frame.self.assign(arguments.begin(), arguments.begin() + std::ssize(binders));
  binders.insert(binders.end(), head.parameters.begin(), head.parameters.end());
  for (std::size_t at = 0; at < binders.size(); ++at) {
    frame.bindings.emplace_back(name_of(tree()[tree().children(binders[at])[0]]), arguments[at]);
  }
  definition.expanding = true;
  visit(definition.syntax->body);
  definition.expanding = false;
  frame = std::move(outer);
  tree_ = outer_tree;
}

}  // namespace unplait::plait
