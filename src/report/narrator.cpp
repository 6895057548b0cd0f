#include "report/narrator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/lanes.hpp"
#include "report/standstill.hpp"

namespace unplait {
namespace {

/// For each step, its piece of the bracket that joins the steps of a round.
std::string brackets(const Trace& trace) {
  std::string marks;
  for (const std::uint32_t length : trace.rounds) {
    marks += length == 1 ? " " : '/' + std::string(length - 2, '|') + '\\';
  }
  marks.resize(trace.steps.size(), ' ');
  return marks;
}

/// Such as " on coin(50)", for a protocol that an event sets off.
std::string trigger_of(const System& system, const Step& step) {
  const Action& action = system.actions[step.action];
  for (std::size_t party = 0; party < step.edges.size(); ++party) {
    const auto id = action.participants[party].edges[step.edges[party]].clause;
    if (!id || !system.requirements.clauses[*id].trigger) continue;
    const Clause& clause = system.requirements.clauses[*id];
    const Trigger& trigger = system.requirements.triggers[*clause.trigger];
    std::vector<std::string> arguments;
    for (const ExprId argument : clause.arguments) {
      const Expr& written = system.expressions[argument];
      arguments.push_back(written.op == Op::constant
                              ? trigger.parameters[arguments.size()].type.spell(written.value)
                          : written.op == Op::variable
                              ? display_name(system.variables[written.variable()])
                              : "...");
    }
    return " on " +
           (arguments.empty() ? trigger.name : applied(trigger.name, join(arguments, ", ")));
  }
  return "";
}

std::string heading(const Trace& trace) {
  const bool concurrent = !trace.rounds.empty() && trace.rounds.size() < trace.steps.size();
  return fmt::format("  {}{}:", counted(trace.steps.size(), "step"),
                     concurrent ? "; those in one bracket are concurrent" : "");
}

}  // namespace

Ending Narrator::tell(const Trace& trace, Lines& lines) const {
  if (trace.steps.empty()) return {trace.initial, std::nullopt};
  lines.add_list("  start:", state(trace.initial));
  lines.add(heading(trace));
  return tell_steps(trace, 0, lines);
}

State Narrator::tell(const Lasso& lasso, Lines& lines) const {
  const Trace& stem = lasso.stem;
  lines.add_list("  start:", state(stem.initial));
  if (!stem.steps.empty()) lines.add(heading(stem));
  const Trace whole = followed_by(stem, lasso.loop);
  State knot = tell_steps(stem, 0, lines, whole.steps).state;
  if (!stem.steps.empty())
    lines.add_list(lasso.loop.empty() ? "  end:" : "  reached:", state(knot));
  if (lasso.loop.empty()) {
    lines.add("  No step is possible in this state, so the run stays in it for ever.");
    tell_rests(knot, *this, lines);
    return knot;
  }
  lines.add(fmt::format("  then for ever, {} back to this state{}:",
                        counted(lasso.loop.size(), "step"), loop_remark({knot, lasso.loop})));
  tell_steps({knot, lasso.loop}, stem.steps.size(), lines, whole.steps);
  return knot;
}

std::string Narrator::loop_remark(const Trace& loop) const {
  if (system_.script.stories.empty()) return "";
  const auto is_transient = [&](const State& state) {
    return satisfies(system_.expressions, system_.transient, state);
  };
  State state = loop.initial;
  bool is_endless = true;
  for (const Step& step : loop.steps) {
    state = Storyteller{system_}.tell(state, step).ending.state;
    is_endless = is_endless && is_transient(state);
  }
  std::vector<std::string> changed;
  for (const VariableId id : state.ids()) {
    if (state[id] != loop.initial[id]) changed.push_back(system_.variables[id].name);
  }
  return (changed.empty() ? "" : " but for the unread " + join(changed, ", ")) +
         (is_endless ? ", within an atomic sequence that never ends" : "");
}

Ending Narrator::tell_steps(const Trace& trace, std::size_t before, Lines& lines,
                            std::span<const Step> whole) const {
  const std::size_t at_each_end = length_ == Length::brief ? 50 : trace.steps.size();
  Ending ending{trace.initial, std::nullopt};
  const std::string marks = brackets(trace);
  const std::size_t length = trace.steps.size();
  const bool is_chart = sends_events(system_);
  const bool drawn = lanes_ || is_chart || !trace.rounds.empty();
  const bool is_part = (lanes_ || is_chart) && !whole.empty();
  const Lanes lanes{system_, is_part ? whole : std::span{trace.steps}.first(drawn ? length : 0)};
  if (!lanes.empty() && length > 0 && !(is_part && before > 0))
    lines.add_list("  lanes:", lanes.legend());
  const std::size_t digits = std::to_string(before + length).size();
  constexpr std::size_t widest_aligned = 32;
  std::size_t width = 0;
  for (const Step& step : trace.steps)
    width = std::clamp(count_characters(title(step)), width, widest_aligned);
  for (std::size_t at = 0; at < length; ++at) {
    const Step& step = trace.steps[at];
    auto [story, next] = Storyteller{system_}.tell(ending.state, step);
    const bool is_shown = at < at_each_end || at + at_each_end >= length;
    if (is_shown && !story.empty()) {
      std::string margin =
          fmt::format("  {} {:>{}}. {}", marks[at], before + at + 1, digits, lanes.row(step));
      for (const std::string& line : statements(story))
        lines.add(std::exchange(margin, std::string(margin.size(), ' ')) + line);
    } else if (is_shown) {
      const auto arrows = [&](Signal::Kind kind) {
        for (const Signal& signal :
             is_chart ? events_of(system_, ending.state, step) : std::vector<Signal>{}) {
          if (signal.kind == kind)
            lines.add(fmt::format(
                "{:{}}{}  {}", "", digits + 6, lanes.row(signal),
                kind == Signal::Kind::sent ? sending_text(signal, system_) : signal.text));
        }
      };
      arrows(Signal::Kind::received);
      const std::string name = title(step);
      const std::string padding(width - std::min(width, count_characters(name)), ' ');
      lines.add(fmt::format(
          "  {} {:>{}}. {}{}{}  {}{}", marks[at], before + at + 1, digits, lanes.row(step), name,
          padding, next.error ? "fails" : changes(ending.state, next.state), cite(spans(step))));
      if (!next.error) arrows(Signal::Kind::sent);
    } else if (at == at_each_end) {
      lines.add(fmt::format("    ... {} left out; --json gives them all",
                            counted(length - 2 * at_each_end, "step")));
    }
    ending = std::move(next);
  }
  return ending;
}

std::vector<std::string> Narrator::statements(const std::vector<Storyteller::Line>& story) const {
  constexpr std::size_t at_each_end = 10;
  std::size_t width = 0;
  for (const Agent& agent : system_.agents) width = std::max(width, agent.name.size());
  std::vector<std::string> told;
  for (const auto& line : story) {
    const std::string what =
        line.outcome.empty() ? line.text : fmt::format("{:<24}  {}", line.text, line.outcome);
    told.push_back(fmt::format("{:<{}}  {}{}", system_.agents[line.record->agent].name, width, what,
                               cite(line.record->span, line.record->call)));
  }
  if (length_ == Length::brief && told.size() > 3 * at_each_end) {
    told.erase(told.begin() + at_each_end + 1, told.end() - at_each_end);
    told[at_each_end] = fmt::format("... {} left out; simulate --trace gives them all",
                                    counted(story.size() - 2 * at_each_end, "statement"));
  }
  return told;
}

std::string Narrator::title(const Step& step) const {
  const Action& action = system_.actions[step.action];
  std::vector<std::string> arguments;
  for (std::size_t at = 0; at < step.arguments.size(); ++at) {
    const Variable& parameter = system_.variables[action.parameters[at]];
    if (!parameter.is_new_value)
      arguments.push_back(display_name(parameter) + " = " +
                          parameter.type.spell(step.arguments[at]));
  }
  return (arguments.empty() ? display_name(action)
                            : applied(display_name(action), join(arguments, ", "))) +
         trigger_of(system_, step);
}

std::string Narrator::preview(const State& state, const Step& step) const {
  const auto [story, next] = Storyteller{system_}.tell(state, step);
  if (!story.empty()) {
    return statements(story)[0] + (story.size() > 1 ? ", and more" : "") +
           (next.error ? "; fails" : "");
  }
  return fmt::format("{}  {}{}", title(step), next.error ? "fails" : changes(state, next.state),
                     cite(spans(step)));
}

std::string Narrator::remark(const Ending& ending) const try {
  if (ending.error && ending.error->cause == describe(Fault::assertion))
    return "The last step is an assertion that fails.";
  if (ending.error) return "The last step is a run-time error: " + ending.error->cause + ".";
  if (const Assertion* broken = broken_assertion(system_, ending.state)) {
    return fmt::format("This state breaks an assertion{}.", cite({broken->span}));
  }
  if (!is_standstill(ending)) return "";
  return satisfies(system_.expressions, system_.final, ending.state)
             ? "This state is final, and has no step."
             : "No step is possible in this state.";
} catch (const Obstacle&) {
  return "";  // a condition overflows, which the report then names
}

bool Narrator::is_standstill(const Ending& ending) const try {
  return !ending.error && steps_from(system_, ending.state).empty();
} catch (const Obstacle&) {
  return false;
}

}  // namespace unplait
