#include "engine/explicit/state_space.hpp"

#include "analysis/valuations.hpp"
#include "base/assert.hpp"
#include "view/stepper/survey.hpp"
#include "view/stepper/width.hpp"

namespace unplait::search {

using stepping::Outgrown;

namespace {

constexpr std::size_t worth_a_survey = 5000;  // states
constexpr std::size_t few_edges = 100;
constexpr std::size_t widest_uncompressed = 16;  // words

void add_steps_between(const State& source, const State& target, std::optional<MoveId> move,
                       Stepper& stepper, std::vector<Step>& steps) {
  const stepping::Layout& layout = stepper.program().layout();
  const auto packed = [&](const State& state) {
    std::vector<Word> words(layout.words());
    if (!layout.pack(state, words.data())) throw Outgrown{state};
    return words;
  };
  const std::vector<Word> wanted = packed(target);
  Successors successors{layout.words()};
  stepper.expand(packed(source).data(), successors);
  for (std::size_t at = 0; !move && at < successors.size(); ++at) {
    if (std::equal(wanted.begin(), wanted.end(), successors.state(at))) move = successors.move(at);
  }
  if (!move) throw InternalError{"a state is not a successor of its parent"};
  stepper.add_steps_to(*move, wanted.data(), steps);
}

}  // namespace

std::unique_ptr<Program> Setting::program(std::span<const ExprId> watched) const {
  using stepping::Execution;
  return std::make_unique<Program>(system, extents, watched,
                                   options.compile ? Execution::compiled : Execution::interpreted,
                                   context);
}

Explorer::Explorer(const Program& program, VectorTable& states, VectorTable* pairs,
                   std::size_t writer, const Setting& setting)
    : states_{states},
      writer_{writer},
      stepper_{program, setting.skips_transient},
      batch_{program.layout().words()} {
  if (setting.symmetries != nullptr) representatives_.emplace(setting.system, *setting.symmetries);
  if (pairs != nullptr) tree_.emplace(program.layout().words(), *pairs, writer);
  if (!tree_ && stepping::BulkStepper::suits(program))
    bulk_ = std::make_unique<stepping::BulkStepper>(program);
}

void Explorer::seal(StateId source) {
  const std::size_t size = batch_.size();
  UNPLAIT_ASSERT(sealed_count_ <= size);
  if (size > sources_.size()) sources_.resize(2 * size);
  if (tree_ && keys_.size() < 2 * size) keys_.resize(4 * size);
  for (std::size_t at = std::exchange(sealed_count_, size); at < size; ++at) {
    if (representatives_) representatives_->replace(stepper_.program().layout(), batch_.state(at));
    if (tree_) tree_->compress(batch_.state(at), &keys_[tree_->key_width() * at]);
    sources_[at] = source;
  }
}

void Explorer::expand_in_bulk(std::span<const StateId> ids, const stepping::Arrival* arrivals) {
  stepping::with_width(stepper_.program().layout().words(), [&](auto width) {
    Word* source = bulk_->source(0);
    const Word* const stored = states_[0];
    for (const StateId id : ids) {
      for (std::size_t word = 0; word < width; ++word)
        *source++ = stored[id.index() * width + word];
    }
  });
  bulk_->expand({arrivals, ids.size()}, batch_);
  for (std::size_t at = 0; representatives_ && at < batch_.size(); ++at) {
    representatives_->replace(stepper_.program().layout(), batch_.state(at));
    bulk_->origin(at).arrival = 0;  // the edge has been renamed too
  }
  if (!stepper_.skips_transient()) return;
  for (std::size_t at = 0; at < batch_.size(); ++at) {
    if (!stepper_.program().is_transient(batch_.state(at))) continue;
    stepper_.skip_transient(batch_.state(at));
    bulk_->origin(at).arrival = 0;
  }
}

StateSpace::StateSpace(const Setting& setting, std::vector<ExprId> watched, std::size_t threads)
    : setting_{setting},
      watched_{std::move(watched)},
      program_{make_program()},
      explorers_(threads) {
  pairs_ = table_of_pairs(*program_);
  const std::size_t words = program_->layout().words();
  states_ = std::make_unique<VectorTable>(pairs_ ? StateTree{words, *pairs_, 0}.key_width() : words,
                                          threads, setting.context);
  make_explorers();
}

/// Compiling many edges takes longer than a small search, which may need several layouts too.
std::unique_ptr<Program> StateSpace::make_program() const {
  auto program = std::make_unique<Program>(setting_.system, setting_.extents, watched_,
                                           stepping::Execution::interpreted, setting_.context);
  if (setting_.options.compile && (has_grown_ || program->edges().size() <= few_edges))
    program->generate_code();
  return program;
}

bool StateSpace::needs_tree(const Program& program) const {
  const std::size_t words = program.layout().words();
  if (words <= setting_.options.widest_flat_state) return false;
  const std::size_t room = std::min(setting_.options.bytes_of_wide_states,
                                    setting_.context.limits().memory.value_or(SIZE_MAX) / 16);
  return pairs_ || words > widest_uncompressed ||
         (states_ ? size() : 0) * words * sizeof(Word) >= room / 2;
}

std::unique_ptr<VectorTable> StateSpace::table_of_pairs(const Program& program) const {
  if (!needs_tree(program)) return nullptr;
  return std::make_unique<VectorTable>(2, explorers_.size(), setting_.context);
}

const std::vector<std::uint8_t>& StateSpace::fired() {
  fired_.resize(program_->moves().size());
  for (const auto& hands : explorers_) {
    if (hands) hands->stepper().add_fired(fired_);
    if (hands && hands->bulk() != nullptr) hands->bulk()->add_fired(fired_);
  }
  return fired_;
}

void StateSpace::make_explorers() {
  std::ignore = fired();
  for (std::size_t thread = 0; thread < explorers_.size(); ++thread) {
    explorers_[thread] =
        std::make_unique<Explorer>(*program_, *states_, pairs_.get(), thread, setting_);
  }
}

std::vector<StateId> StateSpace::add_initial_states() {
  std::vector<StateId> ids;
  for_each_initial_state(
      setting_.system, setting_.context,
      [&](const State& state) {
        retry_with_room([&] {
          Explorer& hands = explorer();
          if (!program_->layout().pack(state, hands.batch().draft())) throw Outgrown{state};
          hands.batch().commit({});
          hands.seal({});
          hands.store([&](std::size_t, StateId, StateId id, bool fresh) {
            if (fresh || setting_.symmetries == nullptr) ids.push_back(id);
          });
        });
        setting_.context.report_progress(ids.size(), "initial states");
        return true;
      },
      setting_.options.most_states.value_or(SIZE_MAX));
  return ids;
}

void StateSpace::clear_batches() {
  for (const auto& hands : explorers_) hands->clear();
}

void StateSpace::make_room(const std::exception_ptr& thrown) {
  clear_batches();
  try {
    std::rethrow_exception(thrown);
  } catch (const VectorTable::Full& full) {
    has_grown_ = true;
    if (full.table == states_.get() && !pairs_ && needs_tree(*program_)) {
      store_by(*program_);
      make_explorers();
      return states_->grow();
    }
    full.table->grow();
    if (setting_.options.compile) program_->generate_code();
  } catch (const Outgrown& outgrown) {
    foresee(outgrown.state);
    repack();
  }
}

void StateSpace::foresee(const State& outgrown) {
  // Thanks to spare bits, stored states may lie outside the extents.
  std::vector<Word> used(program_->layout().words());
  states_->for_each_run([&](std::uint32_t first, std::uint32_t last) {
    for (std::uint32_t number = first; number < last; ++number) {
      const Word* state = explorer().load(StateId{number});
      for (std::size_t word = 0; word < used.size(); ++word) used[word] |= state[word];
    }
  });
  setting_.extents.include(program_->layout(), used);
  if (size() > worth_a_survey) setting_.extents.include_with_twins(outgrown);
  setting_.extents.include(outgrown);
  if (size() + repacked_ > worth_a_survey && !surveyed_) {
    surveyed_ = true;
    survey(setting_.system, size() > 0 ? state(StateId{1}) : outgrown, setting_.extents,
           setting_.context);
  }
  // One variable at a time keeps states narrow. Once that has cost about as much as the search
  // itself, every variable gets more room, which bounds the cost of all that follows.
  const std::size_t compiling = 16 * program_->edges().size();
  repacked_ += size() + compiling;
  if (repacked_ > 3 * size() + 4 * compiling + 200'000) {
    setting_.extents.widen_all();
    repacked_ = 0;
  }
}

void StateSpace::repack() {
  auto program = make_program();
  store_by(*program);
  program_ = std::move(program);
  make_explorers();
}

/// Converts the stored states to the program's layout, and compresses them if it is time.
void StateSpace::store_by(const Program& program) {
  auto pairs = table_of_pairs(program);
  const stepping::Repacker repacker{program_->layout(), program.layout()};
  std::vector<Word> repacked(program.layout().words());
  std::optional<StateTree> tree;
  if (pairs) tree.emplace(repacked.size(), *pairs, 0);
  const std::size_t width = tree ? tree->key_width() : repacked.size();
  const auto convert = [&](std::uint32_t first, std::uint32_t last, Word* key) {
    if (!tree && !pairs_) return repacker((*states_)[first], last - first, key);
    for (std::uint32_t number = first; number < last; ++number, key += width) {
      const Word* const before = explorer().load(StateId{number});
      Word* const after = tree ? repacked.data() : key;
      repacker(before, 1, after);
      UNPLAIT_ASSERT(program.layout().unpack(after) == program_->layout().unpack(before));
      if (!tree) continue;
      retry_with_room([&] { tree->compress(repacked.data(), key); });
      tree->expand(key);  // the next state is much like this one
    }
  };
  states_->rewrite(width, convert);
  pairs_ = std::move(pairs);
}

std::optional<TrueRuns> StateSpace::true_runs() const {
  if (setting_.symmetries == nullptr) return std::nullopt;
  return TrueRuns{setting_.system, *setting_.symmetries, setting_.context};
}

void StateSpace::add_steps(const State& source, const State& target, std::optional<MoveId> move,
                           std::vector<Step>& steps) {
  while (true) {
    try {
      Stepper stepper{roomier_ ? *roomier_ : *program_, setting_.skips_transient};
      return add_steps_between(source, target, move, stepper, steps);
    } catch (const Outgrown& outgrown) {
      setting_.extents.include(outgrown.state);
      roomier_ = setting_.program({});
    }
  }
}

}  // namespace unplait::search
