#include "syntax/impossible_atoms.hpp"

#include <algorithm>
#include <functional>

namespace unplait {
namespace {

using ActionSet = std::vector<bool>;

/// The actions at whose events a part can be true, and can be false.
struct PossibleTruths {
  ActionSet of_true;
  ActionSet of_false;
};

struct Use {
  int sign = 1;  ///< Whether a part's truth helps the formula, harms it, or may do either.
  bool is_ahead = false;
};

template <class Join>
void merge(ActionSet& into, const ActionSet& other, Join join) {
  std::transform(into.begin(), into.end(), other.begin(), into.begin(), join);
}

ActionSet moving_all(const std::vector<AgentId>& agents, const System& system) {
  ActionSet found;
  for (const Action& action : system.actions) {
    found.push_back(std::ranges::all_of(
        agents, [&](AgentId id) { return std::ranges::count(action.agents, id) > 0; }));
  }
  return found;
}

Table<EventFormulaId, PossibleTruths> possible_truths(const Causal& property,
                                                      const System& system) {
  using enum EventFormula::Kind;
  Table<EventFormulaId, PossibleTruths> all;
  for (const EventFormula& part : property.parts) {
    PossibleTruths own{moving_all(part.agents, system), ActionSet(system.actions.size(), true)};
    if (part.kind == action) {
      own.of_true.flip();
      for (const ActionId id : part.actions) own.of_true[id.index()] = true;
    } else if (part.kind == negation) {
      own = {all[part.operands[0]].of_false, all[part.operands[0]].of_true};
    } else if (part.kind == conjunction || part.kind == disjunction) {
      (part.kind == conjunction ? own.of_false : own.of_true).flip();
      for (const EventFormulaId id : part.operands) {
        if (part.kind == conjunction) {
          merge(own.of_true, all[id].of_true, std::logical_and{});
          merge(own.of_false, all[id].of_false, std::logical_or{});
        } else {
          merge(own.of_true, all[id].of_true, std::logical_or{});
          merge(own.of_false, all[id].of_false, std::logical_and{});
        }
      }
    }
    all.add(std::move(own));
  }
  return all;
}

}  // namespace

Table<EventFormulaId, bool> impossible_atoms(const Causal& property, const System& system) {
  using enum EventFormula::Kind;
  Table<EventFormulaId, bool> impossible(property.parts.size());
  if (property.parts.size() * system.actions.size() > Causal::max_size) return impossible;
  const auto prospects = possible_truths(property, system);
  const auto* along = std::get_if<AlongAgent>(&property.form);
  const ActionSet at_top =
      moving_all(along != nullptr ? std::vector{along->agent} : std::vector<AgentId>{}, system);
  std::vector<ActionSet> read_at(property.parts.size(), at_top);
  std::vector<Use> uses(property.parts.size());
  for (std::size_t at = read_at.size(); at-- > 0;) {
    const EventFormulaId id{at};
    const EventFormula& part = property.parts[id];
    ActionSet events = read_at[at];
    const Use use{part.kind == equivalence ? 0 : uses[at].sign,
                  uses[at].is_ahead || part.looks_ahead()};
    // What the future cannot bring is a violation, where the formula asks for it.
    if ((part.kind == action || part.kind == state || part.kind == next || part.kind == until) &&
        !(use.is_ahead && use.sign > 0)) {
      const bool is_read = std::ranges::count(events, true) > 0;
      merge(events, prospects[id].of_true, std::logical_and{});
      impossible[id] = is_read && std::ranges::count(events, true) == 0;
    }
    if (part.looks_back() || part.looks_ahead()) events = moving_all(part.agents, system);
    for (const EventFormulaId operand : part.operands) {
      read_at[operand.index()] = events;
      uses[operand.index()] = {part.kind == negation ? -use.sign : use.sign, use.is_ahead};
      if (part.kind == conjunction) merge(events, prospects[operand].of_true, std::logical_and{});
      if (part.kind == disjunction) merge(events, prospects[operand].of_false, std::logical_and{});
    }
  }
  return impossible;
}

}  // namespace unplait
