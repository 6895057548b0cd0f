#include "command/every_size.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/watchdog.hpp"
#include "check/checker.hpp"
#include "command/certificate_file.hpp"
#include "command/size_proofs.hpp"
#include "portfolio/registry.hpp"
#include "pose/questions.hpp"

namespace unplait {
namespace {

constexpr Value first_generalised_size = 3;
constexpr Value last_generalised_size = 5;
constexpr Value largest_searched_size = 16;
constexpr std::size_t most_searched_instances = 200;
constexpr Seconds usual_time_for_an_instance{3};

class Growth {
public:
  Growth(const Request& request, const Language& language, Session& session)
      : request_{request}, session_{session}, types_{*session.task.system.symmetry} {
    const std::string advice = ask_for_size(session.task.system);
    if (request.all || request.static_only || request.confirm || !request.output.empty())
      session.diagnostics.fail({},
                               "--all, --static, --confirm and -o are for one instance; " + advice);
    const auto queries = pose(read_options(request, session.context.limits()), language, session);
    const std::vector<Query> company{queries.begin(), queries.end()};
    for (const std::string& name : request.guide) std::ignore = variable_named(name, session);
    for (const PropertyId id : queries.ids()) {
      const Property& property = session.task.properties[id];
      const bool fits =
          is_one_of<Invariant, Assertions, DeadlockFree, NoFinding>(property.question);
      if (!fits && !request.queries.empty())
        session.diagnostics.fail(
            {}, fmt::format("'{}' is not answered for every size; {}", property.name, advice));
      if (fits) open_.push_back({id.index(), every_size(queries[id], company, request, session)});
      report_.results.push_back({property.name,
                                 queries[id],
                                 property.question,
                                 {Checker::unknown(advice)},
                                 {},
                                 property.span});
    }
    number_repeats(report_.results);
    report_.system = &session.task.system;
    report_.sources = &session.sources;
    session.flush_diagnostics();
    publish();
  }

  Report run() {
    prove(first_generalised_size);
    bool is_growing = true;
    for (Value size = 1; !open_.empty() && size <= largest_searched_size; ++size) {
      if (is_growing) is_growing = search(size) || size < last_generalised_size;
      if (size >= first_generalised_size && size < last_generalised_size) prove(size + 1);
    }
    for (const Open& open : open_) give_up(open);
    open_.clear();
    save_files();
    return report_;
  }

private:
  struct Open {
    std::size_t result;
    EverySize asked;
    std::string obstacle = "no inductive invariant was found";
    bool may_have_proof = true;
    bool has_gap = false;  ///< Some instance was left open.
    std::string searched;  ///< The last instance before that.
  };

  void publish() {
    session_.set_fallback([known = report_, open = open_](const std::string& reason) {
      Report stopped = known;
      for (const Open& one : open) stopped.results[one.result].answer = {Checker::unknown(reason)};
      return stopped;
    });
  }

  /// Closes the questions that the function answers.
  void settle(const std::function<bool(Open&, Result&)>& answer) {
    for (std::size_t at = 0; at < open_.size();) {
      Result& result = report_.results[open_[at].result];
      if (!answer(open_[at], result)) {
        ++at;
        continue;
      }
      result.time = session_.context.elapsed();
      session_.announce(result);
      open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(at));
      publish();
    }
  }

  void prove(Value size) {
    Context& context = session_.context;
    settle([&](Open& open, Result& result) {
      if (!std::exchange(open.may_have_proof, false)) return false;
      try {
        if (request_.options.engine.value_or(EngineKind::deduce) != EngineKind::deduce)
          throw Obstacle{"only deduce finds one"};
        std::ignore =
            Instance{open.asked, Sizes(types_.scalarsets.size(), size), {}, context}.bound();
        open.may_have_proof = true;
        auto lemmas = find_lemmas(open.asked, size, context);
        if (!lemmas) return false;
        std::vector<std::string> remarks;
        if (auto why = why_not_inductive(open.asked, true, context))
          remarks.push_back(std::move(*why));
        result.answer = {SizesChecker::check(open.asked, std::move(*lemmas), std::move(remarks),
                                             context, queries_),
                         name_of(EngineKind::deduce)};
        return true;
      } catch (const cert::Rejected&) {
        return false;  // they were inductive on one instance only
      } catch (const Obstacle& obstacle) {
        open.obstacle = obstacle.what();
        return false;
      }
    });
  }

  /// The instances whose largest type has this size. False if one was too hard.
  bool search(Value size) {
    bool is_complete = true;
    const auto all = sizes_up_to(types_, Sizes(types_.scalarsets.size(), size));
    for (const Sizes& sizes : all) {
      if (all.size() > most_searched_instances) return false;
      if (!open_.empty() && std::ranges::max(sizes) == size)
        is_complete = search(sizes) && is_complete;
    }
    return is_complete;
  }

