#include "command/certificate_file.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "lang/net/coloured_scope.hpp"
#include "pose/questions.hpp"

namespace unplait {
namespace {

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain = byte >= ' ' && byte <= '~' && letter != '"' && letter != '\\';
    result += is_plain ? std::string{letter} : fmt::format("\\{:02x}", byte);
  }
  return result + '"';
}

std::string asking_text(const Asking& asking) {
  std::string text;
  for (const Query& query : asking.queries) {
    const QueryForm& form = form_of(query.kind);
    text += fmt::format("ask {}", form.name);
    if (!form.argument.empty())
      text += ' ' + in_quotes(form.names_file() ? query.file : query.text);
    text += '\n';
  }
  if (asking.fairness == Fairness::weak) text += "weak-fairness\n";
  for (const std::string& name : asking.responses.compared)
    text += "compare " + in_quotes(name) + '\n';
  for (const std::string& pattern : asking.observed) text += "observe " + in_quotes(pattern) + '\n';
  if (asking.responses.unit == ResponseUnit::iterations) text += "response-in-iterations\n";
  return text;
}

Certificate start_certificate(const System& system, const State& state) {
  std::vector<Value> numbers;
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].initial) continue;
    if (!system.variables[id].is_function) {
      numbers.push_back(state[id]);
      continue;
    }
    const Function& function = *system.expressions.functions().find(state[id]);
    numbers.insert(numbers.end(), {function.otherwise, std::ssize(function.exceptions)});
    for (const auto& [argument, value] : function.exceptions)
      numbers.insert(numbers.end(), {argument, value});
  }
  return infer("start", std::move(numbers));
}

/// Without a certificate if the board has none.
cert::Entry premise_entry(PropertyId id, Tally& tally, const Task& task) {
  const PosedPremises& posed = tally.premises().posed();
  const Verdict verdict = tally.board().answer(id, "open").verdict;
  cert::Entry entry{task.properties[id].name};
  if (verdict.outcome() == Outcome::holds) {
    entry.certificate =
        id == posed.start
            ? start_certificate(task.system, std::get<Trace>(verdict.claim().evidence).initial)
            : verdict.claim().certificate;
  }
  if (id != posed.errors || !posed.assertions) return entry;
  // The file has their certificate anyway.
  cert::Entry wider = premise_entry(*posed.assertions, tally, task);
  return wider.certificate ? wider : entry;
}

/// Without a certificate if no run was found that the checker can take.
cert::Entry occurrence_entry(PropertyId id, Tally& tally, const Task& task) {
  const Verdict verdict = tally.board().answer(id, "open").verdict;
  const auto* run = std::get_if<Trace>(&verdict.claim().evidence);
  cert::Entry entry{task.properties[id].name};
  if (run == nullptr || why_solver_needed(task.system)) return entry;
  std::vector<Value> numbers;
  write_run(task.system, run->initial, run->steps, numbers);
  entry.certificate = infer("run", std::move(numbers));
  return entry;
}

bool is_too_deep(const Certificate& certificate) {
  std::unordered_map<Certificate, std::size_t> depths;
  for (const Certificate& inference : inferences_in({&certificate, 1})) {
    std::size_t below = 0;
    for (const Certificate& part : inference->parts) below = std::max(below, depths.at(part));
    if (below == cert::deepest_parts) return true;
    depths.emplace(inference, below + 1);
  }
  return false;
}

/// Null if the file can take it.
const char* why_not_saved(const Result& result, const std::vector<cert::Entry>& premises,
                          const Scope& scope) {
  if (is_one_of<NoFinding>(result.question)) return "it takes a solver to pose its findings";
  const ColouredScope* coloured = as_coloured(&scope);
  if (coloured != nullptr && coloured->colouring().treatment == Colours::sample)
    return "it is about a sample of the coloured net";
  const Certificate& own = result.answer.verdict.claim().certificate;
  if (!own) return "none is about the model as it was read";
  if (std::ranges::count(premises, nullptr, &cert::Entry::certificate) > 0)
    return "one of its premises has none";
  if (is_too_deep(own) || std::ranges::any_of(premises, is_too_deep, &cert::Entry::certificate))
    return "its parts are nested too deeply for the file";
  return nullptr;
}

