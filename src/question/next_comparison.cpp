#include "question/next_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace unplait {
namespace {

constexpr std::size_t bits_of_a_word = 60;
constexpr std::size_t most_agents_in_rows = bits_of_a_word / 2;

MonitorVariables::Key table_key(ObligationId id, std::size_t word) {
  return {{}, fmt::format("rows{}_{}", id.index(), word)};
}

std::vector<AgentId> agents_linked_to(AgentId first, const System& system) {
  Table<AgentId, std::vector<ActionId>> actions(system.agents.size());
  for (const ActionId id : system.actions.ids()) {
    for (const AgentId agent : system.actions[id].agents) actions[agent].push_back(id);
  }
  std::set<AgentId> linked{first};
  for (std::vector open{first}; !open.empty();) {
    const AgentId agent = open.back();
    open.pop_back();
    for (const ActionId id : actions[agent]) {
      for (const AgentId other : system.actions[id].agents) {
        if (linked.insert(other).second) open.push_back(other);
      }
    }
  }
  return {linked.begin(), linked.end()};
}

}  // namespace

NextComparison::NextComparison(System& system, const Obligations& obligations, ObligationId id,
                               const MonitorVariables& variables)
    : expressions_{system.expressions},
      asked_{obligations.all[id]},
      id_{id},
      variables_{variables},
      linked_{agents_linked_to(
          system.actions[obligations.past[asked_.parts[1]].actions[0]].agents[0], system)} {}

void NextComparison::add_step(const PastTruths& past, ExprId starts, MonitorStep& step) const {
  if (past.movers().empty() || !std::ranges::binary_search(linked_, past.movers()[0])) return;
  asked_.recurs ? pass_rows(past, starts, step) : pass_colours(past, starts, step);
}

void NextComparison::pass_colours(const PastTruths& past, ExprId starts, MonitorStep& step) const {
  enum : std::uint8_t { no_news, after_start, after_a, after_b };
  const std::string word = numbered("colour", id_.index());
  std::vector<ExprId> colours;
  for (const AgentId agent : past.movers()) colours.push_back(variables_.read({agent, word}));
  const ExprId known = greatest(colours, expressions_);
  const auto is = [&](Value colour) {
    return expressions_.equal(known, expressions_.constant(colour));
  };
  ExprId now = known;
  if (past.is_step_of(asked_.parts[1])) {
    step.refutations.push_back(is(asked_.positive ? after_start : after_a));
    now = expressions_.if_then_else(is(no_news), known, expressions_.constant(after_b));
  } else if (past.is_step_of(asked_.parts[0])) {
    now = expressions_.if_then_else(is(after_start), expressions_.constant(after_a), known);
  }
  now = expressions_.if_then_else(starts, expressions_.constant(after_start), now);
  for (const AgentId agent : past.movers()) step.writes.push_back({{agent, word}, now, after_b});
}

std::size_t NextComparison::bits_of_a_row() const {
  return linked_.size() * (asked_.positive ? 1 : 2);
}

/// Rows share variables, since a net has a transition for each combination of values that it reads.
std::vector<ExprId> NextComparison::read_rows(std::size_t count) const {
  const std::size_t bits = bits_of_a_row();
  const std::size_t in_a_word = bits_of_a_word / bits;
  std::vector<ExprId> rows;
  for (std::size_t at = 0; at < count; ++at) {
    const ExprId shifted =
        expressions_.binary(Op::shift_right, variables_.read(table_key(id_, at / in_a_word)),
                            expressions_.constant(static_cast<Value>(at % in_a_word * bits)));
    rows.push_back(
        expressions_.binary(Op::bit_and, shifted, expressions_.constant((Value{1} << bits) - 1)));
  }
  return rows;
}

void NextComparison::write_rows(const std::vector<ExprId>& rows, MonitorStep& step) const {
  const std::size_t bits = bits_of_a_row();
  const std::size_t in_a_word = bits_of_a_word / bits;
  for (std::size_t first = 0; first < rows.size(); first += in_a_word) {
    std::vector<ExprId> shifted;
    for (std::size_t at = first; at < std::min(rows.size(), first + in_a_word); ++at)
      shifted.push_back(
          expressions_.binary(Op::shift_left, rows[at],
                              expressions_.constant(static_cast<Value>((at - first) * bits))));
    step.writes.push_back({table_key(id_, first / in_a_word), expressions_.sum(shifted),
                           (Value{1} << (shifted.size() * bits)) - 1});
  }
}

/// A row has a bit for each agent that is after the event. If an A must come, the token first goes
/// to one, and then is in its second stage. If none may, more bits say who is after one.
void NextComparison::pass_rows(const PastTruths& past, ExprId starts, MonitorStep& step) const {
  const std::size_t width = linked_.size();
  if (width > most_agents_in_rows) {
    if (starts == Expressions::falsity) return;
    throw Obstacle{fmt::format("next events are compared again and again among at most {} agents",
                               most_agents_in_rows)};
  }
  const bool is_a = past.is_step_of(asked_.parts[0]);
  const bool is_b = past.is_step_of(asked_.parts[1]);
  std::vector<std::size_t> movers;
  Value mask = 0;
  for (std::size_t at = 0; at < width; ++at) {
    if (!past.moves(linked_[at])) continue;
    movers.push_back(at);
    mask |= Value{1} << at;
  }
  const auto has = [&](ExprId set, Value bits) {
    return expressions_.as_condition(
        expressions_.binary(Op::bit_and, set, expressions_.constant(bits)));
  };
  const auto joined = [&](ExprId one, ExprId other) {
    if (one == Expressions::falsity || other == Expressions::falsity) return std::max(one, other);
    return expressions_.binary(Op::bit_or, one, other);
  };
  const auto where = [&](ExprId condition, Value bits) {
    return expressions_.if_then_else(condition, expressions_.constant(bits), Expressions::falsity);
  };
  const std::size_t stages = asked_.positive ? 2 : 1;
  std::vector<ExprId> rows = read_rows(stages * width);

  std::array<ExprId, 2> leaving{where(starts, mask), Expressions::falsity};
  for (std::size_t stage = 0; stage < stages; ++stage) {
    for (std::size_t holder = 0; holder < width; ++holder) {
      const ExprId old = std::exchange(rows[stage * width + holder], Expressions::falsity);
      if (old == Expressions::falsity) continue;
      const ExprId reached = has(old, mask);
      const ExprId tainted = asked_.positive ? Expressions::falsity : has(old, mask << width);
      ExprId now = joined(old, where(reached, mask));
      if (!asked_.positive) now = joined(now, where(is_a ? reached : tainted, mask << width));
      if (!past.moves(linked_[holder])) {
        if (is_b) step.refutations.push_back(reached);
        rows[stage * width + holder] = now;
        continue;
      }
      step.refutations.push_back(is_b && stage + 1 < stages ? reached : tainted);
      ExprId& onward = leaving.at(is_a ? stages - 1 : stage);
      if (!is_b) onward = joined(onward, now);
    }
  }
  for (std::size_t stage = 0; stage < stages; ++stage) {
    const ExprId set = leaving.at(stage);
    rows[stage * width + movers[step.guess(movers.size(), expressions_.as_condition(set))]] = set;
  }
  write_rows(rows, step);
}

}  // namespace unplait
