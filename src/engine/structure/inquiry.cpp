#include "engine/structure/inquiry.hpp"

#include <algorithm>
#include <unordered_map>

namespace unplait::structure {
namespace {

constexpr int walks_for_a_solution = 3;

bool waits_for_walks(const std::unique_ptr<Pursuit>& goal) {
  return goal->open && goal->needs_walks();
}

}  // namespace

Exhausted by_equation(std::vector<ActionId> dead_actions) {
  return {{}, std::move(dead_actions), "the state equation"};
}

Inquiry::Inquiry(const System& system, const TokenNet& net, Conditions& conditions,
                 const StructureOptions& options, Context& context)
    : system_{system},
      context_{context},
      first_work_{options.first_work},
      net_{net},
      conditions_{conditions},
      walker_{net_, conditions_, options.seed, context},
      lemmas_{net, conditions, context},
      possible_{may_occur(net_, net_.initial)},
      guards_(net.rules.size()) {
  const LemmaId why = lemmas_.add(waiting_among(possible_));
  for (const TransitionId id : dead_transitions()) lemmas_.note_dead(id, why);
}

ConditionId Inquiry::guard_of(TransitionId id) {
  std::optional<ConditionId>& guard = guards_[id];
  if (!guard) guard = conditions_.enabled(net_.rules[id], true);
  return *guard;
}

bool Inquiry::is_dead(TransitionId id) const {
  return possible_[id] == 0 || (refuter_ && refuter_->is_ruled_out(id));
}

std::vector<TransitionId> Inquiry::dead_transitions() const {
  std::vector<TransitionId> dead;
  for (const TransitionId id : possible_.ids()) {
    if (is_dead(id)) dead.push_back(id);
  }
  return dead;
}

std::vector<ConditionId> Inquiry::aims() {
  std::vector<ConditionId> all;
  for (const auto& goal : goals_) {
    if (goal->open) std::ranges::copy(goal->aims(), std::back_inserter(all));
  }
  std::erase_if(all, [&](ConditionId aim) { return refuted_.contains(aim); });
  return all;
}

void Inquiry::settle(ConditionId aim, const std::optional<Firing>& steps) {
  if (!steps) refuted_.insert(aim);
  for (const auto& goal : goals_) {
    if (steps && goal->open) goal->reach(aim, *steps);
  }
}

std::uint64_t Inquiry::work() const { return walker_.work() + (refuter_ ? refuter_->work() : 0); }

void Inquiry::show(const Walk& walk) {
  for (const auto& goal : goals_) {
    if (goal->open) goal->observe(walk);
  }
}

void Inquiry::random_walk(int round, std::uint64_t work) {
  std::vector<ConditionId> aims;
  std::vector<ConditionId> watched;
  for (const auto& goal : goals_) {
    for (const ConditionId aim : goal->open ? goal->aims() : std::vector<ConditionId>{}) {
      aims.push_back(aim);
      if (goal->needs_hits()) watched.push_back(aim);
    }
  }
  walker_.watch(watched);
  std::size_t walks = 0;
  for (const std::uint64_t until = walker_.work() + work;
       walker_.work() < until && std::ranges::any_of(goals_, waits_for_walks); ++walks) {
    // Short walks come first, for their short traces.
    const std::size_t scales = std::min<std::size_t>(2 + walks / 4 + round, 7 + round);
    const std::size_t length = std::size_t{16} << walker_.below(std::min<std::size_t>(scales, 15));
    const bool aimed = !aims.empty() && walker_.below(2) == 0;
    show(walker_.random_walk(
        length, aimed ? std::optional{aims[walker_.below(aims.size())]} : std::nullopt));
  }
}

std::vector<PlaceId> Inquiry::true_places() const {
  std::vector<PlaceId> places;
  for (const VariableId id : system_.variables.ids()) {
    if (system_.variables[id].role == Role::place) places.emplace_back(id.index());
  }
  return places;
}

void Inquiry::pair_tokens(std::uint64_t work) try {
  if (!pairs_) pairs_.emplace(net_);
  if (!pairs_->advance(work, context_)) return;
  pairing_ = Pairing::complete;
  why_pairs_ = lemmas_.add(*pairs_);
  if (refuter_) refuter_->use(*pairs_, why_pairs_);
  for (const TransitionId id : possible_.ids()) {
    if (pairs_->may_occur(id)) continue;
    possible_[id] = 0;
    lemmas_.note_dead(id, why_pairs_);
    if (refuter_) refuter_->rule_out(id);
  }
} catch (const Obstacle&) {
  pairing_ = Pairing::impossible;
}

bool Inquiry::run_round(int round) {
  const std::uint64_t work = first_work_ << round;
  const auto is_open = [](const auto& goal) { return goal->open; };
  // The second half watches only what the first has left.
  for (int half = 0; half < 2 && std::ranges::any_of(goals_, waits_for_walks); ++half)
    random_walk(round, 2 * work);
  if (pairing_ == Pairing::unfinished && std::ranges::any_of(goals_, is_open))
    pair_tokens(8 * work);
  for (const auto& goal : goals_) {
    if (goal->open) goal->reason(work);
  }
  for (const auto& aid : aids_) {
    if (aid->open && std::ranges::any_of(goals_, is_open)) aid->reason(work);
  }
  for (const auto& goal : goals_) {
    if (goal->open && !aids_.empty()) goal->recall();
  }
  return std::ranges::any_of(goals_, is_open);
}

bool Inquiry::refute(ConditionId condition, std::uint64_t work) {
  if (is_refuted(condition)) return true;
  if (is_too_large_) return false;
  Refuter::Result result = Refuter::Result::undecided;
  try {
    if (!refuter_) {
      const std::vector<TransitionId> dead = dead_transitions();
      refuter_.emplace(net_, conditions_, lemmas_, context_);
      for (const TransitionId id : dead) refuter_->rule_out(id);
      if (pairing_ == Pairing::complete) refuter_->use(*pairs_, why_pairs_);
    }
    result = refuter_->refute(condition, work);
  } catch (const Obstacle&) {
    is_too_large_ = !refuter_;
  }
  const bool guides =
      result == Refuter::Result::solved && std::ranges::any_of(goals_, waits_for_walks);
  for (int walks = 0; guides && walks < walks_for_a_solution; ++walks)
    show(walker_.follow(refuter_->firings()));
  return result == Refuter::Result::refuted;
}

bool Inquiry::refute(TransitionId id, std::uint64_t work) {
  if (is_dead(id)) return true;
  if (!refute(guard_of(id), work)) return false;
  possible_[id] = 0;
  if (lemmas_.why_dead(id) == LemmaId{})
    lemmas_.note_dead(
        id, lemmas_.add(infer("disabled", {id.index()}), {lemmas_.why_refuted(guard_of(id))}));
  if (refuter_) refuter_->rule_out(id);
  return true;
}

Firing Inquiry::without_loops(std::span<const TransitionId> steps) const {
  std::vector<std::uint64_t> hashes{0};
  std::unordered_map<std::uint64_t, std::size_t> last_visit{{0, 0}};
  for (const TransitionId id : steps) {
    const std::uint64_t hash = hashes.back() + hash_of_change(net_.rules[id]);
    last_visit[hash] = hashes.size();
    hashes.push_back(hash);
  }
  Firing kept;
  Tokens all = net_.initial;
  Tokens some = net_.initial;
  for (const TransitionId id : steps) net_.rules[id].fire(all);
  for (std::size_t at = last_visit[0]; at < steps.size(); at = last_visit[hashes[at + 1]]) {
    if (!net_.rules[steps[at]].is_enabled(some)) break;
    net_.rules[kept.emplace_back(steps[at])].fire(some);
  }
  return some == all ? kept : Firing{steps.begin(), steps.end()};
}

}  // namespace unplait::structure
