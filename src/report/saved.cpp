#include "report/saved.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/overloaded.hpp"
#include "check/lasso.hpp"
#include "report/json.hpp"

namespace unplait {
namespace {

/// Throws `where`, as a flaw with its cause, if nothing has the name.
std::size_t look_up(const auto& directory, const SavedName& saved, std::string_view noun,
                    const Flaw& where) {
  const auto found = directory.find(saved.name);
  if (found == directory.end()) {
    throw Flaw{fmt::format("the model has no {} '{}'", noun, saved.name), where.step, where.run};
  }
  return std::ranges::binary_search(found->second, saved.index) ? saved.index : found->second[0];
}

/// Promela's actions are named after lines, which move when a comment is added above them.
std::string without_line(std::string name) {
  constexpr std::string_view marker = " at line ";
  if (const auto at = name.find(marker); at != std::string::npos) {
    const std::size_t first = at + marker.size();
    name.erase(first, name.find_first_not_of("0123456789", first) - first);
  }
  return name;
}

bool is_a_run(const std::variant<Evidence, Flaw>& restored, const System& system) {
  const auto* evidence = std::get_if<Evidence>(&restored);
  if (const auto* lasso = std::get_if<Lasso>(evidence))
    return !find_run_flaw(system, *lasso, Growth::refused);
  if (const auto* twins = std::get_if<Twins>(evidence))
    return !find_run_flaw(system, twins->faulty) && !find_run_flaw(system, twins->sound);
  const auto* trace = std::get_if<Trace>(evidence);
  return trace != nullptr && !std::holds_alternative<Flaw>(replay(system, *trace));
}

}  // namespace

std::vector<SavedResult> listed_results(const SavedResult& saved) {
  std::vector<SavedResult> results;
  results.reserve(saved.all.size());
  for (const SavedTrace& trace : saved.all) {
    results.push_back(
        {run_name(saved.name, results.size()), saved.query, saved.outcome, trace, {}, saved.span});
  }
  return results;
}

Restorer::Restorer(const System& system, Lines lines) : system_{system}, lines_{lines} {
  for (const VariableId id : system.variables.ids()) {
    variables_[as_stored(system.variables[id].name)].push_back(id.index());
  }
  for (const ActionId id : system.actions.ids()) {
    actions_[key_of(as_stored(system.actions[id].name))].push_back(id.index());
  }
}

std::string Restorer::key_of(const std::string& action) const {
  return lines_ == Lines::ignored ? without_line(action) : action;
}

std::variant<Evidence, Flaw> Restorer::restore(const SavedEvidence& saved) const {
  auto exact = translate(saved);
  if (system_.script.stories.empty() || is_a_run(exact, system_)) return exact;
  auto moved = Restorer{system_, Lines::ignored}.translate(saved);
  return is_a_run(moved, system_) ? moved : exact;
}

std::variant<Evidence, Flaw> Restorer::translate(const SavedEvidence& saved) const {
  const Overloaded convert{
      [](std::monostate none) -> Evidence { return none; },
      [](const Proof& proof) -> Evidence { return proof; },
      [&](const SavedTrace& trace) -> Evidence { return restore_trace(trace, std::nullopt); },
      [&](const SavedLasso& lasso) -> Evidence { return restore_lasso(lasso, std::nullopt); },
      [&](const SavedTwins& twins) -> Evidence {
        return Twins{restore_lasso(twins.faulty, 1), restore_lasso(twins.sound, 2)};
      },
      [&](const SavedDivergence& fork) -> Evidence {
        const std::size_t before = fork.stem.steps.size();
        return Divergence{restore_trace(fork.stem, std::nullopt),
                          restore_steps(fork.left, before, 1),
                          restore_steps(fork.right, before, 2)};
      },
      [&](const SavedCover& runs) -> Evidence {
        Cover cover;
        for (const SavedTrace& trace : runs.traces) {
          cover.traces.push_back(restore_trace(trace, cover.traces.size() + 1));
        }
        return cover;
      },
      [&](const SavedSearch& search) -> Evidence {
        Exhausted exhausted;
        for (const SavedName& dead : search.dead_actions) {
          exhausted.dead_actions.emplace_back(look_up(actions_, dead, "action", {}));
        }
        return exhausted;
      }};
  try {
    return std::visit(convert, saved);
  } catch (Flaw& flaw) {
    return std::move(flaw);
  }
}

Trace Restorer::restore_trace(const SavedTrace& saved, std::optional<std::size_t> run) const {
  Trace trace{.initial = default_state(system_), .rounds = saved.rounds};
  for (const auto& [variable, value] : saved.initial) {
    const VariableId id{look_up(variables_, variable, "variable", {.run = run})};
    trace.initial[id] = system_.variables[id].is_function
                            ? system_.expressions.functions().number_of(value)
                            : value.otherwise;
  }
  trace.steps = restore_steps(saved.steps, 0, run);
  return trace;
}

Lasso Restorer::restore_lasso(const SavedLasso& saved, std::optional<std::size_t> run) const {
  return {restore_trace(saved.stem, run), restore_steps(saved.loop, saved.stem.steps.size(), run)};
}

std::vector<Step> Restorer::restore_steps(const std::vector<SavedStep>& saved, std::size_t before,
                                          std::optional<std::size_t> run) const {
  std::vector<Step> steps;
  for (const auto& [action, edges, arguments] : saved) {
    const Flaw where{.step = before + steps.size() + 1, .run = run};
    steps.push_back(
        {ActionId{look_up(actions_, SavedName{key_of(action.name), action.index}, "action", where)},
         edges, arguments});
  }
  return steps;
}

}  // namespace unplait
