// What a proof for every size needs to know of a `.plait` model; see witnesses.hpp.
#pragma once

#include "lang/plait/witnesses.hpp"
#include "syntax/scope.hpp"

namespace unplait::plait {

/// A declared `safety` condition or `lemma`, as it would be written on the command line.
struct DeclaredCondition {
  std::string name;
  std::string text;
  bool is_lemma = false;
};

/// These require the scope of a `.plait` model.
[[nodiscard]] const ModelWitnesses& witnesses_of(const Scope& scope);
/// Of a declared condition, or one that the scope has read.
[[nodiscard]] Witnesses witnesses_of(ExprId condition, const Scope& scope);
[[nodiscard]] std::vector<DeclaredCondition> declared_conditions(const Scope& scope,
                                                                 const Sources& sources);

}  // namespace unplait::plait
