// The states of the product with an automaton from which some run is accepted.
//
// The product is one set of states for each state of the automaton, which is about to read them.
// Invariant: the sets only shrink, and keep every state with an accepted run. At the fixed point
// each member can reach, within them, an edge of each acceptance set that leads to a member.
// Under weak fairness the same goes for each party, and the steps in which it moves or cannot.
//
// Emerson and Lei, "Efficient model checking in fragments of the propositional mu-calculus", LICS
// 1986. Checked by: SymbolicDifferentialTest.
#pragma once

#include "engine/symbolic/exploration.hpp"
#include "model/temporal.hpp"

namespace unplait::symbolic {

class FairStates {
public:
  /// The `stuck` states repeat for ever.
  FairStates(Automaton automaton, Fairness fairness, const Bdd& stuck, Exploration& exploration);

  /// May throw dd::OutOfSteps, and can then be called again.
  [[nodiscard]] std::optional<Lasso> accepted_run();

private:
  using Sets = Table<AutomatonStateId, Bdd>;
  struct Position {
    State state;
    AutomatonStateId reader;

    bool operator==(const Position&) const = default;
  };
  struct Leg {
    std::vector<Step> steps;
    Position end;
  };

  struct Party {
    Events events;
    Bdd can_move;
  };
  /// A step by an edge with all these marks, in which the party moves or cannot.
  struct Obligation {
    Marks marks = 0;
    const Party* party = nullptr;
  };

  void add_parties();
  [[nodiscard]] Sets nothing() const;
  [[nodiscard]] const Bdd& label(const Automaton::Edge& edge);
  [[nodiscard]] Bdd image(Direction direction, const Bdd& states, const Bdd& within) const;
  [[nodiscard]] Sets before(const Sets& targets, Obligation step);
  [[nodiscard]] Sets closure(Direction direction, Sets sets);
  [[nodiscard]] std::optional<AutomatonStateId> initial_reader() const;
  [[nodiscard]] std::vector<Obligation> obligations() const;

  /// Takes one such step into the targets.
  void advance(Leg& leg, const Sets& targets, Obligation step);
  /// False if no run of the product leads to them.
  bool travel(Leg& leg, const Sets& targets);
  /// Whether it has moved in the leg, or cannot at its end.
  [[nodiscard]] bool is_served(const Party& party, const Leg& leg) const;
  [[nodiscard]] Lasso lasso_from(AutomatonStateId reader);

  Automaton automaton_;
  Fairness fairness_;
  std::vector<Party> parties_;
  Bdd stuck_;
  Exploration& exploration_;
  std::map<std::pair<Letter, Letter>, Bdd> labels_;
  Sets fair_;
  bool is_reachable_ = false;
  std::size_t unchanged_ = 0;  // the obligations met in a row without any loss
  std::size_t turn_ = 0;
};

}  // namespace unplait::symbolic
