// Lowers the types and expressions of `.plait`.
//
// Parameters of finite types are constants by the time an expression is lowered: a declaration is
// lowered once for each tuple of their values. What a constant condition rules out is not lowered
// at all, so `p < n and f(p + 1)` is fine for the last `p`.
//
// lowering.cpp has the types and parameters, operators.cpp the operators, references.cpp the names.
// definitions.cpp expands definitions, and quantifiers.cpp has the quantifiers over infinite types.
// Sets, records, optional values and lists have headers of their own.
#pragma once

#include <functional>

#include "base/diagnostics.hpp"
#include "lang/plait/aim.hpp"
#include "lang/plait/names.hpp"

namespace unplait::plait {

/// The parameters in force, and the agent whose members are visible.
struct Frame {
  Family* family = nullptr;
  std::vector<Term> self;  ///< The agent's arguments.
  std::vector<std::pair<std::string, Term>> bindings;
  const std::vector<Update>* effect = nullptr;  ///< In a postcondition, what `new` looks past.
};

struct BoundInteger;

/// Whether the language gives the name a meaning, where the model does not.
[[nodiscard]] bool is_built_in(std::string_view name);

/// Records an error once for each place, and carries on. A limit throws BadInput.
class Lowering {
public:
  using Visit = std::function<void(const std::vector<Term>&)>;

  Lowering(const SyntaxTree& tree, Names& model_names, System& target, Diagnostics& diagnostics);

  /// A bare literal is looked up in the `expected` sort first.
  Term term(SyntaxId id, SortId expected = number_sort);
  ExprId condition(SyntaxId id);
  /// A whole condition that is read with an aim. Leaves its parameters in `chosen`.
  ExprId sought(SyntaxId id, Aim aim);
  /// An operand of arithmetic.
  ExprId number(SyntaxId id);
  /// `forall` or `exists`, where `instances` runs one `for_each` over one parameter, and lowers one
  /// condition for each of its values.
  ExprId quantify(bool all, const std::function<void(std::vector<ExprId>&)>& instances);
  /// A term that may be stored in, or passed as, that sort.
  Term value(SyntaxId id, SortId sort);
  /// Requires a constant in the domain.
  Value constant(SyntaxId id, const Domain& domain);
  /// For what was lowered since the mark, and becomes part of the model's shape.
  void count_as_constant(WitnessLedger::Mark mark, Span span);
  /// Requires a variable, which may depend on the state, a set variable or a function's value.
  Term target(SyntaxId id);
  /// A term, which may also be a list.
  Term term_or_list(SyntaxId id);
  /// Gives a term that something ruled out would have, if there is one. Reports no error.
  std::optional<Term> probe(const std::function<Term()>& lower);
  [[nodiscard]] bool is_probing() const { return probe_failed_.has_value(); }
  /// The term as one of that sort. An optional value and a plain one become each other.
  Term as_sort(Term term, SortId sort, Span span);
  void check_mix(SortId left, SortId right, Span span);
  /// That the terms, which are no sets, are equal. An error in them is at `span`.
  ExprId equality(Term left, Term right, Span span);
  /// Whether the type of a variable shows that the value is always in the domain.
  [[nodiscard]] bool stays_in(ExprId value, const Domain& domain) const;
  /// Whether this is `record.field`, and not `agent.member`.
  [[nodiscard]] bool is_field(SyntaxId id) const;
  /// The set or the list whose variables have these arguments before their last.
  Term collection_at(const Attribute& attribute, const std::vector<Term>& arguments);
  [[nodiscard]] const Collection& collection(Term term) const {
    return names.collections[static_cast<std::size_t>(expressions[term.id].value)];
  }
  /// The value, or a run-time error if it is outside the domain.
  ExprId within(ExprId value, const Domain& domain, Fault fault);
  /// The variable that stands for a value which the solver chooses. One for each `place`, and
  /// for each `agent` that it is given.
  Term parameter(SyntaxId place, const std::string& caption, const Domain& domain,
                 std::span<const Term> agent = {});
  std::optional<AgentId> agent(SyntaxId id);
  /// Of an agent whose `arguments` may depend on the state. Null after an error.
  Family* family_of(SyntaxId id, std::vector<Term>& arguments);
  /// The number of one of the sort's literals, which are the states of an agent or an automaton.
  Value state(SyntaxId name, SortId states);
  /// An argument for a parameter. If it is constant, it must be in the domain.
  Term argument(SyntaxId id, const Domain& domain);
  Term admit(Term result, const Domain& domain, Span span);
  /// Runs `body` where a pointer that is read may differ from one time to the next.
  void unlisted(const std::function<void()>& body);
  ExprId select(const Attribute& attribute, const std::vector<Term>& arguments);
  Term expand(Definition& definition, Family* family, const std::vector<Term>& arguments);
  /// Expands one without parameters, before it is known with what aims it will be used.
  void try_out(Definition& definition);

  /// If the expression names a definition: visits its body with the arguments bound, and says so.
  bool enter_definition(SyntaxId id, const std::function<void(SyntaxId)>& visit);

