#include "question/twin_plant.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "model/definedness.hpp"
#include "model/fairness.hpp"
#include "model/formula_builder.hpp"
#include "model/reads.hpp"
#include "model/semantics.hpp"

namespace unplait {
namespace {

constexpr std::size_t most_twin_actions = 1'000'000;
constexpr std::uint64_t most_input_values = 1024;

/// Moves each variable on by `offset`, or gives it its value among the `fixed`.
struct Renaming {
  Expressions& expressions;
  std::size_t offset = 0;
  std::map<VariableId, Value> fixed;
  std::unordered_map<ExprId, ExprId> done;

  ExprId operator()(ExprId id) {
    if (const auto known = done.find(id); known != done.end()) return known->second;
    const auto own = expressions.operands(id);
    std::vector<ExprId> operands{own.begin(), own.end()};
    for (ExprId& operand : operands) operand = (*this)(operand);
    return done[id] = rebuilt(id, operands);
  }

  ExprId rebuilt(ExprId id, const std::vector<ExprId>& operands) {
    const Expr node = expressions[id];
    if (node.op != Op::variable && node.op != Op::element)
      return operands.empty() ? id : expressions.with_operands(id, operands);
    const std::size_t first = node.variable().index();
    if (node.op == Op::variable) return variable(first);
    ExprId element = expressions.element(VariableId{first + offset}, node.length, operands[0]);
    for (const auto& [one, value] : fixed) {
      if (one.index() < first || one.index() >= first + node.length) continue;
      const ExprId index = expressions.constant(static_cast<Value>(one.index() - first));
      element = expressions.if_then_else(expressions.equal(operands[0], index),
                                         expressions.constant(value), element);
    }
    return element;
  }

  ExprId variable(std::size_t index) {
    const auto value = fixed.find(VariableId{index});
    return value != fixed.end() ? expressions.constant(value->second)
                                : expressions.variable(VariableId{index + offset});
  }
};

class TwinBuilder {
public:
  TwinBuilder(const System& system, const Diagnosable& asked)
      : model_{system},
        asked_{asked},
        parties_{fairness_parties(system)},
        reads_{system.expressions},
        constrained_{reads_.of(system.constraint)} {}

  TwinPlant build() {
    twin().expressions = model_.expressions;
    for (const int copy : {0, 1}) add_state(copy);
    nowhere_ = twin().add_variable({.name = "#party", .type = Type::range(0, 0), .initial = 0});
    failed_ = add_flag("#failed", std::nullopt);
    for (const int copy : {0, 1}) add_copy(copy);
    add_alarms();

    FormulaBuilder formula;
    using enum Formula::Kind;
    const FormulaId fails = formula.apply(eventually, {formula.atom(failed_)});
    formula.implication(fails, formula.apply(eventually, {formula.atom(terms().any(strayed_))}));
    plant_.question = Ltl{formula.take(), Fairness::weak};
    return std::move(plant_);
  }

private:
  System& twin() { return plant_.system; }
  Expressions& terms() { return plant_.system.expressions; }

  [[nodiscard]] bool is_fault(ActionId id) const {
    return std::ranges::binary_search(asked_.fault, id);
  }
  [[nodiscard]] AgentId agent_in(int copy, AgentId id) const {
    return AgentId{id.index() + copy * model_.agents.size()};
  }

  /// The model's agents only own variables here, and are no parties.
  void add_state(int copy) {
    const std::string mark = copy == 0 ? "" : "'";
    for (const Agent& agent : model_.agents) twin().agents.add({agent.name + mark});
    for (Variable variable : model_.variables) {
      variable.name += mark;
      if (variable.owner) variable.owner = agent_in(copy, *variable.owner);
      if (variable.role == Role::input) variable.role = Role::data;
      twin().add_variable(std::move(variable));
    }
  }

  ExprId add_flag(std::string name, std::optional<AgentId> owner) {
    return terms().variable(twin().add_variable(
        {.name = std::move(name), .type = Type::boolean(), .owner = owner, .initial = 0}));
  }
  AgentId add_party() {
    return twin().agents.add({"#party" + std::to_string(twin().agents.size()), nowhere_});
  }
  static Participant setting(ExprId flag, ExprId guard = Expressions::truth) {
    return {{Edge{guard, {Update{{flag, Expressions::truth}}}}}};
  }

