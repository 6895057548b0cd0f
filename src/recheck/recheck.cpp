#include "recheck/recheck.hpp"

#include <filesystem>

#include "base/files.hpp"
#include "certificate/reading.hpp"
#include "certificate/verify.hpp"
#include "lang/net/coloured_scope.hpp"
#include "pose/fair_net.hpp"
#include "pose/occurrences.hpp"
#include "pose/premises.hpp"
#include "pose/questions.hpp"
#include "question/traits.hpp"
#include "recheck/sizes.hpp"

namespace unplait {
namespace {

using cert::Rejected;

/// The numbers give each variable that has no initial value. A function is its usual value, and
/// then a list of exceptions.
void verify_start(const System& system, const Inference& start) {
  cert::require(start.rule == "start", "the rule shows no initial state");
  cert::Reading reading{start};
  State state;
  for (const Variable& variable : system.variables) {
    Function values{variable.initial ? *variable.initial : reading.number()};
    const bool is_listed = variable.is_function && !variable.initial;
    for (std::size_t left = is_listed ? reading.length() : 0; left > 0; --left) {
      const Value argument = reading.number();
      values.set(argument, reading.number());
    }
    state.add(is_listed ? system.expressions.functions().number_of(values) : values.otherwise);
  }
  reading.finish();
  cert::require(is_initial(system, state), "the state is not initial");
}

void verify_witness(cert::Subject& subject, const Occurrence& occurrence, const Reachable& asked,
                    const Inference& run) {
  cert::require(run.rule == "run", "the rule shows no run");
  cert::Reading reading{run};
  const State end = reading.run(subject);
  reading.finish();
  cert::require(satisfies(subject.system.expressions, asked.condition, end) &&
                    occurrence.is_possible_in(end, subject.system),
                "the run ends where it cannot occur");
}

void verify_lemmas(const cert::Entry& answer, const Query& query,
                   const Table<PropertyId, Query>& all, ReadOptions options, Workspace& workspace,
                   cert::Means& means) {
  cert::require(answer.certificate->rule == "sizes" && answer.outcome == Outcome::holds &&
                    answer.figures.empty() && answer.dead_actions.empty(),
                "the rule does not show this for every size");
  std::vector<std::string> lemmas;
  std::ranges::transform(answer.certificate->parts, std::back_inserter(lemmas), &Inference::text);
  if (!options.model_text)
    options.model_text = workspace.sources.text(
        read_file_once(options.model, workspace.sources, workspace.diagnostics));
  verify_for_every_size({options, *workspace.task.system.symmetry, query, {all.begin(), all.end()}},
                        lemmas, means);
}

class Rechecker {
public:
  Rechecker(const cert::File& file, const Occurrences& occurrences, Workspace& workspace,
            cert::Means& means)
      : file_{file},
        occurrences_{occurrences},
        task_{workspace.task},
        scope_{*workspace.scope},
        coloured_{as_coloured(workspace.scope.get())},
        premises_{pose_premises(workspace.task)},
        subject_{task_.system, means} {}

  void verify(PropertyId id, Query::Kind kind, const cert::Entry& answer) {
    const Question& question = task_.properties[id].question;
    cert::require(coloured_ == nullptr || coloured_->colouring().treatment != Colours::sample,
                  "a sample of the bindings is not the coloured net");
    cert::require(!premises_.has_no_start, no_start);
    if (task_.system.surplus && traits_of(question).lasting != answer.outcome)
      throw Rejected{*task_.system.surplus};
    if (const auto why = why_not_fair(question, answer.outcome, {}, scope_, task_.system))
      throw Rejected{*why};
    cert::require(answer.figures.empty() || (answer.outcome == Outcome::holds &&
                                             is_one_of<UpperBound, BoundedResponse>(question)),
                  "this answer has no figures");
    cert::require(answer.dead_actions.empty() || is_one_of<QuasiLive, Live>(question),
                  "this answer names no actions");
    show(id, answer);
    for (const PropertyId premise : premises_.needed_by(question, answer.outcome)) assume(premise);
    const Occurrence* subject = occurrences_.needed_by(kind, question);
    if (subject != nullptr && answer.outcome == Outcome::holds) assume(subject->property, subject);
  }

private:
  void show(PropertyId id, const cert::Entry& entry) {
    const bool is_bare = entry.figures.empty() && entry.dead_actions.empty();
    if (is_bare && shown_.contains({id, entry.outcome})) return;
    cert::Statement statement{task_.properties[id].question, entry.outcome, entry.figures};
    const auto& actions = task_.system.actions;
    for (const auto& [index, name] : entry.dead_actions) {
      cert::require(index >= 0 && index < std::ssize(actions) &&
                        actions[statement.dead_actions.emplace_back(index)].name == name,
                    "the model has no such dead action");
    }
    cert::verify(subject_, statement, entry.certificate);
    shown_.emplace(id, entry.outcome);
  }