  Domain type(SyntaxId id);
  SortId enumeration(std::span<const SyntaxId> literals);
  /// The type of a binder, or a bare type. It must be finite.
  Domain domain(SyntaxId parameter);
  std::vector<Domain> domains(const Head& head);
  /// The same, where the type may also be infinite.
  Domain open_domain(SyntaxId parameter);
  /// The same, for a definition, where it may also be a set, or infinite.
  Domain passed_domain(SyntaxId parameter);
  /// Runs `body` with the name of a `let` bound.
  void let(SyntaxId name, Term value, const std::function<void()>& body);
  /// Runs `body` with the parameter bound, if it has a name.
  void bind(SyntaxId parameter, Term value, const std::function<void()>& body);
  /// Visits each tuple of values with the parameters bound. A type may depend on those before it.
  void for_each(std::span<const SyntaxId> parameters, const Visit& visit);
  /// The same, where a binder of an infinite type becomes a parameter of the model.
  void for_each_open(std::span<const SyntaxId> parameters, const Visit& visit);
  /// The same over the types that `domains` gave, which no parameter can change.
  void for_each(const Head& head, std::span<const Domain> domains, const Visit& visit);
  /// Visits each agent of the family from inside it.
  void for_each_agent(Family& family, const std::function<void(AgentId)>& visit);
  /// Such as `take(2, left)`. Leaves out what is not constant.
  [[nodiscard]] std::string spell(const std::string& name,
                                  const std::vector<Term>& arguments) const;

  void error(Span span, std::string message);
  [[nodiscard]] bool has_faults() const { return !faulty_.empty(); }
  [[noreturn]] void fail(Span span, std::string message) {
    diagnostics_.fail(span, std::move(message));
  }
  void spend(std::size_t work, Span span);
  [[nodiscard]] const SyntaxTree& tree() const { return *tree_; }
  [[nodiscard]] Diagnostics& diagnostics() const { return diagnostics_; }

  Names& names;
  System& system;
  Expressions& expressions;
  Frame frame;
  std::vector<VariableId> chosen;
  /// The name that may stand for a function as a whole.
  std::pair<const SyntaxTree*, SyntaxId> whole_function{};
  bool is_in_property = false;
  bool names_elements = false;   ///< A number may stand for an element of a type that has a size.
  std::size_t empty_ranges = 0;  ///< The literal ones met so far.
  /// The parameters that have had no value, and those that have had one.
  std::set<std::pair<const SyntaxTree*, SyntaxId>> skipped, visited;

private:
  static constexpr std::size_t max_depth = 1000;

  void extend(std::span<const SyntaxId> parameters, std::span<const Domain> fixed, bool open,
              std::vector<Term>& values, const Visit& visit);

  Term dispatch(SyntaxId id, SortId expected);
  ExprId logical(SyntaxId id);
  Term arithmetic(SyntaxId id, SortId expected);
  ExprId comparison(SyntaxId id);
  Term conditional(SyntaxId id, SortId expected);
  Term quantified(SyntaxId id);
  ExprId over_integers(SyntaxId id, const Domain& range);
  ExprId choose(const BoundInteger& bound, SyntaxId binder, const Domain& range);
  /// For an operand behind one with a parameter. A poor choice would let the evaluation go on to
  /// it.
  void vet_choice_before(ExprId later, bool all, Span span);
  Term own_form(SyntaxId id, SortId expected);
  Term extremum(SyntaxId name, std::span<const SyntaxId> arguments);
  /// What a literal on the left of an operator takes from the right.
  SortId sort_of_other(SyntaxId id);

  Term reference(SyntaxId id, SortId expected);
  Term named(SyntaxId id, SortId expected, std::span<const SyntaxId> arguments);
  Term member(SyntaxId id, std::span<const SyntaxId> arguments);
  Term cell_at(const Attribute& attribute, const std::vector<Term>& arguments);
  std::optional<Term> built_in(SyntaxId name, SortId expected, std::span<const SyntaxId> arguments);
  Term attribute_at(const Attribute& attribute, std::vector<Term> arguments, SyntaxId name,
                    std::span<const SyntaxId> written);
  Term literal(SyntaxId id, SortId expected);
  std::optional<Term> own_state(SyntaxId id);
  void within(Definition& definition, Family* family, const std::vector<Term>& arguments,
              const std::function<void(SyntaxId)>& visit);
  Term apply(Symbol& symbol, Family* family, std::vector<Term> arguments, SyntaxId name,
             std::span<const SyntaxId> written);
  bool add_arguments(std::vector<Term>& arguments, const std::vector<Domain>& domains,
                     SyntaxId name, std::span<const SyntaxId> written);
  [[nodiscard]] bool is_declared(const std::string& name) const;

  const SyntaxTree* tree_;
  Diagnostics& diagnostics_;
  std::set<std::pair<FileId, std::uint32_t>> faulty_;
  std::size_t depth_ = 0;
  std::optional<Aim> aim_;       // of the term at hand
  std::optional<Aim> next_aim_;  // of the next one that is begun
  std::vector<Term> chooser_;    // the agent and the guard that have the aim
  std::size_t aims_used_ = 0;    // a term that raises this cannot be used again
  std::size_t open_integers_ = 0;
  std::optional<SyntaxId> assigned_;  // the target at hand, which no state can be
  std::optional<bool> probe_failed_;  // set while errors are only noted
};

}  // namespace unplait::plait
