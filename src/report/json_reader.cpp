#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "report/json.hpp"
#include "report/json_format.hpp"

namespace unplait {
namespace {

/// A first pass over the text, for what the library's tree does not keep: where each object starts.
/// It also refuses bad syntax and deep nesting, and takes out what a step only tells people, which
/// is most of a long run.
class Survey final : public Json::json_sax_t {
public:
  Survey(FileId file, std::string_view text, Diagnostics& diagnostics)
      : file_{file}, text_{text}, stream_{std::string{text}}, diagnostics_{diagnostics} {
    Json::sax_parse(stream_, this);
    lean_ += text_.substr(copied_);
  }

  /// The text, with those lists empty.
  [[nodiscard]] const std::string& lean() const { return lean_; }

  /// Of the nth object in that text.
  [[nodiscard]] Span span(std::size_t nth) const { return objects_[nth]; }

  bool start_object(std::size_t /*size*/) override {
    if (!skipped_depth_) objects_.push_back(here());
    return descend();
  }
  bool start_array(std::size_t /*size*/) override {
    if (!skipped_depth_ && at_commentary_) {
      skipped_depth_ = members_.size();
      lean_ += text_.substr(copied_, here().offset + 1 - copied_);
    }
    return descend();
  }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    members_.pop_back();
    at_commentary_ = false;
    if (skipped_depth_ != members_.size()) return true;
    skipped_depth_.reset();
    copied_ = here().offset;
    return true;
  }
  bool parse_error(std::size_t read, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's message starts with its own position, and may end with a token of any length.
    std::string_view cause = error.what();
    if (const auto dash = cause.find(" - "); dash != cause.npos) cause.remove_prefix(dash + 3);
    cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 120));
    diagnostics_.fail({file_, static_cast<std::uint32_t>(read - 1), 1},
                      fmt::format("the report is not JSON: {}", cause));
  }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(std::int64_t /*value*/) override { return true; }
  bool number_unsigned(std::uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }
  /// The library compares each key with all those before it.
  bool key(std::string& name) override {
    at_commentary_ = name == "statements" || name == "changes";
    if (++members_.back() <= max_members) return true;
    diagnostics_.fail(here(), fmt::format("an object has more than {} members", max_members));
  }

private:
  static constexpr std::size_t max_depth = 64;
  static constexpr std::size_t max_members = 1000;

  Span here() { return {file_, static_cast<std::uint32_t>(stream_.tellg()) - 1, 1}; }

  bool descend() {
    members_.push_back(0);
    if (members_.size() <= max_depth) return true;
    diagnostics_.fail(here(), fmt::format("the report is nested more than {} deep", max_depth));
  }

  FileId file_;
  std::string_view text_;
  std::istringstream stream_;
  Diagnostics& diagnostics_;
  std::vector<Span> objects_;
  std::vector<std::size_t> members_;  // so far, of each open object or array
  std::string lean_;
  std::size_t copied_ = 0;
  bool at_commentary_ = false;  // behind such a key
  std::optional<std::size_t> skipped_depth_;
};

class ReportReader {
public:
  ReportReader(FileId file, std::string_view text, Diagnostics& diagnostics)
      : diagnostics_{diagnostics}, root_(parse(file, text)) {}

  SavedReport report() {
    if (integer<int>(root_, "format") != format_version) {
      fail(root_, fmt::format("this version reads only reports of format {}", format_version));
    }
    if (root_.contains("models"))
      fail(root_, "this is about many models; save one entry of \"models\" as a file of its own");
    std::vector<SavedResult> all = each(root_, "results", &ReportReader::result);
    if (root_.contains("run")) {
      all.push_back({.name = "run", .evidence = trace(member(root_, "run", Json::object()))});
    }
    std::size_t scenarios = 0;
    for (SavedTrace& run : root_.contains("scenarios")
                               ? each(root_, "scenarios", &ReportReader::trace)
                               : std::vector<SavedTrace>{})
      all.push_back({.name = fmt::format("scenario-{}", ++scenarios), .evidence = std::move(run)});
    return {strings(root_, "set"), std::move(all)};
  }

private:
  Json parse(FileId file, std::string_view text) {
    const Survey survey{file, text, diagnostics_};
    Json root = Json::parse(survey.lean());
    if (!root.is_object()) diagnostics_.fail({file, 0, 1}, "a report is one JSON object");
    place_objects(root, survey);
    return root;
  }

