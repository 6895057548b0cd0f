#include "portfolio/plan.hpp"

#include "check/checker.hpp"
#include "net/net_view.hpp"
#include "portfolio/certifying.hpp"
#include "portfolio/net_stages.hpp"
#include "portfolio/registry.hpp"
#include "portfolio/stage.hpp"
#include "transform/frozen.hpp"
#include "transform/slice.hpp"

namespace unplait {
namespace {

constexpr double share_of_first_choice = 3;
// Most programs that a search can finish at all take it no longer.
constexpr Seconds favour_of_search{2.5};

constexpr double share_of_diagrams_in_diagnosis = 6;
constexpr Seconds head_start_of_diagnosis{0.1};

constexpr double share_of_a_graph = 0.1;
constexpr std::size_t arcs_of_a_graph_in_a_race = 10'000'000;
constexpr std::size_t arcs_where_others_suit_better = 1'000'000;

constexpr double share_of_the_certifier = 2;
constexpr double part_for_near_states = 0.05;
constexpr double part_for_lemmas = 0.2;

constexpr Seconds usual_time{20};
constexpr double part_for_circuit = 0.5;

constexpr std::size_t states_of_a_short_search = 200'000;
constexpr std::size_t tests_of_a_short_search = 40'000'000;
constexpr std::size_t states_of_an_aimed_search = 20'000;
constexpr std::size_t states_of_a_long_search = 20'000'000;
constexpr std::uint64_t work_of_a_short_deduction = 512;
constexpr std::size_t most_actions_for_optional_deduction = 200;

constexpr Seconds short_count{0.5};
constexpr double part_for_short_count = 0.05;
constexpr Seconds first_turn_of_count{4};
constexpr double part_for_first_count = 0.6;

class Planner {
public:
  Planner(const Task& task, const EngineOptions& options, Board& board, Context& context)
      : task_{task},
        options_{options},
        board_{board},
        context_{context},
        runner_{task, board, context},
        certifying_{task, board, context},
        time_{std::min(context.limits().time.value_or(usual_time), usual_time)} {
    for (const PropertyId id : task.properties.ids()) all_.push_back(id);
  }

  void run(const std::optional<std::set<PropertyId>>& notes) {
    if (is_among<Diagnosis>(task_.properties)) diagnose();
    if (all_.empty()) return;
    if (is_among<Supervisable>(task_.properties)) return runner_.run(stage_of(symbolic));
    // The workers inherit the view.
    if (options_.engine != explicit_search) std::ignore = net_of(task_);
    if (options_.engine.value_or(deduce) == deduce && options_.transform) try_frozen();
    if (options_.engine) return runner_.run(stage_of(*options_.engine));
    if (is_among<StateCount>(task_.properties)) return run(stages_of_count());
    if (notes) return run(stages_of_specification(*notes));
    // Circuits have much concurrency and few choices, so one small prefix mostly answers
    // everything.
    if (task_.system.circuit && options_.first_turns)
      runner_.run({{{unfold, all_}}, options_, {time_ * part_for_circuit}});
    if (options_.transform && !net_of(task_).refusal) {
      NetStages net{task_, options_, time_, board_, context_};
      if (options_.first_turns) run(net.first(all_));
      if (board_.requires_certificates()) prepare_certificates();
      const Batch open = runner_.open_among(all_);
      if (!open.empty() && !context_.halted()) race_to_the_end(net.last(all_, open));
      return;
    }
    const std::optional<Variant> sliced = options_.transform ? slice(task_) : std::nullopt;
    race_to_the_end(every_engine(all_, sliced ? &*sliced : nullptr));
  }

private:
  using enum EngineKind;

  void run(const std::vector<Stage>& stages) {
    for (const Stage& stage : stages) runner_.run(stage);
  }

  /// One explanation settles a side of each fault, and without any there is nothing more to ask.
  void diagnose() {
    Batch wholes;
    Batch sides;
    std::erase_if(all_, [&](PropertyId id) {
      const auto* asked = std::get_if<Diagnosis>(&task_.properties[id].question);
      if (asked != nullptr)
        (asked->thesis == Diagnosis::Thesis::explained ? wholes : sides).push_back(id);
      return asked != nullptr;
    });
    runner_.run(stage_of_diagnosis(wholes));
    const Checker checker{task_.system, &context_};
    for (const PropertyId whole : wholes) {
      const Answer answer = board_.answer(whole, "it is open");
      if (answer.verdict.outcome() == Outcome::violated) return;
      if (answer.verdict.outcome() == Outcome::unknown) continue;
      const Claim claim = Claim::violated(answer.verdict.claim().evidence);
      for (const PropertyId id : runner_.open_among(sides)) {
        const Question& question = task_.properties[id].question;
        if (!checker.find_flaw(question, claim))
          board_.post(id, {checker.check(question, claim), answer.engine});
      }
    }
    if (!context_.halted()) runner_.run(stage_of_diagnosis(sides));
  }

