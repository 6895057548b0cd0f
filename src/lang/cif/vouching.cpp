#include "lang/cif/vouching.hpp"

#include "lang/cif/asides.hpp"
#include "lang/cif/scope.hpp"
#include "lang/cif/typing_statements.hpp"

namespace unplait {
namespace cif {
namespace {

constexpr std::size_t typing_steps_per_byte = 32;

class Vouching {
public:
  explicit Vouching(Evaluator& evaluator)
      : evaluator_{evaluator}, symbols_{evaluator.symbols}, tree_{evaluator.tree} {}

  void run(SymbolTable& table, const Sources& sources) {
    symbols_.elaborate();
    Symbol& top = table.symbols.front();
    component(top);
    for (Symbol* symbol : readers_) check_acyclic(*symbol);
    for (const FileSyntax& file : table.specification.files) {
      Asides asides{file.file, sources, evaluator_, typing_};
      check_asides(file.members, top, asides);
      asides.check(nullptr, top);
    }
  }

private:
  using Kind = Declaration::Kind;

  void check_asides(const std::vector<Declaration>& members, Symbol& scope, Asides& asides) {
    for (const Declaration& syntax : members) {
      if (syntax.kind != Kind::group && syntax.kind != Kind::automaton) continue;
      Symbol* inner = scope.names.at(syntax.name);
      if (syntax.is_definition) inner = &symbols_.specimen(*inner);
      check_asides(syntax.members, *inner, asides);
      asides.check(&syntax, *inner);
    }
  }

  void component(Symbol& scope) {
    const Budget::Level level{evaluator_.budget,
                              scope.syntax != nullptr ? scope.syntax->span : Span{}};
    for (Symbol* member : scope.members) {
      const Declaration& syntax = *member->syntax;
      if (member->argument) {
        parameter(*member);
      } else if (syntax.is_definition) {
        // Once is enough, though each instance around it has a copy.
        if (definitions_.insert(&syntax).second) component(symbols_.specimen(*member));
      } else if (syntax.kind == Kind::instance) {
        instance(symbols_.resolve({SyntaxNode::Kind::name, syntax.name, syntax.span}, scope));
      } else if (member->is_component()) {
        component(*member);
      } else {
        declaration(*member);
      }
    }
    if (scope.locations.empty()) return;
    check_edges(scope, evaluator_, typing_);
    std::set<std::string_view> invariants;
    for (Symbol* location : scope.locations) {
      for (const Declaration& item : location->syntax->members) {
        if (item.kind == Kind::invariant && !item.name.empty() &&
            (scope.names.contains(item.name) || !invariants.insert(item.name).second))
          typing_.fail(item.span, fmt::format("'{}' is declared twice", item.name));
        condition(item, scope, location);
      }
    }
  }

  void parameter(Symbol& symbol) {
    const Declaration& syntax = *symbol.syntax;
    if (syntax.kind == Kind::algebraic) typing_.declared(symbol);
    if (syntax.kind == Kind::event) std::ignore = carried_by(symbol, tree_, typing_);
    if (!syntax.flags.empty() && !syntax.type)
      typing_.fail(syntax.span, "only a channel has flags");
    if (std::set(syntax.flags.begin(), syntax.flags.end()).size() < syntax.flags.size())
      typing_.fail(syntax.span, "this parameter has a flag twice");
  }

  void instance(Symbol& scope) {
    const Site outside{tree_, *scope.home};
    for (Symbol* member : scope.members) {
      if (!member->argument) continue;
      const SyntaxNode& argument = tree_[*member->argument];
      if (member->kind == Kind::algebraic) {
        define(*member, *member->argument, outside, typing_.declared(*member));
        continue;
      }
      Symbol& given =
          symbols_.resolve({SyntaxNode::Kind::name, member->syntax->name, argument.span}, scope);
      if (member->kind != Kind::event) continue;
      const std::string& flags = member->syntax->flags;
      for (const char flag : !member->syntax->type ? "~" : flags.empty() ? "!?~" : flags)
        expect_flag(given, flag, argument.span, typing_);
      if (!member->syntax->type) continue;
      const Sort* wanted = carried_by(*member, tree_, typing_);
      const Sort* carried = carried_by(given, tree_, typing_);
      if (!given.syntax->type || (wanted == nullptr) != (carried == nullptr))
        typing_.fail(argument.span, "expected a channel of the parameter's type");
      if (wanted != nullptr) typing_.expect_fit(carried, wanted, Fit::same, argument.span);
    }
    component(scope);
  }

  void declaration(Symbol& symbol) {
    const Declaration& syntax = *symbol.syntax;
    const Site site{tree_, *symbol.outer};
    switch (symbol.kind) {
      case Kind::function: check_function(symbol, evaluator_, typing_); break;
      case Kind::event: std::ignore = carried_by(symbol, tree_, typing_); break;
      case Kind::type:
      case Kind::constant:
      case Kind::input: typing_.declared(symbol); break;
      case Kind::algebraic: check_equations_of(symbol); [[fallthrough]];
      case Kind::discrete:
        typing_.declared(symbol);
        for (const SyntaxId value : syntax.values)
          define(symbol, value, site, typing_.declared(symbol));
        break;
      default: condition(syntax, *symbol.outer, nullptr);
    }
  }

