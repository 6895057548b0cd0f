#include "pose/circuits.hpp"

#include <set>

#include "model/circuit.hpp"

namespace unplait {
namespace {

constexpr std::size_t most_terms_of_a_rule = 20'000'000;

/// The states in which each edge that can fire keeps to the rule.
class RuleInvariant {
public:
  RuleInvariant(EdgeRule rule, System& system)
      : rule_{rule},
        circuit_{*system.circuit},
        expressions_{system.expressions},
        dependants_(circuit_.places) {
    for (const Circuit::Transition& edge : circuit_.transitions) {
      for (const VariableId place : edge.inputs) dependants_[place].insert(edge.signal.value());
    }
  }

  Question pose() {
    for (const Circuit::Transition& edge : circuit_.transitions) {
      forbid(edge, false);
      forbid(edge, true);
    }
    if (terms_ > most_terms_of_a_rule)
      return Unsupported{"too many transitions share places for this question"};
    return Invariant{expressions_.logical_not(expressions_.any(breaches_))};
  }

private:
  static int gain(const Circuit::Transition& edge, VariableId place) {
    return static_cast<int>(std::ranges::binary_search(edge.outputs, place)) -
           static_cast<int>(std::ranges::binary_search(edge.inputs, place));
  }

  /// That the edge triggers another signal, or else that it disables one.
  void forbid(const Circuit::Transition& edge, bool triggers) {
    std::set<SignalId> others;
    for (const VariableId place : triggers ? edge.outputs : edge.inputs) {
      if (gain(edge, place) == 0 || terms_ > most_terms_of_a_rule) continue;
      others.insert(dependants_[place].begin(), dependants_[place].end());
      terms_ += dependants_[place].size();
    }
    const SignalId mover = edge.signal.value();
    others.erase(mover);
    for (const SignalId id : others) {
      const Circuit::Signal& other = circuit_.signals[id];
      if ((triggers ? may_trigger : may_disable)(rule_, circuit_.signals[mover], other) ||
          terms_ > most_terms_of_a_rule)
        continue;
      const ExprId after = excited_after(edge, other);
      breaches_.push_back(
          expressions_.all({edge.ready, triggers ? after : other.excited,
                            expressions_.logical_not(triggers ? other.excited : after)}));
    }
  }

  ExprId excited_after(const Circuit::Transition& edge, const Circuit::Signal& signal) {
    std::vector<ExprId> cases;
    cases.reserve(signal.edges.size());
    for (const ActionId id : signal.edges) {
      std::vector<ExprId> needs;
      for (const VariableId place : circuit_.transitions[id].inputs) {
        const Value least = 1 - gain(edge, place);
        if (least == 0) continue;
        const ExprId tokens = expressions_.variable(place);
        needs.push_back(expressions_.less_equal(expressions_.constant(least), tokens));
      }
      terms_ += 1 + circuit_.transitions[id].inputs.size();
      cases.push_back(expressions_.all(needs));
    }
    return expressions_.any(cases);
  }

  EdgeRule rule_;
  const Circuit& circuit_;
  Expressions& expressions_;
  Table<VariableId, std::set<SignalId>> dependants_;  // the signals with an edge that needs it
  std::vector<ExprId> breaches_;
  std::size_t terms_ = 0;
};

}  // namespace

bool is_about_signals(Query::Kind kind) {
  using enum Query::Kind;
  return kind == signal_consistency || kind == usc || is_about_local_signals(kind);
}

bool is_about_local_signals(Query::Kind kind) {
  using enum Query::Kind;
  return kind == output_persistency || kind == input_properness || kind == csc;
}

std::optional<std::string> why_not_for_circuit(Query::Kind kind, const System& system) {
  using enum Query::Kind;
  const Circuit* circuit = system.circuit.get();
  if (circuit != nullptr && (kind == live || kind == quasi_live) &&
      std::ranges::any_of(circuit->transitions, &Circuit::Transition::is_toggle))
    return "a toggle stands for two transitions, of which one may never be needed";
  if (!is_about_signals(kind)) return std::nullopt;
  if (circuit == nullptr) return "the model is no signal transition graph (.g)";
  const auto is_dummy = [](const Circuit::Transition& one) { return !one.signal; };
  if (std::ranges::all_of(circuit->transitions, is_dummy))
    return "the graph has no edge of a signal";
  const auto dummy = std::ranges::find_if(circuit->transitions, is_dummy);
  if (kind == signal_consistency || dummy == circuit->transitions.end()) return std::nullopt;
  return "it is not defined for a graph with a dummy, such as '" +
         system.actions[ActionId(dummy - circuit->transitions.begin())].name + "'";
}

Question question_about_signals(Query::Kind kind, System& system) {
  using enum Query::Kind;
  if (auto why = why_not_for_circuit(kind, system)) return Unsupported{std::move(*why)};
  if (kind == signal_consistency) return Invariant{system.circuit->consistent};
  if (kind == usc) return StateCoding{StateCoding::Demand::unique};
  if (kind == csc) return StateCoding{StateCoding::Demand::complete};
  const EdgeRule rule = kind == output_persistency ? EdgeRule::persistency : EdgeRule::properness;
  return RuleInvariant{rule, system}.pose();
}

}  // namespace unplait
