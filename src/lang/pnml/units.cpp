#include "lang/pnml/units.hpp"

#include <fmt/core.h>

#include <sstream>
#include <unordered_map>

namespace unplait {
namespace {

/// Calls `visit` with the id of each name in the list.
template <class Key, class Visit>
void for_each_listed(const XmlDocument& xml, XmlElement list,
                     const std::unordered_map<std::string_view, Key>& known, Visit visit) {
  std::istringstream names{list.text()};
  for (std::string name; names >> name;) {
    const auto found = known.find(name);
    if (found == known.end()) {
      xml.fail(list, fmt::format("unknown name '{}' in <{}>", name, list.name()));
    }
    if (!visit(found->second)) xml.fail(list, fmt::format("'{}' is in two units", name));
  }
}

}  // namespace

void read_units(const XmlDocument& xml, XmlElement structure, Net& net) {
  const std::vector<XmlElement> elements = structure.children("unit");
  std::unordered_map<std::string_view, PlaceId> places;
  for (const PlaceId id : net.places.ids()) places.emplace(net.places[id].name, id);
  std::unordered_map<std::string_view, AgentId> units;
  for (const XmlElement element : elements) {
    const std::string_view name = element.attribute("id");
    const AgentId id = net.units.add({.name = std::string{name}, .span = xml.span(element)});
    if (!units.emplace(name, id).second) xml.fail(element, fmt::format("a second unit '{}'", name));
  }
  for (const AgentId unit : net.units.ids()) {
    const XmlElement element = elements[unit.index()];
    for_each_listed(xml, element.child("places"), places,
                    [&](PlaceId id) { return !std::exchange(net.places[id].unit, unit); });
    for_each_listed(xml, element.child("subunits"), units,
                    [&](AgentId id) { return !std::exchange(net.units[id].parent, unit); });
  }
  if (const auto id = agent_inside_itself(net.units))
    xml.fail(elements[id->index()], fmt::format("unit '{}' is inside itself", net.units[*id].name));
}

}  // namespace unplait
