#include "report/responses_text.hpp"

#include <fmt/core.h>

#include "check/responses.hpp"

namespace unplait {
namespace {

void tell_inputs(const State& state, const Narrator& narrator, Lines& lines) {
  std::vector<std::string> inputs;
  for (const VariableId id : state.ids()) {
    if (narrator.system().variables[id].role == Role::input)
      inputs.push_back(narrator.value(state, id));
  }
  if (!inputs.empty()) lines.add_list("  inputs:", inputs);
}

void tell_conflicts(const Divergence& divergence, const Narrator& narrator, Lines& lines) {
  if (divergence.conflicts.empty()) return;
  lines.add(fmt::format("  {}, by exhaustive search:",
                        counted(divergence.conflicts.size(), "conflicting pair")));
  for (const auto& [one, other] : divergence.conflicts) {
    lines.add(fmt::format("    {} and {}", narrator.cited(one),
                          one == other ? "itself" : narrator.cited(other)));
  }
}

}  // namespace

void tell_divergence(const Divergence& divergence, const Confluence& question,
                     const Narrator& narrator, Lines& lines) {
  const std::size_t before = divergence.stem.steps.size();
  const State fork = narrator.tell(divergence.stem, lines).state;
  lines.add_list(before == 0 ? "  start:" : "  reached:", narrator.state(fork));
  tell_inputs(fork, narrator, lines);
  const auto respond = [&](std::string_view which, const std::vector<Step>& steps) {
    lines.add(fmt::format("  {} response from there, {}:", which, counted(steps.size(), "step")));
    return narrator.tell_steps({fork, steps}, before, lines).state;
  };
  const State left = respond("first", divergence.left);
  const State right = respond("second", divergence.right);
  lines.add("  Neither can go on, and their ends differ:");
  for (const VariableId id : differences(question, left, right)) {
    lines.add(fmt::format("    {} after the first, {} after the second", narrator.value(left, id),
                          narrator.system().variables[id].type.spell(right[id])));
  }
  tell_conflicts(divergence, narrator, lines);
}

void tell_endless_response(const Lasso& lasso, const Narrator& narrator, Lines& lines) {
  tell_inputs(narrator.tell(lasso, lines), narrator, lines);
  const Control events = narrator.system().actions[lasso.loop[0].action].control;
  lines.add(fmt::format("  This response of {}controllable events never ends.",
                        events == Control::controllable ? "" : "un"));
}

}  // namespace unplait
