#include "flags/help.hpp"

#include <fmt/core.h>

#include <CLI/Formatter.hpp>

#include "base/assert.hpp"
#include "pose/languages.hpp"

namespace unplait {
namespace {

constexpr std::size_t help_width = 100;

/// The titles that `Flags::begin` may be given, in the order in which they are shown.
constexpr std::array help_titles{"Circuits",
                                 "Controllers",
                                 "Requirements",
                                 "Nets",
                                 "Workflow nets",
                                 "Questions",
                                 "Visible atoms",
                                 "Options",
                                 "Further questions",
                                 "Reading the model",
                                 "Output",
                                 "Limits",
                                 "Method",
                                 "Explicit search",
                                 "Unfolding",
                                 "Decision diagrams",
                                 "Deduction"};

/// The languages for which a title or a flag is explained. What has no row is for all.
constexpr auto help_languages = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Workflow nets", "pnml ll_net lola net tpn"},
    {"Circuits", "g"},
    {"Controllers", "cif plait"},
    {"Requirements", "plait"},
    {"Nets", "pnml ll_net lola net tpn spec g"},
    {"--assertions", "plait promela dve cif"},
    {"--property", "plait promela dve cif spec lola pnml"},
    {"--output", "cif"},
    {"--set", "plait promela"},
    {"--include", "promela"},
    {"--max-processes", "promela"},
    {"--printed", "promela"},
    {"--net", "pnml"},
    {"--colours", "pnml"},
    {"--untimed", "pnml net"},
    {"--contest", "pnml"},
    {"Further questions", ""},
    {"Method", ""},
    {"Explicit search", ""},
    {"Unfolding", ""},
    {"Decision diagrams", ""},
    {"Deduction", ""},
});

bool is_explained_for(std::string_view subject, const Language* language) {
  const auto* row =
      std::ranges::find_if(help_languages, [&](const auto& one) { return one.first == subject; });
  if (row == help_languages.end()) return true;
  return language != nullptr &&
         fmt::format(" {} ", row->second).find(fmt::format(" {} ", language->name)) !=
             std::string::npos;
}

const Language* named_language(const CLI::App& app) try {
  const auto given = [&](const char* name) {
    const CLI::results_t& texts = app.get_option(name)->results();
    return texts.empty() ? "" : texts.back();
  };
  Diagnostics ignored;
  return &input_language({.model = given("MODEL"), .format = given("--format")}, ignored);
} catch (const BadInput&) {
  return nullptr;
}

std::string wrapped(std::string line, const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    if (line.size() + word.size() >= help_width) text += std::exchange(line, "   ") + '\n';
    line += ' ' + word;
  }
  return text + line + '\n';
}

std::string usual_checks_of(const Language* language) {
  if (language == nullptr)
    return "With no question: the model's declared properties, and the usual checks of its "
           "language.\n";
  std::vector<std::string> flags;
  flags.reserve(language->usual_checks.size());
  for (const Query::Kind kind : language->usual_checks)
    flags.push_back(fmt::format("--{}", form_of(kind).name));
  std::string text = wrapped(fmt::format("With no question: the model's declared properties{}",
                                         flags.empty() ? "" : ", and"),
                             flags);
  if (is_explained_for("Workflow nets", language)) text += "A workflow net also gets --sound.\n";
  if (language->has_requirements)
    text +=
        "A model with controllable actions gets the checks of a controller. One with events or\n"
        "unbounded data also gets --consistency, --completeness and --safety.\n";
  return text;
}

/// A refusal says which flags exclude each other, when that matters.
class HelpFormatter : public CLI::Formatter {
public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string text = Formatter::make_option_opts(option);
    return text.substr(0, text.find(" Excludes:"));
  }
};

}  // namespace

std::string help_of(const CLI::App& app, bool explains_all) {
  const HelpFormatter formatter;
  const bool is_check = app.get_option_no_throw("MORE") != nullptr;
  const Language* language = is_check ? named_language(app) : nullptr;
  const auto is_explained = [&](const CLI::Option* option) {
    return explains_all || !is_check ||
           (is_explained_for(option->get_group(), language) &&
            is_explained_for(option->get_name(), language));
  };
  std::string text = formatter.make_description(&app) + formatter.make_usage(&app, app.get_name()) +
                     formatter.make_positionals(&app);
  for ([[maybe_unused]] const std::string& title : app.get_groups())
    UNPLAIT_ASSERT(title.empty() || std::ranges::count(help_titles, title) > 0);
  std::string named;
  for (const std::string title : help_titles) {
    std::vector<const CLI::Option*> explained;
    std::vector<std::string> others;
    for (const CLI::Option* option : app.get_options()) {
      if (option->get_group() != title || !option->nonpositional()) continue;
      if (is_explained(option)) {
        explained.push_back(option);
      } else {
        others.push_back(option->get_name());
      }
    }
    if (!explained.empty()) text += formatter.make_group(title, false, explained);
    if (!others.empty()) named += wrapped("  " + title + ':', others);
  }
  if (!named.empty())
    text += fmt::format("\nMore flags{}\n{}",
                        language == nullptr
                            ? "; 'check MODEL --help' explains those of the model's language:"
                            : "; --help-all explains them:",
                        named);
  if (is_check) text += '\n' + usual_checks_of(language);
  return text + '\n' + formatter.make_footer(&app);
}

}  // namespace unplait
