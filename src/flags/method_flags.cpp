#include "flags/method_flags.hpp"

namespace unplait {

void add_engine(Flags& flags) {
  std::vector<std::string> names{"auto"};
  for (const auto& engine : all_engines()) names.emplace_back(engine->name());
  flags.begin("Method");
  flags.add_choice("--engine", names, "A named engine runs alone (default: auto)",
                   [&engine = flags.request.options.engine](std::size_t at) {
                     if (at > 0) engine = static_cast<EngineKind>(at - 1);
                   });
}

void add_check_method(Flags& flags) {
  Request& request = flags.request;
  flags.begin("Method");
  flags.app.add_flag_callback(
      "--no-transform", [&options = request.options] { options.transform = false; },
      "Do not slice or reduce the model, simplify questions or merge steps");
  flags.add_switch("--explain", request.explain,
                   "Say which engines ran, for how long, and why they gave up");
  flags.add_switch("--confirm", request.confirm,
                   "Have a second engine repeat what rests on an exhaustive search");
  flags.begin("Deduction");
  flags.add_list("--guide", request.guide,
                 "Guide a symbolic search by this variable (default: the agents' states)",
                 "VARIABLE");
  flags.app
      .add_option("--proofs", request.proofs,
                  "Write the checked invariants' obligations as SMT-LIB")
      ->type_name("FILE.smt2");
}

void add_unfolding(Flags& flags) {
  UnfoldOptions& options = flags.request.options.unfold;
  flags.begin("Unfolding");
  flags.add_choice("--order", {"total", "size", "silex", "sizes"},
                   "The adequate order (default: total)",
                   [&options](std::size_t at) { options.order = static_cast<AdequateOrder>(at); });
  add_read_arcs(flags);
  flags.add_count<std::uint32_t>("--max-depth", options.max_depth,
                                 "Leave out longer causal chains");
  flags.add_count<std::uint64_t>("--max-events", options.max_events, "Stop at this many events");
}

void add_read_arcs(Flags& flags) {
  UnfoldOptions& options = flags.request.options.unfold;
  flags.add_choice("--read-arcs", {"keep", "infer", "loops", "replicate"},
                   "As written, inferred from self-loops, or in a plain encoding",
                   [&options](std::size_t at) { options.read_arcs = static_cast<ReadArcs>(at); });
}

void add_search(Flags& flags) {
  ExplicitOptions& options = flags.request.options.search;
  const bool checks = flags.request.command == Command::check;
  flags.begin("Explicit search");
  if (checks) {
    flags.add_choice("--search", {"auto", "breadth", "depth", "best", "random", "swarm"},
                     "The order of the search; breadth gives shortest traces",
                     [&options](std::size_t at) { options.order = static_cast<SearchOrder>(at); });
    flags.add_count<std::uint64_t>("--seed", options.seed, "For random walks and swarms");
  }
  CLI::Option* reduce = flags.app.add_flag_callback(
      "--reduce", [&options] { options.reduction = Reduction::always; },
      checks ? "Use partial-order reduction even where it saves little"
             : "Count what reduction leaves of a search for deadlocks");
  reduce->excludes(flags.app.add_flag_callback(
      "--no-reduction", [&options] { options.reduction = Reduction::never; },
      "Use no partial-order or symmetry reduction"));
  flags.app.add_flag_callback(
      "--no-compile", [&options] { options.compile = false; },
      "Interpret the model, and generate no machine code");
  flags.begin("Decision diagrams");
  flags.add_count<std::size_t>("--max-nodes", flags.request.options.symbolic.max_nodes,
                               "Give up when this many diagram nodes are in use");
}

}  // namespace unplait
