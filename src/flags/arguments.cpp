#include "flags/arguments.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <span>

#include "base/diagnostics.hpp"
#include "base/machine.hpp"
#include "command/model_files.hpp"
#include "flags/command_flags.hpp"
#include "flags/help.hpp"
#include "syntax/spelling.hpp"

namespace unplait {
namespace {

struct CommandForm {
  Command command;
  const char* name;
  const char* summary;
  const char* examples;
};

constexpr auto command_forms = std::to_array<CommandForm>({
    {Command::check, "check", "Answer questions about a model, with a trace where one shows it",
     "Examples:\n"
     "  unplait check examples/philosophers.pnml\n"
     "  unplait check examples/mutex.ll_net --invariant 'critical_0 + critical_1 <= 1'\n"
     "  unplait check model.pnml --properties ReachabilityCardinality.xml --time-limit 60"},
    {Command::unfold, "unfold", "Build the complete prefix of a model's unfolding",
     "Examples:\n"
     "  unplait unfold examples/mutex.ll_net -o prefix.svg\n"
     "  unplait unfold examples/mutex.ll_net --read-arcs loops --order size"},
    {Command::count, "count", "Count the reachable states, transitions and deadlocks",
     "Example:\n  unplait count examples/philosophers.pnml --json"},
    {Command::info, "info", "Give a model's sizes, and say which engines can take it",
     "Example:\n  unplait info examples/mutex.ll_net"},
    {Command::replay, "replay", "Check the evidence of a saved report against a model",
     "Example:\n"
     "  unplait check examples/philosophers.pnml --json > report.json\n"
     "  unplait replay examples/philosophers.pnml report.json"},
    {Command::simulate, "simulate",
     "Step through a model: at random, by choice, or along a saved run",
     "Examples:\n"
     "  unplait simulate examples/mutex.ll_net --steps 50 --seed 7\n"
     "  unplait simulate examples/mutex.ll_net --choose\n"
     "  unplait simulate examples/philosophers.pnml --trace report.json --choose"},
    {Command::convert, "convert", "Write a model in another format, or draw it",
     "Examples:\n"
     "  unplait convert examples/philosophers.pnml -o philosophers.svg\n"
     "  unplait convert examples/mutex.ll_net --read-arcs loops -o plain.pnml"},
    {Command::audit, "audit", "Compare a small model's reduced state space with the full one",
     "With no atoms given: those of the model's own properties in LTL.\n\n"
     "Examples:\n"
     "  unplait audit examples/peterson.plait --ltl 'G F process(0).critical' --no-simulation\n"
     "  cd examples/reduction && unplait audit forming_paths.plait --ample forming_paths.ample"},
    {Command::diagnose, "diagnose",
     "Say whether alarms make each fault certain, possible or excluded",
     "Example:\n"
     "  unplait diagnose examples/fibre_ring.plait --fault 'laser(0).burn' \\\n"
     "    --observe 'receiver(_).alarm' --seen 'receiver(1).alarm, receiver(2).alarm'"},
    {Command::synthesise, "synthesise", "Compute the supervisor of a plant with requirements",
     "Examples:\n"
     "  unplait synthesise examples/synthesis/buffer.cif -o supervisor.cif\n"
     "  unplait synthesise examples/synthesis/buffer.cif --why first.c_start --in 'buffer.parts = "
     "2'"},
    {Command::translate, "translate", "Print the Büchi automaton of an LTL formula, as HOA",
     "Example:\n  unplait translate 'G (request -> F grant)'"},
});

constexpr const char* overview_footer =
    "Example:\n  unplait check examples/philosophers.pnml\n\n"
    "'unplait COMMAND --help' lists a command's flags.\n"
    "Exit status: 0 holds or finished, 1 violated, 2 bad usage or input, 3 unknown or\n"
    "unfinished, 70 internal error.";

BadUsage bad_usage(std::string_view cause, const std::string& program) {
  return {fmt::format("unplait: error: {}\nSee '{} --help'.\n", printable(cause), program)};
}

/// About the first word that no flag took.
std::string stray_word(const CLI::App& app, const std::string& word) {
  if (word.ends_with(".json") && app.count("--json") > 0)
    return fmt::format("--json prints to standard output; redirect it with '> {}'", word);
  if (!word.starts_with('-') || word == "-")
    return fmt::format("'{}' belongs to no flag; an expression with spaces needs quotes", word);
  std::vector<std::string> flags;
  std::ranges::transform(app.get_options(), std::back_inserter(flags),
                         [](const CLI::Option* option) { return option->get_name(); });
  const auto longer =
      std::ranges::find_if(flags, [&](const std::string& flag) { return flag.starts_with(word); });
  if (longer != flags.end())
    return fmt::format("unknown flag '{}'; did you mean '{}'?", word, *longer);
  return unknown_name("flag", word, std::vector<std::string_view>{flags.begin(), flags.end()});
}

/// Makes `--all=3` of `--all 3`. The words are in reverse, as the parser takes them.
std::vector<std::string> with_numbers_attached(std::span<const char* const> arguments) {
  std::vector<std::string> words;
  for (const std::string word : arguments) {
    const bool is_number = !word.empty() && word.find_first_not_of("0123456789") == word.npos;
    if (is_number && !words.empty() && words.back() == "--all") {
      words.back() += '=' + word;
    } else {
      words.push_back(word);
    }
  }
  return {words.rbegin(), words.rend()};
}

/// A command line that names no command: it asks for help or the version, or is wrong.
std::variant<Invocation, Help, BadUsage> read_without_command(std::string_view first) {
  if (first == "--version") return Help{"unplait " UNPLAIT_VERSION "\n"};
  std::string text =
      "unplait verifies concurrent systems.\nUsage: unplait COMMAND MODEL [FLAG...]\n\nCommands:\n";
  for (const CommandForm& form : command_forms)
    text += fmt::format("  {:12}{}\n", form.name, form.summary);
  text += fmt::format("\n{}\n", overview_footer);
  if (first == "--help" || first == "-h") return Help{text};
  if (first.empty()) return BadUsage{text};
  return bad_usage(fmt::format("'{}' is not a command", first), "unplait");
}

}  // namespace

std::variant<Invocation, Help, BadUsage> read_arguments(int count, const char* const* arguments) {
  const std::string_view first = count > 1 ? arguments[1] : "";
  const auto* form = std::ranges::find(command_forms, first == "synthesize" ? "synthesise" : first,
                                       &CommandForm::name);
  if (form == command_forms.end()) return read_without_command(first);

  // Only the chosen command's flags are set up, since a whole run may take a few milliseconds.
  CLI::App app{form->summary, fmt::format("unplait {}", form->name)};
  app.footer(form->examples);
  Invocation invocation{.limits = {.threads = default_threads()}};
  app.set_help_all_flag("--help-all", "The same, and explain every flag")
      ->group(form->command == Command::check ? "Options" : "");
  Flags flags{app, invocation};
  add_flags(form->command, flags);
  const auto refusal = [&](std::string_view cause) {
    BadUsage bad = bad_usage(cause, app.get_name());
    const CLI::Option* junit = app.get_option_no_throw("--junit");
    if (junit != nullptr && !junit->results().empty()) bad.junit = junit->results().back();
    return bad;
  };
  try {
    app.parse(with_numbers_attached({arguments + 2, arguments + count}));
  } catch (const CLI::CallForHelp&) {
    return Help{help_of(app, false)};
  } catch (const CLI::CallForAllHelp&) {
    return Help{help_of(app, true)};
  } catch (const CLI::ExtrasError&) {
    return refusal(stray_word(app, app.remaining().at(0)));
  } catch (const CLI::ParseError& error) {
    return refusal(error.what());
  }
  Request& request = invocation.request;
  for (const std::string& word : request.more_models) {
    if (!may_be_model(word, request)) return refusal(stray_word(app, word));
  }
  request.options.structure.seed = request.options.search.seed;
  if (request.command == Command::check && !request.certificate.empty())
    invocation.limits.certify = true;
  // A second opinion is worth more if it shares no transformation with the first.
  if (request.confirm || !request.proofs.empty()) request.options.transform = false;
  if (!invocation.limits.memory) invocation.limits.memory = default_memory_limit();
  return invocation;
}

}  // namespace unplait
