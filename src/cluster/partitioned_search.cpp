#include "cluster/partitioned_search.hpp"

#include <array>

#include "view/stepper/extents.hpp"

namespace unplait::cluster {
namespace {

// What a rank sends in one round: enough to hide the network's latency, and little beside a store.
constexpr std::size_t least_words_a_round = 1 << 16;
constexpr std::size_t most_words_a_round = 1 << 20;
constexpr std::size_t words_a_message = 1 << 11;

}  // namespace

PartitionedSearch::PartitionedSearch(const search::Setting& setting, search::Goals* goals,
                                     const search::Footprints* footprints, Ranks& ranks)
    : setting_{setting}, goals_{goals}, ranks_{ranks}, accord_{ranks}, outboxes_(ranks.size()) {
  accord_.together([&] { shard_.emplace(setting, goals, footprints, ranks); });
}

Figures PartitionedSearch::run() {
  while (run_round()) ++rounds_;
  return figures();
}

bool PartitionedSearch::run_round() {
  Shard::Stop stop;
  accord_.attempt([&] {
    stop = shard_->expand(outboxes_, std::clamp(words_a_message * ranks_.size(),
                                                least_words_a_round, most_words_a_round));
  });
  for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
    if (accord_.is_broken()) outboxes_[rank].clear();  // it may end in half a state
    if (rank != ranks_.self()) sent_words_ += outboxes_[rank].size();
  }
  ranks_.exchange(outboxes_, inbox_);
  accord_.attempt([&] { shard_->store(inbox_); });

  const auto vote = [](bool condition) { return Word{condition ? 1U : 0U}; };
  std::array totals{vote(accord_.is_broken()), vote(stop.notable.has_value()),
                    vote(stop.outgrown.has_value()), vote(!shard_->level_is_done()),
                    Word{shard_->space().size()}};
  ranks_.sum(totals);
  const auto [broken, notable, outgrown, busy, stored] = totals;
  setting_.context.report_progress(stored, "states");
  if (broken > 0) accord_.settle();
  if (notable > 0) show_notable(stop.notable);
  if (goals_ != nullptr && !goals_->open()) return false;
  if (outgrown > 0) widen(stop.outgrown);
  if (busy > 0) return true;
  shard_->begin_level();
  return std::exchange(stored_, stored) < stored;
}

State PartitionedSearch::shared(const State& state, std::size_t from) const {
  const Words values = ranks_.broadcast(Words{state.begin(), state.end()}, from);
  State copy(values.size());
  for (const VariableId id : copy.ids()) copy[id] = static_cast<Value>(values[id.index()]);
  return copy;
}

void PartitionedSearch::show_notable(std::optional<Address> own) {
  while (const auto rank = ranks_.first_where(own && goals_->open())) {
    const bool is_own = *rank == ranks_.self();
    const Address address = ranks_.broadcast(Words{own.value_or(0)}, *rank)[0];
    const State state = shared(is_own ? shard_->state(address) : State{}, *rank);
    if (is_own) own.reset();
    std::vector<search::Sighting> sightings;
    accord_.together([&] { sightings = shard_->inspect(state); });
    if (sightings.empty()) continue;
    const Trace trace = trace_to(address);
    accord_.together([&] {
      for (const search::Sighting& sighting : sightings)
        goals_->settle(sighting, [&] { return Trace{trace}; });
    });
  }
}

Trace PartitionedSearch::trace_to(Address last) {
  Trace trace;
  for (Address address = last; address != 0;) {
    const std::size_t rank = rank_of(address);
    const bool is_own = rank == ranks_.self();
    State state = shared(is_own ? shard_->state(address) : State{}, rank);
    accord_.attempt([&] {
      std::vector<Step> steps;
      if (address != last) shard_->space().add_steps(state, trace.initial, std::nullopt, steps);
      trace.steps.insert(trace.steps.end(), steps.rbegin(), steps.rend());
    });
    trace.initial = std::move(state);
    address = ranks_.broadcast(Words{is_own ? shard_->parent(address) : 0}, rank)[0];
  }
  accord_.settle();
  std::ranges::reverse(trace.steps);
  return trace;
}

void PartitionedSearch::widen(const std::optional<State>& own) {
  const State outgrown = shared(own.value_or(State{}), ranks_.first_where(own.has_value()).value());
  stepping::Extents& extents = setting_.extents;
  accord_.together([&] {
    shard_->space().foresee(outgrown);
    if (own) extents.include(*own);
  });
  std::vector<Value> least;
  std::vector<Value> greatest;
  std::vector<Value> growing;
  for (const VariableId id : setting_.system.variables.ids()) {
    least.push_back(extents.of(id).min);
    greatest.push_back(extents.of(id).max);
    growing.push_back(extents.is_growing(id) ? 1 : 0);
  }
  ranks_.least(least);
  ranks_.greatest(greatest);
  ranks_.greatest(growing);
  for (const VariableId id : setting_.system.variables.ids())
    extents.merge(id, {least[id.index()], greatest[id.index()]}, growing[id.index()] != 0);
  accord_.together([&] { shard_->repack(); });
}

Figures PartitionedSearch::figures() {
  const search::Census& own = shard_->census();
  std::array totals{own.transitions, own.deadlocks, own.transients, own.reduced, sent_words_};
  ranks_.sum(totals);
  const auto [transitions, deadlocks, transients, reduced, sent_words] = totals;
  auto most = static_cast<std::int64_t>(shard_->space().size());
  ranks_.greatest({&most, 1});

  Figures all =
      search::Census{transitions, deadlocks, transients, reduced}.figures(stored_, goals_);
  all.insert(all.end(), {{"ranks", std::to_string(ranks_.size())},
                         {"most-on-a-rank", std::to_string(most)},
                         {"rounds", std::to_string(rounds_)},
                         {"bytes-sent", std::to_string(sent_words * sizeof(Word))}});
  return all;
}

}  // namespace unplait::cluster
