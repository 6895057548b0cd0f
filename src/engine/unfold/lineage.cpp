#include "engine/unfold/lineage.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace unplait::unfolding {

void Lineage::add(HistoryId history, IdRange<EnrichedId> fresh) {
  UNPLAIT_ASSERT(fresh[0].index() == tokens_.size());
  const Rank rank = members_.add({.history = history,
                                  .first_fresh = fresh[0].index(),
                                  .end_fresh = pool_position(tokens_.size() + fresh.size())});
  ranks_.extend_to(histories_.size());
  ranks_[history] = rank;
  Member& member = members_[rank];
  if (history != Histories::empty) describe(member, rank);

  const EnrichedId* read = needs(member).data() + member.consumed;
  for (const EnrichedId id : fresh) {
    const EnrichedCondition& condition = histories_[id];
    while (condition.reading && tokens_[*read].place != condition.place) ++read;
    tokens_.add({condition.place, rank, condition.reading ? *read : id});
  }
  children_.extend_to(tokens_.size());
}

void Lineage::describe(Member& member, Rank rank) {
  const History& history = histories_[member.history];
  const SafeTransition& transition = net_.transitions[history.transition];
  const auto inputs = histories_.parents(member.history).first(transition.inputs.size());
  const auto closed = histories_.closed(member.history);
  member.first_need = pool_position(needs_.size());
  member.consumed = transition.consumed;
  member.inputs = static_cast<std::uint32_t>(inputs.size());
  member.needs = static_cast<std::uint32_t>(inputs.size() + closed.size());
  for (const EnrichedId id : inputs) needs_.push_back(id);
  for (const EnrichedId id : closed) needs_.push_back(id);

  member.ends = {needs(member).front(), needs(member).back()};

  member.first_outside = pool_position(outside_.size());
  for (const HistoryId id : histories_.outside(member.history)) outside_.push_back(ranks_[id]);
  member.outside = pool_position(outside_.size()) - member.first_outside;
  if (member.outside > 1) std::sort(outside_.end() - member.outside, outside_.end());

  member.base = ranks_[history.base];
  const EnrichedId anchor = *std::ranges::find(needs(member), member.base,
                                               [&](EnrichedId id) { return tokens_[id].owner; });
  member.older_sibling = std::exchange(children_[anchor], rank);
}

}  // namespace unplait::unfolding
