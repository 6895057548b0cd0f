// The languages that a model can be written in.
#pragma once

#include "command/request.hpp"
#include "model/net_outline.hpp"

namespace unplait {

struct ModelWriter {
  std::string_view extension;
  /// Throws an Obstacle if the language cannot express the task.
  std::string (*write)(const Task&, const Request&);
  bool writes_net = true;
};

[[nodiscard]] std::vector<ModelWriter> model_writers();

/// What is drawn: the net itself or else its product view, with the read arcs that the request asks
/// for.
[[nodiscard]] NetOutline requested_net(const Task& task, const Request& request);

}  // namespace unplait
