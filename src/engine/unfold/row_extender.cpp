#include "engine/unfold/row_extender.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.hpp"

namespace unplait::unfolding {

RowExtender::RowExtender(const SafeNet& net, const Histories& histories, const Net* units,
                         Sharing sharing, const Context& context)
    : net_{net},
      histories_{histories},
      units_{units},
      sharing_{sharing},
      context_{context},
      lineage_{net, histories},
      markings_{net} {
  searchers_.emplace_back(net, lineage_, context);
  shares_.emplace_back();
}

void RowExtender::enter(HistoryId history, IdRange<EnrichedId> fresh) {
  if (fresh.size() > 0) lineage_.add(history, fresh);
  if (histories_[history].parent_count == 0) return;
  Album* album = entries_[lineage_.rank_of(histories_[history].base)].album;
  if (--album->waiting == 0) last_used_.push_back(album);
}

void RowExtender::extend(ExtensionSink& sink) {
  entries_.extend_to(lineage_.size());
  const std::size_t shares = (lineage_.size() - assigned_ + sharing_.share - 1) / sharing_.share;
  if (context_.limits().threads > 1 && shares >= sharing_.least_shares &&
      lineage_.size() >= sharing_.least_prefix && units_ == nullptr) {
    extend_on_threads(shares, sink);
  }
  while (assigned_ < lineage_.size() && !sink.stopped()) {
    Share& share = shares_.front();
    assign(share);
    search(share, searchers_.front());
    hand_over(share, sink);
    if (units_ != nullptr && !sink.stopped()) require_sequential_units(Rank{assigned_ - 1});
  }
  spare_.insert(spare_.end(), last_used_.begin(), last_used_.end());
  last_used_.clear();
}

void RowExtender::assign(Share& share) {
  const std::size_t first = assigned_;
  assigned_ = std::min(first + sharing_.share, lineage_.size());
  share.ranks = {first, assigned_};
  if (spare_.empty()) spare_.push_back(&albums_.emplace_back());
  share.album = spare_.back();
  spare_.pop_back();
  share.done.store(false, std::memory_order_relaxed);
}

void RowExtender::extend_on_threads(std::size_t shares, ExtensionSink& sink) {
  const std::size_t threads = std::min<std::size_t>(context_.limits().threads, (shares + 1) / 2);
  while (searchers_.size() < threads) searchers_.emplace_back(net_, lineage_, context_);
  while (shares_.size() < shares) shares_.emplace_back();
  for (std::size_t at = 0; at < shares; ++at) assign(shares_[at]);

  alignas(64) std::atomic<std::size_t> next{0};
  const auto search_next = [&](Searcher& searcher) {
    const std::size_t at = next.fetch_add(1, std::memory_order_relaxed);
    if (at >= shares) return false;
    Share& share = shares_[at];
    try {
      search(share, searcher);
    } catch (...) {
      share.failure = std::current_exception();
      next.store(shares, std::memory_order_relaxed);
    }
    const bool goes_on = !share.failure;
    share.done.store(true, std::memory_order_release);
    share.done.notify_one();
    return goes_on;
  };
  run_in_parallel(threads, [&](std::size_t thread) {
    Searcher& searcher = searchers_[thread];
    if (thread == 0) sink.work_ahead();
    while (thread > 0 && search_next(searcher)) {
    }
    for (std::size_t at = 0; thread == 0 && at < shares && !sink.stopped(); ++at) {
      Share& share = shares_[at];
      while (!share.done.load(std::memory_order_acquire) && search_next(searcher)) {
      }
      share.done.wait(false, std::memory_order_acquire);
      if (share.failure) std::rethrow_exception(share.failure);
      hand_over(share, sink);
    }
  });
}

void RowExtender::search(Share& share, Searcher& searcher) {
  Finds& finds = share.finds;
  finds.records.clear();
  finds.conditions.clear();
  finds.outside.clear();
  finds.rivals.reset();
  finds.work = 0;
  Album& album = *share.album;
  album.conditions.clear();
  album.rows.clear();
  // Growing by steps would leave holes in the heap.
  album.conditions.reserve(share.ranks.size() * (searcher.concurrency.snapshot().cut.size() + 2));
  for (const Rank rank : share.ranks) {
    context_.poll();
    const Snapshot base = rank == Rank{} ? Snapshot{} : snapshot_of(lineage_[rank].base);
    finds.work += searcher.concurrency.visit(rank, base);
    const std::size_t before = finds.records.size();
    searcher.search.search(rank, finds);
    if (finds.rivals) return;
    if (finds.records.size() > before) keep(rank, searcher.concurrency.snapshot(), album);
  }
}

Snapshot RowExtender::snapshot_of(Rank rank) const {
  const Entry& entry = entries_[rank];
  const EnrichedId* cut = entry.album->conditions.data() + entry.first_condition;
  return {{cut, entry.cut},
          {cut + entry.cut, entry.readings},
          {entry.album->rows.data() + entry.first_of_row, entry.row}};
}

void RowExtender::keep(Rank rank, const Snapshot& snapshot, Album& album) {
  entries_[rank] = {&album,
                    pool_position(album.conditions.size()),
                    pool_position(snapshot.cut.size()),
                    pool_position(snapshot.readings.size()),
                    pool_position(album.rows.size()),
                    pool_position(snapshot.row.size())};
  album.conditions.insert(album.conditions.end(), snapshot.cut.begin(), snapshot.cut.end());
  for (const EnrichedId id : snapshot.readings) album.conditions.push_back(id);
  album.rows.insert(album.rows.end(), snapshot.row.begin(), snapshot.row.end());
}

void RowExtender::hand_over(Share& share, ExtensionSink& sink) {
  const Finds& finds = share.finds;
  const EnrichedId* conditions = finds.conditions.data();
  const HistoryId* outside = finds.outside.data();
  for (const Finds::Record& record : finds.records) {
    context_.poll();
    std::uint32_t level = histories_[record.base].level;
    for (const HistoryId id : std::span{outside, record.outside}) {
      level = std::max(level, histories_[id].level);
    }
    const Extension extension{.transition = record.transition,
                              .base = record.base,
                              .size = histories_[record.base].size + record.outside + 1,
                              .level = level + 1,
                              .parents = {conditions, record.parents},
                              .closed = {conditions + record.parents, record.closed},
                              .outside = {outside, record.outside}};
    conditions += record.parents + record.closed;
    outside += record.outside;
    if (sink.accepts(extension)) offer(extension, *share.album, sink);
  }
  if (finds.rivals) sink.report_second_token(*finds.rivals, {}, 0);
  if (share.album->waiting == 0) spare_.push_back(share.album);
  work_ += finds.work + finds.records.size() * markings_.words();
}

inline void RowExtender::offer(const Extension& extension, Album& album, ExtensionSink& sink) {
  markings_.start_draft(histories_[extension.base].marking);
  for (const HistoryId id : extension.outside) markings_.flip(histories_[id].transition);
  markings_.flip(extension.transition);
  if (markings_.draft_is_unsafe(extension.transition)) {
    return sink.report_second_token(extension.parents, extension.transition, 1);
  }
  sink.add(extension, markings_.store_draft());
  ++album.waiting;
}

/// A file's units are only a promise, and without it the orders for products are not adequate.
void RowExtender::require_sequential_units(Rank rank) const {
  const auto unit_of = [&](EnrichedId id) {
    return units_->places[lineage_[id].place].unit.value();
  };
  const auto require_apart = [&](EnrichedId other) {
    for (const EnrichedId id : lineage_[rank].fresh()) {
      if (id == other || unit_of(id) != unit_of(other)) continue;
      throw Obstacle{fmt::format("unit '{}' is not sequential, as this order needs",
                                 units_->units[unit_of(id)].name)};
    }
  };
  const Snapshot beside = searchers_.front().concurrency.snapshot();
  for (const EnrichedId other : beside.cut) require_apart(other);
  for (const Rank member : beside.row) {
    for (const EnrichedId other : lineage_[member].fresh()) require_apart(other);
  }
}

}  // namespace unplait::unfolding