  void place_objects(const Json& json, const Survey& survey) {
    if (!json.is_structured()) return;
    if (json.is_object()) spans_.emplace(members(json), survey.span(spans_.size()));
    for (const Json& part : json) place_objects(part, survey);
  }

  /// Identifies an object, even after the root has moved.
  static const void* members(const Json& object) { return object.get_ptr<const Json::object_t*>(); }

  [[noreturn]] void fail(const Json& object, std::string cause) {
    diagnostics_.fail(spans_.at(members(object)), std::move(cause));
  }

  const Json& member(const Json& object, const std::string& key, const Json& example) {
    const auto found = object.find(key);
    if (found == object.end() || std::string_view{found->type_name()} != example.type_name()) {
      fail(object, fmt::format("this object lacks the {} \"{}\"", example.type_name(), key));
    }
    return *found;
  }

  std::string text(const Json& object, const std::string& key) { return member(object, key, ""); }

  template <class Integer>
  Integer narrow(const Json& object, const std::string& key, const Json& number) {
    const bool fits =
        number.is_number_unsigned()
            ? std::in_range<Integer>(number.get<std::uint64_t>())
            : number.is_number_integer() && std::in_range<Integer>(number.get<Value>());
    if (!fits) fail(object, fmt::format("\"{}\" needs a whole number in its range", key));
    return number.get<Integer>();
  }

  template <class Integer>
  Integer integer(const Json& object, const std::string& key) {
    return narrow<Integer>(object, key, member(object, key, 0));
  }

  template <class Integer = std::uint32_t>
  std::vector<Integer> integers(const Json& object, const std::string& key) {
    std::vector<Integer> all;
    for (const Json& number : member(object, key, Json::array())) {
      all.push_back(narrow<Integer>(object, key, number));
    }
    return all;
  }

  /// None if the member is absent.
  std::vector<std::string> strings(const Json& object, const std::string& key) {
    std::vector<std::string> all;
    if (!object.contains(key)) return all;
    for (const Json& item : member(object, key, Json::array())) {
      if (!item.is_string()) fail(object, fmt::format("\"{}\" must hold only strings", key));
      all.push_back(item);
    }
    return all;
  }

  template <class Item>
  std::vector<Item> each(const Json& object, const std::string& key,
                         Item (ReportReader::*read)(const Json&)) {
    std::vector<Item> all;
    for (const Json& item : member(object, key, Json::array())) {
      if (!item.is_object()) fail(object, fmt::format("\"{}\" must hold only objects", key));
      all.push_back((this->*read)(item));
    }
    return all;
  }

  SavedName action(const Json& json) {
    return {text(json, "action"), integer<std::size_t>(json, "index")};
  }

  std::pair<Value, Value> exception(const Json& json) {
    return {integer<Value>(json, "at"), integer<Value>(json, "value")};
  }

  std::pair<SavedName, Function> choice(const Json& json) {
    SavedName name{text(json, "variable"), integer<std::size_t>(json, "index")};
    Function value{integer<Value>(json, "value")};
    if (json.contains("except")) {
      for (const auto& [at, other] : each(json, "except", &ReportReader::exception))
        value.set(at, other);
    }
    return {std::move(name), std::move(value)};
  }

  SavedStep step(const Json& json) {
    SavedStep saved{action(json), integers(json, "edges")};
    if (json.contains("arguments")) saved.arguments = integers<Value>(json, "arguments");
    return saved;
  }

  SavedTrace trace(const Json& json) {
    SavedTrace saved{each(json, "initial", &ReportReader::choice),
                     each(json, "steps", &ReportReader::step)};
    if (json.contains("rounds")) saved.rounds = integers(json, "rounds");
    return saved;
  }

  SavedLasso lasso(const Json& json) {
    return {trace(json), each(json, "loop", &ReportReader::step)};
  }

  std::vector<std::string> sensor(const Json& json) { return strings(json, "alarms"); }

