// Tells states and traces in the model's own names, whatever its language.
//
// narrator.cpp has the runs, narrator_states.cpp the states, narrator_sources.cpp the citations.
#pragma once

#include <map>

#include "report/lines.hpp"
#include "report/storyteller.hpp"

namespace unplait {

class Narrator {
public:
  /// A brief narrator leaves out the middle of a long run.
  enum class Length { brief, whole };

  Narrator(const System& system, const Sources& sources, Length length = Length::brief)
      : system_{system}, sources_{sources}, length_{length} {}

  [[nodiscard]] const System& system() const { return system_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }

  /// Otherwise only a trace that is divided into rounds has a lane for each agent.
  void always_draw_lanes() { lanes_ = true; }

  /// Adds the first state, and a line for each step with what it changes. The trace must replay.
  /// It ends as its last `Storyteller::Story` does.
  Ending tell(const Trace& trace, Lines& lines) const;

  /// The same for the stem and the loop. Gives the state where they meet.
  State tell(const Lasso& lasso, Lines& lines) const;

  /// Only the lines of the steps, numbered on from `before`. The parts of a `whole` share lanes.
  Ending tell_steps(const Trace& trace, std::size_t before, Lines& lines,
                    std::span<const Step> whole = {}) const;

  /// Such as "x = 3" or "lamp at off".
  [[nodiscard]] std::string value(const State& state, VariableId id) const;

  /// The marked places, and the value of every other variable.
  [[nodiscard]] std::vector<std::string> state(const State& state) const;

  /// The step's name, and what it would change. It must not be disabled.
  [[nodiscard]] std::string preview(const State& state, const Step& step) const;

  /// A sentence on a run-time error, a broken assertion or the lack of steps; empty otherwise.
  [[nodiscard]] std::string remark(const Ending& ending) const;

  /// Whether no step is possible there. False if it takes the solver to tell.
  [[nodiscard]] bool is_standstill(const Ending& ending) const;

  /// Such as " (mutex.ll_net:12)"; empty if no span is known.
  [[nodiscard]] std::string cite(const std::vector<Span>& spans) const;

  /// Such as " (locks.h:3 via main.pml:12)", for a statement of an inline.
  [[nodiscard]] std::string cite(Span span, std::optional<CallId> call) const;
  /// The action's name, and where it is declared.
  [[nodiscard]] std::string cited(ActionId id) const;
  /// What the span holds, on one line, and cut short if it is long.
  [[nodiscard]] std::string excerpt(Span span) const;

  /// The action's name, with the arguments that the step's edges read.
  [[nodiscard]] std::string title(const Step& step) const;
  /// Of a scalar, a function, or the list whose items these are.
  [[nodiscard]] std::string spell(const State& state, VariableId id) const;
  /// The variable's name, or the agent's whose location it is.
  [[nodiscard]] const std::string& subject(const Variable& variable) const;
  /// Whether the variable is a part of the state as the model's author sees it.
  [[nodiscard]] bool shows(const State& state, VariableId id) const;
  /// Where the step's edges are written, or else its action.
  [[nodiscard]] std::vector<Span> spans(const Step& step) const;

private:
  /// A known span's file and line, and those of the calls.
  [[nodiscard]] std::string route(Span span, std::optional<CallId> call) const;
  /// A parameter, or a part of a list other than its items.
  [[nodiscard]] bool is_hidden(VariableId id) const;
  /// A label that several places show is followed by the id.
  [[nodiscard]] std::string tokens(const Variable& place, Value count) const;
  /// A line for each statement of the step, if it is one of a program.
  [[nodiscard]] std::vector<std::string> statements(
      const std::vector<Storyteller::Line>& story) const;
  /// What a loop does beside leading back to its state, as the end of a heading.
  [[nodiscard]] std::string loop_remark(const Trace& loop) const;
  [[nodiscard]] std::string changes(const State& before, const State& after) const;

  const System& system_;
  const Sources& sources_;
  Length length_;
  bool lanes_ = false;
  mutable std::optional<std::map<std::string_view, std::size_t>> label_uses_;  // filled when needed
};

}  // namespace unplait
