#include "lang/pnml/reader.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "lang/pnml/arcs.hpp"
#include "lang/pnml/pages.hpp"
#include "lang/pnml/units.hpp"

namespace unplait {
namespace {

/// A caption stays only if it picks out one node.
template <class Nodes>
void drop_ambiguous_captions(Nodes& nodes, Diagnostics& diagnostics) {
  for (auto& node : nodes) {
    if (node.caption == node.name) node.caption.clear();
  }
  std::unordered_map<std::string, int> uses;
  for (const auto& node : nodes) {
    if (!node.caption.empty()) ++uses[node.caption];
  }
  bool warned = false;
  for (const auto& node : nodes) {
    const auto found = uses.find(node.name);
    if (found == uses.end()) continue;
    ++found->second;
    if (std::exchange(warned, true)) continue;
    const auto& rival =
        *std::ranges::find(nodes, node.name, [](const auto& one) { return one.caption; });
    diagnostics.warning(rival.span, fmt::format("'{}' has the label '{}', which is another node's "
                                                "id; in formulas and traces such a name is the id",
                                                rival.name, node.name));
  }
  for (auto& node : nodes) {
    if (!node.caption.empty() && uses[node.caption] > 1) node.caption.clear();
  }
}

class PnmlReader {
public:
  PnmlReader(const XmlDocument& xml, Diagnostics& diagnostics)
      : xml_{xml}, diagnostics_{diagnostics}, dialect_{xml} {}

  Net read(XmlElement element) && {
    const PnmlObjects objects = flatten_pages(element, dialect_);
    net_.name = dialect_.name(element);
    if (net_.name.empty()) net_.name = element.attribute("id");
    for (const XmlElement place : objects.places) add_place(place);
    for (const XmlElement transition : objects.transitions) add_transition(transition);
    for (const XmlElement reference : objects.references) {
      declare(reference, reference.name() == "referencePlace", std::nullopt);
    }
    for (const XmlElement reference : objects.references) resolve(reference);
    for (const XmlElement arc : objects.arcs) add_arc(arc);
    for (const TransitionId id : net_.transitions.ids()) {
      finish(net_.transitions[id], objects.transitions[id.index()]);
    }
    drop_ambiguous_captions(net_.places, diagnostics_);
    drop_ambiguous_captions(net_.transitions, diagnostics_);
    if (objects.units) read_units(xml_, objects.units, net_);
    return std::move(net_);
  }

private:
  struct Node {
    XmlElement element;
    bool is_place;
    std::optional<std::size_t> index;  ///< None for a reference that is not yet resolved.
    bool followed = false;
  };

  std::string declare(XmlElement element, bool is_place, std::optional<std::size_t> index) {
    dialect_.vet(element);
    const std::string_view id = element.attribute("id");
    if (id.empty()) xml_.fail(element, fmt::format("this <{}> has no id", element.name()));
    if (!nodes_.emplace(id, Node{element, is_place, index}).second) {
      xml_.fail(element, fmt::format("the id '{}' is used twice", id));
    }
    return std::string{id};
  }

  Node& named_by(XmlElement element, const char* attribute) {
    const std::string_view id = element.attribute(attribute);
    if (const auto found = nodes_.find(id); found != nodes_.end()) return found->second;
    xml_.fail(element, id.empty() ? fmt::format("this <{}> has no {}", element.name(), attribute)
                                  : fmt::format("there is no place or transition '{}'", id));
  }

  void add_place(XmlElement element) {
    Place place{.name = declare(element, true, net_.places.size()),
                .caption = dialect_.name(element),
                .tokens = dialect_.initial_marking(element),
                .span = xml_.span(element)};
    const Value capacity = dialect_.capacity(element);
    if (capacity != 0 && place.tokens > capacity) {
      xml_.fail(element,
                fmt::format("{} tokens exceed the capacity of {}", place.tokens, capacity));
    }
    capacities_.add(capacity);
    net_.places.add(std::move(place));
  }

  void add_transition(XmlElement element) {
    net_.transitions.add({.name = declare(element, false, net_.transitions.size()),
                          .caption = dialect_.name(element),
                          .span = xml_.span(element)});
  }

  void resolve(XmlElement reference) {
    std::vector<Node*> chain;
    Node* node = &named_by(reference, "id");
    while (!node->index) {
      const XmlElement element = node->element;
      if (std::exchange(node->followed, true)) xml_.fail(element, "these references form a cycle");
      chain.push_back(node);
      node = &named_by(element, "ref");
      if (node->is_place != chain.back()->is_place) {
        xml_.fail(element, fmt::format("a <{}> cannot refer to a <{}>", element.name(),
                                       node->element.name()));
      }
    }
    for (Node* link : chain) link->index = node->index;
  }

  void add_arc(XmlElement element) {
    dialect_.vet(element);
    const ArcKind kind = dialect_.kind(element);
    const Node& source = named_by(element, "source");
    const Node& target = named_by(element, "target");
    const bool from_place = source.is_place;
    if (from_place == target.is_place) {
      xml_.fail(element,
                fmt::format("this arc joins two {}s", from_place ? "place" : "transition"));
    }
    if (kind == ArcKind::inhibitor && !from_place) {
      xml_.fail(element, "an inhibitor arc must lead from a place to a transition");
    }
    const Arc arc{PlaceId{*(from_place ? source : target).index}, dialect_.weight(element)};
    Transition& transition = net_.transitions[TransitionId{*(from_place ? target : source).index}];
    switch (kind) {
      case ArcKind::normal:
        return (from_place ? transition.inputs : transition.outputs).push_back(arc);
      case ArcKind::read: return transition.reads.push_back(arc);
      case ArcKind::inhibitor: return transition.inhibitors.push_back(arc);
    }
  }

  void finish(Transition& transition, XmlElement element) const try {
    merge_parallel_arcs(transition);
    enforce_capacities(transition, capacities_);
  } catch (const Obstacle&) {
    xml_.fail(element, "the weights of its parallel arcs add up to more than fits in 64 bits");
  }

  const XmlDocument& xml_;
  Diagnostics& diagnostics_;
  PnmlDialect dialect_;
  Net net_;
  Table<PlaceId, Value> capacities_;
  std::unordered_map<std::string_view, Node> nodes_;
};

XmlElement first_net(const XmlDocument& xml) {
  std::vector<XmlElement> nets = xml.root().children("net");
  // TAPAAL's nets are the components of one model, which may be switched off or share nodes.
  std::erase_if(nets, [](XmlElement net) { return net.attribute("active") == "false"; });
  if (nets.empty()) xml.fail(xml.root(), "this file holds no <net>");
  if (nets.size() == 1) return nets[0];
  for (const std::string_view name : {"shared-place", "shared-transition"}) {
    if (const XmlElement shared = xml.root().child(name)) {
      xml.fail(shared, "components that share nodes are not supported; export one PNML net");
    }
  }
  xml.warn(nets[1], fmt::format("this file holds {} nets; only the first is read", nets.size()));
  return nets[0];
}

}  // namespace

Net read_pnml(FileId file, const Sources& sources, Diagnostics& diagnostics) {
  const XmlDocument xml{file, sources, diagnostics, "pnml"};
  return PnmlReader{xml, diagnostics}.read(first_net(xml));
}

}  // namespace unplait
