// `simulate --symbolic`: classes of states, protocol by protocol.

#include <random>

#include "check/solving.hpp"
#include "command/commands.hpp"
#include "requirements/protocols.hpp"
#include "syntax/spelling.hpp"
#include "view/formula/simplify.hpp"
#include "view/formula/transformers.hpp"
#include "view/formula/words.hpp"

namespace unplait {
namespace {

using formula::Cube;
using formula::FormulaView;

constexpr std::uint64_t usual_symbolic_steps = 8;
constexpr std::size_t most_symbolic_traces = 10'000;

/// An action's name, or a protocol's with or without its agent's.
std::vector<MoveId> moves_named(const std::string& name, const FormulaView& view,
                                Diagnostics& diagnostics) {
  std::vector<MoveId> moves;
  std::vector<std::string_view> known;
  for (const MoveId move : view.moves().ids()) {
    const ActionId id = view.moves()[move].action;
    const Action& action = view.system().actions[id];
    if (name == action.name || name == action.protocol ||
        name == requirements::protocol_of(id, view.system()))
      moves.push_back(move);
    known.emplace_back(action.protocol.empty() ? action.name : action.protocol);
  }
  if (moves.empty()) diagnostics.fail({}, unknown_name("protocol", name, known));
  return moves;
}

std::vector<Cube> image_of(formula::Direction direction, smt::Term states,
                           const std::vector<MoveId>& moves, FormulaView& view,
                           smt::Solver& solver) {
  std::vector<Cube> cubes;
  for (const MoveId move : moves)
    std::ranges::move(transform(direction, states, move, view, solver), std::back_inserter(cubes));
  return cubes;
}

class ClassWalk {
public:
  ClassWalk(FormulaView& view, bool backward, smt::Term states, std::vector<StateClass>& classes)
      : view_{view},
        solver_{view.terms()},
        direction_{backward ? formula::Direction::backward : formula::Direction::forward},
        classes_{classes} {
    solver_.add(view.typing());
    arrive("", cubes_of(states, view, solver_));
  }

  [[nodiscard]] std::vector<Cube> image(const std::vector<MoveId>& moves) {
    return image_of(direction_, states_, moves, view_, solver_);
  }

  void arrive(const std::string& protocol, std::vector<Cube> cubes) {
    cubes = simplify(std::move(cubes), view_.terms().truth(true), view_);
    states_ = union_of(cubes, view_.terms());
    classes_.push_back({protocol, in_words(cubes, view_)});
  }

private:
  FormulaView& view_;
  smt::Solver solver_;
  formula::Direction direction_;
  std::vector<StateClass>& classes_;
  smt::Term states_;
};

/// Every sequence of protocols that some state of the first class can follow, depth first.
class ClassTree {
public:
  ClassTree(FormulaView& view, bool backward, std::optional<smt::Term> goal,
            std::vector<StateClass>& classes)
      : view_{view},
        solver_{view.terms()},
        direction_{backward ? formula::Direction::backward : formula::Direction::forward},
        goal_{goal},
        protocols_{requirements::protocols_of(view)},
        classes_{classes} {
    solver_.add(view.typing());
  }

  void grow(smt::Term states, std::uint64_t depth) {
    grow("", cubes_of(states, view_, solver_), depth);
  }

private:
  void grow(const std::string& path, std::vector<Cube> cubes, std::uint64_t depth) {
    ++visited_;
    if (visited_ > most_symbolic_traces) throw Obstacle{"there are more than 10,000 sequences"};
    const smt::Term truth = view_.terms().truth(true);
    cubes = simplify(std::move(cubes), truth, view_);
    const smt::Term states = union_of(cubes, view_.terms());
    if (goal_) cubes = simplify(cubes_of(states && *goal_, view_, solver_), truth, view_);
    if (!cubes.empty()) classes_.push_back({path, in_words(cubes, view_)});
    if (depth == 0) return;
    for (const requirements::Protocol& protocol : protocols_) {
      std::vector<Cube> next = image_of(direction_, states, protocol.moves, view_, solver_);
      if (next.empty()) continue;
      const bool is_forward = direction_ == formula::Direction::forward;
      grow(path.empty() ? protocol.name
           : is_forward ? path + ", " + protocol.name
                        : protocol.name + ", " + path,
           std::move(next), depth - 1);
    }
  }

  FormulaView& view_;
  smt::Solver solver_;
  formula::Direction direction_;
  std::optional<smt::Term> goal_;
  std::vector<requirements::Protocol> protocols_;
  std::vector<StateClass>& classes_;
  std::size_t visited_ = 0;
};

}  // namespace

Report run_symbolic_simulation(const Request& request, Session& session) {
  load(request, session);
  const Simulation& wish = request.simulation;
  System& system = session.task.system;
  const auto read = [&](const char* flag, const std::string& text) -> std::optional<ExprId> {
    if (text.empty()) return std::nullopt;
    return read_condition(session.sources.add(flag, text), session.sources, *session.scope, system,
                          session.diagnostics);
  };
  const auto start = read("--from", wish.from);
  const auto goal = read("--to", wish.to);
  if (wish.depth && wish.steps) session.diagnostics.fail({}, "--depth takes the place of --steps");
  FormulaView view{system, session.context};
  Report report{.backward = wish.backward};
  try {
    const smt::Term first = start ? view.satisfying(*start) : view.initial();
    if (wish.depth) {
      ClassTree{view, wish.backward, goal ? std::optional{view.satisfying(*goal)} : std::nullopt,
                report.classes}
          .grow(first, *wish.depth);
      if (report.classes.empty()) report.figures = {{"sequences", "0"}};
      return report;
    }
    ClassWalk walk{view, wish.backward, first, report.classes};
    for (const std::string& name : wish.protocols)
      walk.arrive(name, walk.image(moves_named(name, view, session.diagnostics)));
    std::vector<requirements::Protocol> protocols = requirements::protocols_of(view);
    std::mt19937_64 random{wish.seed};
    for (std::uint64_t step = 0;
         wish.protocols.empty() && step < wish.steps.value_or(usual_symbolic_steps); ++step) {
      std::vector<Cube> next;
      for (std::size_t left = protocols.size(); left > 0 && next.empty(); --left) {
        std::swap(protocols[random() % left], protocols[left - 1]);
        next = walk.image(protocols[left - 1].moves);
        if (!next.empty()) walk.arrive(protocols[left - 1].name, next);
      }
      if (next.empty()) break;
    }
  } catch (const Unfinished& obstacle) {
    report.unfinished = obstacle.what();
  }
  return report;
}

}  // namespace unplait
