#include "fuzz/readers.hpp"

#include <map>

#include "audit/ample_file.hpp"
#include "base/failure.hpp"
#include "certificate/file.hpp"
#include "lang/alarms/reader.hpp"
#include "lang/cif/reader.hpp"
#include "lang/contest/reader.hpp"
#include "lang/contest/tapaal.hpp"
#include "lang/dve/reader.hpp"
#include "lang/hoa/propositions.hpp"
#include "lang/hoa/reader.hpp"
#include "lang/lola/reader.hpp"
#include "lang/net/coloured_scope.hpp"
#include "lang/net/extensions.hpp"
#include "lang/net/tina.hpp"
#include "lang/net/woflan.hpp"
#include "lang/pep/reader.hpp"
#include "lang/plait/reader.hpp"
#include "lang/pnml/reader.hpp"
#include "lang/promela/reader.hpp"
#include "lang/spec/reader.hpp"
#include "lang/stg/reader.hpp"
#include "report/json.hpp"

namespace unplait::fuzz {
namespace {

// The models that formulas, automata, rules, settings and reports are about.
constexpr const char* small_net =
    "PEP\nPTNet\nFORMAT_N2\nPL\n\"a\"M1\n\"b\"\nTR\n\"t\"\n\"u\"\nTP\n1<2\n2<1\nPT\n1>1\n2>2\n";
constexpr const char* small_plait = R"(const n = 2  type I = 0..n - 1  var x: 0..3 = 0
  action go(I)  def twice(k: I) = 2 * k
  agent P { states a, b  t: a -> b do x := 1  go(i: I): b -> a }
  agent Q(i: I) { states a, b  var y: bool = false  go(i): a -> b })";
constexpr const char* small_dve = R"(byte x, v[2]; channel c;
  process P { state a, b; init a; trans a -> b { sync c!; }; }
  process Q { byte y; state a; init a; trans a -> a { sync c?; }; } system async;)";
constexpr const char* small_cif = R"(enum E = red, green; input bool i; alg int k = 2;
  plant P: controllable t; disc int[0..3] x; disc list[2] E v;
  location a: initial; edge t goto b; location b; end)";
constexpr const char* small_promela = R"(#ifndef n
  #define n 2
  #endif
  #define twice(k) (2 * k)
  mtype = { m }; byte x, v[n]; chan c = [1] of { mtype };
  active proctype P() { bit y; a: c!m; b: x = n })";

class Trial {
public:
  Trial(std::string_view reader, std::string text)
      : reader_{reader}, file_{sources_.add("input", std::move(text))} {}

  bool accepts() {
    bool accepted = true;
    try {
      read();
      diagnostics_.throw_if_errors();
    } catch (const BadInput&) {
      accepted = false;
    }
    bool has_error = false;
    for (const Diagnostic& diagnostic : diagnostics_.all()) {
      const std::string text = render(diagnostic, sources_);
      if (diagnostic.severity != Severity::error) continue;
      has_error = true;
      if (!diagnostic.span.known() && diagnostic.message.find("input:") == std::string::npos)
        throw InternalError{"no position: " + text};
    }
    if (has_error == accepted) throw InternalError{"a refusal without a cause"};
    if (accepted) step_once();
    return accepted;
  }

private:
  void read() {
    if (reader_ == "formula") return read_any_formula();
    if (reader_ == "setting") return read_setting();
    if (reader_ == "json") return read_saved();
    if (reader_ == "csv") return read_seen();
    if (reader_ == "cert")
      return static_cast<void>(cert::parse_file(file_, sources_, diagnostics_));
    if (reader_ != "xml" && reader_ != "hoa" && reader_ != "ample") return load(reader_, file_);
    load_sample(reader_ == "ample" ? 'p' : 'n');
    Scope& scope = *model_.scope;
    if (reader_ == "xml")
      std::ignore = read_contest_properties(file_, sources_, system(), nullptr, diagnostics_);
    if (reader_ == "hoa") std::ignore = read_hoa(file_, sources_, scope, system(), diagnostics_);
    if (reader_ == "ample")
      std::ignore = audit::read_ample_rules(file_, sources_, scope, system(), diagnostics_);
  }

