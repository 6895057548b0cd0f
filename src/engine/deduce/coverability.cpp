#include "engine/deduce/coverability.hpp"

#include <queue>

#include "base/sorted.hpp"
#include "engine/deduce/demands.hpp"
#include "view/formula/state_equation.hpp"
#include "view/formula/words.hpp"

namespace unplait::deduce {
namespace {

constexpr std::size_t most_demands_in_a_proof = 400;
constexpr int most_false_runs = 30;
constexpr std::uint64_t comparisons_for_work = 30'000;
constexpr std::uint64_t comparisons_of_a_demand = 200;

class Coverability final : public Attempt {
public:
  Coverability(Term goal, const Counters& counters, Cuts& cuts, FormulaView& view)
      : goal_{goal},
        counters_{counters},
        cuts_{cuts},
        view_{view},
        producers_(counters.all.size()),
        filed_(counters.all.size()) {
    for (const CounterRule* rule : cuts.live_rules()) {
      for (const CounterChange& change : rule->changes) {
        const auto adds = [](const auto& part) { return part.second > 0; };
        if (change.constant > 0 || std::ranges::any_of(change.multiples, adds))
          producers_[change.counter].push_back(rule);
      }
    }
    for (Demand& demand : demands_of(goal, counters, view)) offer({std::move(demand)});
  }

  Progress advance(std::uint64_t work) override {
    for (const std::uint64_t end = comparisons_ + work * comparisons_for_work;
         comparisons_ < end;) {
      view_.terms().budget().poll();
      if (queue_.empty()) return false_runs_ > 0 ? GivenUp{} : conclude();
      const auto [excess, depth, at] = queue_.top();
      queue_.pop();
      if (excess == 0) {
        if (auto path = follow(moves_from(at), goal_, view_)) return std::move(*path);
        ++false_runs_;
        if (false_runs_ == most_false_runs) return GivenUp{};
      } else if (is_covered(nodes_[at]) || cuts_.cut_off(nodes_[at].demand) ||
                 learns(nodes_[at].demand)) {
        continue;
      }
      expand(at);
    }
    return Pending{};
  }

private:
  struct Node {
    Demand demand;
    std::optional<std::size_t> next;  ///< Where `move` leads.
    MoveId move;
    std::uint32_t depth = 0;
    std::uint64_t signature = 0;
  };

  /// Whether another demand on file is no higher.
  bool is_covered(const Node& node) {
    comparisons_ += comparisons_of_a_demand;
    for (const auto& entry : node.demand) {
      comparisons_ += filed_[entry.first].size();
      for (const auto& [signature, other] : filed_[entry.first]) {
        if ((signature & ~node.signature) == 0 && &nodes_[other] != &node &&
            is_below(nodes_[other].demand, node.demand))
          return true;
      }
    }
    return false;
  }

  static bool is_below(const Demand& low, const Demand& high) {
    auto at = high.begin();
    return std::ranges::all_of(low, [&](const auto& entry) {
      while (at != high.end() && at->first < entry.first) ++at;
      return at != high.end() && at->first == entry.first && at->second >= entry.second;
    });
  }

  void offer(Node node) {
    Value excess = 0;
    for (const auto& [id, least] : node.demand) {
      if (least > counters_.all[id].values.max) return;
      node.signature |= std::uint64_t{1} << (id.index() % 64);
      excess = checked_add(excess, std::max<Value>(least - counters_.all[id].initial.max, 0));
    }
    if (is_covered(node) || cuts_.cut_off(node.demand)) return;
    if (!node.demand.empty()) {
      const auto load = [&](const auto& entry) { return filed_[entry.first].size(); };
      filed_[std::ranges::min(node.demand, {}, load).first].emplace_back(node.signature,
                                                                         nodes_.size());
    }
    queue_.emplace(excess, node.depth, nodes_.size());
    nodes_.push_back(std::move(node));
    view_.terms().budget().report_progress(nodes_.size(), "sets of states");
  }

  /// A linear program costs as much as many expansions, so they are tried while they pay.
  bool learns(const Demand& demand) {
    if (programs_ > 20 + 4 * learnt_ + expanded_.size() / 200) return false;
    ++programs_;
    comparisons_ += comparisons_for_work * (1 + counters_.rules.size() / 50);
    const bool found = cuts_.learn(demand);
    learnt_ += found ? 1 : 0;
    return found;
  }