  SavedEvidence evidence(const Json& json) {
    const std::string kind = text(json, "kind");
    if (kind == "trace") return trace(json);
    if (kind == "lasso") return lasso(json);
    if (kind == "twins") {
      return SavedTwins{lasso(member(json, "faulty", Json::object())),
                        lasso(member(json, "sound", Json::object()))};
    }
    if (kind == "divergence") {
      return SavedDivergence{trace(json), each(json, "left", &ReportReader::step),
                             each(json, "right", &ReportReader::step)};
    }
    if (kind == "cover") return SavedCover{each(json, "traces", &ReportReader::trace)};
    if (kind == "findings") return {};
    if (kind == "proof") {
      return Proof{strings(json, "invariant"),
                   json.contains("depth") ? integer<std::uint32_t>(json, "depth") : 0,
                   json.contains("state-equation"),
                   {},
                   json.contains("every-size")};
    }
    if (kind != "exhausted") fail(json, fmt::format("unknown kind of evidence '{}'", kind));
    if (!json.contains("dead")) return SavedSearch{};
    return SavedSearch{each(json, "dead", &ReportReader::action)};
  }

  ResponseSettings response_settings(const Json& json) {
    ResponseSettings settings;
    if (json.contains("unit")) {
      const auto* unit = std::ranges::find(response_units, text(json, "unit"));
      if (unit == response_units.end()) fail(json, R"("unit" is "transitions" or "iterations")");
      settings.unit = static_cast<ResponseUnit>(unit - response_units.begin());
    }
    settings.compared = strings(json, "compare");
    return settings;
  }

  Figures figures(const Json& json) {
    Figures all;
    for (const auto& entry : json.items()) all.push_back({entry.key(), text(json, entry.key())});
    return all;
  }

  Query query(const Json& json) {
    const std::string kind = text(json, "kind");
    const auto* form = std::ranges::find(query_forms, kind, &QueryForm::name);
    if (form == query_forms.end()) fail(json, fmt::format("unknown kind of question '{}'", kind));
    if (form->kind == Query::Kind::supervisor)
      fail(json, "a report of 'synthesise' cannot be replayed; check the model that it wrote");
    Query asked{.kind = form->kind,
                .responses = response_settings(json),
                .ignore_events = json.contains("ignore-events")};
    if (!form->text_key.empty()) asked.text = text(json, std::string{form->text_key});
    if (form->names_file()) asked.file = text(json, "file");
    asked.alarms.observed = strings(json, "observe");
    if (json.contains("seen")) asked.alarms.seen = each(json, "seen", &ReportReader::sensor);
    if (json.contains("length")) asked.alarms.length = integer<std::size_t>(json, "length");
    if (!json.contains("fairness")) return asked;
    if (text(json, "fairness") != "weak") fail(json, R"("fairness" can only be "weak")");
    asked.fairness = Fairness::weak;
    return asked;
  }

  SavedResult finding(const Json& json) {
    SavedResult saved{.name = text(json, "name"), .span = spans_.at(members(json))};
    const std::string status = text(json, "status");
    if (status != "reachable" && status != "unreachable") return saved;
    saved.outcome = status == "reachable" ? Outcome::violated : Outcome::holds;
    saved.evidence = evidence(member(json, "evidence", Json::object()));
    if (json.contains("step")) saved.step = step(member(json, "step", Json::object()));
    return saved;
  }

  SavedResult result(const Json& json) {
    SavedResult saved{.name = text(json, "name"), .span = spans_.at(members(json))};
    const std::string verdict = text(json, "verdict");
    saved.settings = strings(json, "set");
    if (json.contains("findings")) saved.findings = each(json, "findings", &ReportReader::finding);
    // Even without a verdict, its conditions may be what another result shows to fail.
    if (json.contains("findings") || json.contains("question"))
      saved.query = query(member(json, "question", Json::object()));
    if (verdict == name_of(Outcome::unknown)) return saved;
    saved.outcome = verdict == name_of(Outcome::holds) ? Outcome::holds : Outcome::violated;
    if (verdict != name_of(saved.outcome)) fail(json, fmt::format("unknown verdict '{}'", verdict));
    saved.query = query(member(json, "question", Json::object()));
    saved.evidence = evidence(member(json, "evidence", Json::object()));
    if (json.contains("figures")) saved.figures = figures(member(json, "figures", Json::object()));
    if (json.contains("all"))
      saved.all = each(member(json, "all", Json::object()), "traces", &ReportReader::trace);
    return saved;
  }

  Diagnostics& diagnostics_;
  std::map<const void*, Span> spans_;
  Json root_;
};

}  // namespace

SavedReport read_report(FileId file, const Sources& sources, Diagnostics& diagnostics) {
  return ReportReader{file, sources.text(file), diagnostics}.report();
}

}  // namespace unplait
