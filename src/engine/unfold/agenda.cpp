#include "engine/unfold/agenda.hpp"

#include <algorithm>
#include <deque>
#include <functional>

namespace unplait::unfolding {
namespace {

/// A bucket is complete when it is opened, since an extension is larger than each of its parents.
class SizeAgenda final : public Agenda {
public:
  /// Puts a bucket in order, with the first to be taken last.
  using Arrange = std::function<void(std::vector<HistoryId>&)>;

  SizeAgenda(const Histories& histories, Arrange arrange)
      : histories_{histories}, arrange_{std::move(arrange)} {}

  void add(HistoryId id) override {
    const std::size_t size = histories_[id].size;
    if (size >= buckets_.size()) buckets_.resize(size + 1);
    buckets_[size].push_back(id);
    next_size_ = std::min(next_size_, size);
  }

  HistoryId take() override {
    while (current_.empty()) {
      current_ = std::exchange(buckets_[next_size_++], {});
      if (current_.size() > 1) arrange_(current_);
    }
    const HistoryId id = current_.back();
    current_.pop_back();
    return id;
  }

  [[nodiscard]] bool has_peer() const override { return !current_.empty(); }

private:
  const Histories& histories_;
  Arrange arrange_;
  std::vector<std::vector<HistoryId>> buckets_;
  std::size_t next_size_ = 0;
  std::vector<HistoryId> current_;
};

class HeapAgenda final : public Agenda {
public:
  explicit HeapAgenda(Order& order) : order_{order} {}

  void add(HistoryId id) override {
    heap_.push_back(id);
    std::ranges::push_heap(heap_, Later{order_});
  }

  HistoryId take() override {
    std::ranges::pop_heap(heap_, Later{order_});
    const HistoryId id = heap_.back();
    heap_.pop_back();
    return id;
  }

  [[nodiscard]] bool has_peer() const override { return false; }

private:
  struct Later {
    Order& order;
    bool operator()(HistoryId one, HistoryId other) const { return order.precedes(other, one); }
  };

  Order& order_;
  std::vector<HistoryId> heap_;
};

/// Takes a first event only when nothing that follows an earlier one is left.
class FirstEventAgenda final : public Agenda {
public:
  FirstEventAgenda(const Histories& histories, std::unique_ptr<Agenda> rest)
      : histories_{histories}, rest_{std::move(rest)} {}

  void add(HistoryId id) override {
    if (histories_[id].size == 1) return firsts_.push_back(id);
    rest_->add(id);
    ++waiting_;
  }

  HistoryId take() override {
    if (waiting_ > 0) {
      --waiting_;
      return rest_->take();
    }
    const HistoryId id = firsts_.front();
    firsts_.pop_front();
    return id;
  }

  [[nodiscard]] bool has_peer() const override { return rest_->has_peer(); }

private:
  const Histories& histories_;
  std::unique_ptr<Agenda> rest_;
  std::deque<HistoryId> firsts_;
  std::size_t waiting_ = 0;
};

}  // namespace

std::unique_ptr<Agenda> make_agenda(const CuttingContext& cutting, const Histories& histories,
                                    Order& order, const Cutoffs& cutoffs) {
  // So that even a truncated prefix has their partners.
  const auto cutoffs_last = [&cutoffs](std::vector<HistoryId>& bucket) {
    std::ranges::reverse(bucket);
    std::ranges::stable_partition(bucket, [&](HistoryId id) { return cutoffs.is_cutoff(id); });
  };
  const auto in_order_within_markings = [&histories, &order](std::vector<HistoryId>& bucket) {
    std::ranges::sort(bucket, [&](HistoryId one, HistoryId other) {
      const MarkingId first = histories[one].marking;
      const MarkingId second = histories[other].marking;
      return first != second ? second < first : order.precedes(other, one);
    });
  };
  std::unique_ptr<Agenda> agenda;
  if (is_for_products(cutting.order)) {
    agenda = std::make_unique<HeapAgenda>(order);
  } else if (cutting.terminals != nullptr) {
    agenda = std::make_unique<SizeAgenda>(histories, in_order_within_markings);
  } else {
    agenda = std::make_unique<SizeAgenda>(histories, cutoffs_last);
  }
  if (!cutting.first_event_first) return agenda;
  return std::make_unique<FirstEventAgenda>(histories, std::move(agenda));
}

}  // namespace unplait::unfolding