  /// A prefix tells all explanations apart that end differently, and diagrams share them.
  [[nodiscard]] Stage stage_of_diagnosis(const Batch& batch) const {
    if (options_.engine) return {{{*options_.engine, batch}}, options_};
    Stage stage{{{unfold, batch},
                 {symbolic, batch, share_of_diagrams_in_diagnosis},
                 {explicit_search, batch}},
                options_,
                {.head_start = head_start_of_diagnosis}};
    const auto is_infinite = [](const Variable& variable) {
      return !variable.type.finite() && (variable.role != Role::place || !variable.initial);
    };
    if (why_solver_needed(task_.system) || std::ranges::any_of(task_.system.variables, is_infinite))
      stage.entries.push_back({deduce, batch});
    return stage;
  }

  void try_frozen() {
    const std::optional<Variant> variant = frozen(task_);
    if (!variant) return;
    Batch conditions = all_;
    std::erase_if(conditions, [&](PropertyId id) {
      return !is_one_of<Invariant, Reachable>(task_.properties[id].question);
    });
    Stage stage{{{deduce, conditions, 1, &*variant}}, options_};
    stage.options.deduce = {
        {Method::houdini}, options_.deduce.guide, work_of_a_short_deduction, true};
    runner_.run(stage);
  }

  /// One hard question must not use up the time for the certificates of the others.
  [[nodiscard]] Stage stage_of(EngineKind engine) const {
    Stage stage{{{engine, all_}}, options_};
    if (board_.requires_certificates())
      stage.timing.latecomer = [this] { return certifying_.entrant(certifying_.untried()); };
    return stage;
  }

  /// A graph of states answers only for small models, and needs little time for those. So it
  /// starts last, with a small share and a bounded size.
  [[nodiscard]] Stage with_graph_apart(Stage stage, const Batch& batch) const {
    for (Entry& entry : stage.entries) {
      if (entry.engine == explicit_search) entry.batch = about_graph(task_, entry.batch, false);
    }
    stage.options.search.most_arcs = stage.entries.at(0).engine == explicit_search
                                         ? arcs_of_a_graph_in_a_race
                                         : arcs_where_others_suit_better;
    stage.entries.push_back({explicit_search, about_graph(task_, batch, true), share_of_a_graph});
    return stage;
  }

  /// Many temporal formulas are decided near the initial state, and many more with lemmas.
  void prepare_certificates() {
    if (!is_among<Ltl>(task_.properties) && !is_among<Ctl>(task_.properties)) return;
    runner_.run({.timing = {time_ * part_for_near_states}, .others = {certifying_.entrant(all_)}});
    certifying_.gather_lemmas(options_, time_ * part_for_lemmas);
  }

  /// A smaller model has fewer states. Only certificates about single states can be lifted.
  [[nodiscard]] std::vector<Entrant> certifiers_on_variants(
      const std::vector<Entry>& entries) const {
    const auto size = task_.system.variables.size() + task_.system.actions.size();
    std::vector<Entrant> entrants;
    for (const auto& [engine, batch, share, variant] : entries) {
      if (engine != explicit_search || variant == nullptr || variant->size() >= size) continue;
      Batch lifted = batch;
      std::erase_if(lifted, [&](PropertyId id) {
        const Question& question = task_.properties[id].question;
        return !traits_of(question).goal && !is_one_of<UpperBound>(question);
      });
      entrants.push_back({on_variant(std::make_shared<Certifier>(), *variant), lifted, share});
    }
    return entrants;
  }

  /// Once all others have given up, the graph may take what memory there is.
  void race_to_the_end(Stage stage) {
    if (board_.requires_certificates()) {
      stage.others = certifiers_on_variants(stage.entries);
      Batch rest = all_;
      for (const Entrant& smaller : stage.others)
        std::erase_if(rest,
                      [&](PropertyId id) { return std::ranges::count(smaller.batch, id) > 0; });
      stage.others.push_back(certifying_.entrant(rest, share_of_the_certifier));
    }
    runner_.run(with_graph_apart(std::move(stage), all_));
    Batch left = about_graph(task_, all_, true);
    std::erase_if(left,
                  [&](PropertyId id) { return !board_.is_open(id) || board_.unverified(id); });
    if (!left.empty() && !context_.halted()) runner_.run({{{explicit_search, left}}, options_});
  }

