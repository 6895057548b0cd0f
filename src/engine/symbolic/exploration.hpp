// The reachable states of a system, as a decision diagram.
//
// Two things are unknown beforehand. How many bits a variable needs is guessed from random walks,
// and the search is repeated with more whenever a reachable state outgrows them. Which variable
// order works is found by trying each for a number of steps that grows from round to round; for a
// controller see reordering.hpp.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "engine/options.hpp"
#include "engine/symbolic/reordering.hpp"
#include "engine/symbolic/runs.hpp"

namespace unplait::symbolic {

inline constexpr std::uint64_t steps_for_a_witness = 1'000'000;

class Exploration : public OrderedWork {
public:
  /// Has no states until `advance` returns.
  Exploration(const System& system, relation::Domains domains, VariableOrder order,
              const SymbolicOptions& options, Context& context);

  void advance() override;
  [[nodiscard]] const relation::Encoding* encoding() const override {
    return view_ ? &view_->encoding() : nullptr;
  }
  [[nodiscard]] dd::Manager& manager() override { return manager_; }

  [[nodiscard]] const System& system() const { return system_; }
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] RelationView& view() { return *view_; }
  [[nodiscard]] const Events& events() const { return *events_; }
  [[nodiscard]] const dd::Relations& steps() const { return events_->relations; }
  [[nodiscard]] const Bdd& reached() const { return reached_; }
  [[nodiscard]] Bdd reached_where(ExprId condition);
  /// Whether those are all, since no step leaves the domains.
  [[nodiscard]] bool is_complete() const { return outgrown_.empty(); }
  /// The same states under an order in which these are much smaller, if one is soon found.
  [[nodiscard]] std::unique_ptr<Exploration> reordered_for(const Bdd& states,
                                                           const SymbolicOptions& options);
  /// With more bits for what was outgrown.
  [[nodiscard]] relation::Domains widened(relation::Domains domains) const;

  [[nodiscard]] Bdd nothing() { return Bdd::constant(manager_, false); }
  [[nodiscard]] Run run_to(const Bdd& target);
  /// A member that is much like an initial state.
  [[nodiscard]] State member(const Bdd& states) const;
  [[nodiscard]] Bdd set_of(const State& state) {
    return Bdd::of_state(manager_, view_->encoding().encode(state));
  }
  [[nodiscard]] Figures figures();

  /// Of the reachable states, if the system is a net and they are worth writing out.
  Certificate certificate;
  VariableSet clocks;  ///< As in Traits.

private:
  const System& system_;
  Context& context_;
  relation::Domains domains_;
  VariableOrder order_;
  dd::Manager manager_;
  std::optional<RelationView> view_;
  std::optional<Events> events_;
  std::optional<Rings> rings_;
  Bdd reached_;
  std::uint64_t steps_for_rings_;
  std::map<ExprId, Bdd> reached_where_;
  std::vector<const relation::Growth*> outgrown_;
};

using OnPartial = std::function<bool(Exploration&)>;
/// Is told of the steps of an attempt that did not end the search.
using Interlude = std::function<bool(std::uint64_t)>;

/// Shows `on_partial` each exploration that turns out incomplete; all its runs are real. Returns
/// the complete one, or null as soon as `on_partial` or `interlude` returns false.
[[nodiscard]] std::unique_ptr<Exploration> explore(const System& system,
                                                   const SymbolicOptions& options, Context& context,
                                                   const OnPartial& on_partial,
                                                   const Interlude& interlude = {},
                                                   const VariableSet& clocks = {});

}  // namespace unplait::symbolic
