#include "lang/plait/declarations.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "lang/plait/bounded_lists.hpp"
#include "lang/plait/expression_writer.hpp"
#include "lang/plait/grammar.hpp"
#include "lang/plait/lists.hpp"
#include "syntax/spelling.hpp"

namespace unplait::plait {
namespace {

constexpr std::size_t variable_cost = 5;

/// Each variable and each agent has its own copy of a type's literals.
std::size_t cost_of(const Type& type) {
  std::size_t cost = 0;
  for (const std::string& literal : type.literals) cost += 3 + text_cost(literal);
  return cost;
}

class Declarer {
public:
  Declarer(Lowering& lowering, std::span<const ConstantSyntax> settings)
      : lowering_{lowering}, names_{lowering.names}, system_{lowering.system} {
    std::vector<std::string_view> constants;
    for (const auto* constant : names_.file.all<ConstantSyntax>()) {
      constants.emplace_back(constant->head.name);
    }
    for (const auto* type : names_.file.all<TypeSyntax>()) {
      if (type->type) continue;
      constants.emplace_back(type->head.name);
      has_scalarsets_ = true;
    }
    for (const ConstantSyntax& setting : settings) {
      if (std::ranges::count(constants, setting.head.name) == 0) {
        lowering.error(setting.head.span, unknown_name("constant", setting.head.name, constants));
      }
      settings_[setting.head.name] = setting.value;
    }
  }

  void operator()(const ConstantSyntax& syntax) {
    const SortId sort = lowering_.term(syntax.value).sort;
    if (names_.sorts[sort].members)
      lowering_.fail(syntax.head.span, "a constant cannot be a set; name it with 'def'");
    const auto setting = settings_.find(syntax.head.name);
    Domain domain = names_.types.at("int");
    if (sort != number_sort) domain = {0, names_.sorts[sort].type.max, sort};
    const Value value =
        lowering_.constant(setting == settings_.end() ? syntax.value : setting->second, domain);
    define(names_.globals, syntax.head, Term{system_.expressions.constant(value), sort});
  }

  void operator()(const TypeSyntax& syntax) {
    define(names_.types, syntax.head,
           syntax.type ? lowering_.type(*syntax.type) : scalarset(syntax.head));
  }

  void operator()(const DefinitionSyntax& syntax, Family* family = nullptr) {
    std::vector<Domain> all = family != nullptr ? family->domains : std::vector<Domain>{};
    for (const SyntaxId id : syntax.head.parameters) all.push_back(lowering_.passed_domain(id));
    define_symbol(family, syntax.head, Definition{&syntax, std::move(all)});
  }

  void operator()(const VariableSyntax& syntax, Family* family = nullptr) {
    const bool is_list = syntax.type && is_form(lowering_.tree()[*syntax.type], "list");
    const Domain domain =
        !syntax.type
            ? names_.types.at("nat")
            : lowering_.type(is_list ? lowering_.tree().children(*syntax.type)[0] : *syntax.type);
    if (domain.max < domain.min) {
      lowering_.fail(lowering_.tree()[*syntax.type].span, "a variable's type cannot be empty");
    }
    if (is_list ? syntax.initial.has_value() : syntax.items.has_value()) {
      lowering_.fail(syntax.heads[0].span,
                     "a list, and only a list, starts as [...] with its items");
    }
    const bool is_set = names_.sorts[domain.sort].members.has_value();
    if (is_list && is_set)
      lowering_.fail(lowering_.tree()[*syntax.type].span, "the items of a list cannot be sets");
    for (const Head& head : syntax.heads) {
      if (is_set) {
        add_set(syntax, head, domain.sort, family);
      } else if (is_list && (lowering_.tree().children(*syntax.type).size() > 1 ||
                             names_.inferred_bounds.contains(head.span.offset))) {
        add_bounded_list(syntax, head, domain, family);
      } else {
        add_attribute(syntax, head, domain, is_list, family);
      }
    }
  }

  void operator()(const EventSyntax& syntax) {
    for (const Head& head : syntax.heads) {
      Trigger trigger{head.name};
      std::vector<Domain> domains;
      for (const SyntaxId id : head.parameters) {
        const Domain& domain = domains.emplace_back(lowering_.open_domain(id));
        trigger.parameters.push_back({names_.type_of(domain)});
        if (domain.finite) continue;
        const bool named = is_form(lowering_.tree()[id], ":");
        const std::string caption =
            named ? name_of(lowering_.tree()[lowering_.tree().children(id)[0]])
                  : fmt::format("{}_{}", head.name, domains.size());
        trigger.parameters.back().variable =
            system_.expressions[lowering_.parameter(id, caption, domain).id].variable();
      }
      names_.witnesses.subject = names_.witnesses.subject | names_.elements_among(domains);
      define(names_.events, head,
             std::pair{system_.requirements.triggers.add(std::move(trigger)), std::move(domains)});
    }
  }

