// What a formula can say about one marking of a lowered net, in any notation.
#pragma once

#include <string_view>
#include <unordered_map>

#include "base/diagnostics.hpp"
#include "model/system.hpp"

namespace unplait {

/// Looks a node up by its name, and then by its caption. An unknown one is recorded as an error,
/// and stands for 0 so that the caller can carry on.
class NetAtoms {
public:
  NetAtoms(System& system, Diagnostics& diagnostics);

  ExprId tokens(std::string_view place, Span span);
  ExprId enabled(std::string_view transition, Span span);
  ExprId deadlock(Span span);

private:
  struct Names {
    std::string_view kind;
    std::vector<std::string_view> in_order;
    std::unordered_map<std::string_view, std::size_t> index;
  };

  template <class Nodes>
  static Names names_of(std::string_view kind, const Nodes& nodes);
  std::optional<std::size_t> find(std::string_view name, Span span, const Names& wanted,
                                  const Names& others);

  ExprId guard_of(const Action& transition, Span span);

  System& system_;
  Diagnostics& diagnostics_;
  Names places_;
  Names transitions_;
};

}  // namespace unplait