  void add(Action action, std::optional<ActionId> first, std::optional<ActionId> second) {
    if (twin().actions.size() == most_twin_actions)
      throw Obstacle{"the twin plant has more than 1,000,000 actions"};
    if (first && is_fault(*first)) action.participants.push_back(setting(failed_));
    std::ranges::sort(action.agents);
    twin().actions.add(std::move(action));
    plant_.origins.add({first, second});
  }

  /// Wishes that are far apart have their own flags, which keeps decision diagrams small.
  void add_wish(Action wish, int copy, std::optional<AgentId> near) {
    if (near) near = agent_in(copy, *near);
    ExprId flag = near ? wish_flags_[*near] : Expressions::falsity;
    if (flag == Expressions::falsity)
      flag = strayed_.emplace_back(add_flag("#strayed" + std::to_string(strayed_.size()), near));
    if (near) wish_flags_[*near] = flag;
    wish.name = "#wish " + wish.name;
    wish.participants.push_back(setting(flag));
    add(std::move(wish), std::nullopt, std::nullopt);
  }

  static Action renamed(const Action& original, Renaming& rename) {
    Action action{.name = original.name};
    for (const Participant& participant : original.participants) {
      std::vector<Edge>& edges = action.participants.emplace_back().edges;
      for (const Edge& edge : participant.edges) {
        edges.push_back({rename(edge.guard), edge.effect});
        for (Update& update : edges.back().effect) {
          for (Assignment& one : update) one = {rename(one.target), rename(one.value)};
        }
      }
    }
    return action;
  }

  void add_copy(int copy) {
    Renaming rename{terms(), copy * model_.variables.size()};
    twin().initial = terms().all({twin().initial, rename(model_.initial)});
    twin().constraint = terms().all({twin().constraint, rename(model_.constraint)});
    const bool is_fair = asked_.fairness == Fairness::weak;
    const bool is_open = has_inputs(model_);
    const AgentId first_party{twin().agents.size()};
    for (std::size_t at = 0; is_fair && at < parties_.count; ++at) add_party();
    const auto progress =
        !is_fair || is_open || copy == 1 ? std::optional{add_party()} : std::nullopt;
    const auto response = is_open ? std::optional{add_party()} : std::nullopt;
    const ExprId may_wait =
        response ? add_rest(*response, rename(surely_not_stuck()), copy) : Expressions::truth;

    for (const ActionId id : model_.actions.ids()) {
      const Action& original = model_.actions[id];
      Action action = renamed(original, rename);
      for (const std::uint32_t party : parties_.of_action[id]) {
        if (is_fair && (copy == 0 || !is_fault(id)))
          action.agents.emplace_back(first_party.index() + party);
      }
      if (progress) action.agents.push_back(*progress);
      if (original.control != Control::environment) {
        if (response) action.agents.push_back(*response);
      } else if (!action.participants.empty()) {
        for (Edge& edge : action.participants[0].edges)
          edge.guard = terms().all({may_wait, edge.guard});
      }
      if (!asked_.alarms.of(id) && (copy == 0 || !is_fault(id))) {
        add(action, copy == 0 ? std::optional{id} : std::nullopt,
            copy == 1 ? std::optional{id} : std::nullopt);
        continue;
      }
      blocked_.at(copy).emplace(id, action);
      if (!can_break_constraint(original)) drop_effects(action);
      add_wish(std::move(action), copy,
               original.agents.empty() ? std::nullopt : std::optional{original.agents[0]});
    }
  }

  static void drop_effects(Action& action) {
    for (Participant& participant : action.participants) {
      for (Edge& edge : participant.edges) edge.effect.clear();
    }
  }

