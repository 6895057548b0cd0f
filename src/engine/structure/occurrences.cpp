#include "engine/structure/occurrences.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/engine.hpp"
#include "evidence/all_dead.hpp"
#include "net/causal_past.hpp"

namespace unplait::structure {
namespace {

constexpr std::uint64_t shares_for_transitions = 8;

/// Keeps the transitions that are wanted and have not been seen to occur.
class Unseen : public Pursuit {
public:
  Unseen(Report report, Inquiry& inquiry)
      : inquiry_{inquiry}, report_{std::move(report)}, wanted_(inquiry.net().rules.size(), 1) {
    for (const TransitionId id : inquiry.net().rules.ids()) unseen_.insert(id);
  }

  std::vector<ConditionId> aims() override {
    std::vector<ConditionId> guards;
    guards.reserve(unseen_.size());
    for (const TransitionId id : unseen_) guards.push_back(inquiry_.guard_of(id));
    return guards;
  }

  void reach(ConditionId aim, const Firing& steps) override {
    if (guarded_.empty()) {
      for (const TransitionId id : unseen_) guarded_.emplace(inquiry_.guard_of(id), id);
    }
    for (auto [entry, end] = guarded_.equal_range(aim); entry != end && open; ++entry) {
      Walk walk{steps};
      if (wanted_[walk.steps.emplace_back(entry->second)] != 0) observe(walk);
    }
  }

  void recall() override { reason(0); }

protected:
  /// Calls `seen` for each first occurrence, and gives their positions.
  template <class Seen>
  std::vector<std::size_t> news_in(const Walk& walk, Seen seen) {
    std::vector<std::size_t> news;
    for (std::size_t at = 0; at < walk.steps.size(); ++at) {
      if (wanted_[walk.steps[at]] == 0) continue;
      drop(walk.steps[at]);
      seen(walk.steps[at]);
      news.push_back(at);
    }
    return news;
  }

  void add_to(Cover& cover, const Walk& walk, std::span<const std::size_t> news) const {
    if (!news.empty())
      cover.traces.push_back(inquiry_.trace_of(causal_past(inquiry_.net(), walk.steps, news)));
  }

  void drop(TransitionId id) {
    wanted_[id] = 0;
    unseen_.erase(id);
  }

  /// Drops those that it shows to be dead.
  std::vector<ActionId> find_dead(std::uint64_t work) {
    const std::uint64_t until = inquiry_.work() + shares_for_transitions * work;
    for (std::size_t turns = unseen_.size();
         open && turns > 0 && !unseen_.empty() && inquiry_.work() < until; --turns) {
      const auto next = unseen_.upper_bound(latest_);
      latest_ = next == unseen_.end() ? *unseen_.begin() : *next;
      std::ignore = inquiry_.refute(latest_, work);
    }
    return known_dead();
  }

  /// Drops them.
  std::vector<ActionId> known_dead() {
    std::vector<ActionId> dead;
    for (const TransitionId id : unseen_) {
      if (inquiry_.is_refuted(inquiry_.guard_of(id)) ? inquiry_.refute(id, 0)
                                                     : inquiry_.is_dead(id))
        dead.emplace_back(id.index());
    }
    for (const ActionId id : dead) drop(TransitionId{id.index()});
    return dead;
  }

  void conclude(Claim claim) {
    if (!open) return;
    open = false;
    report_(std::move(claim));
  }

  void conclude_from_dead(std::uint64_t work) {
    std::vector<ActionId> dead = find_dead(work);
    if (dead.empty()) return;
    std::vector<TransitionId> ids;
    ids.reserve(dead.size());
    for (const ActionId id : dead) ids.emplace_back(id.index());
    Claim claim = Claim::violated(by_equation(std::move(dead)));
    claim.certificate = all_dead(ids, inquiry_.lemmas().disabling(ids));
    if (!unseen_.empty()) claim.remarks.emplace_back("other transitions may be dead too");
    conclude(std::move(claim));
  }

  [[nodiscard]] Inquiry& inquiry() const { return inquiry_; }
  [[nodiscard]] const std::set<TransitionId>& unseen() const { return unseen_; }

private:
  Inquiry& inquiry_;
  Report report_;
  Table<TransitionId, char> wanted_;
  std::set<TransitionId> unseen_;
  std::multimap<ConditionId, TransitionId> guarded_;
  TransitionId latest_;
};

class QuasiLiveness final : public Unseen {
public:
  using Unseen::Unseen;

