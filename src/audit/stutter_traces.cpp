#include "audit/stutter_traces.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.hpp"

namespace unplait::audit {
namespace {

constexpr std::size_t max_state_sets = 50'000;

/// The deterministic automaton of the reduced space's words without repeats, built on demand.
class WordAutomaton {
public:
  WordAutomaton(const Spaces& spaces, const ArcTest& stutters)
      : spaces_{spaces}, stutters_{stutters} {}

  std::uint32_t first(Letter label) { return with_label(spaces_.initial, label); }

  std::uint32_t next(std::uint32_t set, Letter label) {
    const auto [entry, fresh] = moves_.try_emplace({set, label});
    if (!fresh) return entry->second;
    std::vector<Node> targets;
    for (const Node node : members(states(set))) {
      for (const Arc& arc : spaces_.reduced.from(node)) targets.push_back(arc.target);
    }
    return entry->second = with_label(targets, label);
  }

  [[nodiscard]] const NodeSet& states(std::uint32_t set) const { return *sets_[set]; }

private:
  std::uint32_t with_label(const std::vector<Node>& nodes, Letter label) {
    NodeSet set;
    for (const Node node : nodes) set[node] = spaces_.labels[node] == label;
    const auto [entry, fresh] =
        numbers_.try_emplace(spaces_.reduced.reached(set, stutters_), sets_.size());
    if (fresh) sets_.push_back(&entry->first);
    if (sets_.size() <= max_state_sets) return entry->second;
    throw Obstacle{"comparing the traces takes more than " +
                   group_digits(std::to_string(max_state_sets)) + " sets of states"};
  }

  const Spaces& spaces_;
  const ArcTest& stutters_;
  std::unordered_map<NodeSet, std::uint32_t> numbers_;
  std::vector<const NodeSet*> sets_;
  std::map<std::pair<std::uint32_t, Letter>, std::uint32_t> moves_;
};

struct Visit {
  Node node;
  std::uint32_t set;
  std::size_t parent;
  const Arc* entry;  ///< Null at an initial state.
};

Decision lost(const std::vector<Visit>& visits, std::size_t at, const Path& onward) {
  Path path;
  for (; visits[at].entry != nullptr; at = visits[at].parent)
    path.stem.push_back(*visits[at].entry);
  std::ranges::reverse(path.stem);
  path.start = visits[at].node;
  path.extend(onward);
  return {"No run of the reduced space changes the atoms as this one does.",
          {{"in the full space", path}}};
}

}  // namespace

Decision decide_stutter_traces(const Spaces& spaces, Context& context) {
  const ArcTest stutters = [&](const Arc& arc) {
    return spaces.labels[arc.source] == spaces.labels[arc.target];
  };
  const NodeSet live = spaces.full.divergent(any_arc);
  const NodeSet stays = spaces.full.divergent(stutters);
  const NodeSet stays_reduced = spaces.reduced.divergent(stutters);
  WordAutomaton words{spaces, stutters};

  std::vector<Visit> visits;
  std::vector<NodeSet> visited;  // for each set
  const auto visit = [&](const Visit& next) {
    if (visited.size() <= next.set) visited.resize(next.set + 1);
    if (!live[next.node] || visited[next.set][next.node]) return;
    visited[next.set].set(next.node);
    visits.push_back(next);
  };
  for (const Node node : spaces.initial)
    visit({node, words.first(spaces.labels[node]), 0, nullptr});
  for (std::size_t at = 0; at < visits.size(); ++at) {
    context.poll();
    const Node node = visits[at].node;
    const std::uint32_t set = visits[at].set;
    if (words.states(set).none()) return lost(visits, at, spaces.full.lasso(node, any_arc));
    if (stays[node] && (words.states(set) & stays_reduced).none())
      return lost(visits, at, spaces.full.lasso(node, stutters));
    for (const Arc& arc : spaces.full.from(node)) {
      const std::uint32_t next = stutters(arc) ? set : words.next(set, spaces.labels[arc.target]);
      visit({arc.target, next, at, &arc});
    }
  }
  return {};
}

}  // namespace unplait::audit
