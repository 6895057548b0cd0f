// The Boolean labels of a HOA file, as unions of cubes.
#pragma once

#include <map>

#include "model/temporal.hpp"
#include "syntax/expression_parser.hpp"
#include "syntax/guarded_automaton.hpp"

namespace unplait::hoa {

using Label = Cubes;

class Labels {
public:
  explicit Labels(TokenCursor& tokens) : tokens_{tokens} {}

  /// Reads `@name label`.
  void read_alias();
  /// Reads `[label]` over that many propositions, if one comes next.
  std::optional<Label> read_bracketed(std::size_t propositions);

private:
  SyntaxId parse();
  const Label& cubes(SyntaxId id, bool positive, std::size_t depth);
  Label leaf(const SyntaxNode& node, bool positive, std::size_t depth);

  TokenCursor& tokens_;
  SyntaxTree tree_;
  std::size_t propositions_ = 0;
  std::size_t work_ = 0;
  std::map<std::string_view, SyntaxId> aliases_;
  std::map<std::pair<SyntaxId, bool>, Label> known_;
};

}  // namespace unplait::hoa
