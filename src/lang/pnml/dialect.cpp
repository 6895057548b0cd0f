#include "lang/pnml/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "lang/pnml/labels.hpp"

namespace unplait {
namespace {

bool is_arc_type(std::string_view label) {
  return is_one_of(label, {"type", "arctype", "arcType"});
}

/// Whether the label is read elsewhere, or cannot change what the net does.
bool is_known(std::string_view label, std::string_view owner) {
  if (is_one_of(label, {"name", "graphics", "toolspecific", "description", "comment",
                        "documentation", "note", "labels"}))
    return true;
  if (owner == "place") return is_one_of(label, {"initialMarking", "capacity", "finalMarking"});
  if (owner == "transition") {
    return is_one_of(label, {"timed", "delay", "rate", "priority", "infiniteServer", "orientation",
                             "readVariable", "writeVariable"});
  }
  if (is_pnml_arc(owner)) return is_one_of(label, {"inscription", "arcpath"}) || is_arc_type(label);
  if (owner == "module") return is_one_of(label, {"net", "ports", "finalmarkings"});
  if (owner == "pnml") {
    return is_one_of(label, {"net", "module", "shared-place", "shared-transition", "constant",
                             "query", "k-bound", "feature"});
  }
  return is_one_of(owner, {"net", "page"}) &&
         (is_pnml_arc(label) ||
          is_one_of(label,
                    {"place", "transition", "page", "net", "referencePlace", "referenceTransition",
                     "finalmarkings", "definition", "stateGroup", "variables"}));
}

bool is_coloured_label(std::string_view label, std::string_view owner) {
  if (owner == "place") return label == "type" || label == "hlinitialMarking";
  if (owner == "transition") return label == "condition";
  if (is_pnml_arc(owner)) return label == "hlinscription";
  return is_one_of(owner, {"net", "page"}) && label == "declaration";
}

bool declares_only_dot(XmlElement declaration) {
  return std::ranges::all_of(
      declaration.child("structure").child("declarations").children(),
      [](XmlElement sort) { return sort.name() == "namedsort" && sort.child("dot"); });
}

}  // namespace

bool is_pnml_arc(std::string_view element_name) {
  return is_one_of(element_name, {"arc", "inputArc", "outputArc", "inhibitorArc", "transportArc"});
}

PnmlDialect::PnmlDialect(const XmlDocument& xml) : xml_{xml} {
  for (const XmlElement constant : xml.root().children("constant")) {
    if (!constants_.emplace(constant.attribute("name"), constant).second)
      xml.fail(constant, "this constant is declared twice");
  }
  const XmlElement features = xml.root().child("feature");
  has_only_dots_ = features && features.attribute("isColored") != "true" &&
                   std::ranges::all_of(xml.root().children("declaration"), declares_only_dot);
}

void PnmlDialect::refuse(XmlElement where, std::string_view features) const {
  xml_.fail(where, fmt::format("{} are not supported", features));
}

void PnmlDialect::enter(XmlElement net) {
  const std::string type = lower_case(net.attribute("type"));
  for (const std::string_view coloured : {"symmetric", "highlevel", "hlpn", "colo"})
    is_coloured_ = is_coloured_ || type.find(coloured) != std::string::npos;
}

void PnmlDialect::vet(XmlElement object) {
  vet_attributes(object);
  for (const XmlElement label : object.children()) vet_label(object, label);
}

void PnmlDialect::vet_attributes(XmlElement object) {
  if (!is_one_of(trimmed(object.attribute("guard")), {"", "true"})) refuse(object, "data guards");
  for (const char* name : {"marking", "initialmarking", "tokens", "multiplicity", "delay"}) {
    if (!object.attribute(name).empty()) refuse(object, fmt::format("'{}' attributes", name));
  }
}

bool PnmlDialect::is_idle_colour(XmlElement object, XmlElement label) const {
  if (!has_only_dots_ || is_coloured_) return false;
  const std::string_view name = label.name();
  if (object.name() == "pnml") return name == "declaration";
  if (is_pnml_arc(object.name()))
    return name == "hlinscription" && !object.attribute("weight").empty();
  return object.name() == "place" && !object.attribute("initialMarking").empty() &&
         (name == "hlinitialMarking" || (name == "type" && text_of(label) == "dot"));
}

void PnmlDialect::vet_label(XmlElement object, XmlElement label) {
  const std::string_view name = label.name();
  if (name == "ports" && !label.children().empty()) refuse(label, "modules with ports");
  if (is_known(name, object.name()) || is_idle_colour(object, label)) return;
  if (is_coloured_ && is_coloured_label(name, object.name())) return;
  if (is_one_of(name, {"hlinitialMarking", "hlinscription", "declaration", "condition"}) ||
      (name == "type" && label.child("structure"))) {
    if (!is_coloured_ && xml_.root().child("feature"))
      xml_.fail(label, "colours are not read from TAPAAL's own files; export the net as PNML");
    xml_.fail(label, is_coloured_
                         ? fmt::format("a <{}> cannot have a <{}>", object.name(), name)
                         : "this label needs a coloured net: give the <net> the type symmetricnet");
  }
  if (name.ends_with("Arc")) refuse(label, fmt::format("<{}> elements", name));
  if (is_one_of(name, {"module", "instance"})) refuse(label, "modules");
  if (name == "guard") refuse(label, "data guards");
  if (name == "type") {
    const std::string type = text_of(label);
    if (is_one_of(lower_case(type), {"", "normal", "and", "channel"})) return;
    refuse(label, fmt::format("{}s of type '{}'", object.name(), type));
  }
  if (is_one_of(name, {"token", "tokenclass"}) && object.name() == "net") {
    if (label.attribute("enabled") != "false") ++token_classes_;
    if (token_classes_ > 1) refuse(label, "several token classes");
  } else if (name == "tagged") {
    if (text_of(label) == "true") refuse(label, "tagged arcs");
  } else if (is_pnml_arc(object.name())) {
    xml_.fail(label, fmt::format("unknown element <{}>, which may give this arc a type", name));
  } else {
    xml_.fail(label, fmt::format("unknown element <{}> in a <{}>; if it does not change the net, "
                                 "put it in <toolspecific>",
                                 name, object.name()));
  }
}

void PnmlDialect::vet_text(XmlElement label) const {
  bool has_text = !label.text().empty();
  for (const XmlElement part : label.children()) {
    const bool is_text = is_one_of(part.name(), {"text", "value"});
    if (is_text && has_text) xml_.fail(part, fmt::format("a second value in <{}>", label.name()));
    has_text = has_text || is_text;
    if (is_text) vet_text(part);
    // A <structure> says again what the text does.
    const bool repeats = part.name() == "structure" && !text_of(label).empty();
    if (!is_text && !repeats && !is_one_of(part.name(), {"graphics", "toolspecific"}))
      xml_.fail(part, fmt::format("expected <text>, found <{}>", part.name()));
  }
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
  if (!labels.empty()) vet_text(where);
  if (text.empty()) text = object.attribute(attribute);
  if (text.empty()) return std::nullopt;
  return as_tokens(where, text);
}

Value PnmlDialect::tokens(XmlElement label) {
  vet_text(label);
  return as_tokens(label, text_of(label));
}

Value PnmlDialect::as_tokens(XmlElement where, const std::string& text) {
  // `1,000` is no list of classes.
  const bool by_class =
      text.find(',') != std::string::npos && std::isdigit(static_cast<unsigned char>(text[0])) == 0;
  const auto constant = constants_.find(text);
  const Value value = constant != constants_.end()
                          ? xml_.integer(constant->second, constant->second.attribute("value"))
                      : by_class ? count_of_one_class(where, text)
                                 : xml_.integer(where, text);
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
    if (written.empty()) return;
    const std::string type = lower_case(written);
    if (is_one_of(type, {"normal", "regular", "ordinary", "timed", "transport"})) return;
    const bool reads = is_one_of(type, {"read", "test"});
    const bool resets = type == "reset";
    if (!reads && !resets && !is_one_of(type, {"inhibitor", "inhibit", "tapninhibitor"})) {
      xml_.fail(where, fmt::format("unknown arc type '{}'", written));
    }
    const ArcKind declared = reads ? ArcKind::read : resets ? ArcKind::reset : ArcKind::inhibitor;
    if (kind != ArcKind::normal && kind != declared) xml_.fail(where, "this arc has two types");
    kind = declared;
  };
  const auto declare_from_labels = [&](XmlElement owner) {
    for (const XmlElement label : owner.children()) {
      if (!is_arc_type(label.name())) continue;
      vet_text(label);
      declare(label, text_of(label));
    }
  };
  for (const char* name : {"type", "arctype", "arcType"}) declare(arc, arc.attribute(name));
  declare_from_labels(arc);
  for (const XmlElement tool : arc.children("toolspecific")) declare_from_labels(tool);
  return kind;
}

}  // namespace unplait
