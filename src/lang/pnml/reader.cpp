#include "lang/pnml/reader.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <set>
#include <unordered_map>

#include "lang/pnml/arcs.hpp"
#include "lang/pnml/choice.hpp"
#include "lang/pnml/colours.hpp"
#include "lang/pnml/pages.hpp"
#include "lang/pnml/timing.hpp"
#include "lang/pnml/units.hpp"

namespace unplait {
namespace {

/// False if one of them has no position.
bool read_positions(const std::vector<XmlElement>& nodes, std::vector<Sketch::Point>& points) {
  const auto read = [](std::string_view text, double& number) {
    constexpr double furthest = 1e6;
    return std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{} &&
           number > -furthest && number < furthest;
  };
  return std::ranges::all_of(nodes, [&](XmlElement node) {
    const XmlElement position = node.child("graphics").child("position");
    Sketch::Point& point = points.emplace_back();
    return read(position ? position.attribute("x") : node.attribute("positionX"), point.x) &&
           read(position ? position.attribute("y") : node.attribute("positionY"), point.y);
  });
}

Sketch sketch_of(const PnmlObjects& objects) {
  Sketch sketch;
  if (objects.pages_with_nodes != 1 || !read_positions(objects.places, sketch.places) ||
      !read_positions(objects.transitions, sketch.transitions))
    sketch = {};
  sketch.silent.reserve(objects.transitions.size());
  for (const XmlElement transition : objects.transitions) {
    sketch.silent.push_back(std::ranges::any_of(
        transition.children("toolspecific"),
        [](XmlElement tool) { return tool.attribute("activity") == "$invisible$"; }));
  }
  return sketch;
}

std::string_view own_name(XmlElement node) {
  return node.attribute(node.attribute("name").empty() ? "id" : "name");
}

/// A node shows its component if another has the same name in its own.
template <class Nodes>
void drop_shared_captions(Nodes& nodes) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const auto& node : nodes) ++uses[node.caption];
  for (auto& node : nodes) {
    if (uses[node.caption] > 1 || node.caption == node.name) node.caption.clear();
  }
}

class PnmlReader {
public:
  explicit PnmlReader(const XmlDocument& xml) : xml_{xml}, dialect_{xml}, timing_{xml} {}

  std::variant<Net, colour::ColouredNet> read(const PnmlOptions& options) && {
    takes_extras_ = options.extras != nullptr;
    const std::vector<ChosenNet> chosen = choose_nets(xml_, options, dialect_);
    const XmlElement element = chosen[0].net;
    is_composed_ = chosen.size() > 1;
    find_queries(chosen);
    for (const XmlElement node : xml_.root().children("shared-place"))
      shared_[{true, node.attribute("name")}].declaration = node;
    for (const XmlElement node : xml_.root().children("shared-transition"))
      shared_[{false, node.attribute("name")}].declaration = node;
    for (const ChosenNet& one : chosen) add_net(one, is_composed_ ? nullptr : options.sketch);
    for (const TransitionId id : net_.transitions.ids()) finish(id);
    if (!element.attribute("active").empty()) refuse_orphans();
    if (is_composed_) {
      drop_shared_captions(net_.places);
      drop_shared_captions(net_.transitions);
    }
    if (options.untimed && !timing_.is_timed())
      xml_.fail(element, "--untimed does not apply, because this net has no timing");
    if (timing_.adds_runs() && !options.untimed)
      net_.surplus =
          "the net's timing may rule out some runs; --untimed asks about the net without it";
    add_precedences(element);
    if (takes_extras_) *options.extras = extras_;
    if (!colours_) return std::move(net_);
    if (net_.surplus || has_priorities(net_) || !net_.final_markings.empty())
      xml_.fail(element, "in a coloured net, timing and final markings are not supported");
    if (extras_.has_queries || !extras_.precedences.empty())
      xml_.fail(element, "in a coloured net, priorities and TAPAAL's queries are not supported");
    return colours_->take(std::move(net_.name));
  }

private:
  struct Node {
    XmlElement element;
    bool is_place;
    std::optional<std::size_t> index;  ///< None for a reference that is not yet resolved.
    bool followed = false;
  };

