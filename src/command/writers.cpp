#include "command/writers.hpp"

#include "lang/pep/writer.hpp"
#include "lang/plait/writer.hpp"
#include "lang/pnml/writer.hpp"
#include "model/net_shape.hpp"
#include "net/read_arcs.hpp"
#include "view/product/product.hpp"
#include "view/product/standalone.hpp"

namespace unplait {
namespace {

Net with_requested_arcs(Net net, const Request& request) {
  return with_read_arcs(std::move(net), request.options.unfold.read_arcs.value_or(ReadArcs::keep));
}

template <auto Write>
std::string write_net(const Task& task, const Request& request) {
  Context context;
  return Write(with_requested_arcs(standalone_net(task.system, context), request));
}

}  // namespace

std::vector<ModelWriter> model_writers() {
  return {{".pnml", write_net<write_pnml>},
          {".ll_net", write_net<write_pep>},
          {".plait", [](const Task& task, const Request&) { return write_plait(task); }, false}};
}

NetOutline requested_net(const Task& task, const Request& request) {
  try {
    NetOutline outline = net_outline(task.system);
    if (!outline.departure) return {with_requested_arcs(std::move(outline.net), request)};
    // Another encoding of the read arcs would number the places anew.
    if (has_only_places(task.system) && !request.options.unfold.read_arcs) return outline;
  } catch (const Obstacle&) {  // it is drawn as a product
  }
  Context context;
  return {with_requested_arcs(closed_product_view(task.system, context).net, request)};
}

}  // namespace unplait
