#include "flags/command_flags.hpp"

#include "base/text.hpp"
#include "flags/method_flags.hpp"
#include "flags/question_flags.hpp"
#include "pose/languages.hpp"

namespace unplait {
namespace {

std::optional<std::size_t> size_in_bytes(std::string_view text) {
  const auto number = take_number<double>(text);
  const std::string unit = lower_case(text);
  double scale = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    if (number && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")) {
      return static_cast<std::size_t>(std::min(*number * scale, 0x1p62));
    }
    scale *= 1024;
  }
  return std::nullopt;
}

void add_diagnosis(Flags& flags) {
  Observation& observation = flags.request.observation;
  flags.add_list("--fault", observation.faults, "These actions are one fault", "PATTERN");
  add_observed(flags)->required();
  flags.add_list("--seen", observation.lists,
                 "Alarms in their order, as in 'a, b'; repeat it for each sensor", "ALARMS");
  flags.add_list("--seen-file", observation.files,
                 "The same from a file, or a table with the columns alarm and sensor", "FILE");
}

void add_synthesis(Flags& flags) {
  SynthesisSettings& settings = flags.request.synthesis;
  CLI::Option* output = flags.add_output("The model with its supervisor, in the same language");
  CLI::Option* unchecked = flags.app
                               .add_flag_callback(
                                   "--no-check", [&settings] { settings.checks = false; },
                                   "Do not read the output back and check it")
                               ->needs(output);
  flags
      .add_list("--priority", settings.priorities,
                "Allow the second event only where the first is not", "'A > B'")
      ->needs(output)
      ->excludes(unchecked);
  CLI::Option* why =
      flags
          .add_value("--why", "EVENT", "an event", "Explain why the supervisor stops this event",
                     [&settings](const auto& text) {
                       settings.event = text;
                       return !text.empty();
                     })
          ->excludes(output);
  flags.app.add_option("--in", settings.state, "In a state that satisfies EXPR (default: in any)")
      ->type_name("EXPR")
      ->needs(why);
}

void add_simulation(Flags& flags) {
  Simulation& simulation = flags.request.simulation;
  flags.add_count<std::uint64_t>("--steps", simulation.steps,
                                 "Stop after this many (default: 20 random ones)");
  flags.add_value("--seed", "S", "a whole number", "For the random choices (default: 1)",
                  [&simulation](const auto& text) {
                    const auto seed = positive<std::uint64_t>(text);
                    simulation.seed = seed.value_or(0);
                    return seed || text == "0";
                  });
  flags.add_switch("--choose", simulation.choose,
                   "Offer a menu, and read choices from standard input");
  CLI::Option* trace = flags.app
                           .add_option("--trace", flags.request.saved_report,
                                       "Follow a trace or lasso saved by --json")
                           ->type_name("REPORT.json");
  flags.app
      .add_option("--result", simulation.result,
                  "The result to follow (default: the first with a run)")
      ->type_name("NAME")
      ->needs(trace);
  flags
      .add_choice("--response", {"first", "second"}, "Of two that end differently (default: first)",
                  [&simulation](std::size_t at) { simulation.second_response = at == 1; })
      ->needs(trace);
  CLI::Option* cover = flags
                           .add_switch("--cover", simulation.cover,
                                       "Give a few runs that together apply every protocol")
                           ->excludes(trace);
  CLI::Option* symbolic = flags
                              .add_switch("--symbolic", simulation.symbolic,
                                          "Print the class of states after each protocol")
                              ->excludes(trace, cover);
  CLI::Option* apply = flags
                           .add_list("--apply", simulation.protocols,
                                     "The next protocol (default: random ones)", "PROTOCOL")
                           ->needs(symbolic);
  CLI::Option* from =
      flags.app
          .add_option("--from", simulation.from, "The first class (default: the initial states)")
          ->type_name("EXPR")
          ->needs(symbolic);
  flags
      .add_switch("--backward", simulation.backward,
                  "Print the class before each protocol, from the last on")
      ->needs(from);
  CLI::Option* depth =
      flags.app
          .add_option("--depth", simulation.depth, "Apply every sequence of up to N protocols")
          ->type_name("N")
          ->check(CLI::Range(0, 1000))
          ->needs(symbolic)
          ->excludes(apply);
  flags.app.add_option("--to", simulation.to, "Only the sequences that can end in this class")
      ->type_name("EXPR")
      ->needs(depth);
}

void add_audit(Flags& flags) {
  const auto add_source = [&](const char* flag, const char* kind, const char* help,
                              const std::function<void(const std::string&)>& store) {
    flags.app.add_option(flag)->description(help)->type_name(kind)->take_all()->each(store);
  };
  flags.begin("Visible atoms");
  std::vector<Query>& queries = flags.request.queries;
  AuditSettings& audit = flags.request.audit;
  add_source("--visible", "EXPR", "This condition",
             [&audit](const auto& text) { audit.visible.push_back(text); });
  add_source("--ltl", "FORMULA", "The atoms of this formula", [&queries](const auto& text) {
    queries.push_back({Query::Kind::ltl, text});
  });
  add_source("-N,--never", "FILE", "The atoms of this automaton", [&queries](const auto& file) {
    queries.push_back({Query::Kind::never, "", file});
  });
  add_source("--property", "NAME", "The atoms of the model's property NAME",
             [&queries](const auto& name) {
               queries.push_back({Query::Kind::property, name});
             });
  flags.begin("Options");
  flags.add_value("--ample", "FILE", "a file's name",
                  "Audit these ample sets (default: the explicit engine's)",
                  [&audit](const auto& text) {
                    audit.ample_file = text;
                    return !text.empty();
                  });
  flags.app.add_flag_callback(
      "--no-simulation", [&audit] { audit.simulations = false; },
      "Leave out the two questions on simulation, which LTL does not need");
}

void add_reading(Flags& flags) {
  std::vector<std::string> names;
  for (const Language& language : languages()) names.emplace_back(language.name);
  flags.begin("Reading the model");
  flags.add_choice("--format", names, "The model's language (default: by its extension)",
                   [&format = flags.request.format, names](std::size_t at) { format = names[at]; });
  flags.add_list("-D,--set", flags.request.settings,
                 "Give a .plait constant or a Promela macro this value", "NAME=VALUE");
  flags.add_list("-I,--include", flags.request.include_folders,
                 "Also look here for the files that a Promela model includes", "FOLDER");
  flags.add_value("--net", "NAME", "a net's name", "Read this one of a file's nets",
                  [&net = flags.request.net](const auto& text) {
                    net = text;
                    return !net.empty();
                  });
  flags.add_switch("--untimed", flags.request.untimed,
                   "Ask about a timed net with its timing left out");
  flags.add_choice(
      "--colours", {colour_treatments.begin(), colour_treatments.end()},
      "What is made of a coloured net (default: by its size)",
      [&colours = flags.request.colours](std::size_t at) { colours = colour_treatments.at(at); });
  flags.add_count<std::size_t>(
      "--max-processes", flags.request.max_processes,
      "Of a Promela proctype without a known bound (default: as runs need)");
}

void add_printed(Flags& flags) {
  const auto set = [&invocation = flags.invocation] {
    invocation.style = Style::printed;
    invocation.request.printed = true;
  };
  CLI::Option* option =
      flags.app.add_flag_callback("--printed", set, "Print only what a Promela run's printf does");
  for (const char* other : {"--json", "--contest", "--cover", "--symbolic"}) {
    if (CLI::Option* rival = flags.app.get_option_no_throw(other)) option->excludes(rival);
  }
}

void add_outputs(Flags& flags) {
  using enum Command;
  Invocation& invocation = flags.invocation;
  Request& request = flags.request;
  const auto is_for = [&](std::initializer_list<Command> commands) {
    return std::ranges::count(commands, request.command) > 0;
  };
  flags.begin("Output");
  flags.app.add_flag_callback(
      "--json", [&invocation] { invocation.style = Style::json; }, "Print one JSON object");
  if (is_for({check, audit, synthesise, unfold, simulate, diagnose}))
    flags.add_path("--report", request.page, "Also write a web page to explore: .html");
  if (is_for({check, audit, synthesise, replay}))
    flags.add_path("--junit", request.junit, "Also write the results as JUnit XML");
  if (is_for({check, count})) {
    const auto set = [&invocation] {
      invocation.style = Style::contest;
      invocation.request.census = true;
    };
    flags.app.add_flag_callback("--contest", set, "Print the Model Checking Contest's lines");
  }
  if (is_for({check, simulate})) add_printed(flags);
  if (!is_for({check})) return;
  flags.app.get_option("--all")->excludes("--contest");
  flags.add_switch("--certify", invocation.limits.certify,
                   "Count only the answers that the checker has verified");
  flags
      .add_path("--certificate", request.certificate,
                "The same, and save the certificates for unplait-check")
      ->excludes("--static");
}

void add_limits(Flags& flags) {
  flags.begin("Limits");
  Limits& limits = flags.invocation.limits;
  flags.add_value("--time-limit", "SECONDS", "a positive number", "Wall time, reading included",
                  [&limits](const auto& text) {
                    limits.time = std::optional<Seconds>{positive<double>(text)};
                    return limits.time.has_value();
                  });
  flags.add_value("--memory-limit", "SIZE", "a size such as 512M or 4G",
                  "Such as 512M or 4G (default: 80% of the machine's)",
                  [&limits](const auto& text) {
                    limits.memory = size_in_bytes(text);
                    return limits.memory.has_value();
                  });
  flags.add_count<std::uint16_t>("--threads", limits.threads,
                                 "At most this many (default: the cores that it may use)");
}

void add_own_flags(Flags& flags) {
  Request& request = flags.request;
  switch (request.command) {
    case Command::check:
      flags.app
          .add_option("MORE", request.more_models, "More models; each of them may be a folder")
          ->type_name("");
      add_questions(flags);
      add_engine(flags);
      add_check_method(flags);
      add_unfolding(flags);
      return add_search(flags);
    case Command::count: add_engine(flags); return add_search(flags);
    case Command::unfold:
      flags.add_output("The prefix: .dot, .svg, .pnml, .ll_net, .cuf or .mci");
      return add_unfolding(flags);
    case Command::replay:
      flags.app.add_option("REPORT", request.saved_report, "Saved by --json")
          ->required()
          ->type_name("");
      flags.add_path("--certificate", request.certificate,
                     "Also verify what --certificate has saved");
      return;
    case Command::convert:
      flags.add_output("A .plait, .pnml, .ll_net, .dot or .svg file")->required();
      add_monitor(flags);
      return add_read_arcs(flags);
    case Command::simulate:
      add_simulation(flags);
      flags.add_output("The run as a sequence chart (.svg) or as waveforms (.vcd)");
      return;
    case Command::diagnose:
      add_diagnosis(flags);
      add_engine(flags);
      return add_unfolding(flags);
    case Command::audit: return add_audit(flags);
    case Command::synthesise: return add_synthesis(flags);
    case Command::info:
    case Command::translate: return;
  }
}

}  // namespace

void add_flags(Command command, Flags& flags) {
  Request& request = flags.request;
  request.command = command;
  if (command == Command::translate) {
    flags.app.add_option("FORMULA", request.formula, "Its atoms are names")
        ->required()
        ->type_name("");
  } else {
    flags.app.add_option("MODEL", request.model, "The model's file")->required()->type_name("");
    add_own_flags(flags);
    add_reading(flags);
  }
  add_outputs(flags);
  add_limits(flags);
}

}  // namespace unplait
