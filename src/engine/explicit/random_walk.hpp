// Random walks, which store no states. They find deep witnesses early, and prove nothing.
#pragma once

#include <random>

#include "engine/explicit/goals.hpp"
#include "engine/explicit/search.hpp"
#include "engine/explicit/state_space.hpp"
#include "view/stepper/extents.hpp"

namespace unplait::search {

class RandomWalk final : public Search {
public:
  RandomWalk(const Setting& setting, Goals& goals);

  bool advance(std::size_t states) override;

private:
  void restart();
  void take_step();
  std::uint32_t choose();
  void widen(const State& outgrown);
  [[nodiscard]] Trace retrace() const;

  stepping::Extents extents_;  // its own, so that it does not widen the states that others store
  Setting setting_;
  Goals& goals_;
  std::mt19937_64 random_;
  std::vector<State> starts_;
  std::unique_ptr<Program> program_;
  std::optional<Stepper> stepper_;
  std::optional<Successors> successors_;
  std::vector<Sighting> sightings_;

  std::vector<Word> state_;
  std::size_t start_ = 0;
  std::vector<std::uint32_t> choices_;  // positions among the successors, in source order
  std::size_t length_ = 0;
  std::uint64_t burst_ = 1;  // how many steps in a row an agent takes on average, if it can
  std::optional<AgentId> runner_;
  std::size_t walks_ = 0;
  std::size_t widenings_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace unplait::search
