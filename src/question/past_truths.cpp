#include "question/past_truths.hpp"

#include <algorithm>

#include "base/sorted.hpp"

namespace unplait {

void PastTruths::turn_to(ActionId action) {
  action_ = action;
  movers_ = system_.actions[action].agents;
  sort_and_unique(movers_);
  update_.clear();
  afterwards_.clear();
}

void PastTruths::evaluate(EventFormulaId id) { truths[id] = truth_of(id); }

bool PastTruths::moves(AgentId agent) const { return std::ranges::binary_search(movers_, agent); }

bool PastTruths::is_step_of(EventFormulaId actions) const {
  return std::ranges::binary_search(parts_[actions].actions, action_);
}

void PastTruths::assign(ExprId target, ExprId value) {
  if (target != value) update_.push_back({target, value});
}

std::vector<Update> PastTruths::effect(const Update& instead) const {
  std::vector<Update> updates{update_, afterwards_};
  std::erase_if(updates[0], [&](const Assignment& usual) {
    return std::ranges::count(instead, usual.target, &Assignment::target) > 0;
  });
  updates[0].insert(updates[0].end(), instead.begin(), instead.end());
  std::erase_if(updates, [](const Update& update) { return update.empty(); });
  return updates;
}

ExprId PastTruths::truth_of(EventFormulaId id) {
  using Kind = EventFormula::Kind;
  Expressions& expressions = system_.expressions;
  const EventFormula& part = parts_[id];
  if (!std::ranges::all_of(part.agents, [&](AgentId agent) { return moves(agent); }))
    return Expressions::falsity;
  std::vector<ExprId> operands;
  operands.reserve(part.operands.size());
  for (const EventFormulaId operand : part.operands) operands.push_back(truths[operand]);
  const auto bit = [&](AgentId agent, std::string_view word) {
    return variables_.make({agent, numbered(word, id.index())});
  };
  switch (part.kind) {
    case Kind::action: return is_step_of(id) ? Expressions::truth : Expressions::falsity;
    case Kind::state: return expressions.as_condition(part.condition);
    case Kind::negation: return expressions.logical_not(operands[0]);
    case Kind::conjunction: return expressions.all(operands);
    case Kind::disjunction: return expressions.any(operands);
    case Kind::equivalence: return expressions.equal(operands[0], operands[1]);
    case Kind::previous: {
      const ExprId old = bit(part.agents[0], "previous");
      assign(old, operands[0]);
      return old;
    }
    case Kind::since: {
      const ExprId old = bit(part.agents[0], "since");
      const ExprId now = expressions.any({operands[1], expressions.all({operands[0], old})});
      assign(old, now);
      return now;
    }
    case Kind::once:
    case Kind::earlier: {
      std::vector<ExprId> olds;
      olds.reserve(movers_.size());
      for (const AgentId agent : movers_) olds.push_back(bit(agent, "once"));
      const ExprId before = expressions.any(olds);
      const ExprId now = expressions.any({operands[0], before});
      for (const ExprId old : olds) assign(old, now);
      return part.kind == Kind::once ? now : before;
    }
    case Kind::last_precedes: {
      RankTable& table = tables_.try_emplace(id, system_, id.index()).first->second;
      return table.step(movers_, is_step_of(part.operands[0]), is_step_of(part.operands[1]),
                        update_, afterwards_);
    }
    default: throw InternalError{"the past does not decide a formula about the future"};
  }
}

}  // namespace unplait
