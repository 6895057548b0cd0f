#include "flags/question_flags.hpp"

#include <fmt/core.h>

#include <map>

namespace unplait {
namespace {

std::string title_of(Query::Kind kind) {
  using enum Query::Kind;
  const auto is_in = [kind](std::initializer_list<Query::Kind> kinds) {
    return std::ranges::count(kinds, kind) > 0;
  };
  if (is_about_cases(kind)) return "Workflow nets";
  if (is_in({one_safe, quasi_live, live, stable_place, bound, bounded, properties})) return "Nets";
  if (is_in({signal_consistency, output_persistency, input_properness, usc, csc}))
    return "Circuits";
  if (is_in({confluence, confluence_uncontrollable, bounded_response, finite_response,
             nonblocking_under_control, controllable, nonblocking}))
    return "Controllers";
  if (is_in({consistency, completeness, safety})) return "Requirements";
  return is_in({never, causal, diagnosable}) ? "Further questions" : "Questions";
}

/// A flag, so that it does not take a model that follows it. See `with_numbers_attached`.
void add_all(Flags& flags) {
  const auto store = [&all = flags.request.all](const std::string& text) {
    all = text == "true" ? SIZE_MAX : positive<std::size_t>(text);
    if (!all)
      throw CLI::ValidationError{fmt::format("--all needs a positive number, not '{}'", text)};
  };
  flags.app.add_flag("--all")
      ->description("A run to each distinct failure or end state; --all N gives at most N")
      ->each(store);
}

void add_question_settings(Flags& flags) {
  Request& request = flags.request;
  flags.begin("Questions");
  flags.add_choice(
      "--fairness", {"none", "weak"}, "The runs that LTL and CTL are about: all, or the fair ones",
      [&fairness = request.fairness](std::size_t at) { fairness = static_cast<Fairness>(at); });
  add_all(flags);

  flags.begin("Further questions");
  add_observed(flags);

  flags.begin("Controllers");
  ResponseSettings& responses = request.responses;
  flags.add_list("--compare", responses.compared, "Confluence of these variables or agents only",
                 "VARIABLE");
  flags.add_switch("--conflicts", responses.conflicts, "List every pair of events that conflict");
  flags.add_choice(
      "--response-in", {response_units.begin(), response_units.end()},
      "What --bounded-response counts (default: transitions)",
      [&responses](std::size_t at) { responses.unit = static_cast<ResponseUnit>(at); });
  flags.add_output("A .cif model again, annotated with the results");

  flags.begin("Requirements");
  flags.add_switch("--static", request.static_only, "Only list the findings, and run no engine");
  flags.add_switch("--ignore-events", request.ignore_events,
                   "Compare protocols whatever events set them off");
}

}  // namespace

void add_questions(Flags& flags) {
  CLI::App& app = flags.app;
  std::map<const CLI::Option*, Query::Kind> kinds;
  for (const QueryForm& form : query_forms) {
    if (form.help.empty()) continue;
    const std::string flag =
        fmt::format("{}--{}", form.kind == Query::Kind::never ? "-N," : "", form.name);
    const std::string help{form.help};
    CLI::Option* option = form.argument.empty()
                              ? app.add_flag(flag, help)->disable_flag_override()
                              : app.add_option(flag, help)->type_name(std::string{form.argument});
    kinds.emplace(option->take_all()->group(title_of(form.kind)), form.kind);
  }
  add_question_settings(flags);
  app.callback([&app, &queries = flags.request.queries, kinds] {
    std::map<const CLI::Option*, std::size_t> seen;
    for (const CLI::Option* option : app.parse_order()) {
      if (!kinds.contains(option)) continue;
      Query& query = queries.emplace_back(Query{kinds.at(option)});
      if (form_of(query.kind).argument.empty()) continue;
      (form_of(query.kind).names_file() ? query.file : query.text) =
          option->results().at(seen[option]++);
    }
  });
}

void add_monitor(Flags& flags) {
  const auto add = [&](const std::string& flag, Query::Kind kind, const std::string& help) {
    const auto store = [&queries = flags.request.queries, kind](const std::string& text) {
      queries.push_back({kind, text});
    };
    return flags.app.add_option_function<std::string>(flag, store, help)
        ->type_name(std::string{form_of(kind).argument});
  };
  add("--causal", Query::Kind::causal, "Add the monitor of this causal formula")
      ->excludes(add("--property", Query::Kind::property, "Or of this declared one"));
}

CLI::Option* add_observed(Flags& flags) {
  return flags.add_list("--observe", flags.request.observed,
                        "These actions raise an alarm, which shows their name", "PATTERN");
}

}  // namespace unplait