  void operator()(const ArraySyntax& syntax) {
    const Term from = lowering_.target(syntax.first);
    const Term to = lowering_.target(syntax.last);
    lowering_.diagnostics().throw_if_errors();
    const Expr first = system_.expressions[from.id];
    const Expr last = system_.expressions[to.id];
    bool is_run = first.op == Op::variable && last.op == Op::variable && first.value <= last.value;
    for (auto at = first.variable().index(); is_run && at < last.variable().index(); ++at) {
      lowering_.spend(1, syntax.head.span);
      const Variable& member = system_.variables[VariableId{at}];
      is_run = member.type == system_.variables[last.variable()].type && !member.is_function &&
               member.role != Role::parameter;
    }
    for (const VariableFamily& family : names_.symmetry.families) {
      const auto is_open = [](const auto& subscript) { return subscript.scalarset.has_value(); };
      if (is_run && first.variable() <= family.first && family.first <= last.variable() &&
          (family.holds || std::ranges::any_of(family.subscripts, is_open)))
        lowering_.fail(syntax.head.span,
                       "an array cannot have the variables of a type of any size");
    }
    if (!is_run) lowering_.fail(syntax.head.span, "an array is a run of variables of one type");
    define(
        names_.globals, syntax.head,
        Attribute{first.variable(), {{0, last.value - first.value, number_sort}}, from.sort, true});
  }

  void operator()(const AgentSyntax& syntax) {
    const Head& head = syntax.head;
    Family declared{&syntax, lowering_.domains(head), AgentId{system_.agents.size()}};
    if (!define(names_.families, head, std::move(declared))) return;
    Family& family = names_.families.at(head.name);
    check_size(family.domains, system_.agents.size(), head);
    lowering_.for_each(head, family.domains, [&](const std::vector<Term>& arguments) {
      Agent agent{
          .name = lowering_.spell(head.name, arguments), .span = head.span, .family = head.name};
      for (std::size_t at = 0; at < arguments.size(); ++at) {
        lowering_.spend(cost_of(names_.sorts[family.domains[at].sort].type), head.span);
        agent.arguments.emplace_back(names_.type_of(family.domains[at]),
                                     system_.expressions[arguments[at].id].value);
      }
      lowering_.spend(2 * text_cost(agent.name), head.span);
      system_.agents.add(std::move(agent));
    });
    if (!syntax.body.states.empty()) add_locations(family);
    for (const auto& member : syntax.body.members) {
      std::visit([&](const auto& declaration) { (*this)(declaration, &family); }, member);
    }
  }

private:
  Domain scalarset(const Head& head) {
    auto& scalarsets = names_.symmetry.scalarsets;
    if (scalarsets.size() == max_scalarsets)
      lowering_.fail(head.span,
                     fmt::format("a model has at most {} types of any size", max_scalarsets));
    const auto setting = settings_.find(head.name);
    const bool has_size = setting != settings_.end();
    const Value size =
        has_size ? lowering_.constant(setting->second, {1, max_variables, number_sort}) : 1;
    names_.ledger.open();
    return {
        1, size,
        names_.sorts.add({Type::range(1, size), {}, scalarsets.add({head.name, size, has_size})})};
  }

  /// `member` follows the arguments of the agent, if there is one.
  void add_family(const Attribute& attribute, const Family* agent, const std::string& member) {
    VariableFamily family{attribute.first, {}, names_.sorts[attribute.sort].scalarset, {""}};
    const auto add_name = [&](const std::string& name, std::size_t subscripts) {
      family.words.back() += name_text(name);
      for (std::size_t at = 0; at < subscripts; ++at) {
        family.words.back() += at == 0 ? "(" : ", ";
        family.words.emplace_back(at + 1 == subscripts ? ")" : "");
      }
    };
    const std::size_t outer = agent != nullptr ? agent->domains.size() : 0;
    if (agent != nullptr) add_name(agent->syntax->head.name, outer);
    if (agent != nullptr && !member.empty()) family.words.back() += '.';
    if (!member.empty()) add_name(member, attribute.domains.size() - outer);
    for (const Domain& domain : attribute.domains)
      family.subscripts.push_back({names_.type_of(domain), names_.sorts[domain.sort].scalarset});
    names_.symmetry.families.push_back(std::move(family));
  }