  void assume(PropertyId premise, const Occurrence* occurrence = nullptr) try {
    const auto entry_for = [&](PropertyId id) {
      return std::ranges::find(file_.premises, task_.properties[id].name, &cert::Entry::name);
    };
    if (premise == premises_.errors && entry_for(premise) == file_.premises.end())
      premise = premises_.assertions.value_or(premise);
    const auto entry = entry_for(premise);
    cert::require(entry != file_.premises.end() && entry->outcome == Outcome::holds,
                  "the file has no certificate for it");
    if (premise == premises_.start) return verify_start(task_.system, *entry->certificate);
    if (occurrence != nullptr) {
      const auto& asked = std::get<Reachable>(task_.properties[premise].question);
      return verify_witness(subject_, *occurrence, asked, *entry->certificate);
    }
    show(premise, *entry);
  } catch (const Rejected& flaw) {
    throw Rejected{"the premise '" + task_.properties[premise].name + "': " + flaw.what()};
  }

  const cert::File& file_;
  const Occurrences& occurrences_;
  const Task& task_;
  const Scope& scope_;
  const ColouredScope* coloured_;
  PosedPremises premises_;
  cert::Subject subject_;
  std::set<std::pair<PropertyId, Outcome>> shown_;
};

}  // namespace

ReadOptions options_for(const cert::File& file, const std::vector<std::string>& settings,
                        ReadOptions options) {
  std::ranges::remove_copy_if(settings, std::back_inserter(options.saved_settings),
                              is_derived_setting);
  options.purpose = Purpose::check;
  options.liberties = {};
  options.asking = file.asking;
  for (Query& query : options.asking.queries) {
    if (!query.file.empty())
      query.file = std::filesystem::path{options.model}.parent_path() / query.file;
  }
  return options;
}

std::vector<Rechecked> recheck(const cert::File& file, const ReadOptions& options,
                               Workspace& workspace, cert::Means& means) {
  using enum Rechecked::Status;
  const Language& language = input_language(options, workspace.diagnostics);
  read_model(language, options, workspace);
  const Table<PropertyId, Query> queries = pose(options, language, workspace);
  Table<PropertyId, Property> asked = workspace.task.properties;
  number_repeats(asked);
  std::map<std::string, PropertyId> ids;
  for (const PropertyId id : asked.ids()) ids.emplace(asked[id].name, id);

  Occurrences occurrences;
  for (const PropertyId id : asked.ids())
    occurrences.pose_for(queries[id].kind, asked[id].question, workspace.task);
  Rechecker rechecker{file, occurrences, workspace, means};
  std::vector<Rechecked> all;
  for (const cert::Entry& answer : file.answers) {
    Rechecked& one = all.emplace_back(Rechecked{answer.name, {}, {}, stands, answer});
    try {
      const auto id = ids.extract(answer.name);
      cert::require(!id.empty(), "the model is asked no such question");
      one.query = queries[id.mapped()];
      one.span = asked[id.mapped()].span;
      if (lacks_sizes(workspace.task.system)) {
        verify_lemmas(answer, *one.query, queries, options, workspace, means);
      } else {
        rechecker.verify(id.mapped(), one.query->kind, answer);
      }
    } catch (const Rejected& flaw) {
      one.status = fails;
      one.reason = flaw.what();
    } catch (const Unfinished& obstacle) {
      one.status = undecided;
      one.reason = obstacle.what();
    }
  }
  for (const PropertyId id : asked.ids()) {
    if (ids.contains(asked[id].name)) all.push_back({asked[id].name, queries[id], asked[id].span});
  }
  return all;
}

}  // namespace unplait