  /// What components and locations can both hold.
  void condition(const Declaration& syntax, Symbol& scope, Symbol* location) {
    const Site site{tree_, scope};
    const Sort* boolean = typing_.plain(Shape::boolean);
    if (syntax.kind == Kind::continuous) typing_.cannot_vouch(syntax.span, "derivatives");
    if (syntax.kind == Kind::equation) {
      const auto found = scope.names.find(syntax.name);
      if (found == scope.names.end() || found->second->kind != Kind::algebraic ||
          found->second->argument)
        typing_.fail(syntax.span, "expected an algebraic variable of this component");
      define(*found->second, syntax.values[0], site, typing_.declared(*found->second));
      if (location != nullptr) reads_[found->second].push_back(location);
      return;
    }
    for (const SyntaxId value : syntax.values) {
      if (syntax.kind == Kind::initial && location != nullptr) {
        define(*location, value, site, boolean);
      } else {
        typing_.expect(value, site, boolean);
      }
    }
    for (const SyntaxId name : syntax.events)
      symbols_.resolve(tree_[name], scope, Kind::event, "an event");
  }

  void check_equations_of(const Symbol& variable) {
    const Declaration& syntax = *variable.syntax;
    if (!syntax.values.empty() && !has_equations(*variable.home)) return;
    const auto defines = [&](const Declaration& it) {
      return it.kind == Kind::equation && it.name == syntax.name;
    };
    const auto in_location = [&](const Symbol* location) {
      return std::ranges::count_if(location->syntax->members, defines);
    };
    const std::vector<Symbol*>& locations = variable.home->locations;
    const auto outside = std::ssize(syntax.values) +
                         std::ranges::count_if(variable.home->members, [&](const Symbol* it) {
                           return defines(*it->syntax);
                         });
    if (outside > 1 || (outside == 0 && locations.empty()) ||
        std::ranges::count(locations, 1 - outside, in_location) != std::ssize(locations))
      typing_.fail(syntax.span,
                   fmt::format("'{}' needs exactly one value or equation", variable.name));
  }

  bool has_equations(const Symbol& scope) {
    const auto [entry, is_new] = equations_.emplace(&scope, false);
    if (!is_new) return entry->second;
    return entry->second = std::ranges::any_of(scope.members, [](const Symbol* it) {
             return it->kind == Kind::equation ||
                    (it->kind == Kind::location &&
                     std::ranges::count(it->syntax->members, Kind::equation, &Declaration::kind) >
                         0);
           });
  }

  /// The symbol's value, or its initial one, depends on the expression.
  void define(Symbol& symbol, SyntaxId value, const Site& site, const Sort* wanted) {
    typing_.sightings = {};
    typing_.expect(value, site, wanted);
    std::ranges::copy(typing_.sightings.reads, std::back_inserter(reads_[&symbol]));
    readers_.push_back(&symbol);
  }

  void check_acyclic(Symbol& symbol) {
    const auto found = reads_.find(&symbol);
    if (found == reads_.end()) return;
    const Budget::Level level{evaluator_.budget, symbol.syntax->span};
    symbols_.enter(symbol);
    for (Symbol* read : found->second) check_acyclic(*read);
    symbol.in_progress = false;
    reads_.erase(found);
  }

  Evaluator& evaluator_;
  Symbols& symbols_;
  const SyntaxTree& tree_;
  Typing typing_{evaluator_};
  std::set<const Declaration*> definitions_;
  std::map<const Symbol*, bool> equations_;
  std::map<const Symbol*, std::vector<Symbol*>> reads_;
  std::vector<Symbol*> readers_;  // in the order of the text
};

}  // namespace
}  // namespace cif

void vouch_for_cif(const Scope& scope, const Sources& sources, Diagnostics& diagnostics) {
  cif::SymbolTable table{dynamic_cast<const cif::CifScope&>(scope).table.specification};
  std::size_t steps = 2 * cif::Budget::base_steps;
  for (const cif::FileSyntax& file : table.specification.files)
    steps += cif::typing_steps_per_byte * sources.text(file.file).size();
  System constants;
  cif::Evaluator evaluator{table, constants, steps, diagnostics};
  try {
    for (const cif::FileSyntax& file : table.specification.files) {
      if (file.laxity) diagnostics.fail(file.laxity->first, file.laxity->second);
    }
    cif::Vouching{evaluator}.run(table, sources);
  } catch (const BadInput&) {
    diagnostics.note(
        {}, "a file is written for ESCET only if all of it passes CIF's rules, used or not");
    throw;
  }
}

}  // namespace unplait
