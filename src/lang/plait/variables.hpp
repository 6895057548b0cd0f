// Declares variables: one for each tuple of arguments, member of a set and place in a list.
#pragma once

#include <fmt/core.h>

#include <unordered_set>

#include "lang/plait/lists.hpp"

namespace unplait::plait {

/// Each variable and each agent has its own copy of a type's literals.
[[nodiscard]] std::size_t cost_of(const Type& type);

/// Refuses a declaration with no instance, or with too many beside those `before` it.
void check_size(Lowering& lowering, const std::vector<Domain>& domains, std::size_t before,
                const Head& head);

template <class Map, class Meaning>
bool define(Lowering& lowering, Map& table, const Head& head, Meaning meaning) {
  const bool fresh = table.emplace(head.name, std::move(meaning)).second;
  if (!fresh) lowering.error(head.span, fmt::format("'{}' is declared twice", head.name));
  return fresh;
}

/// A member of the family, or else a global.
void define_symbol(Lowering& lowering, Family* family, const Head& head, Symbol symbol);

class VariableDeclarer {
public:
  explicit VariableDeclarer(Lowering& lowering);

  void declare(const VariableSyntax& syntax, Family* family);
  void add_locations(Family& family);

private:
  std::vector<Domain> domains(const Family* family, const Head& head);
  void add_family(const Attribute& attribute, const Family* agent, const std::string& member);
  void count_witnesses(const Attribute& attribute, const Domain& values, Role role, Span span);
  Attribute reserve(std::vector<Domain> domains, SortId sort, const Head& head);
  VariableId add(Variable variable);
  void for_each_instance(
      const Head& head, std::span<const Domain> domains, Family* family,
      const std::function<void(const std::string&, std::optional<AgentId>)>& visit);
  Attribute reserve_collection(std::vector<Domain> outer, const Domain& last, SortId sort,
                               const Head& head);
  void add_set(const VariableSyntax& syntax, const Head& head, SortId sort, Family* family);
  void add_bounded_list(const VariableSyntax& syntax, const Head& head, const Domain& items,
                        Family* family);
  void count_list_witnesses(const Attribute& cells, Span span);
  void note_growth(const std::vector<ListStart>& lists, const Domain& items, const Head& head);
  void add_attribute(const VariableSyntax& syntax, Head head, const Domain& domain, bool is_list,
                     Family* family);

  Lowering& lowering_;
  Names& names_;
  System& system_;
  std::unordered_set<std::string> taken_;
  bool has_scalarsets_;
};

}  // namespace unplait::plait
