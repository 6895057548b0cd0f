#include "engine/unfold/monitoring.hpp"

#include "base/hash.hpp"
#include "engine/unfold/growing_product.hpp"

namespace unplait::unfolding {
namespace {

class MonitorStates final : public Observer {
public:
  MonitorStates(const System& system, const Product& product, ExprId invariant)
      : system_{system}, product_{product}, invariant_{invariant} {
    intern({Markings::initial, product.initial}, Histories::empty);
  }

  MarkingId classify(const Histories& histories, MarkingId base,
                     std::span<const HistoryId> added) override {
    State state = classes_[base].state;
    for (const HistoryId id : added) fire(histories[id].transition, state);
    return intern({histories[added.back()].marking, std::move(state)}, added.back());
  }

  [[nodiscard]] bool satisfied() const override { return violation.has_value(); }

  std::optional<HistoryId> violation;

private:
  struct Class {
    MarkingId marking;
    State state;

    bool operator==(const Class&) const = default;
  };

  MarkingId intern(Class found, HistoryId history) {
    std::uint64_t hash = found.marking.index();
    for (const Value value : found.state) hash = hash_next(hash, value);
    const MarkingId id = index_.intern(hash, MarkingId{classes_.size()},
                                       [&](MarkingId known) { return classes_[known] == found; });
    if (id.index() < classes_.size()) return id;
    if (!violation && !satisfies(system_.expressions, invariant_, found.state)) violation = history;
    return classes_.add(std::move(found));
  }

  void fire(TransitionId transition, State& state) {
    const Meaning& meaning = product_.meanings[transition];
    for (std::size_t party = 0;
         meaning.kind == Meaning::Kind::step && party < meaning.step.edges.size(); ++party) {
      const Participant& participant = system_.actions[meaning.step.action].participants[party];
      for (const Update& update : participant.edges[meaning.step.edges[party]].effect) {
        observe(update, state);
      }
    }
    for (const Arc& arc : product_.net.transitions[transition].outputs) {
      if (const auto fact = product_.facts[arc.place]) state[fact->variable] = fact->value;
    }
  }

  void observe(const Update& update, State& state) {
    writes_.clear();
    for (const auto& [target, value] : update) {
      const VariableId variable = system_.expressions[target].variable();
      if (!system_.variables[variable].observer) continue;
      writes_.push_back({variable, evaluate(system_.expressions, value, state)});
    }
    for (const auto& [variable, value] : writes_) state[variable] = value;
  }

  const System& system_;
  const Product& product_;
  ExprId invariant_;
  Table<MarkingId, Class> classes_;
  IdSet<MarkingId> index_;
  std::vector<Fact> writes_;
};

}  // namespace

Claim check_monitor(const System& system, ExprId invariant, const UnfoldOptions& options,
                    Context& context) {
  GrowingProduct view{system, Observers::left_out, context};
  while (true) {
    const Net net = net_to_unfold(view.product(), options);
    MonitorStates states{system, view.product(), invariant};
    // Clocks try each condition of a place, and a monitor multiplies those as the prefix grows.
    const Method rows{.clocks_from = SIZE_MAX};
    Unfolder unfolder{net, {.order = options.order, .observer = &states}, options, context, rows};
    while (true) {
      unfolder.grow();
      if (states.violation) {
        return Claim::violated(
            as_trace(unfolder.run_of(*states.violation), system, &view.product()));
      }
      if (view.outgrown_by(unfolder)) break;
      if (unfolder.complete()) return Claim::holds(Exhausted{unfolder.figures()});
      if (unfolder.finished()) throw Obstacle{unfolder.truncation().value()};
    }
  }
}

}  // namespace unplait::unfolding