  /// The party is owed steps until it rests. Gives the condition for a step of the environment,
  /// which keeps a run from counting if the copy rests where it could move.
  ExprId add_rest(AgentId party, ExprId can_move, int copy) {
    const ExprId rests = add_flag("#rests" + std::to_string(copy), std::nullopt);
    const ExprId is_owed = terms().any({terms().logical_not(rests), can_move});
    add({.name = "#rest",
         .agents = {party},
         .participants = {setting(rests, terms().logical_not(terms().any({rests, can_move})))}},
        std::nullopt, std::nullopt);
    add_wish({.name = "to move", .agents = {party}, .participants = {{{Edge{is_owed}}}}}, copy,
             std::nullopt);
    return terms().logical_not(terms().all({rests, can_move}));
  }

  [[nodiscard]] bool can_break_constraint(const Action& action) const {
    bool writes = false;
    for_each_assignment(action, [&](const Assignment& assignment) {
      for (const VariableId id : run_of(model_.expressions[assignment.target]))
        writes = writes || std::ranges::binary_search(constrained_, id);
    });
    return writes;
  }

  /// In the variables of the first copy.
  ExprId surely_not_stuck() {
    const bool are_inputs_free = !is_driven(model_);
    std::vector<ExprId> cases;
    for (const Action& action : model_.actions) {
      if (action.control == Control::environment || can_break_constraint(action)) continue;
      cases.push_back(surely_ready(terms(), action));
      for (const Participant& participant : action.participants) {
        for (const Edge& edge : participant.edges) reads_.add(edge.guard);
      }
      reads_.add(model_.constraint);
      const VariableSet read = reads_.take();
      const ExprId possible = terms().all({surely(terms(), model_.constraint), cases.back()});
      if (are_inputs_free) add_for_all_inputs(possible, read, cases);
    }
    return terms().any(cases);
  }

  /// The condition for each value of the inputs that it reads, unless those are too many.
  void add_for_all_inputs(ExprId condition, const VariableSet& read, std::vector<ExprId>& cases) {
    std::vector<std::map<VariableId, Value>> choices(1);
    for (const VariableId id : read) {
      const Type& type = model_.variables[id].type;
      if (model_.variables[id].role != Role::input) continue;
      if (static_cast<std::uint64_t>(type.max) - static_cast<std::uint64_t>(type.min) >=
          most_input_values / choices.size())
        return;
      for (auto& fixed : std::exchange(choices, {})) {
        for (Value above = 0; above <= type.max - type.min; ++above) {
          fixed[id] = type.min + above;
          choices.push_back(fixed);
        }
      }
    }
    for (auto& fixed : choices) cases.push_back(Renaming{terms(), 0, std::move(fixed)}(condition));
  }

  void add_alarms() {
    Table<AlarmId, std::vector<ActionId>> raisers(asked_.alarms.names.size());
    for (const ActionId id : model_.actions.ids()) {
      if (const auto alarm = asked_.alarms.of(id)) raisers[*alarm].push_back(id);
    }
    for (const std::vector<ActionId>& alike : raisers) {
      for (const ActionId first : alike) {
        for (const ActionId second : alike) {
          if (is_fault(second)) continue;
          Action both = blocked_[0].at(first);
          const Action& other = blocked_[1].at(second);
          std::ranges::copy(other.agents, std::back_inserter(both.agents));
          std::ranges::copy(other.participants, std::back_inserter(both.participants));
          add(std::move(both), first, second);
        }
      }
    }
  }

  const System& model_;
  const Diagnosable& asked_;
  Parties parties_;
  ReadCollector reads_;
  VariableSet constrained_;
  TwinPlant plant_;
  VariableId nowhere_;  // an agent needs a location to be a party
  ExprId failed_;
  std::vector<ExprId> strayed_;
  std::map<AgentId, ExprId> wish_flags_;
  std::array<std::map<ActionId, Action>, 2> blocked_;  // what a copy cannot do alone
};

}  // namespace

TwinPlant twin_plant(const System& system, const Diagnosable& asked) {
  if (const auto why = why_solver_needed(system)) throw Obstacle{*why};
  if (system.horizon)
    throw Obstacle{"the twin plant cannot tell whether " + system.horizon->reason};
  if (asked.fairness == Fairness::weak && system.transient != Expressions::falsity)
    throw Obstacle{"the twin plant has no fairness for a model with long atomic sequences"};
  return TwinBuilder{system, asked}.build();
}

}  // namespace unplait
