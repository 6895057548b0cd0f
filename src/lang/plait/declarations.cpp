#include "lang/plait/declarations.hpp"

#include <fmt/core.h>

#include <unordered_set>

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
    define_symbol(family, syntax.head, Definition{&syntax, domains(family, syntax.head)});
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
    for (const Head& head : syntax.heads) add_attribute(syntax, head, domain, is_list, family);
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
    const auto add_all = [&](std::optional<AgentId> owner) {
      const std::string name = owner ? system_.agents[*owner].name + '.' + head.name : head.name;
      lowering_.for_each(head, attribute.domains, [&](const std::vector<Term>& arguments) {
        std::optional<Value> initial;
        if (syntax.initial) initial = lowering_.constant(*syntax.initial, domain);
        if (initial && is_function) initial = system_.expressions.functions().number_of({*initial});
        const VariableId id = add({lowering_.spell(name, arguments), head.caption, type,
                                   syntax.role, owner, initial, head.span, is_function});
        if (is_list) lists.push_back(start_of_list(id, syntax.items, domain, lowering_));
      });
    };
    if (family != nullptr) lowering_.for_each_agent(*family, add_all);
    if (family == nullptr) add_all(std::nullopt);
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
  std::size_t next = attribute.first.index();
  lowering.for_each(head, attribute.domains, [&](const std::vector<Term>&) {
    const VariableId id{next++};
    const auto owner = system.variables[id].owner = lowering.agent(*syntax.owner);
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
