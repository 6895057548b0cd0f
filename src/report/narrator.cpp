#include "report/narrator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "report/collections.hpp"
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

/// Behind the elements of an array that follow this one, and have its value.
std::size_t end_of_equal_elements(const System& system, const State& state, VariableId first) {
  const Variable& variable = system.variables[first];
  std::size_t end = first.index() + 1;
  if (variable.role != Role::data || !variable.name.ends_with(']')) return end;
  const std::string stem = variable.name.substr(0, variable.name.rfind('[') + 1);
  while (end < state.size() && state[VariableId{end}] == state[first] &&
         system.variables[VariableId{end}].name.starts_with(stem) &&
         system.variables[VariableId{end}].name.find(']', stem.size()) + 1 ==
             system.variables[VariableId{end}].name.size())
    ++end;
  return end;
}

std::string file_and_line(const Position& position) {
  return fmt::format("{}:{}", position.file.substr(position.file.rfind('/') + 1), position.line);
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

std::string Narrator::value(const State& state, VariableId id) const {
  const Variable& variable = system_.variables[id];
  return fmt::format("{} {} {}", subject(variable), variable.role == Role::location ? "at" : "=",
                     spell(state, id));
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

std::string Narrator::spell(const State& state, VariableId id) const {
  constexpr Value most_items = 12;
  const Variable& variable = system_.variables[id];
  const Type& type = variable.type;
  if (!variable.is_function) {
    const Storyteller teller{system_};
    std::string name = teller.spell(id, state[id]);
    const bool is_line =
        variable.role == Role::location && variable.owner && name.starts_with("line ");
    // All the uses of an inline share its lines.
    const Station* station = is_line ? teller.station(*variable.owner, state) : nullptr;
    return station != nullptr && station->call ? route(station->span, station->call) : name;
  }
  const Function& function = *system_.expressions.functions().find(state[id]);
  std::vector<std::string> items;
  if (const auto list = std::ranges::find(system_.lists, id, &List::items);
      list != system_.lists.end()) {
    const Value length = state[list->length];
    for (Value at = 0; at < std::min(length, most_items); ++at)
      items.push_back(type.spell(function.at(checked_add(state[list->start], at))));
    if (length > most_items) items.push_back(fmt::format("and {} more", length - most_items));
    return '[' + join(items, ", ") + ']';
  }
  for (const auto& [at, value] : function.exceptions)
    items.push_back(fmt::format("{}: {}", at, type.spell(value)));
  items.push_back("else: " + type.spell(function.otherwise));
  return '{' + join(items, ", ") + '}';
}

bool Narrator::is_hidden(VariableId id) const {
  return system_.variables[id].role == Role::parameter ||
         std::ranges::any_of(system_.lists, [&](const List& list) {
           return id == list.start || id == list.length;
         });
}

bool Narrator::shows(const State& state, VariableId id) const {
  return !is_hidden(id) && !Storyteller{system_}.hides(state, id);
}

std::string Narrator::tokens(const Variable& place, Value count) const {
  if (!label_uses_) {
    label_uses_.emplace();
    if (!std::ranges::all_of(system_.variables,
                             [](const Variable& one) { return one.caption.empty(); })) {
      for (const Variable& variable : system_.variables) ++(*label_uses_)[display_name(variable)];
    }
  }
  std::string label = display_name(place);
  if (!place.caption.empty() && label_uses_->at(label) > 1)
    label += fmt::format(" [{}]", place.name);
  return count == 1 ? label : fmt::format("{}*{}", count, label);
}

std::vector<std::string> Narrator::state(const State& state) const {
  constexpr std::size_t most_listed = 100;  // equal elements in a row
  std::vector<std::string> items;
  for (std::size_t at = 0, listed = 0; at < state.size(); ++at) {
    const VariableId id{at};
    const Variable& variable = system_.variables[id];
    if (!shows(state, id)) continue;
    if (const auto whole = collection_around(system_, id)) {
      if (whole->length == id) continue;
      items.push_back(whole->name + " = " + contents_of(*whole, system_, state));
      at = whole->cells.end().index - 1;
      continue;
    }
    if (at >= listed) listed = end_of_equal_elements(system_, state, id);
    if (listed - at > most_listed) {
      at = listed - 1;
      items.push_back(subject(variable) + " to " + value(state, VariableId{at}));
    } else if (variable.role != Role::place) {
      items.push_back(value(state, id));
    } else if (state[id] > 0) {
      items.push_back(tokens(variable, state[id]));
    }
  }
  std::ranges::copy(Storyteller{system_}.contents(state), std::back_inserter(items));
  if (items.empty()) items.emplace_back("(empty)");
  return items;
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

std::string Narrator::changes(const State& before, const State& after) const {
  std::vector<std::string> taken;
  std::vector<std::string> given;
  std::vector<std::string> parts;
  std::set<VariableId> collections;
  for (const VariableId id : system_.variables.ids()) {
    const Variable& variable = system_.variables[id];
    if (variable.is_function ? spell(before, id) == spell(after, id)
                             : before[id] == after[id] || is_hidden(id))
      continue;
    const Type& type = variable.type;
    if (const auto whole = collection_around(system_, id)) {
      if (collections.insert(whole->cells[0]).second)
        parts.push_back(change_of(*whole, system_, before, after));
    } else if (variable.role == Role::place) {
      const Value gain = after[id] - before[id];
      (gain < 0 ? taken : given).push_back(tokens(variable, std::abs(gain)));
    } else if (variable.role == Role::location) {
      parts.push_back(fmt::format("{}: {} -> {}", subject(variable), type.spell(before[id]),
                                  type.spell(after[id])));
    } else {
      parts.push_back(fmt::format("{} := {}", subject(variable), spell(after, id)));
    }
  }
  if (!taken.empty() || !given.empty()) {
    const auto side = [](const auto& places) { return places.empty() ? "()" : join(places, ", "); };
    parts.insert(parts.begin(), side(taken) + " -> " + side(given));
  }
  return parts.empty() ? "changes nothing" : join(parts, "; ");
}

std::string Narrator::cite(const std::vector<Span>& spans) const {
  std::vector<std::pair<FileId, std::size_t>> cited;
  std::vector<std::string> places;
  for (const Span span : spans) {
    if (!span.known()) continue;
    const Position position = sources_.locate(span);
    const std::pair<FileId, std::size_t> line{span.file, position.line};
    if (std::ranges::count(cited, line) > 0) continue;
    const bool same_file = !cited.empty() && cited.back().first == span.file;
    places.push_back(same_file ? std::to_string(position.line) : file_and_line(position));
    cited.push_back(line);
  }
  return places.empty() ? "" : " (" + join(places, ", ") + ")";
}

std::string Narrator::route(Span span, std::optional<CallId> call) const {
  std::string text = file_and_line(sources_.locate(span));
  for (const InlineCall* around : Storyteller{system_}.calls_around(call)) {
    const Position position = sources_.locate(around->span);
    text += std::exchange(span, around->span).file == around->span.file
                ? fmt::format(" via line {}", position.line)
                : " via " + file_and_line(position);
  }
  return text;
}

std::string Narrator::cite(Span span, std::optional<CallId> call) const {
  return span.known() ? " (" + route(span, call) + ')' : "";
}

std::string Narrator::cited(ActionId id) const {
  const Action& action = system_.actions[id];
  return display_name(action) + cite({action.span});
}

std::string Narrator::excerpt(Span span) const {
  constexpr std::size_t longest = 100;
  std::string text;
  for (const char byte : trimmed(sources_.text(span.file).substr(span.offset, span.length))) {
    if (text.size() >= longest && (byte & 0xC0) != 0x80) return text + " ...";
    const bool is_blank = byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
    if (!is_blank || !text.ends_with(' ')) text += is_blank ? ' ' : byte;
  }
  return text;
}

std::vector<Span> Narrator::spans(const Step& step) const {
  const Action& action = system_.actions[step.action];
  std::vector<Span> edges;
  for (std::size_t party = 0; party < step.edges.size(); ++party) {
    const Span span = action.participants[party].edges[step.edges[party]].span;
    if (span.known()) edges.push_back(span);
  }
  if (edges.empty()) edges.push_back(action.span);
  return edges;
}

const std::string& Narrator::subject(const Variable& variable) const {
  const bool locates_agent = variable.role == Role::location && variable.owner;
  return locates_agent ? system_.agents[*variable.owner].name : display_name(variable);
}

std::string grounds(const Proof& proof) {
  std::vector<std::string> parts;
  if (proof.depth > 0)
    parts.push_back(fmt::format("induction over {}", counted(proof.depth, "step")));
  if (proof.counts_firings) parts.emplace_back("the state equation");
  if (!proof.words.empty()) {
    parts.push_back("the invariant " + join(proof.words, "; "));
  } else if (!proof.invariant.empty()) {
    parts.push_back("an invariant of " + counted(proof.invariant.size(), "part"));
  }
  if (parts.empty()) return "By the rules and types alone, with no invariant.";
  return "By " + join(parts, " and ") + '.';
}

}  // namespace unplait
