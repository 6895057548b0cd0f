#include "engine/explicit/lasso.hpp"

namespace unplait::search {
namespace {

struct Hop {
  ProductId source;
  ProductEdge edge;
};

class PathFinder {
public:
  PathFinder(Product& product, Context& context) : product_{product}, context_{context} {}

  /// A shortest path of one edge or more within the region, whose last edge is wanted. When
  /// `wanted` is called, the edge's source is the state last expanded.
  std::vector<Hop> find(const std::vector<ProductId>& starts, const Region& region,
                        const std::function<bool(const ProductEdge&)>& wanted) {
    for (const Visit& visit : visits_) seen_[visit.edge.target] = false;
    seen_.resize(product_.limit());
    visits_.clear();
    for (const ProductId start : starts) reach({start}, none);
    for (std::size_t next = 0; next < visits_.size(); ++next) {
      context_.poll();
      edges_.clear();
      product_.expand(visits_[next].edge.target, false, edges_);
      for (const ProductEdge& edge : edges_) {
        if (!region(edge.target)) continue;
        if (wanted(edge)) return path_through(next, edge);
        reach(edge, next);
      }
    }
    throw InternalError{"an accepted component has no accepted cycle"};
  }

private:
  static constexpr std::size_t none = SIZE_MAX;

  struct Visit {
    ProductEdge edge;
    std::size_t from;
  };

  void reach(const ProductEdge& edge, std::size_t from) {
    if (!seen_[edge.target]) visits_.push_back({edge, from});
    seen_[edge.target] = true;
  }

  [[nodiscard]] std::vector<Hop> path_through(std::size_t at, ProductEdge edge) const {
    std::vector<Hop> path;
    for (; at != none; at = visits_[at].from) {
      path.push_back({visits_[at].edge.target, edge});
      edge = visits_[at].edge;
    }
    std::ranges::reverse(path);
    return path;
  }

  Product& product_;
  Context& context_;
  Table<ProductId, bool> seen_;
  std::vector<Visit> visits_;
  std::vector<ProductEdge> edges_;
};

/// The marks and duties that a loop has collected.
class Collection {
public:
  explicit Collection(const Product& product)
      : product_{product}, duties_(product.duties_of_state().size()) {}

  /// The edge's source is the state last expanded. Says whether anything was new.
  bool add(const ProductEdge& edge) {
    const Marks old_marks = std::exchange(marks_, marks_ | edge.marks);
    old_duties_ = duties_;
    product_.add_duties_of_move(edge.move, duties_.data());
    for (std::size_t word = 0; word < duties_.size(); ++word)
      duties_[word] |= product_.duties_of_state()[word];
    return marks_ != old_marks || duties_ != old_duties_;
  }

  [[nodiscard]] bool is_complete() const {
    return marks_ == product_.all_marks() &&
           std::ranges::all_of(duties_, [](Word met) { return met == ~Word{0}; });
  }

private:
  const Product& product_;
  Marks marks_ = 0;
  std::vector<Word> duties_;
  std::vector<Word> old_duties_;
};

void append_steps(const std::vector<Hop>& path, Product& product, std::vector<Step>& steps) {
  for (const auto& [source, edge] : path) {
    if (edge.move != ProductEdge::stutter) product.add_steps(source, edge, steps);
  }
}

std::vector<State> states_along(ProductId start, const std::vector<Hop>& path, Product& product) {
  std::vector<State> states{product.state(start)};
  for (const auto& [source, edge] : path) {
    if (edge.move != ProductEdge::stutter) states.push_back(product.state(edge.target));
  }
  return states;
}

}  // namespace

Lasso find_lasso(Product& product, const std::vector<ProductId>& initial, const Region& visited,
                 const Region& component, Context& context) {
  PathFinder finder{product, context};
  std::vector<Hop> stem;
  const auto inside = std::ranges::find_if(initial, component);
  if (inside == initial.end())
    stem = finder.find(initial, visited, [&](const auto& edge) { return component(edge.target); });
  const ProductId start = stem.empty() ? *inside : stem.front().source;
  const ProductId entry = stem.empty() ? start : stem.back().edge.target;

  Collection collected{product};
  std::vector<Hop> loop;
  ProductId at = entry;
  do {
    const bool homeward = collected.is_complete();
    const auto leg = finder.find({at}, component, [&](const ProductEdge& edge) {
      return homeward ? edge.target == entry : collected.add(edge);
    });
    loop.insert(loop.end(), leg.begin(), leg.end());
    at = leg.back().edge.target;
  } while (!collected.is_complete() || at != entry);

  if (auto runs = product.true_runs()) {
    return {runs->trace_along(states_along(start, stem, product)),
            runs->loop_along(states_along(entry, loop, product))};
  }
  Lasso lasso{{product.state(start)}};
  append_steps(stem, product, lasso.stem.steps);
  append_steps(loop, product, lasso.loop);
  return lasso;
}

}  // namespace unplait::search