  void count_witnesses(const Attribute& attribute, const Domain& values, Role role, Span span) {
    ModelWitnesses& model = names_.witnesses;
    const Count held = names_.elements_among(std::vector{values});
    if (attribute.sort == list_sort || attribute.argument)
      model.named = model.named + held.for_each(span, "this holds any number of elements");
    for (auto at = attribute.first.index(); !attribute.is_pointer && at < system_.variables.size();
         ++at)
      model.named = model.named + held;
    if (role != Role::input) return;
    model.step = model.step | (names_.elements_among(attribute.domains) + held);
    model.standstill = Count::unbounded(span, "a deadlock depends on all values of the inputs");
  }

  template <class Map, class Meaning>
  bool define(Map& table, const Head& head, Meaning meaning) {
    const bool fresh = table.emplace(head.name, std::move(meaning)).second;
    if (!fresh) lowering_.error(head.span, fmt::format("'{}' is declared twice", head.name));
    return fresh;
  }

  void define_symbol(Family* family, const Head& head, Symbol symbol) {
    if (family != nullptr && family->location &&
        names_.sorts[family->location->sort].literals.contains(head.name)) {
      lowering_.error(head.span, fmt::format("'{}' is a state of this agent", head.name));
    }
    define(family != nullptr ? family->members : names_.globals, head, std::move(symbol));
  }

  std::vector<Domain> domains(const Family* family, const Head& head) {
    std::vector<Domain> all = family != nullptr ? family->domains : std::vector<Domain>{};
    for (const Domain& domain : lowering_.domains(head)) all.push_back(domain);
    return all;
  }

  void check_size(const std::vector<Domain>& domains, std::size_t before, const Head& head) {
    std::size_t count = 1;
    for (const Domain& domain : domains) {
      count *= static_cast<std::size_t>(domain.size());
      if (count == 0) lowering_.fail(head.span, fmt::format("'{}' has an empty domain", head.name));
      if (before + count > max_variables) {
        lowering_.fail(head.span, fmt::format("the model has more than {} variables or agents",
                                              max_variables));
      }
    }
  }

  Attribute reserve(std::vector<Domain> domains, SortId sort, const Head& head) {
    check_size(domains, system_.variables.size(), head);
    return {VariableId{system_.variables.size()}, std::move(domains), sort};
  }

  VariableId add(Variable variable) {
    lowering_.spend(variable_cost + cost_of(variable.type) + 2 * text_cost(variable.name) +
                        text_cost(variable.caption),
                    variable.span);
    if (!taken_.insert(variable.name).second) {
      lowering_.error(variable.span, fmt::format("'{}' is declared twice", variable.name));
    }
    return system_.add_variable(std::move(variable));
  }

  /// Visits the name and the owner of each instance of a declaration.
  void for_each_instance(
      const Head& head, std::span<const Domain> domains, Family* family,
      const std::function<void(const std::string&, std::optional<AgentId>)>& visit) {
    const auto visit_all = [&](std::optional<AgentId> owner) {
      const std::string name = owner ? system_.agents[*owner].name + '.' + head.name : head.name;
      lowering_.for_each(head, domains, [&](const std::vector<Term>& arguments) {
        visit(lowering_.spell(name, arguments), owner);
      });
    };
    if (family != nullptr) return lowering_.for_each_agent(*family, visit_all);
    visit_all(std::nullopt);
  }

  /// Traces tell a set or a list by the captions of its variables; see report/collections.hpp.
  Attribute reserve_collection(std::vector<Domain> outer, const Domain& last, SortId sort,
                               const Head& head) {
    if (!head.caption.empty())
      lowering_.fail(head.span, "a set or a list with a bound takes no 'as'");
    outer.push_back(last);
    return reserve(std::move(outer), sort, head);
  }

  void add_set(const VariableSyntax& syntax, const Head& head, SortId sort, Family* family) {
    if (syntax.role != Role::data && syntax.role != Role::input)
      lowering_.fail(head.span, "only a 'var' or an 'input' can be a set");
    const Domain members = *names_.sorts[sort].members;
    const Type type = names_.type_of(members);
    const std::vector<Domain> outer = domains(family, head);
    Attribute attribute = reserve_collection(outer, members, boolean_sort, head);
    attribute.set = sort;
    for_each_instance(head, outer, family, [&](const std::string& name, auto owner) {
      const Term start = syntax.initial ? lowering_.value(*syntax.initial, sort) : Term{};
      for (Value offset = 0; offset < members.size(); ++offset) {
        std::optional<Value> initial;
        if (start.sort == sort) {
          initial = system_.expressions.constant_value(lowering_.collection(start).cells[offset]);
          if (!initial)
            lowering_.error(lowering_.tree()[*syntax.initial].span, "expected a constant");
        }
        const std::string member = type.spell(members.min + offset);
        add({applied(name, member), fmt::format("{} in {}", member, name), Type::boolean(),
             syntax.role, owner, initial, head.span});
      }
    });
    if (has_scalarsets_) count_witnesses(attribute, {}, syntax.role, head.span);
    if (has_scalarsets_) add_family(attribute, family, head.name);
    define_symbol(family, head, std::move(attribute));
  }