  void expand(std::size_t at) {
    expanded_.push_back(at);
    const Demand after = nodes_[at].demand;
    std::vector<const CounterRule*> rules;
    for (const auto& entry : after)
      rules.insert(rules.end(), producers_[entry.first].begin(), producers_[entry.first].end());
    sort_and_unique(rules);
    for (const CounterRule* rule : rules) {
      for (Demand& before : demands_before(*rule, after)) {
        if (!is_below(after, before))
          offer({std::move(before), at, rule->move, nodes_[at].depth + 1});
      }
    }
  }

  [[nodiscard]] std::vector<MoveId> moves_from(std::size_t at) const {
    std::vector<MoveId> moves;
    for (; nodes_[at].next; at = *nodes_[at].next) moves.push_back(nodes_[at].move);
    return moves;
  }

  Progress conclude() {
    std::erase_if(expanded_, [&](std::size_t at) {
      return is_covered(nodes_[at]) || cuts_.cut_off(nodes_[at].demand);
    });
    std::vector<Term> conjuncts = cuts_.invariant();
    const bool must_certify = view_.terms().budget().limits().certify;
    if (expanded_.size() + conjuncts.size() > most_demands_in_a_proof &&
        (is_plain() || !must_certify))
      return Covered{Exhausted{{{"least-states", std::to_string(expanded_.size())},
                                {"cuts", std::to_string(conjuncts.size())}}},
                     certificate()};
    for (const std::size_t at : expanded_) {
      std::vector<Term> bounds;
      for (const auto& [id, least] : nodes_[at].demand)
        bounds.push_back(at_least(counter_term(counters_.all[id], view_), least));
      conjuncts.push_back(!view_.terms().all(bounds));
    }
    return Covered{proof_of(conjuncts, view_), must_certify ? certificate() : nullptr};
  }

  /// Whether each counter is a variable, and each move is one rule.
  [[nodiscard]] bool is_plain() const {
    const auto has_choice = [](const Action& action) {
      return action.participants.size() > 1 &&
             std::ranges::any_of(action.participants,
                                 [](const Participant& party) { return party.edges.size() != 1; });
    };
    return std::ranges::none_of(counters_.all,
                                [](const Counter& counter) { return counter.value.has_value(); }) &&
           std::ranges::none_of(view_.system().actions, has_choice);
  }

  [[nodiscard]] Certificate certificate() const {
    if (!is_plain()) return nullptr;
    std::vector<Value> numbers = cuts_.limits();
    for (const std::size_t at : expanded_) {
      numbers.push_back(std::ssize(nodes_[at].demand));
      for (const auto& [id, least] : nodes_[at].demand)
        numbers.insert(numbers.end(), {id.index(), least});
    }
    return infer("cover", std::move(numbers));
  }

  using Entry = std::tuple<Value, std::uint32_t, std::size_t>;  // what the start lacks, depth, node

  Term goal_;
  const Counters& counters_;
  Cuts& cuts_;
  FormulaView& view_;
  Table<CounterId, std::vector<const CounterRule*>> producers_;
  Table<CounterId, std::vector<std::pair<std::uint64_t, std::size_t>>>
      filed_;  // under one counter each
  std::vector<Node> nodes_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  std::vector<std::size_t> expanded_;
  std::uint64_t comparisons_ = 0;
  std::size_t programs_ = 0;
  std::size_t learnt_ = 0;
  int false_runs_ = 0;
};

}  // namespace

bool is_monotone(const Counters& counters) {
  const auto only_adds = [](const CounterChange& change) {
    return std::ranges::all_of(change.multiples, [&](const auto& part) {
      return part.second >= (part.first == change.counter ? -1 : 0);
    });
  };
  return std::ranges::all_of(
             counters.all,
             [](const Counter& counter) { return counter.is_linear && counter.values.min >= 0; }) &&
         std::ranges::all_of(counters.rules, [&](const CounterRule& rule) {
           return std::ranges::all_of(rule.changes, only_adds);
         });
}

std::unique_ptr<Attempt> cover_backward(Term goal, const Counters& counters, Cuts& cuts,
                                        FormulaView& view) {
  return std::make_unique<Coverability>(goal, counters, cuts, view);
}

}  // namespace unplait::deduce
