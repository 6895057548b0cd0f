#include <algorithm>

#include "analysis/unreached.hpp"
#include "model/circuit.hpp"
#include "model/ctl_builder.hpp"
#include "pose/circuits.hpp"
#include "pose/questions.hpp"
#include "question/traits.hpp"

namespace unplait {
namespace {

std::optional<std::string> why_no_controller(const System& system) {
  const auto stray = std::ranges::find(system.actions, Control::unspecified, &Action::control);
  if (stray == system.actions.end()) return std::nullopt;
  return "'" + display_name(*stray) + "' is neither controllable nor uncontrollable";
}

std::optional<std::string> unless(bool applies, const char* reason) {
  return applies ? std::nullopt : std::optional<std::string>{reason};
}

/// The answer would be "holds", whatever the arcs of the graph are.
std::optional<std::string> why_empty_for_circuit(Query::Kind kind, const System& system) {
  if (!system.circuit || !is_about_signals(kind)) return std::nullopt;
  const Circuit& circuit = *system.circuit;
  const auto is_marked = [&](VariableId place) { return system.variables[place].initial != 0; };
  const auto is_ready = [&](const Circuit::Transition& one) {
    return std::ranges::all_of(one.inputs, is_marked);
  };
  if (std::ranges::none_of(circuit.transitions, is_ready))
    return "no edge has its tokens at the start; '.marking' gives them";
  const auto is_driven = [](const Circuit::Signal& one) {
    return one.is_local() && !one.edges.empty();
  };
  return unless(!is_about_local_signals(kind) || std::ranges::any_of(circuit.signals, is_driven),
                "the graph has no edge of an output or an internal signal");
}

/// These are posed as CTL or not at all, and yet no fairness bears on them.
bool is_soundness(const Property& property) {
  return !property.span.known() && (property.name == result_name({Query::Kind::sound}) ||
                                    property.name == result_name({Query::Kind::relaxed_sound}));
}

}  // namespace

std::optional<std::string> why_inapplicable(Query::Kind kind, const Language& language,
                                            const Task& task) {
  using enum Query::Kind;
  const System& system = task.system;
  if (auto why = why_not_for_circuit(kind, system)) return why;
  if (auto why = why_empty_for_circuit(kind, system)) return why;
  switch (kind) {
    case assertions:
      return unless(std::ranges::count(language.usual_checks, assertions) > 0,
                    "a net has no assertions and no run-time errors");
    case one_safe:
    case stable_place:
      return unless(std::ranges::count(system.variables, Role::place, &Variable::role) > 0,
                    "the model has no places");
    case quasi_live:
    case live:
      if (system.horizon)
        return "its processes share slots, whose steps are not the model's own; --assertions lists "
               "the statements that are never reached";
      return unless(!system.actions.empty(), "the model has no actions");
    case confluence:
    case confluence_uncontrollable:
    case bounded_response:
    case finite_response:
    case nonblocking_under_control: return why_no_controller(system);
    case controllable:
      return unless(!system.permits.empty(), "the model has no requirement or supervisor");
    case nonblocking:
      return unless(system.marked != Expressions::falsity || !why_no_controller(system),
                    "the model marks no state");
    case consistency:
    case completeness: return unless(!is_program(system), "a Promela program has no protocols");
    case safety:
      return unless(
          is_among<Invariant>(task.properties),
          has_only_places(system)
              ? "the model declares no safety condition; for a net, try --one-safe"
              : "the model declares no safety condition; try --assertions or --invariant");
    default: return std::nullopt;
  }
}

void refuse_idle_flags(const Asking& asking, const Table<PropertyId, Property>& properties,
                       Diagnostics& diagnostics) {
  const auto require = [&](bool applies, const char* cause) {
    if (!applies) diagnostics.error({}, cause);
  };
  const ResponseSettings& settings = asking.responses;
  require(!properties.empty(), "there is no question to answer");
  require((!settings.conflicts && settings.compared.empty()) || is_among<Confluence>(properties),
          "--compare and --conflicts apply only to questions about confluence");
  require(settings.unit == ResponseUnit::transitions || is_among<BoundedResponse>(properties),
          "--response-in applies only to --bounded-response");
  require(!asking.ignore_events || is_among<NoFinding>(properties),
          "--ignore-events applies only to --consistency and --completeness");
  require(asking.observed.empty() || is_among<Diagnosable>(properties) ||
              is_among<Diagnosis>(properties),
          "--observe applies only to --diagnosable");
  require(!asking.lists_runs ||
              std::ranges::any_of(properties,
                                  [](const Property& property) {
                                    return traits_of(property.question).goal.has_value();
                                  }),
          "--all applies only to questions that one state settles, such as --assertions");
  if (asking.fairness == Fairness::none) return;
  const auto takes_it = [](const Property& property) {
    if (is_soundness(property)) return false;
    const auto* formula = std::get_if<Ctl>(&property.question);
    if (formula != nullptr) return !always_reached_by(*formula);
    return fairness_in(property.question) != nullptr ||
           std::holds_alternative<Unsupported>(property.question);
  };
  require(std::ranges::any_of(properties, takes_it),
          "--fairness applies only to questions in LTL and CTL, and to the causal future");
}

}  // namespace unplait