  /// TAPAAL declares such a node once more, outside the components, and fuses them by name.
  struct Shared {
    XmlElement declaration;
    std::optional<std::size_t> index;
  };

  void find_queries(const std::vector<ChosenNet>& chosen) {
    const auto is_active = [](XmlElement one) { return one.attribute("active") != "false"; };
    extras_.has_queries = std::ranges::any_of(xml_.root().children("query"), is_active);
    extras_.is_part =
        !is_active(chosen[0].net) ||
        std::ranges::count_if(xml_.root().children("net"), is_active) > std::ssize(chosen);
  }

  void add_net(const ChosenNet& chosen, Sketch* sketch) {
    const auto [element, module] = chosen;
    dialect_.enter(element);
    const PnmlObjects objects = flatten_pages(element, dialect_);
    if (is_composed_ && (dialect_.is_coloured() || objects.units))
      xml_.fail(element, "one of several components cannot have colours or units");
    if (dialect_.is_coloured()) colours_.emplace(xml_, objects.declarations);
    nodes_.clear();
    nodes_.reserve(objects.places.size() + objects.transitions.size());
    if (!is_composed_) {
      net_.places.reserve(objects.places.size());
      net_.transitions.reserve(objects.transitions.size());
    }
    for (const XmlElement definition : objects.definitions) timing_.define(definition);
    component_ = dialect_.name(element);
    if (component_.empty()) component_ = element.attribute("id");
    if (!net_.name.empty()) net_.name += '_';
    net_.name += component_;
    for (const XmlElement place : objects.places) {
      if (!fuse(place, true)) add_place(place);
    }
    for (const XmlElement transition : objects.transitions) {
      if (!fuse(transition, false)) add_transition(transition);
    }
    for (const XmlElement reference : objects.references) {
      declare(reference, reference.name() == "referencePlace", std::nullopt);
    }
    for (const XmlElement reference : objects.references) resolve(reference);
    for (const XmlElement arc : objects.arcs) add_arc(arc.indexed());
    add_final(final_in_places_);
    for (const auto& lists : {objects.final_markings, module.children("finalmarkings")}) {
      for (const XmlElement list : lists) read_final_markings(list);
    }
    if (is_composed_ && !net_.final_markings.empty())
      xml_.fail(element, "one of several components cannot have final markings");
    if (objects.units) read_units(xml_, objects.units, net_);
    if (sketch != nullptr && objects.places.size() == net_.places.size() &&
        objects.transitions.size() == net_.transitions.size())
      *sketch = sketch_of(objects);
  }

  /// Under timing they are left out, since a transition that must still wait holds no other back.
  void add_precedences(XmlElement net) {
    const auto levels = timing_.levels();
    if (levels.size() < 2 || net_.surplus) return;
    if (!takes_extras_) xml_.fail(net, "transitions with different priorities are not supported");
    extras_.precedences.reserve(levels.size() - 1);
    for (std::size_t at = 1; at < levels.size(); ++at)
      extras_.precedences.emplace_back(levels[at - 1], levels[at]);
  }

  /// Whether the node is a shared one that the net already has.
  bool fuse(XmlElement element, bool is_place) {
    if (shared_.empty()) return false;
    const auto found = shared_.find({is_place, own_name(element)});
    if (found == shared_.end()) return false;
    Shared& shared = found->second;
    for (const char* name : {"initialMarking", "invariant", "urgent", "distribution", "rate"}) {
      const std::string_view value = shared.declaration.attribute(name);
      if (!value.empty() && value != element.attribute(name))
        xml_.fail(shared.declaration,
                  fmt::format("its '{}' differs from that in the component", name));
    }
    if (!shared.index) {
      shared.index = is_place ? net_.places.size() : net_.transitions.size();
      return false;
    }
    declare(element, is_place, shared.index);
    return true;
  }