  void expand(colour::ColouredNet& net) try {
    Context context;
    model_ = model_of(net, Colours::merge, 10'000, context);
  } catch (const Obstacle&) {
    model_ = {};  // the answer would be unknown
  }

  void load(std::string_view language, FileId file) {
    if (language == "pnml" || language == "tapn" || language == "ll_net") {
      PnmlExtras extras;
      auto net = language != "ll_net" ? read_pnml(file, sources_, {.extras = &extras}, diagnostics_)
                                      : read_pep(file, sources_, diagnostics_);
      if (auto* coloured = std::get_if<colour::ColouredNet>(&net)) return expand(*coloured);
      model_ = {{lower_extended(std::get<Net>(std::move(net)), extras.resets, extras.precedences,
                                diagnostics_)},
                std::make_unique<NetScope>()};
      if (extras.has_queries)
        read_tapaal_queries(file, sources_, extras.places, extras.transitions, model_.task);
    } else if (language == "net") {
      model_.task.system = read_tina(file, sources_, false, diagnostics_);
    } else if (language == "tpn") {
      model_.task.system = lower(read_woflan(file, sources_, diagnostics_));
    } else if (language == "lola") {
      model_.task = read_lola(file, sources_, diagnostics_).task;
    } else if (language == "g") {
      model_.task.system = read_stg(file, sources_, diagnostics_);
    } else if (language == "spec") {
      model_.task = read_spec(file, sources_, diagnostics_);
    } else if (language == "plait") {
      model_ = read_plait(file, sources_, diagnostics_, {});
    } else if (language == "dve") {
      model_ = read_dve(file, sources_, diagnostics_);
    } else if (language == "cif") {
      model_ = read_cif(file, sources_, diagnostics_);
    } else if (language == "pml") {
      const bool simplify = sources_.text(file).size() % 2 == 0;
      model_ =
          read_promela(file, {.grows_slots = true, .simplify = simplify}, sources_, diagnostics_);
    } else {
      throw InternalError{"there is no reader " + std::string{language}};
    }
  }

  /// With another letter there is no model, and every name is a proposition.
  void load_sample(char letter) {
    static const std::map<char, std::pair<const char*, const char*>> samples{
        {'n', {"ll_net", small_net}},
        {'p', {"plait", small_plait}},
        {'d', {"dve", small_dve}},
        {'c', {"cif", small_cif}},
        {'m', {"pml", small_promela}}};
    model_.scope = std::make_unique<Propositions>();
    if (const auto found = samples.find(letter); found != samples.end())
      load(found->second.first, sources_.add("model", found->second.second));
  }

  /// The first letter chooses the model, and the second the logic.
  void read_any_formula() {
    const std::string text = std::string{sources_.text(file_)} + "  ";
    load_sample(text[0]);
    const auto parse = [&](const auto& reader) {
      std::ignore = reader(sources_.add("input", text.substr(2)), sources_, *model_.scope, system(),
                           diagnostics_);
    };
    if (text[1] == 'l' || system().actions.empty()) return parse(read_formula);
    if (text[1] == 't') return parse(read_ctl);
    if (text[1] == 'c') return parse(read_causal);
    parse(read_condition);
  }

  /// The first letter chooses between `--set` and `-D`.
  void read_setting() {
    const std::string text = std::string{sources_.text(file_)} + ' ';
    const std::vector settings{sources_.add("input", text.substr(1))};
    model_ = text[0] == 'p'
                 ? read_plait(sources_.add("model", small_plait), sources_, diagnostics_, settings)
                 : read_promela(sources_.add("model", small_promela), {settings}, sources_,
                                diagnostics_);
  }

  void read_seen() {
    load_sample('p');
    Alarms alarms;
    for (const Action& action : system().actions) alarms.raised.add(alarms.names.add(action.name));
    std::ignore = read_alarms(file_, sources_, system(), alarms, diagnostics_);
  }

  void read_saved() {
    const SavedReport saved = read_report(file_, sources_, diagnostics_);
    load_sample('p');
    const Restorer restorer{system()};
    for (const SavedResult& result : saved.results) {
      const auto restored = restorer.restore(result.evidence);
      const auto* evidence = std::get_if<Evidence>(&restored);
      if (const auto* trace = std::get_if<Trace>(evidence)) std::ignore = replay(system(), *trace);
    }
  }

  /// Lets the sanitizers see whether the model that was read refers only to what it has.
  void step_once() {
    constexpr std::size_t most_actions = 50;
    const State state = default_state(system());
    for (const ActionId id : system().actions.ids()) {
      if (id.index() == most_actions) break;
      const Action& action = system().actions[id];
      try {
        std::ignore = take(system(), state,
                           {id, std::vector<std::uint32_t>(action.participants.size()),
                            std::vector<Value>(action.parameters.size())});
      } catch (const Obstacle&) {
        // An overflow is no fault of the reader.
      }
    }
  }

  System& system() { return model_.task.system; }

  std::string_view reader_;
  Sources sources_;
  Diagnostics diagnostics_;
  FileId file_;
  Model model_;
};

}  // namespace

bool accepts(std::string_view reader, std::string text) {
  return Trial{reader, std::move(text)}.accepts();
}

}  // namespace unplait::fuzz
