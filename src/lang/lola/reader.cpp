#include "lang/lola/reader.hpp"

#include <fmt/core.h>

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "lang/lola/scanner.hpp"
#include "model/net.hpp"

namespace unplait {
namespace {

class LolaReader {
public:
  LolaReader(FileId file, const Sources& sources, Diagnostics& diagnostics)
      : file_{file},
        sources_{sources},
        diagnostics_{diagnostics},
        words_{file, sources, diagnostics} {}

  LolaNet read() && {
    if (words_.peek() == "SORT" || words_.peek() == "FUNCTION")
      diagnostics_.fail(words_.span(), "LoLA's high-level nets are not supported");
    words_.expect("PLACE");
    while (!words_.accept("MARKING")) read_places();
    for (const auto [place, tokens] : arcs()) net_.places[place].tokens = tokens;
    while (words_.accept("TRANSITION")) read_transition();
    Task task{lower(std::move(net_))};
    std::vector<FairTransition> fair = lower_fairness(task.system.expressions);
    if (!words_.peek().empty()) {
      if (words_.peek() != "FORMULA") words_.fail_expected("'TRANSITION' or 'FORMULA'");
      for (Property& property :
           read_lola_formulas(file_, words_.span().offset, sources_, task.system, diagnostics_))
        task.properties.add(std::move(property));
    }
    return {std::move(task), std::move(fair)};
  }

private:
  struct Assumption {
    ActionId action;
    bool is_strong;
    std::vector<Arc> outputs;
  };

  std::vector<FairTransition> lower_fairness(Expressions& expressions) const {
    std::vector<FairTransition> fair;
    fair.reserve(assumptions_.size());
    for (const auto& [action, is_strong, outputs] : assumptions_) {
      std::vector<ExprId> marked;
      marked.reserve(outputs.size());
      for (const Arc& arc : outputs) {
        const ExprId tokens = expressions.variable(VariableId{arc.place.index()});
        marked.push_back(expressions.less_equal(expressions.constant(arc.weight), tokens));
      }
      fair.push_back({action, is_strong, expressions.all(marked)});
    }
    return fair;
  }

  /// SAFE promises a bound, and enforces none.
  void read_places() {
    if (words_.accept("SAFE")) {
      if (words_.at_number()) words_.number();
      words_.expect(":");
    }
    if (words_.accept(";")) return;
    do {
      if (!words_.at_name()) words_.fail_expected("the name of a place");
      const Span span = words_.span();
      const std::string_view name = words_.take();
      if (!places_.emplace(name, net_.places.add({.name = std::string{name}, .span = span})).second)
        diagnostics_.fail(span, fmt::format("the place '{}' is declared twice", name));
    } while (words_.accept(","));
    words_.expect(";");
  }

  /// The numbers of a repeated place add up.
  std::vector<Arc> arcs() {
    std::map<PlaceId, Value> weights;
    for (bool more = words_.peek() != ";"; more; more = words_.accept(",")) {
      if (!words_.at_name()) words_.fail_expected("the name of a place");
      const Span span = words_.span();
      const auto place = places_.find(words_.peek());
      if (place == places_.end())
        diagnostics_.fail(span, fmt::format("there is no place '{}'", words_.peek()));
      words_.take();
      const Value weight = words_.accept(":") ? words_.number() : 1;
      if (weight > INT64_MAX - weights[place->second])
        diagnostics_.fail(span, "the numbers of this place add up to more than fits in 64 bits");
      weights[place->second] += weight;
    }
    words_.expect(";");
    std::vector<Arc> all;
    for (const auto& [place, weight] : weights) {
      if (weight > 0) all.push_back({place, weight});
    }
    return all;
  }

  void read_transition() {
    if (!words_.at_name()) words_.fail_expected("the name of a transition");
    Transition transition{.name = std::string{words_.peek()}, .span = words_.span()};
    if (!transitions_.insert(words_.take()).second)
      diagnostics_.fail(transition.span,
                        fmt::format("the transition '{}' is declared twice", transition.name));
    const bool is_strong = words_.accept("STRONG");
    const bool is_fair = is_strong || words_.accept("WEAK");
    if (is_fair) words_.expect("FAIR");
    words_.expect("CONSUME");
    transition.inputs = arcs();
    words_.expect("PRODUCE");
    transition.outputs = arcs();
    if (is_fair)
      assumptions_.push_back({ActionId{net_.transitions.size()}, is_strong, transition.outputs});
    net_.transitions.add(std::move(transition));
  }

  FileId file_;
  const Sources& sources_;
  Diagnostics& diagnostics_;
  LolaScanner words_;
  Net net_;
  std::unordered_map<std::string_view, PlaceId> places_;
  std::unordered_set<std::string_view> transitions_;
  std::vector<Assumption> assumptions_;
};

}  // namespace

LolaNet read_lola(FileId file, const Sources& sources, Diagnostics& diagnostics) {
  return LolaReader{file, sources, diagnostics}.read();
}

}  // namespace unplait
