// Walks and the state equation at work on many goals. Every goal sees every walk, and each round
// has twice the work of the one before. Work is counted, not timed, so runs repeat.
//
// Checked by: StructureDifferentialTest.
#pragma once

#include <memory>
#include <set>

#include "engine/options.hpp"
#include "engine/structure/walker.hpp"
#include "evidence/claim.hpp"
#include "net/firings.hpp"

namespace unplait::structure {

class Pursuit {
public:
  virtual ~Pursuit() = default;

  /// The conditions that walks should lean towards.
  [[nodiscard]] virtual std::vector<ConditionId> aims() { return {}; }
  /// Whether `observe` needs the walk's hits on those.
  [[nodiscard]] virtual bool needs_hits() const { return false; }
  /// False if it makes walks of its own.
  [[nodiscard]] virtual bool needs_walks() const { return true; }
  virtual void observe(const Walk& /*walk*/) {}
  /// Steps to one of the aims, of any pursuit.
  virtual void reach(ConditionId aim, const Firing& steps) {
    observe({steps, {{aim, steps.size()}}});
  }
  virtual void reason(std::uint64_t work) = 0;
  /// Uses what aids have refuted.
  virtual void recall() {}

  bool open = true;
};

class Inquiry {
public:
  Inquiry(const System& system, const TokenNet& net, Conditions& conditions,
          const StructureOptions& options, Context& context);

  [[nodiscard]] const System& system() const { return system_; }
  [[nodiscard]] const TokenNet& net() const { return net_; }
  [[nodiscard]] Conditions& conditions() { return conditions_; }
  [[nodiscard]] Lemmas& lemmas() { return lemmas_; }
  [[nodiscard]] Walker& walker() { return walker_; }
  [[nodiscard]] Context& context() { return context_; }

  /// Leaves out the data that merely counts as a place would.
  [[nodiscard]] std::vector<PlaceId> true_places() const;

  Pursuit& add(std::unique_ptr<Pursuit> goal) { return *goals_.emplace_back(std::move(goal)); }
  /// For a pursuit that only helps the others.
  void add_aid(std::unique_ptr<Pursuit> aid) { aids_.push_back(std::move(aid)); }
  /// Says whether any goal is still open.
  bool run_round(int round);

  /// Whether no reachable marking satisfies it. If not, walks try the solution.
  bool refute(ConditionId condition, std::uint64_t work);
  /// Whether the transition can never occur. That helps all later refutations.
  bool refute(TransitionId id, std::uint64_t work);
  [[nodiscard]] std::uint64_t work() const;

  [[nodiscard]] ConditionId guard_of(TransitionId id);
  /// These three say what is known so far.
  [[nodiscard]] bool is_refuted(ConditionId id) const { return refuted_.contains(id); }
  [[nodiscard]] bool is_dead(TransitionId id) const;
  [[nodiscard]] std::vector<TransitionId> dead_transitions() const;

  /// Those of the open goals that are not refuted.
  [[nodiscard]] std::vector<ConditionId> aims();
  /// Takes the steps to an aim, or nothing if it has been refuted elsewhere.
  void settle(ConditionId aim, const std::optional<Firing>& steps);
  void show(const Walk& walk);

  [[nodiscard]] Trace trace_of(std::span<const TransitionId> steps) const {
    return unplait::trace_of(system_, steps);
  }
  /// Leaves out the steps between two visits to one marking.
  [[nodiscard]] Firing without_loops(std::span<const TransitionId> steps) const;
  [[nodiscard]] Trace short_trace_of(std::span<const TransitionId> steps) const {
    return trace_of(without_loops(steps));
  }

private:
  void pair_tokens(std::uint64_t work);
  void random_walk(int round, std::uint64_t work);

  const System& system_;
  Context& context_;
  std::uint64_t first_work_;
  const TokenNet& net_;
  Conditions& conditions_;
  Walker walker_;
  enum class Pairing : std::uint8_t { unfinished, complete, impossible } pairing_{};
  std::optional<TokenPairs> pairs_;
  Lemmas lemmas_;
  LemmaId why_pairs_;
  std::optional<Refuter> refuter_;
  bool is_too_large_ = false;
  Table<TransitionId, char> possible_;
  Table<TransitionId, std::optional<ConditionId>> guards_;
  std::set<ConditionId> refuted_{Conditions::falsity};
  std::vector<std::unique_ptr<Pursuit>> goals_;
  std::vector<std::unique_ptr<Pursuit>> aids_;
};

/// The evidence of an answer that rests on refutations.
[[nodiscard]] Exhausted by_equation(std::vector<ActionId> dead_actions = {});

}  // namespace unplait::structure
