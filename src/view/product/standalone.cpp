#include "view/product/standalone.hpp"

#include <fmt/core.h>

#include "model/net_shape.hpp"
#include "model/semantics.hpp"
#include "view/product/product.hpp"

namespace unplait {
namespace {

Net product_with_idle_steps(System system, Context& context) {
  if (system.final != Expressions::falsity)
    system.actions.add({.name = "is final", .participants = {{{{.guard = system.final}}}}});
  Product product = closed_product_view(system, context);
  for (std::size_t count = 0; const FailingCase& failure : product.failures) {
    const std::string caption = display_name(system.actions[failure.step.action]) + " fails";
    Transition transition{.name = fmt::format("{}#{}", caption, ++count), .caption = caption};
    for (const PlaceId place : failure.places) transition.reads.push_back({place});
    product.net.transitions.add(std::move(transition));
  }
  return std::move(product.net);
}

}  // namespace

Net standalone_net(const System& system, Context& context) {
  if (has_inputs(system))
    throw Obstacle{"a net cannot tell the steps of the environment from others; write .plait"};
  try {
    return net_shape(system);
  } catch (const Obstacle& no_net) {
    try {
      return product_with_idle_steps(system, context);
    } catch (const Obstacle& no_product) {
      if (!has_only_places(system)) throw;
      throw Obstacle{fmt::format("{}, and {}; write .plait", no_net.what(), no_product.what())};
    }
  }
}

}  // namespace unplait
