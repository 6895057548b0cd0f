#include "lang/hoa/labels.hpp"

#include <fmt/core.h>

namespace unplait::hoa {
namespace {

/// Of the cubes that are formed for all labels together.
constexpr std::size_t max_work = 5'000'000;

}  // namespace

void Labels::read_alias() {
  if (!tokens_.peek().text.starts_with('@')) tokens_.fail_expected("a name that starts with '@'");
  const Token& name = tokens_.take();
  if (!aliases_.emplace(name.text, parse()).second) {
    tokens_.diagnostics().fail(name.span, "this alias is defined twice");
  }
}

std::optional<Label> Labels::read_bracketed(std::size_t propositions) {
  if (!tokens_.accept("[")) return std::nullopt;
  propositions_ = propositions;
  const SyntaxId root = parse();
  tokens_.expect("]");
  return cubes(root, true, 0);
}

SyntaxId Labels::parse() {
  using enum Grammar::Level::Form;
  static const Grammar grammar{.levels = {{left, {"|"}}, {left, {"&"}}, {prefix, {"!"}}}};
  return ExpressionParser{grammar, tokens_, tree_}.parse();
}

const Label& Labels::cubes(SyntaxId id, bool positive, std::size_t depth) {
  if (const auto known = known_.find({id, positive}); known != known_.end()) return known->second;
  const SyntaxNode& node = tree_[id];
  if (depth > 2 * ExpressionParser::max_depth) {
    tokens_.diagnostics().fail(node.span, "these aliases are circular, or nested too deeply");
  }
  const auto spend = [&](std::size_t count) {
    work_ += count;
    if (work_ > max_work) tokens_.diagnostics().fail(node.span, "the labels are too large");
  };
  Label result;
  if (node.kind == SyntaxNode::Kind::prefix) {
    result = cubes(tree_.children(id)[0], !positive, depth + 1);
  } else if (node.kind == SyntaxNode::Kind::infix) {
    const bool conjunction = (node.text == "&") == positive;
    result.resize(conjunction ? 1 : 0);
    for (const SyntaxId child : tree_.children(id)) {
      const Label& part = cubes(child, positive, depth + 1);
      spend(part.size() * (conjunction ? result.size() : 1));
      if (conjunction) result = product(result, part);
      if (!conjunction) result.insert(result.end(), part.begin(), part.end());
    }
  } else {
    result = leaf(node, positive, depth);
  }
  spend(result.size());
  return known_[{id, positive}] = std::move(result);
}

Label Labels::leaf(const SyntaxNode& node, bool positive, std::size_t depth) {
  Diagnostics& diagnostics = tokens_.diagnostics();
  if (node.text == "t" || node.text == "f") return Label((node.text == "t") == positive ? 1 : 0);
  if (const auto alias = aliases_.find(node.text); alias != aliases_.end()) {
    return cubes(alias->second, positive, depth + 1);
  }
  if (node.kind != SyntaxNode::Kind::number) {
    diagnostics.fail(node.span, "expected a proposition's number, a defined alias, 't' or 'f'");
  }
  const Value number = number_value(node.text, node.span, diagnostics);
  if (std::cmp_greater_equal(number, propositions_)) {
    diagnostics.fail(node.span, fmt::format("'AP:' has no proposition {}", number));
  }
  const Letter bit = Letter{1} << number;
  return {{.positive = positive ? bit : 0, .negative = positive ? 0 : bit}};
}

}  // namespace unplait::hoa
