// Extends each history from its cut and its row. The cost follows the number of events that are
// concurrent with it, which on most nets is small.
//
// The histories of one batch do not contain each other, so threads search them at once, a share
// at a time. Invariant: only the calling thread talks to the sink, and takes the shares in order.
// So every id of the prefix is the same for any number of threads.
//
// Heljanko, Khomenko and Koutny, "Parallelisation of the Petri net unfolding algorithm", TACAS
// 2002: a batch is part of their slice. Checked by: UnfolderDifferentialTest.ThreadsChangeNothing.
#pragma once

#include <atomic>
#include <deque>
#include <exception>

#include "engine/unfold/extender.hpp"
#include "engine/unfold/extensions.hpp"
#include "engine/unfold/markings.hpp"

namespace unplait::unfolding {

/// How a batch is divided among threads.
struct Sharing {
  std::size_t share = 64;           ///< The histories that a thread takes at a time.
  std::size_t least_shares = 8;     ///< Fewer are not worth starting a thread.
  std::size_t least_prefix = 8192;  ///< Nor is a prefix with fewer histories to build on.
};

class RowExtender final : public Extender {
public:
  /// With `units`, it throws an Obstacle if one of that net's units is not sequential. Each batch
  /// must then be one history.
  RowExtender(const SafeNet& net, const Histories& histories, const Net* units, Sharing sharing,
              const Context& context);

  void enter(HistoryId history, IdRange<EnrichedId> fresh) override;
  void extend(ExtensionSink& sink) override;
  [[nodiscard]] std::vector<PlaceId> marked_after(HistoryId history) const override {
    return markings_.places(histories_[history].marking);
  }
  [[nodiscard]] std::uint64_t work() const override { return work_; }

private:
  struct alignas(64) Searcher {
    Searcher(const SafeNet& net, const Lineage& lineage, const Context& context)
        : concurrency{net, lineage}, search{net, lineage, concurrency, context} {}

    Concurrency concurrency;
    ExtensionSearch search;
  };

  /// The snapshots of one share. It is used again once no extension of theirs is waiting.
  struct alignas(64) Album {
    std::vector<EnrichedId> conditions;
    std::vector<Rank> rows;
    std::size_t waiting = 0;
  };
  struct Entry {
    Album* album;
    std::uint32_t first_condition;
    std::uint32_t cut;
    std::uint32_t readings;
    std::uint32_t first_of_row;
    std::uint32_t row;
  };

  struct alignas(64) Share {
    IdRange<Rank> ranks{0, 0};
    Album* album = nullptr;
    Finds finds;
    std::exception_ptr failure;
    std::atomic<bool> done;
  };

  void assign(Share& share);
  void extend_on_threads(std::size_t shares, ExtensionSink& sink);
  void search(Share& share, Searcher& searcher);
  [[nodiscard]] Snapshot snapshot_of(Rank rank) const;
  void keep(Rank rank, const Snapshot& snapshot, Album& album);
  void hand_over(Share& share, ExtensionSink& sink);
  void offer(const Extension& extension, Album& album, ExtensionSink& sink);
  void require_sequential_units(Rank rank) const;

  const SafeNet& net_;
  const Histories& histories_;
  const Net* units_;
  Sharing sharing_;
  const Context& context_;
  PagedTable<Rank, Entry> entries_;
  Lineage lineage_;

  // The other threads read nothing from here on, but what they are given.
  Markings markings_;
  std::size_t assigned_ = 0;
  std::uint64_t work_ = 0;
  std::deque<Searcher> searchers_;
  std::deque<Share> shares_;
  std::deque<Album> albums_;
  std::vector<Album*> spare_;
  std::vector<Album*> last_used_;  // by the present batch
};

}  // namespace unplait::unfolding