  bool search(const Sizes& sizes) try {
    const std::vector<std::string> own = size_settings(types_, sizes);
    const auto found = on_instance(request_for_open(), joined(own), time_for_an_instance(),
                                   session_, unplait::run);
    std::vector<Result> results = std::exchange(found->results, {});
    std::ranges::move(std::exchange(found->explanation, {}),
                      std::back_inserter(report_.explanation));
    bool is_complete = true;
    const auto take = [&](Result& result, Result violated, bool is_least) {
      auto instance = std::make_shared<Report>(*found);
      instance->figures = {{is_least ? "least size" : "size", join(own, ", ")}};
      violated.name = result.name;
      violated.instance =
          std::shared_ptr<const Report>{instance.get(), [found, instance](const Report*) {}};
      if (report_.system == &session_.task.system)
        std::tie(report_.system, report_.sources) = std::pair{found->system, found->sources};
      result = std::move(violated);
    };
    std::size_t next = 0;
    settle([&](Open& open, Result& result) {
      const Outcome outcome =
          next < results.size() ? results[next].answer.verdict.outcome() : Outcome::unknown;
      if (outcome == Outcome::violated) take(result, results[next], !open.has_gap);
      ++next;
      is_complete = is_complete && outcome != Outcome::unknown;
      open.has_gap = open.has_gap || outcome == Outcome::unknown;
      if (!open.has_gap) open.searched = join(own, " and ");
      return outcome == Outcome::violated;
    });
    for (; next < results.size(); ++next) {  // a run-time error that nobody asked about
      if (std::ranges::count(report_.results, results[next].name, &Result::name) == 0)
        take(report_.results.emplace_back(results[next]), results[next], false);
    }
    return is_complete;
  } catch (const Obstacle& obstacle) {
    for (Open& open : open_) {
      open.has_gap = true;
      open.obstacle = obstacle.what();
    }
    return false;
  }

  [[nodiscard]] Request request_for_open() const {
    Request inner = request_;
    inner.queries.clear();
    for (const Open& open : open_) inner.queries.push_back(open.asked.query);
    inner.fairness = Fairness::none;
    inner.ignore_events = std::ranges::any_of(inner.queries, &Query::ignore_events);
    inner.proofs = inner.certificate = "";
    return inner;
  }

  [[nodiscard]] std::vector<std::string> joined(std::vector<std::string> own) const {
    own.insert(own.begin(), request_.saved_settings.begin(), request_.saved_settings.end());
    return own;
  }

  [[nodiscard]] Seconds time_for_an_instance() const {
    session_.context.poll();
    const auto limit = session_.context.limits().time;
    if (!limit) return usual_time_for_an_instance;
    const bool may_prove = std::ranges::any_of(open_, &Open::may_have_proof);
    return (*limit - session_.context.elapsed()) / (may_prove ? 6 : 2);
  }

  void give_up(const Open& open) {
    std::string reason = "there is no proof for every size: " + open.obstacle;
    if (!open.searched.empty()) reason += "; it holds up to " + open.searched;
    if (const auto why = why_not_inductive(open.asked, false, session_.context))
      reason += "; " + *why;
    report_.results[open.result].answer = {Checker::unknown(std::move(reason))};
  }

  void save_files() {
    if (queries_.empty() && !(request_.proofs.empty() && request_.certificate.empty()))
      session_.diagnostics.warning({}, "no answer rests on a proof, so none is saved");
    if (!request_.proofs.empty())
      session_.write(report_.written = request_.proofs,
                     "; Each check-sat must answer unsat.\n(set-logic ALL)\n" + queries_);
    if (request_.certificate.empty()) return;
    cert::File file{session_.settings(), read_options(request_, {}).asking};
    for (const Result& result : report_.results) {
      const auto* proof = std::get_if<Proof>(&result.answer.verdict.claim().evidence);
      if (proof == nullptr) continue;
      if (is_one_of<NoFinding>(result.question)) {
        session_.diagnostics.warning(
            {},
            fmt::format("no certificate is saved for '{}': it takes a solver to pose its findings",
                        result.name));
        continue;
      }
      std::vector<Certificate> lemmas;
      lemmas.reserve(proof->invariant.size());
      for (const std::string& text : proof->invariant)
        lemmas.push_back(infer("lemma", {}, {}, text));
      file.answers.push_back({result.name, Outcome::holds, infer("sizes", {}, std::move(lemmas))});
    }
    session_.write(report_.written = request_.certificate, certificate_text(file));
  }

  const Request& request_;
  Session& session_;
  Symmetry types_;
  Report report_;
  std::vector<Open> open_;
  std::string queries_;
};

}  // namespace

Report check_every_size(const Request& request, const Language& language, Session& session) {
  return Growth{request, language, session}.run();
}

std::shared_ptr<Report> on_instance(
    Request request, std::vector<std::string> settings, std::optional<Seconds> time, Session& outer,
    const std::function<Report(const Request&, Session&)>& command) {
  Limits limits = outer.context.limits();
  limits.time = time;
  limits.certify = false;
  const auto inner = std::make_shared<Session>(limits, [](const std::string&) {});
  if (!request.model_text)
    request.model_text =
        outer.sources.text(read_file_once(request.model, outer.sources, outer.diagnostics));
  request.saved_settings = std::move(settings);
  request.page = request.junit = "";
  try {
    const Watchdog watchdog{inner->context, nullptr, nullptr};
    const auto report = std::make_shared<Report>(command(request, *inner));
    return {report.get(), [inner, report](const Report*) {}};
  } catch (const BadInput&) {
    const auto error =
        std::ranges::find(inner->diagnostics.all(), Severity::error, &Diagnostic::severity);
    throw Obstacle{
        fmt::format("with {}, {}", join(request.saved_settings, " and "), error->message)};
  }
}

std::string ask_for_size(const System& system) {
  const Symmetry& types = *system.symmetry;
  return "give a size, as in -D " +
         join(size_settings(types, Sizes(types.scalarsets.size(), 3)), " -D ");
}

}  // namespace unplait