  void observe(const Walk& walk) override {
    const auto news = news_in(walk, [&](TransitionId) { ++seen_; });
    add_to(cover_, walk, news);
    if (seen_ == inquiry().net().rules.size()) conclude(Claim::holds(std::move(cover_)));
  }
  void reason(std::uint64_t work) override { conclude_from_dead(work); }

private:
  Cover cover_;
  std::size_t seen_ = 0;
};

class Stability final : public Unseen {
public:
  Stability(Report report, Inquiry& inquiry)
      : Unseen{std::move(report), inquiry}, changers_(inquiry.net().initial.size()) {
    for (const PlaceId place : inquiry.true_places()) unchanged_.insert(place);
    for (const TransitionId id : inquiry.net().rules.ids()) {
      for (const Arc& arc : inquiry.net().rules[id].changes) changers_[arc.place].push_back(id);
      drop_if_idle(id);
    }
  }

  void observe(const Walk& walk) override {
    const auto news = news_in(walk, [&](TransitionId id) {
      for (const Arc& arc : inquiry().net().rules[id].changes) {
        if (unchanged_.erase(arc.place) == 0) continue;
        for (const TransitionId other : changers_[arc.place]) drop_if_idle(other);
      }
    });
    add_to(cover_, walk, news);
    if (unchanged_.empty()) conclude(Claim::violated(std::move(cover_)));
  }

  void reason(std::uint64_t work) override {
    const std::uint64_t until = inquiry().work() + shares_for_transitions * work;
    const auto is_dead = [&](TransitionId id) { return inquiry().refute(id, work); };
    for (std::size_t turns = unchanged_.size(); open && turns > 0 && inquiry().work() < until;
         --turns) {
      const auto next = unchanged_.upper_bound(latest_place_);
      latest_place_ = next == unchanged_.end() ? *unchanged_.begin() : *next;
      if (std::ranges::all_of(changers_[latest_place_], is_dead)) break;
    }
    std::ignore = known_dead();
    conclude_if_stable();
  }

private:
  void drop_if_idle(TransitionId id) {
    const auto is_unchanged = [&](const Arc& arc) { return unchanged_.contains(arc.place); };
    if (std::ranges::none_of(inquiry().net().rules[id].changes, is_unchanged)) drop(id);
  }

  /// What would change an unchanged place is dropped only when it is dead.
  void conclude_if_stable() {
    for (const PlaceId place : unchanged_) {
      const auto is_unseen = [&](TransitionId id) { return unseen().contains(id); };
      if (std::ranges::any_of(changers_[place], is_unseen)) continue;
      Claim claim = Claim::holds(by_equation());
      claim.remarks.push_back(stable_remark(inquiry().system(), VariableId{place.index()}));
      claim.certificate =
          infer("stable", {place.index()}, {inquiry().lemmas().fixing(place, changers_[place])});
      return conclude(std::move(claim));
    }
  }

  Table<PlaceId, std::vector<TransitionId>> changers_;
  std::set<PlaceId> unchanged_;
  PlaceId latest_place_;
  Cover cover_;
};

class Liveness final : public Unseen {
public:
  using Unseen::Unseen;

  void observe(const Walk& walk) override {
    const TokenNet& net = inquiry().net();
    news_in(walk, [](TransitionId) {});
    steps_ += walk.steps.size();
    // The test costs about as much as a walk of this length.
    if (steps_ < 4 * net.rules.size() && !walk.ends_dead) return;
    steps_ = 0;
    Tokens marking = net.initial;
    for (const TransitionId id : walk.steps) net.rules[id].fire(marking);
    const auto possible = may_occur(net, marking);
    const auto lost = std::ranges::find(possible, 0);
    if (lost == possible.end()) return;
    Claim claim = Claim::violated(inquiry().short_trace_of(walk.steps));
    claim.remarks.push_back(lost_remark(inquiry().system(), ActionId(lost - possible.begin())));
    claim.certificate = lost_after(std::get<Trace>(claim.evidence),
                                   all_dead(std::array{TransitionId(lost - possible.begin())},
                                            infer("equation", {}, {waiting_among(possible)})));
    conclude(std::move(claim));
  }
  void reason(std::uint64_t work) override { conclude_from_dead(work); }

private:
  [[nodiscard]] Certificate lost_after(const Trace& trace, const Certificate& dead) const {
    std::vector<Value> run;
    write_run(inquiry().system(), trace.initial, trace.steps, run);
    return infer("lost", std::move(run), {dead});
  }

  std::size_t steps_ = 0;
};

}  // namespace

std::unique_ptr<Pursuit> decide_quasi_liveness(Report report, Inquiry& inquiry) {
  return std::make_unique<QuasiLiveness>(std::move(report), inquiry);
}

std::unique_ptr<Pursuit> find_stable_place(Report report, Inquiry& inquiry) {
  return std::make_unique<Stability>(std::move(report), inquiry);
}

std::unique_ptr<Pursuit> refute_liveness(Report report, Inquiry& inquiry) {
  return std::make_unique<Liveness>(std::move(report), inquiry);
}

}  // namespace unplait::structure
