#include "lang/pnml/timing.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "lang/pnml/labels.hpp"

namespace unplait {
namespace {

std::string without_blanks(std::string_view text) {
  std::string rest{text};
  std::erase(rest, ' ');
  return rest;
}

std::optional<double> as_real(std::string_view text) {
  double number = 0;
  const auto [last, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || last != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Whether TINA's <delay> is the interval from 0 on, which it gives an untimed transition.
bool allows_any_time(XmlElement delay) {
  const XmlElement interval = delay.child("interval");
  const std::vector<XmlElement> ends = interval.children();
  return ends.size() == 2 && ends[0].text() == "0" &&
         interval.attribute("closure").starts_with("closed") &&
         (ends[1].name() == "infinity" || ends[1].text() == "infty");
}

}  // namespace

void PnmlTiming::define(XmlElement definition) {
  definitions_[std::string{definition.attribute("name")}] = definition.attribute("expression");
}

void PnmlTiming::read_place(XmlElement place) {
  if (!is_one_of(without_blanks(place.attribute("invariant")), {"", "<inf"}))
    is_constrained_ = true;
}

void PnmlTiming::read_arc(XmlElement arc, bool inhibits) {
  // After a colon comes the number that pairs the halves of a transport arc.
  const std::string_view inscription = arc.attribute("inscription");
  const std::string interval = without_blanks(inscription.substr(0, inscription.find(':')));
  if (interval.find(',') == std::string::npos || interval == "[0,inf)") return;
  // Without its interval it would inhibit more often, and runs would be lost.
  if (inhibits) xml_.fail(arc, "inhibitor arcs with a time interval are not supported");
  is_constrained_ = true;
}

Urgency PnmlTiming::read_transition(XmlElement transition) {
  const XmlElement delay = transition.child("delay");
  if (transition.attribute("urgent") == "true" || (delay && !allows_any_time(delay)))
    is_constrained_ = true;
  const Urgency urgency = urgency_of(transition);
  // The writer says so of one that neither goes first nor gives way.
  if (urgency == Urgency::plain && tool_property(transition, "rank") != "none") has_plain_ = true;
  read_priority(transition, urgency);
  return urgency;
}

Urgency PnmlTiming::urgency_of(XmlElement transition) {
  if (const XmlElement timed = transition.child("timed")) {
    const std::string answer = lower_case(text_of(timed));
    if (!is_one_of(answer, {"true", "false"})) xml_.fail(timed, "expected 'true' or 'false'");
    const std::string rate = text_of(transition.child("rate"));
    return answer == "true" ? exponential(rate) : immediate(rate);
  }
  const std::string type = lower_case(tool_property(transition, "distributionType"));
  if (type == "immediate") return immediate(tool_property(transition, "weight"));
  if (type == "exponential")
    return exponential(tool_property(transition, "distributionParameters"));
  if (!type.empty()) {
    is_constrained_ = true;
    return type == "undefined" ? Urgency::plain : Urgency::timed;
  }
  // TAPAAL saves a distribution in every net, and uses it only in a stochastic one.
  const std::string_view distribution = transition.attribute("distribution");
  if (distribution.empty()) return Urgency::plain;
  if (!is_stochastic_) {
    const XmlElement features = xml_.root().child("feature");
    is_stochastic_ = !features || features.attribute("isStochastic") == "true";
  }
  if (!*is_stochastic_) return Urgency::plain;
  if (distribution == "exponential") return exponential(std::string{transition.attribute("rate")});
  is_constrained_ = true;
  return Urgency::plain;
}

/// A rate that may be zero can keep the transition from firing.
Urgency PnmlTiming::exponential(const std::string& rate) {
  has_exponential_ = true;
  is_constrained_ = is_constrained_ || !is_positive(rate);
  return Urgency::timed;
}

/// With a weight that may be zero, it need not fire, nor keep the timed transitions from firing.
Urgency PnmlTiming::immediate(const std::string& weight) {
  if (is_positive(weight)) return Urgency::immediate;
  is_constrained_ = true;
  return Urgency::plain;
}

bool PnmlTiming::is_positive(const std::string& number) const {
  const auto defined = definitions_.find(number);
  return number.empty() ||
         as_real(defined == definitions_.end() ? number : defined->second).value_or(0) > 0;
}

void PnmlTiming::read_priority(XmlElement transition, Urgency urgency) {
  const XmlElement label = transition.child("priority");
  std::string priority = label ? text_of(label) : std::string{transition.attribute("priority")};
  if (priority.empty()) priority = tool_property(transition, "priority");
  if (priority.empty()) priority = "0";
  const XmlElement where = label ? label : transition;
  const bool is_timed = urgency == Urgency::timed;
  const std::string& first = priorities_.try_emplace(is_timed, priority).first->second;
  const auto level = [](const std::string& text) { return as_real(text).value_or(NAN); };
  if (first != priority) {
    if (is_timed) xml_.fail(where, "timed transitions with different priorities are not supported");
    if (std::isnan(level(first)) || std::isnan(level(priority)))
      xml_.fail(where, "priorities that differ must be numbers");
    if (!transition.attribute("urgent").empty())
      xml_.fail(where, "TAPAAL gives no meaning to priorities that differ");
  }
  const TransitionId id{transitions_++};
  if (!is_timed) levels_[std::isnan(level(priority)) ? 0 : level(priority)].push_back(id);
  if (priorities_.size() == 2 && level(priorities_[true]) > levels_.begin()->first)
    xml_.fail(where, "a timed transition cannot have priority over an immediate one");
}

std::vector<std::vector<TransitionId>> PnmlTiming::levels() const {
  std::vector<std::vector<TransitionId>> all;
  all.reserve(levels_.size());
  for (const auto& [priority, transitions] : levels_) all.push_back(transitions);
  std::ranges::reverse(all);
  return all;
}

}  // namespace unplait