  void add_bounded_list(const VariableSyntax& syntax, const Head& head, const Domain& items,
                        Family* family) {
    if (syntax.role != Role::data) lowering_.fail(head.span, "only a 'var' can be a list");
    const auto parts = lowering_.tree().children(*syntax.type);
    const Value bound = parts.size() > 1
                            ? lowering_.constant(parts[1], {1, max_list_bound, number_sort})
                            : names_.inferred_bounds.at(head.span.offset);
    const Domain cells = cell_type(items, head.span, lowering_);
    const Type type = names_.type_of(cells);
    const std::vector<Domain> outer = domains(family, head);
    Attribute attribute = reserve_collection(outer, {0, bound - 1, number_sort}, cells.sort, head);
    std::vector<std::pair<ListStart, Variable>> lists;
    for_each_instance(head, outer, family, [&](const std::string& name, auto owner) {
      ListStart start =
          start_of_list(VariableId{system_.variables.size()}, syntax.items, items, lowering_);
      const Value known = std::ssize(start.front);
      if (known + (start.back ? std::ssize(*start.back) : 0) > bound)
        lowering_.fail(head.span, fmt::format("this list holds at most {} item(s)", bound));
      for (Value at = 0; at < bound; ++at) {
        std::optional<Value> initial;
        if (at < known || !start.back) initial = at < known ? start.front[at] : type.nearest_zero();
        add({applied(name, std::to_string(at)), fmt::format("item({}, {})", name, at), type,
             Role::data, owner, initial, head.span});
      }
      Variable length{"length(" + name + ')',
                      "",
                      Type::range(0, bound),
                      Role::data,
                      owner,
                      start.back ? std::nullopt : std::optional{known},
                      head.span};
      lists.emplace_back(std::move(start), std::move(length));
    });
    const Attribute lengths = reserve(outer, number_sort, head);
    attribute.list = {lengths.first, items, parts.size() == 1};
    std::vector<ExprId> starts{system_.initial};
    for (auto& [start, length] : lists)
      starts.push_back(start_condition(start, add(std::move(length)), items, lowering_));
    system_.initial = system_.expressions.all(starts);
    names_.list_runs.emplace(attribute.first, system_.variables.size());
    if (has_scalarsets_) {
      count_list_witnesses(attribute, head.span);
      add_family(attribute, family, head.name);
      add_family(lengths, family, head.name);
      std::vector<std::string>& words = names_.symmetry.families.back().words;
      words.front().insert(0, "length(");
      words.back() += ')';
    }
    define_symbol(family, head, std::move(attribute));
  }

  void count_list_witnesses(const Attribute& cells, Span span) {
    Count held = names_.elements_among(std::vector{cells.list->items});
    if (!names_.elements_among(cells.domains).is_zero())
      held = held.for_each(span, "these lists hold any number of elements");
    for (auto at = cells.first.index(); at < cells.list->lengths.index(); ++at)
      names_.witnesses.named = names_.witnesses.named + held;
  }

  void note_growth(const std::vector<ListStart>& lists, const Domain& items, const Head& head) {
    ListGrowth growth{head.span.offset};
    if (items.finite &&
        std::ranges::none_of(lists, [](const ListStart& one) { return one.back.has_value(); })) {
      growth.longest = 1;
      for (const ListStart& list : lists)
        growth.longest = std::max<Value>(*growth.longest, std::ssize(list.front));
    }
    names_.growth.emplace(lists[0].items, growth);
  }

