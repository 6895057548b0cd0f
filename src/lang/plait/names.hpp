// What the names of a `.plait` model stand for.
#pragma once

#include <map>
#include <set>

#include "lang/plait/syntax.hpp"
#include "lang/plait/witnesses.hpp"

namespace unplait::plait {

inline constexpr std::size_t max_variables = 2'000'000;
/// On the work of expanding parameters, quantifiers and definitions, beyond the text's own length.
inline constexpr std::size_t max_expansion = 20'000'000;
/// What a copy of a long text counts towards that.
[[nodiscard]] inline std::size_t text_cost(const std::string& text) { return text.size() / 16; }

/// What a value is, as far as mistakes are caught: a number, a Boolean, one enumeration, or one
/// type of any size.
using SortId = Id<struct SortTag>;
inline constexpr SortId number_sort{0};
inline constexpr SortId boolean_sort{1};
inline constexpr SortId error_sort{2};  ///< Fits anywhere, so that one mistake is one message.
inline constexpr SortId list_sort{3};   ///< Only the operations on lists take it.

struct Sort {
  Type type;
  std::map<std::string, Value> literals;
  std::optional<ScalarsetId> scalarset;
};

struct Term {
  ExprId id = Expressions::falsity;
  SortId sort = error_sort;
};

struct Domain {
  Value min = 0;
  Value max = 0;
  SortId sort = error_sort;
  bool finite = true;
  bool is_literal = false;  ///< Its bounds are written as numbers.

  /// Requires a domain that is small enough to count.
  [[nodiscard]] Value size() const { return max - min + 1; }
};

/// A variable for each tuple of arguments, in lexicographic order.
struct Attribute {
  VariableId first;
  std::vector<Domain> domains;
  SortId sort;
  bool array = false;  ///< Its index is checked only at run time, even if it is constant.
  std::optional<Domain> argument;  ///< One more, with infinitely many values.
  bool is_pointer =
      false;  ///< It holds an element of a type of any size, and has one as an argument.
};

struct Definition {
  const DefinitionSyntax* syntax = nullptr;
  std::vector<Domain> domains;
  std::map<std::vector<ExprId>, std::pair<Term, Witnesses>> expansions;
  bool expanding = false;
  bool has_empty_range = false;  ///< A literal one, which no property may use.
};

/// A member of an agent takes the agent's arguments before its own.
using Symbol = std::variant<Term, Attribute, Definition>;
using Symbols = std::map<std::string, Symbol>;

/// The agents of one declaration, one for each tuple of arguments.
struct Family {
  const AgentSyntax* syntax = nullptr;
  std::vector<Domain> domains;
  AgentId first;
  std::optional<Attribute> location;
  Symbols members;
};

struct Names {
  explicit Names(FileSyntax syntax);

  /// Enumerations with the same literals in the same order are one sort.
  SortId enumeration(const std::vector<std::string>& spellings);
  [[nodiscard]] Type type_of(const Domain& domain) const;
  /// How many of the values, or of the domains, are of each type of any size.
  template <class Sorted>
  [[nodiscard]] Count elements_among(const std::vector<Sorted>& all) const {
    Count count;
    for (const Sorted& one : all) {
      if (const auto type = sorts[one.sort].scalarset) count = count + Count{*type};
    }
    return count;
  }

  FileSyntax file;
  Table<SortId, Sort> sorts;
  std::map<std::vector<std::string>, SortId> enumerations;
  std::map<std::string, std::set<SortId>> literals;  ///< Of types; states are not among them.
  std::map<std::string, Domain> types;
  Symbols globals;
  std::map<std::string, std::pair<TriggerId, std::vector<Domain>>> events;
  std::map<VariableId, Domain> cells;  ///< Of each attribute's functions or lists, by the first.
  /// Those that are not expanded, by their declaration and the arguments of the agent that owns
  /// them.
  std::map<std::pair<SyntaxId, std::vector<ExprId>>, VariableId> parameters;
  std::map<std::string, Family> families;
  std::size_t budget = 0;  ///< What is left of `max_expansion`.

  Symmetry symmetry;
  bool has_elsewhere = false;  ///< A pointer has that value too, after its type's own.
  WitnessLedger ledger;
  ModelWitnesses witnesses;
  std::map<ExprId, Witnesses> conditions;  ///< Those of the properties and the questions.
};

}  // namespace unplait::plait