  /// The one that suits the system best comes first, with a larger share.
  [[nodiscard]] Stage every_engine(const Batch& batch, const Variant* variant) const {
    const Engines engines = all_engines();
    std::vector<Entry> entries;
    for (std::size_t at = 0; at < engines.size(); ++at)
      entries.push_back({static_cast<EngineKind>(at), batch, 1, variant});
    const System& system = (variant != nullptr ? variant->task : task_).system;
    std::ranges::stable_partition(entries, [&](const Entry& entry) {
      return engines[static_cast<std::size_t>(entry.engine)]->is_first_choice(system);
    });
    entries.front().share = share_of_first_choice;
    return {entries,
            options_,
            {.favour = entries.front().engine == explicit_search ? favour_of_search : Seconds{0}}};
  }

  /// Diagrams count far more states. A search also counts transitions and deadlocks, and it alone
  /// can count a reduced space.
  [[nodiscard]] std::vector<Stage> stages_of_count() const {
    const Entry search{explicit_search, all_};
    if (options_.search.reduction == Reduction::always) return {{{search}, options_}};
    const auto limit = context_.limits().time;
    const Seconds first_turn = limit ? *limit * part_for_first_count : first_turn_of_count;
    const Stage both{{{symbolic, all_}, search}, options_, {.head_start = first_turn}};
    if (all_.size() > 1) return {both};  // a census
    return {{{search},
             options_,
             {limit ? std::min(short_count, *limit * part_for_short_count) : short_count}},
            both};
  }

  /// These are bounded by work, not by the clock, so the report is the same on every run. What a
  /// search finds unreachable stays open to deduction, because an invariant tells a reader why.
  [[nodiscard]] std::vector<Stage> stages_of_specification(
      const std::set<PropertyId>& notes) const {
    const auto search = [&](const Batch& batch, SearchOrder order, std::size_t states,
                            bool repeats) {
      Stage stage{.entries = {{explicit_search, batch}}, .options = options_, .repeats = repeats};
      stage.options.search = {.order = order,
                              .reduction = Reduction::never,
                              .compile = options_.search.compile,
                              .most_states = states,
                              .states_for_a_thread = SIZE_MAX};
      return stage;
    };
    const auto deduction = [&](const Batch& batch, const std::vector<Method>& methods) {
      Stage stage{.entries = {{deduce, batch}}, .options = options_, .wants_proofs = true};
      stage.options.deduce = {methods, options_.deduce.guide, work_of_a_short_deduction, true};
      return stage;
    };
    Batch needed;
    Batch goals;
    Batch needed_goals;
    for (const PropertyId id : all_) {
      if (!notes.contains(id)) needed.push_back(id);
      if (!traits_of(task_.properties[id].question).goal) continue;
      goals.push_back(id);
      if (!notes.contains(id)) needed_goals.push_back(id);
    }
    Stage last = every_engine(needed, nullptr);
    const auto is_finite = [](const Variable& variable) { return variable.type.finite(); };
    if (!context_.limits().time && !std::ranges::all_of(task_.system.variables, is_finite)) {
      // No search of an infinite system need end, so it gets a limit of its own.
      std::erase_if(last.entries, [](const Entry& entry) {
        return entry.engine != explicit_search && entry.engine != deduce;
      });
      last.options.search.most_states = states_of_a_long_search;
    }
    if (board_.requires_certificates()) last.others = {certifying_.entrant(needed)};
    const Batch extra{notes.begin(), notes.end()};
    const bool is_small = task_.system.actions.size() <= most_actions_for_optional_deduction;
    return {search(goals, SearchOrder::breadth,
                   std::min(states_of_a_short_search, tests_of_a_short_search / (goals.size() + 1)),
                   false),
            deduction(needed_goals, {Method::intervals, Method::flows, Method::houdini}),
            search(needed_goals, SearchOrder::best, states_of_an_aimed_search, true),
            deduction(needed_goals, options_.deduce.methods),
            search(extra, SearchOrder::best, states_of_an_aimed_search, false),
            deduction(extra, is_small ? options_.deduce.methods : std::vector{Method::intervals}),
            with_graph_apart(last, needed)};
  }

  const Task& task_;
  const EngineOptions& options_;
  Board& board_;
  Context& context_;
  StageRunner runner_;
  Certifying certifying_;
  Seconds time_;
  Batch all_;
};

}  // namespace

void pursue(const Task& task, const EngineOptions& options, Board& board, Context& context,
            const std::optional<std::set<PropertyId>>& notes) {
  Planner{task, options, board, context}.run(notes);
}

}  // namespace unplait