cert::Entry answer_entry(const Result& result, const System& system) {
  const Claim& claim = result.answer.verdict.claim();
  cert::Entry entry{result.name, claim.outcome, claim.certificate};
  if (claim.outcome == Outcome::holds && is_one_of<UpperBound, BoundedResponse>(result.question))
    entry.figures = claim.figures;
  const auto* search = std::get_if<Exhausted>(&claim.evidence);
  if (search == nullptr) return entry;
  for (const ActionId id : search->dead_actions) {
    if (2 * entry.dead_actions.size() < cert::most_other_lines)
      entry.dead_actions.emplace_back(id.index(), system.actions[id].name);
  }
  return entry;
}

}  // namespace

std::string certificate_text(const cert::File& file) {
  std::string text = fmt::format("{} 1\n", cert::file_mark);
  for (const std::string& setting : file.settings) text += "setting " + in_quotes(setting) + '\n';
  text += asking_text(file.asking);

  std::vector<Certificate> roots;
  for (const auto* entries : {&file.premises, &file.answers})
    std::ranges::transform(*entries, std::back_inserter(roots), &cert::Entry::certificate);
  std::unordered_map<Certificate, std::size_t> labels;
  std::unordered_map<std::string, std::size_t> lines;
  for (const Certificate& inference : inferences_in(roots)) {
    std::string line = inference->rule;
    for (const Certificate& part : inference->parts) line += fmt::format(" #{}", labels.at(part));
    if (!inference->numbers.empty()) line += fmt::format(" {}", fmt::join(inference->numbers, " "));
    if (!inference->text.empty()) line += ' ' + in_quotes(inference->text);
    const auto [known, fresh] = lines.try_emplace(std::move(line), lines.size());
    if (fresh) text += fmt::format("#{} {}\n", known->second, known->first);
    labels.emplace(inference, known->second);
  }

  const auto add = [&](const char* kind, const cert::Entry& entry) {
    text += fmt::format("{} {} {} #{}\n", kind, in_quotes(entry.name), name_of(entry.outcome),
                        labels.at(entry.certificate));
    for (const auto& [name, value] : entry.figures)
      text += fmt::format("figure {} {}\n", in_quotes(name), in_quotes(value));
    for (const auto& [index, name] : entry.dead_actions)
      text += fmt::format("dead {} {}\n", index, in_quotes(name));
  };
  for (const cert::Entry& premise : file.premises) add("premise", premise);
  for (const cert::Entry& answer : file.answers) add("answer", answer);
  return text + "end\n";
}

cert::File certificates_of(const Report& report, const ReadOptions& options, Tally& tally,
                           Session& session) {
  cert::File file{session.settings(), options.asking};
  std::erase_if(file.settings, is_derived_setting);
  for (Query& query : file.asking.queries) query.file = seen_from_model(query.file, options.model);
  for (const Result& result : report.results) {
    const Verdict& verdict = result.answer.verdict;
    if (verdict.assurance() != Assurance::certified) continue;
    std::vector<cert::Entry> premises;
    for (const PropertyId id :
         tally.premises().posed().needed_by(result.question, verdict.outcome()))
      premises.push_back(premise_entry(id, tally, session.task));
    const Occurrence* subject = tally.premises().occurrence_for(result);
    if (subject != nullptr && verdict.outcome() == Outcome::holds)
      premises.push_back(occurrence_entry(subject->property, tally, session.task));
    if (const char* why = why_not_saved(result, premises, *session.scope)) {
      session.diagnostics.warning(
          {}, fmt::format("no certificate is saved for '{}': {}", result.name, why));
      continue;
    }
    file.answers.push_back(answer_entry(result, session.task.system));
    for (cert::Entry& premise : premises) {
      if (std::ranges::count(file.premises, premise.name, &cert::Entry::name) == 0)
        file.premises.push_back(std::move(premise));
    }
  }
  if (file.answers.empty())
    session.diagnostics.warning(
        {}, "the file of certificates has no answer; 'unplait replay' checks those that have runs");
  return file;
}

}  // namespace unplait