  /// Declares a new node. Among several components, its name is the one that queries use.
  std::string name_node(XmlElement element, bool is_place) {
    std::string id =
        declare(element, is_place, is_place ? net_.places.size() : net_.transitions.size());
    if (!is_composed_ && !extras_.has_queries) return id;
    const std::string_view own = own_name(element);
    const std::string full = shared_.contains({is_place, own})
                                 ? std::string{own}
                                 : fmt::format("{}.{}", component_, own);
    if (!full_names_.emplace(is_place, full).second)
      xml_.fail(element, fmt::format("the name '{}' is used twice", full));
    (is_place ? extras_.places : extras_.transitions).push_back(full);
    return is_composed_ ? full : id;
  }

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

  [[nodiscard]] std::string caption_of(XmlElement element) const {
    if (is_composed_) return std::string{own_name(element)};
    std::string label = dialect_.name(element);
    return label == element.attribute("id") ? "" : label;
  }

  void add_place(XmlElement element) {
    Place place{.name = name_node(element, true),
                .caption = caption_of(element),
                .tokens = dialect_.initial_marking(element),
                .span = xml_.span(element)};
    const Value capacity = dialect_.capacity(element);
    if (capacity != 0 && place.tokens > capacity) {
      xml_.fail(element,
                fmt::format("{} tokens exceed the capacity of {}", place.tokens, capacity));
    }
    if (colours_ && capacity != 0)
      xml_.fail(element, "in a coloured net, capacities are not supported");
    if (colours_) colours_->add_place(element, place);
    capacities_.add(capacity);
    timing_.read_place(element);
    const PlaceId id = net_.places.add(std::move(place));
    if (const XmlElement label = element.child("finalMarking"))
      final_in_places_[id] = dialect_.tokens(label);
  }

  void add_transition(XmlElement element) {
    const TransitionId id = net_.transitions.add({.name = name_node(element, false),
                                                  .caption = caption_of(element),
                                                  .span = xml_.span(element),
                                                  .urgency = timing_.read_transition(element)});
    transition_elements_.add(element);
    if (colours_) colours_->add_transition(element, net_.transitions[id]);
  }

  void read_final_markings(XmlElement list) {
    const auto expect = [&](XmlElement element, std::string_view name) {
      if (element.name() != name)
        xml_.fail(element, fmt::format("expected <{}>, found <{}>", name, element.name()));
    };
    for (const XmlElement marking : list.children()) {
      expect(marking, "marking");
      std::map<PlaceId, Value> tokens;
      for (const XmlElement entry : marking.children()) {
        expect(entry, "place");
        const Node& node = named_by(entry, entry.attribute("id").empty() ? "idref" : "id");
        if (!node.is_place) xml_.fail(entry, "this names a transition");
        if (!tokens.emplace(PlaceId{*node.index}, dialect_.tokens(entry)).second)
          xml_.fail(entry, "this place is in the marking twice");
      }
      add_final(tokens);
    }
  }

  /// Tools write a marking without tokens for a net that has no final one.
  void add_final(const std::map<PlaceId, Value>& tokens) {
    FinalMarking marking;
    for (const auto& [place, count] : tokens) {
      if (count > 0) marking.push_back({place, count});
    }
    if (!marking.empty()) net_.final_markings.push_back(std::move(marking));
  }