  void add_attribute(const VariableSyntax& syntax, Head head, const Domain& domain, bool is_list,
                     Family* family) {
    std::optional<Domain> argument;
    if (!is_list && !head.parameters.empty() &&
        !lowering_.open_domain(head.parameters.back()).finite) {
      argument = lowering_.open_domain(head.parameters.back());
      head.parameters.pop_back();
    }
    const bool is_function = is_list || argument;
    if (is_function && syntax.role != Role::data)
      lowering_.fail(head.span, "only a 'var' can be a list or have an infinite argument");
    Attribute attribute = reserve(domains(family, head), is_list ? list_sort : domain.sort, head);
    attribute.argument = argument;
    attribute.is_pointer = !is_function && names_.sorts[domain.sort].scalarset &&
                           !names_.elements_among(attribute.domains).is_zero();
    Type type = names_.type_of(domain);
    if (attribute.is_pointer && names_.has_elsewhere) ++type.max;
    if (is_function) names_.cells.emplace(attribute.first, domain);
    std::vector<ListStart> lists;
    for_each_instance(head, attribute.domains, family, [&](const std::string& name, auto owner) {
      std::optional<Value> initial;
      if (syntax.initial) initial = lowering_.constant(*syntax.initial, domain);
      if (initial && is_function) initial = system_.expressions.functions().number_of({*initial});
      const VariableId id =
          add({name, head.caption, type, syntax.role, owner, initial, head.span, is_function});
      if (is_list) lists.push_back(start_of_list(id, syntax.items, domain, lowering_));
    });
    if (is_list) note_growth(lists, domain, head);
    if (has_scalarsets_) count_witnesses(attribute, domain, syntax.role, head.span);
    if (has_scalarsets_ && !is_function) add_family(attribute, family, head.name);
    add_lists(lists, system_);
    define_symbol(family, head, std::move(attribute));
  }

  void add_locations(Family& family) {
    const Head& head = family.syntax->head;
    const Body& body = family.syntax->body;
    const SortId states = lowering_.enumeration(body.states);
    family.location = reserve(family.domains, states, head);
    std::optional<Value> initial;
    if (body.initial.size() <= 1) {
      initial = body.initial.empty() ? 0 : lowering_.state(body.initial[0], states);
    }
    lowering_.for_each_agent(family, [&](AgentId id) {
      Agent& agent = system_.agents[id];
      agent.location =
          add({agent.name, "", names_.sorts[states].type, Role::location, id, initial, head.span});
    });
    if (has_scalarsets_) add_family(*family.location, &family, "");
    define(names_.globals, head, *family.location);
  }

  Lowering& lowering_;
  Names& names_;
  System& system_;
  std::map<std::string, SyntaxId> settings_;
  std::unordered_set<std::string> taken_;
  bool has_scalarsets_ = false;
};

void refuse_cycles(Lowering& lowering) {
  const auto& agents = lowering.system.agents;
  if (const auto id = agent_inside_itself(agents))
    lowering.error(agents[*id].span, fmt::format("'{}' is inside itself", agents[*id].name));
}

void set_owners(const VariableSyntax& syntax, Head head, Lowering& lowering) {
  System& system = lowering.system;
  const auto& attribute = std::get<Attribute>(lowering.names.globals.at(head.name));
  if (attribute.argument) head.parameters.pop_back();
  std::span domains{attribute.domains};
  std::size_t width = 1;
  if (attribute.set || attribute.list) {
    width = static_cast<std::size_t>(domains.back().size());
    domains = domains.first(domains.size() - 1);
  }
  std::size_t instance = 0;
  lowering.for_each(head, domains, [&](const std::vector<Term>&) {
    const VariableId id{attribute.first.index() + instance * width};
    const auto owner = lowering.agent(*syntax.owner);
    for (std::size_t at = 0; at < width; ++at)
      system.variables[VariableId{id.index() + at}].owner = owner;
    if (attribute.list)
      system.variables[VariableId{attribute.list->lengths.index() + instance}].owner = owner;
    ++instance;
    if (owner && syntax.role == Role::location && !system.agents[*owner].location) {
      system.agents[*owner].location = id;
    }
  });
}

}  // namespace

void declare(Lowering& lowering, std::span<const ConstantSyntax> settings) {
  Declarer declarer{lowering, settings};
  for (const Declaration& declaration : lowering.names.file.declarations) {
    std::visit(
        [&](const auto& syntax) {
          if constexpr (requires { declarer(syntax); }) declarer(syntax);
        },
        declaration);
  }
}

void resolve_owners(Lowering& lowering) {
  for (const auto* syntax : lowering.names.file.all<AgentSyntax>()) {
    if (!syntax->parent) continue;
    lowering.for_each_agent(lowering.names.families.at(syntax->head.name), [&](AgentId id) {
      lowering.system.agents[id].parent = lowering.agent(*syntax->parent);
    });
  }
  refuse_cycles(lowering);
  for (const auto* syntax : lowering.names.file.all<VariableSyntax>()) {
    for (const Head& head : syntax->heads) {
      if (syntax->owner) set_owners(*syntax, head, lowering);
    }
  }
}

}  // namespace unplait::plait
