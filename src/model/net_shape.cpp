#include "model/net_shape.hpp"

#include "model/net_outline.hpp"

namespace unplait {

Net net_shape(const System& system) {
  NetOutline outline = net_outline(system);
  if (outline.departure)
    throw Obstacle{"the model is not a plain Petri net: " + *outline.departure};
  return std::move(outline.net);
}

}  // namespace unplait