  void resolve(XmlElement reference) {
    std::vector<Node*> chain;
    Node* node = &named_by(reference, "id");
    while (!node->index) {
      const XmlElement element = node->element;
      if (node->followed) xml_.fail(element, "these references form a cycle");
      node->followed = true;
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
    timing_.read_arc(element, kind == ArcKind::inhibitor);
    const Node& source = named_by(element, "source");
    const Node& target = named_by(element, "target");
    if (element.name() != "transportArc") return join(element, kind, source, target);
    const Node& carrier = named_by(element, "transition");
    if (colours_ || kind != ArcKind::normal || carrier.is_place)
      xml_.fail(element, "a transport arc must carry plain tokens through a transition");
    join(element, kind, source, carrier);
    join(element, kind, carrier, target);
  }

  void join(XmlElement element, ArcKind kind, const Node& source, const Node& target) {
    const bool from_place = source.is_place;
    if (from_place == target.is_place) {
      xml_.fail(element,
                fmt::format("this arc joins two {}s", from_place ? "place" : "transition"));
    }
    if (kind == ArcKind::inhibitor && !from_place) {
      xml_.fail(element, "an inhibitor arc must lead from a place to a transition");
    }
    const Arc arc{PlaceId{*(from_place ? source : target).index}, dialect_.weight(element)};
    const TransitionId id{*(from_place ? target : source).index};
    if (kind == ArcKind::reset && (colours_ || !takes_extras_))
      xml_.fail(element, "reset arcs are not supported in this kind of net");
    if (colours_ && kind != ArcKind::normal)
      xml_.fail(element, "in a coloured net, read and inhibitor arcs are not supported");
    if (colours_) return colours_->add_arc(element, arc, id, from_place);
    Transition& transition = net_.transitions[id];
    switch (kind) {
      case ArcKind::normal:
        return (from_place ? transition.inputs : transition.outputs).push_back(arc);
      case ArcKind::read: return transition.reads.push_back(arc);
      case ArcKind::inhibitor: return transition.inhibitors.push_back(arc);
      case ArcKind::reset:
        if (arc.weight != 1) xml_.fail(element, "a reset arc cannot have a weight");
        if (capacities_[arc.place] != 0)
          xml_.fail(element, "reset arcs on a place with a capacity are not supported");
        extras_.resets.emplace_back(id, arc.place);
    }
  }

  /// Such a transition can hide every deadlock, which TAPAAL would find.
  void refuse_orphans() const {
    for (const TransitionId id : net_.transitions.ids()) {
      const Transition& transition = net_.transitions[id];
      if (!colours_ && transition.inputs.empty() && transition.outputs.empty() &&
          transition.inhibitors.empty() && transition.reads.empty())
        xml_.fail(transition_elements_[id],
                  "this transition has no arcs, so TAPAAL leaves it out, although "
                  "it may fire for ever; connect it or remove it");
    }
  }

  void finish(TransitionId id) try {
    merge_parallel_arcs(net_.transitions[id]);
    enforce_capacities(net_.transitions[id], capacities_);
  } catch (const Obstacle&) {
    xml_.fail(transition_elements_[id],
              "the weights of its parallel arcs add up to more than fits in 64 bits");
  }

  const XmlDocument& xml_;
  PnmlDialect dialect_;
  PnmlTiming timing_;
  Net net_;
  std::optional<PnmlColours> colours_;
  Table<PlaceId, Value> capacities_;
  std::map<PlaceId, Value> final_in_places_;
  std::unordered_map<std::string_view, Node> nodes_;  // of the component that is being read
  std::string component_;
  std::map<std::pair<bool, std::string_view>, Shared> shared_;  // places come under true
  std::set<std::pair<bool, std::string>> full_names_;
  Table<TransitionId, XmlElement> transition_elements_;
  PnmlExtras extras_;
  bool takes_extras_ = false;
  bool is_composed_ = false;
};

}  // namespace

std::variant<Net, colour::ColouredNet> read_pnml(FileId file, Sources& sources,
                                                 const PnmlOptions& options,
                                                 Diagnostics& diagnostics) {
  const XmlDocument xml{file, sources, diagnostics, "pnml"};
  return PnmlReader{xml}.read(options);
}

}  // namespace unplait
