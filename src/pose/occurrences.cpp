#include "pose/occurrences.hpp"

#include "model/circuit.hpp"
#include "model/definedness.hpp"
#include "model/semantics.hpp"
#include "pose/circuits.hpp"

namespace unplait {
namespace {

bool is_about_edges(Query::Kind kind, const Question& question) {
  return is_about_signals(kind) && !is_one_of<Unsupported>(question);
}

}  // namespace

bool Occurrence::is_possible_in(const State& state, const System& system) const {
  const auto has_step = [&](ActionId id) { return !steps_from(system, state, id).empty(); };
  return fault.empty() || std::ranges::any_of(fault, has_step);
}

void Occurrences::pose_for(Query::Kind kind, const Question& question, Task& task) {
  if (needed_by(kind, question) != nullptr) return;
  if (const auto* asked = std::get_if<Diagnosable>(&question)) add_fault(asked->fault, task);
  if (is_about_edges(kind, question)) add_edges(is_about_local_signals(kind), task);
}

const Occurrence* Occurrences::needed_by(Query::Kind kind, const Question& question) const {
  const auto find = [](const auto& all, const auto& key) {
    const auto found = all.find(key);
    return found == all.end() ? nullptr : &found->second;
  };
  if (const auto* asked = std::get_if<Diagnosable>(&question)) return find(faults_, asked->fault);
  return is_about_edges(kind, question) ? find(edges_, is_about_local_signals(kind)) : nullptr;
}

void Occurrences::add_fault(const std::vector<ActionId>& fault, Task& task) {
  std::vector<ExprId> cases;
  cases.reserve(fault.size());
  for (const ActionId action : fault)
    cases.push_back(surely_ready(task.system.expressions, task.system.actions[action]));
  const PropertyId id = task.properties.add({"fault " + std::to_string(faults_.size() + 1),
                                             Reachable{task.system.expressions.any(cases)}});
  faults_.emplace(fault,
                  Occurrence{id, "the fault can never occur, so there is nothing to diagnose",
                             "it is not settled whether the fault can occur: ", fault});
}

void Occurrences::add_edges(bool only_local, Task& task) {
  System& system = task.system;
  std::vector<ExprId> cases;
  for (const Circuit::Signal& signal : system.circuit->signals) {
    if (signal.is_local() || !only_local) cases.push_back(signal.excited);
  }
  const ExprId excited = system.expressions.any(cases);
  if (evaluate(system.expressions, excited, default_state(system)) != 0) return;
  edges_.emplace(
      only_local,
      Occurrence{task.properties.add({only_local ? "local edge" : "edge", Reachable{excited}}),
                 only_local ? "no edge of an output or an internal signal can fire"
                            : "no edge of a signal can fire",
                 "it is not settled whether the edges in question can fire: "});
}

}  // namespace unplait
