#include "lang/pnml/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "syntax/xml.hpp"

namespace unplait {
namespace {

/// Ids are XML names, and one document cannot use an id for two objects of any kinds.
class XmlIds {
public:
  /// Reserves each name that can be an id as it is, so that no made-up id takes it first.
  explicit XmlIds(const Net& net) {
    for (const Place& place : net.places) ids_.try_emplace(place.name);
    for (const Transition& transition : net.transitions) ids_.try_emplace(transition.name);
  }

  std::string of_node(const std::string& name) {
    if (as_xml_name(name) != name || ids_[name].claimed) return fresh(name);
    ids_[name].claimed = true;
    return name;
  }

  std::string fresh(const std::string& wish) {
    const std::string stem = as_xml_name(wish);
    std::string id = stem;
    while (!ids_.try_emplace(id).second) id = fmt::format("{}_{}", stem, ++ids_[stem].suffixes);
    return id;
  }

private:
  struct Use {
    bool claimed = false;
    std::size_t suffixes = 0;
  };

  static std::string as_xml_name(std::string name) {
    const auto forbidden = [](unsigned char byte) {
      return byte < 0x80 && std::isalnum(byte) == 0 && byte != '-' && byte != '.';
    };
    std::ranges::replace_if(name, forbidden, '_');
    name = xml_escaped(name);  // for bytes that are no character
    std::ranges::replace(name, '?', '_');
    return name.find_first_of("0123456789-.") == 0 || name.empty() ? '_' + name : name;
  }

  std::unordered_map<std::string, Use> ids_;
};

std::string label(std::string_view name, std::string_view text) {
  return fmt::format("<{0}><text>{1}</text></{0}>", name, xml_escaped(text));
}

class PnmlWriter {
public:
  explicit PnmlWriter(const Net& net) : net_{net}, ids_{net}, is_ranked_{has_priorities(net)} {}

  std::string write() && {
    text_ = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<pnml xmlns="{0}/pnml">
  <net id="{1}" type="{0}/ptnet">
    {2}
    <page id="{3}">
)",
                        "http://www.pnml.org/version-2009/grammar", ids_.fresh("net"),
                        label("name", net_.name), ids_.fresh("page"));
    for (const Place& place : net_.places) write(place);
    for (const Transition& transition : net_.transitions) write(transition);
    if (!net_.units.empty()) write_units();
    text_ += "    </page>\n";
    if (!net_.final_markings.empty()) write_final_markings();
    text_ += "  </net>\n</pnml>\n";
    return std::move(text_);
  }

private:
  void write(const Place& place) {
    const PlaceId id = place_ids_.add(ids_.of_node(place.name));
    const std::string marking =
        place.tokens == 0 ? "" : label("initialMarking", std::to_string(place.tokens));
    text_ += fmt::format("      <place id=\"{}\">{}{}</place>\n", place_ids_[id],
                         label("name", display_name(place)), marking);
  }

  void write(const Transition& transition) {
    const std::string id = ids_.of_node(transition.name);
    std::string labels = label("name", display_name(transition));
    if (transition.urgency != Urgency::plain)
      labels +=
          fmt::format("<timed><value>{}</value></timed>", transition.urgency == Urgency::timed);
    else if (is_ranked_)
      labels += R"(<toolspecific tool="unplait" version="1"><property key="rank">none</property>)"
                "</toolspecific>";
    text_ += fmt::format("      <transition id=\"{}\">{}</transition>\n", id, labels);
    for (const Arc& arc : transition.inputs) write_arc(place_ids_[arc.place], id, arc, "");
    for (const Arc& arc : transition.reads) write_arc(place_ids_[arc.place], id, arc, "test");
    for (const Arc& arc : transition.inhibitors) {
      write_arc(place_ids_[arc.place], id, arc, "inhibitor");
    }
    for (const Arc& arc : transition.outputs) write_arc(id, place_ids_[arc.place], arc, "");
  }

  void write_arc(std::string_view source, std::string_view target, Arc arc, std::string_view type) {
    std::string labels = arc.weight == 1 ? "" : label("inscription", std::to_string(arc.weight));
    if (!type.empty()) labels += fmt::format(R"(<type value="{}"/>)", type);
    text_ += fmt::format(R"(      <arc id="{}" source="{}" target="{}"{})", ids_.fresh("arc"),
                         source, target, labels.empty() ? "/>\n" : '>' + labels + "</arc>\n");
    ++arcs_;
  }

  void write_final_markings() {
    text_ += "    <finalmarkings>\n";
    for (const FinalMarking& marking : net_.final_markings) {
      text_ += "      <marking>";
      for (const auto& [place, tokens] : marking)
        text_ +=
            fmt::format(R"(<place idref="{}"><text>{}</text></place>)", place_ids_[place], tokens);
      text_ += "</marking>\n";
    }
    text_ += "    </finalmarkings>\n";
  }

  /// NUPN asks for one root and a unit for every place; a net that lacks either gets a new root.
  void write_units() {
    struct Unit {
      std::string id;
      std::string places;
      std::string subunits;
    };
    Table<AgentId, Unit> units;
    for (const Agent& agent : net_.units) units.add({ids_.fresh(agent.name)});
    Unit top{ids_.fresh("root")};
    const auto list = [](std::string& ids, const std::string& id) {
      ids += ids.empty() ? id : ' ' + id;
    };
    for (const PlaceId id : net_.places.ids()) {
      const auto unit = net_.places[id].unit;
      list((unit ? units[*unit] : top).places, place_ids_[id]);
    }
    for (const AgentId id : net_.units.ids()) {
      const auto parent = net_.units[id].parent;
      list((parent ? units[*parent] : top).subunits, units[id].id);
    }
    const bool rooted = top.places.empty() && top.subunits.find(' ') == std::string::npos;
    if (!rooted) units.add(top);

    text_ += fmt::format(R"(      <toolspecific tool="nupn" version="1.1">
        <size places="{}" transitions="{}" arcs="{}"/>
        <structure units="{}" root="{}" safe="false">
)",
                         net_.places.size(), net_.transitions.size(), arcs_, units.size(),
                         rooted ? top.subunits : top.id);
    for (const Unit& unit : units) {
      text_ += fmt::format(
          "          <unit id=\"{}\"><places>{}</places><subunits>{}</subunits></unit>\n", unit.id,
          unit.places, unit.subunits);
    }
    text_ += "        </structure>\n      </toolspecific>\n";
  }

  const Net& net_;
  XmlIds ids_;
  bool is_ranked_;
  Table<PlaceId, std::string> place_ids_;
  std::size_t arcs_ = 0;
  std::string text_;
};

}  // namespace

std::string write_pnml(const Net& net) { return PnmlWriter{net}.write(); }

}  // namespace unplait
