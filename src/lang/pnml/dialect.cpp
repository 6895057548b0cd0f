#include "lang/pnml/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace unplait {
namespace {

const char* const timing_warning = "timing is ignored: any enabled transition may fire";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// The standard has <text>, PIPE has <value>, and GreatSPN and TINA have an attribute.
std::string text_of(XmlElement label) {
  if (const XmlElement text = label.child("text")) return text.text();
  if (const XmlElement value = label.child("value")) return value.text();
  const std::string_view attribute = label.attribute("value");
  return attribute.empty() ? label.text() : std::string{attribute};
}

bool is_arc_type(std::string_view label) {
  return is_one_of(label, {"type", "arctype", "arcType"});
}

/// Whether it is read elsewhere, or cannot change what the net does.
bool is_harmless(std::string_view label) {
  return is_one_of(label, {"name",
                           "graphics",
                           "toolspecific",
                           "initialMarking",
                           "inscription",
                           "place",
                           "transition",
                           "page",
                           "net",
                           "referencePlace",
                           "referenceTransition",
                           "capacity",
                           "priority",
                           "arcpath",
                           "orientation",
                           "rate",
                           "infiniteServer",
                           "labels",
                           "definition",
                           "stateGroup",
                           "finalmarkings",
                           "finalMarking",
                           "description"}) ||
         is_pnml_arc(label);
}

}  // namespace

bool is_pnml_arc(std::string_view element_name) {
  return is_one_of(element_name, {"arc", "inputArc", "outputArc", "inhibitorArc"});
}

void PnmlDialect::refuse(XmlElement where, std::string_view features) const {
  xml_.fail(where, fmt::format("{} are not supported", features));
}

void PnmlDialect::ignore(XmlElement where, const std::string& message) {
  if (warnings_.size() < Diagnostics::max_errors && warnings_.insert(message).second) {
    xml_.warn(where, message);
  }
}

void PnmlDialect::vet(XmlElement object) {
  vet_attributes(object);
  for (const XmlElement label : object.children()) vet_label(object, label);
  if (object.name() == "transition") vet_priority(object);
}

void PnmlDialect::vet_attributes(XmlElement object) {
  if (object.name() == "net") {
    const std::string type = lower_case(object.attribute("type"));
    for (const std::string_view coloured : {"symmetric", "highlevel", "hlpn", "colo"}) {
      if (type.find(coloured) != std::string::npos) refuse(object, "coloured nets");
    }
  }
  if (!is_one_of(trimmed(object.attribute("guard")), {"", "true"})) refuse(object, "data guards");
  const std::string_view interval = object.attribute("inscription");
  if (object.attribute("urgent") == "true" ||
      !is_one_of(object.attribute("invariant"), {"", "< inf", "<inf"}) ||
      (interval.find(',') != std::string_view::npos && interval != "[0,inf)")) {
    ignore(object, timing_warning);
  }
}

void PnmlDialect::vet_label(XmlElement object, XmlElement label) {
  const std::string_view name = label.name();
  if (is_harmless(name) || (is_pnml_arc(object.name()) && is_arc_type(name))) return;
  if (is_one_of(name, {"hlinitialMarking", "hlinscription", "declaration", "condition"}) ||
      (name == "type" && label.child("structure"))) {
    refuse(label, "coloured nets");
  }
  if (name == "transportArc") refuse(label, "transport arcs");
  if (name.ends_with("Arc")) refuse(label, fmt::format("<{}> elements", name));
  if (is_one_of(name, {"module", "instance"})) refuse(label, "modules");
  if (name == "guard") refuse(label, "data guards");
  if (name == "type") {
    const std::string type = text_of(label);
    if (is_one_of(lower_case(type), {"", "normal", "and", "channel"})) return;
    refuse(label, fmt::format("{}s of type '{}'", object.name(), type));
  }
  if (is_one_of(name, {"token", "tokenclass"}) && object.name() == "net") {
    if (label.attribute("enabled") != "false" && ++token_classes_ > 1) {
      refuse(label, "several token classes");
    }
  } else if (name == "tagged") {
    if (text_of(label) == "true") refuse(label, "tagged arcs");
  } else if (is_one_of(name, {"timed", "delay"})) {
    if (text_of(label) != "false") ignore(label, timing_warning);
  } else if (is_pnml_arc(object.name())) {
    xml_.fail(label, fmt::format("unknown element <{}>, which may give this arc a type", name));
  } else {
    ignore(label, fmt::format("the unknown element <{}> is ignored", name));
  }
}

