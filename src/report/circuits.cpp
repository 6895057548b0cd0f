#include "report/circuits.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace unplait {
namespace {

bool is_ready_in(const State& state, const Circuit::Transition& edge) {
  return std::ranges::all_of(edge.inputs, [&](VariableId place) { return state[place] > 0; });
}

bool is_excited_in(const State& state, const Circuit::Signal& signal, const Circuit& circuit) {
  return std::ranges::any_of(
      signal.edges, [&](ActionId id) { return is_ready_in(state, circuit.transitions[id]); });
}

std::string next_edge_of(const Circuit::Signal& signal, const State& state) {
  return signal.name + (state[signal.high] == 0 ? '+' : '-');
}

std::optional<std::string> inconsistency_in(const State& state, const Narrator& narrator) {
  const Circuit& circuit = *narrator.system().circuit;
  for (const Circuit::Signal& signal : circuit.signals) {
    for (const ActionId id : signal.edges) {
      const Circuit::Transition& edge = circuit.transitions[id];
      if (!edge.is_toggle && is_ready_in(state, edge) && edge.rises == (state[signal.high] != 0))
        return fmt::format("Here {} is enabled, but {} is already {}.", narrator.cited(id),
                           signal.name, state[signal.high]);
    }
  }
  return std::nullopt;
}

std::optional<std::string> breach_of_rule(EdgeRule rule, const State& state,
                                          const Narrator& narrator) {
  const System& system = narrator.system();
  const Circuit& circuit = *system.circuit;
  for (const Step& step : steps_from(system, state)) {
    const Circuit::Signal& mover = circuit.signals[circuit.transitions[step.action].signal.value()];
    const State after = std::get<State>(take(system, state, step));
    for (const Circuit::Signal& other : circuit.signals) {
      const bool was = is_excited_in(state, other, circuit);
      if (&other == &mover || was == is_excited_in(after, other, circuit) ||
          (was ? may_disable : may_trigger)(rule, mover, other))
        continue;
      const char* harm = !was               ? "the environment cannot see that it may go on"
                         : other.is_local() ? "its gate may glitch"
                                            : "the environment may be sending it already";
      return fmt::format("Here the {} {} can fire, which {} the {} {}: {}.", name_of(mover.kind),
                         narrator.cited(step.action), was ? "disables" : "triggers",
                         name_of(other.kind), next_edge_of(other, state), harm);
    }
  }
  return std::nullopt;
}

/// A long run keeps its ends.
std::vector<std::string> edge_names(const Trace& run, const System& system) {
  constexpr std::size_t at_each_end = 50;
  std::vector<std::string> names;
  names.reserve(run.steps.size());
  for (const Step& step : run.steps) names.push_back(display_name(system.actions[step.action]));
  if (names.size() > 2 * at_each_end + 1) {
    names.erase(names.begin() + at_each_end + 1, names.end() - at_each_end);
    names[at_each_end] = "...";
  }
  return names;
}

/// In the printable characters of ASCII, but for the `$` that starts a keyword.
std::string dump_code(SignalId id) {
  constexpr std::size_t letters = '~' - '%' + 1;
  std::string code;
  for (std::size_t rest = id.index(); code.empty() || rest > 0; rest /= letters)
    code += static_cast<char>('%' + rest % letters);
  return code;
}

}  // namespace

CodingConflict::CodingConflict(const System& system, const Divergence& evidence)
    : runs{followed_by(evidence.stem, evidence.left), followed_by(evidence.stem, evidence.right)} {
  const Circuit& circuit = *system.circuit;
  for (const std::size_t side : {0U, 1U}) {
    ends[side] = std::get<Ending>(replay(system, runs[side])).state;
    for (const Circuit::Signal& signal : circuit.signals) {
      if (side == 0) code.push_back(fmt::format("{}={}", signal.name, ends[0][signal.high]));
      if (signal.is_local() && is_excited_in(ends[side], signal, circuit))
        excited[side].push_back(next_edge_of(signal, ends[side]));
    }
  }
  std::vector<std::string> duties;
  for (const SignalId id : excited_in_one(system, ends[0], ends[1])) {
    const Circuit::Signal& signal = circuit.signals[id];
    differing.push_back(signal.name);
    duties.push_back(fmt::format("{} is due only after the {}", next_edge_of(signal, ends[0]),
                                 is_excited_in(ends[0], signal, circuit) ? "first" : "second"));
  }
  moral = duties.empty() ? "Both runs end with the same code, but in different markings."
                         : fmt::format(
                               "Both runs end with the same code, but {}. No gate can tell "
                               "the two states apart.",
                               join(duties, ", and "));
}

void tell_coding_conflict(const Divergence& evidence, const Narrator& narrator, Lines& lines) {
  const System& system = narrator.system();
  const CodingConflict conflict{system, evidence};
  const auto add = [&](std::string_view heading, const std::vector<std::string>& items) {
    lines.add_list(heading, items.empty() ? std::vector<std::string>{"none"} : items);
  };
  add("  code:", conflict.code);
  for (const std::size_t side : {0U, 1U}) {
    add(side == 0 ? "  first run:" : "  second run:", edge_names(conflict.runs[side], system));
    std::vector<std::string> own;
    for (const VariableId id : IdRange<VariableId>{0, system.circuit->places}) {
      if (conflict.ends[side][id] > conflict.ends[1 - side][id])
        own.push_back(system.variables[id].name);
    }
    add("    marked only here:", own);
    add("    excited:", conflict.excited[side]);
  }
  lines.add("  " + conflict.moral);
}

std::optional<std::string> signal_moral(Query::Kind kind, const State& state,
                                        const Narrator& narrator) {
  if (kind == Query::Kind::signal_consistency) return inconsistency_in(state, narrator);
  if (kind == Query::Kind::output_persistency)
    return breach_of_rule(EdgeRule::persistency, state, narrator);
  if (kind == Query::Kind::input_properness)
    return breach_of_rule(EdgeRule::properness, state, narrator);
  return std::nullopt;
}

std::string value_change_dump(const Circuit& circuit, const Trace& run) {
  std::string text = "$timescale 1ns $end\n$scope module circuit $end\n";
  const auto out = std::back_inserter(text);
  for (const SignalId id : circuit.signals.ids())
    fmt::format_to(out, "$var wire 1 {} {} $end\n", dump_code(id), circuit.signals[id].name);
  text += "$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\n";
  for (const SignalId id : circuit.signals.ids())
    fmt::format_to(out, "{}{}\n", run.initial[circuit.signals[id].high], dump_code(id));
  text += "$end\n";
  std::size_t time = 0;
  for (const Step& step : run.steps) {
    fmt::format_to(out, "#{}\n", ++time);
    if (const Circuit::Transition& edge = circuit.transitions[step.action]; edge.signal)
      fmt::format_to(out, "{}{}\n", edge.rises ? 1 : 0, dump_code(*edge.signal));
  }
  fmt::format_to(out, "#{}\n", time + 1);
  return text;
}

}  // namespace unplait