void PnmlDialect::vet_priority(XmlElement transition) {
  const XmlElement label = transition.child("priority");
  std::string priority = label ? text_of(label) : std::string{transition.attribute("priority")};
  for (const XmlElement tool : transition.children("toolspecific")) {
    for (const XmlElement property : tool.children("property")) {
      if (property.attribute("key") == "priority") priority = property.text();
    }
  }
  if (priority.empty()) priority = "0";
  if (priority != priority_.value_or(priority)) {
    refuse(label ? label : transition, "transitions with different priorities");
  }
  priority_ = std::move(priority);
}

std::string PnmlDialect::name(XmlElement object) const {
  const XmlElement label = object.child("name");
  return label ? text_of(label) : std::string{object.attribute("name")};
}

/// PIPE lists a count for each class of tokens: `Default,1,Red,0`.
Value PnmlDialect::count_of_one_class(XmlElement label, std::string_view text) {
  const auto next_field = [&] {
    const std::string_view field = text.substr(0, text.find(','));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return trimmed(field);
  };
  Value result = 0;
  while (!text.empty()) {
    const std::string_view token_class = next_field();
    const Value tokens = xml_.integer(label, next_field());
    if (tokens == 0) continue;
    if (token_class_.empty()) token_class_ = token_class;
    if (token_class != token_class_ || result != 0) refuse(label, "several token classes");
    result = tokens;
  }
  return result;
}

std::optional<Value> PnmlDialect::count(XmlElement object, const char* label_name,
                                        const char* attribute) {
  const std::vector<XmlElement> labels = object.children(label_name);
  if (labels.size() > 1) xml_.fail(labels[1], fmt::format("a second <{}>", label_name));
  const XmlElement where = labels.empty() ? object : labels[0];
  std::string text = labels.empty() ? "" : text_of(where);
  if (text.empty() && !labels.empty()) {
    for (const XmlElement part : where.children()) {
      if (is_one_of(part.name(), {"text", "value", "graphics", "toolspecific"})) continue;
      xml_.fail(part, fmt::format("expected <text>, found <{}>", part.name()));
    }
  }
  if (text.empty()) text = object.attribute(attribute);
  if (text.empty()) return std::nullopt;
  // `1,000` is no list of classes.
  const bool by_class =
      text.find(',') != std::string::npos && std::isdigit(static_cast<unsigned char>(text[0])) == 0;
  const Value value = by_class ? count_of_one_class(where, text) : xml_.integer(where, text);
  if (value < 0) xml_.fail(where, fmt::format("{} is not a number of tokens", value));
  return value;
}

Value PnmlDialect::initial_marking(XmlElement place) {
  return count(place, "initialMarking", "initialMarking").value_or(0);
}

Value PnmlDialect::capacity(XmlElement place) {
  return count(place, "capacity", "capacity").value_or(0);
}

Value PnmlDialect::weight(XmlElement arc) {
  // TAPAAL's `inscription` attribute is a time interval, or in old files a weight.
  const bool old_style = arc.attribute("weight").empty() &&
                         arc.attribute("inscription").find(',') == std::string_view::npos;
  const Value weight = count(arc, "inscription", old_style ? "inscription" : "weight").value_or(1);
  if (weight == 0) xml_.fail(arc, "the weight of an arc must be at least 1");
  return weight;
}

ArcKind PnmlDialect::kind(XmlElement arc) const {
  ArcKind kind = arc.name() == "inhibitorArc" ? ArcKind::inhibitor : ArcKind::normal;
  const auto declare = [&](XmlElement where, std::string_view written) {
    const std::string type = lower_case(written);
    if (is_one_of(type, {"", "normal", "regular", "ordinary", "timed"})) return;
    if (is_one_of(type, {"reset", "transport"})) refuse(where, type + " arcs");
    const bool reads = is_one_of(type, {"read", "test"});
    if (!reads && !is_one_of(type, {"inhibitor", "inhibit", "tapninhibitor"})) {
      xml_.fail(where, fmt::format("unknown arc type '{}'", written));
    }
    const ArcKind declared = reads ? ArcKind::read : ArcKind::inhibitor;
    if (kind != ArcKind::normal && kind != declared) xml_.fail(where, "this arc has two types");
    kind = declared;
  };
  const auto declare_from_labels = [&](XmlElement owner) {
    for (const XmlElement label : owner.children()) {
      if (is_arc_type(label.name())) declare(label, text_of(label));
    }
  };
  for (const char* name : {"type", "arctype", "arcType"}) declare(arc, arc.attribute(name));
  declare_from_labels(arc);
  for (const XmlElement tool : arc.children("toolspecific")) declare_from_labels(tool);
  return kind;
}

}  // namespace unplait
