#include "pose/languages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "lang/cif/reader.hpp"
#include "lang/dve/reader.hpp"
#include "lang/lola/reader.hpp"
#include "lang/net/expression.hpp"
#include "lang/net/tina.hpp"
#include "lang/net/woflan.hpp"
#include "lang/pep/reader.hpp"
#include "lang/plait/reader.hpp"
#include "lang/spec/reader.hpp"
#include "lang/stg/reader.hpp"
#include "pose/cases.hpp"
#include "pose/fair_net.hpp"

namespace unplait {
namespace {

constexpr const char* bounded_lists_setting = "--bounded-lists";

Model read_ll_net(FileId file, const ReadOptions&, Workspace& workspace) {
  return {{.system = lower(read_pep(file, workspace.sources, workspace.diagnostics))},
          std::make_unique<NetScope>()};
}

Model read_lola_net(FileId file, const ReadOptions&, Workspace& workspace) {
  LolaNet net = read_lola(file, workspace.sources, workspace.diagnostics);
  return {std::move(net.task), scope_of_fair_net(std::move(net.fair))};
}

/// `INITIAL` is the marking with the token that a workflow net has been given since it was read.
void restate_initial(FileId file, Workspace& workspace) {
  auto& properties = workspace.task.properties;
  if (properties.empty() || !dynamic_cast<const NetScope&>(*workspace.scope).starts_case) return;
  Diagnostics repeated;
  std::vector<Property> fresh =
      read_lola_formulas(file, properties[PropertyId{0}].span.offset, workspace.sources,
                         workspace.task.system, repeated);
  for (const PropertyId id : properties.ids())
    properties[id].question = std::move(fresh.at(id.index()).question);
}

Model read_tina_net(FileId file, const ReadOptions& options, Workspace& workspace) {
  const bool untimed =
      options.untimed || std::ranges::count(options.saved_settings, untimed_setting) > 0;
  return {{.system = read_tina(file, workspace.sources, untimed, workspace.diagnostics)},
          std::make_unique<NetScope>()};
}

Model read_woflan_net(FileId file, const ReadOptions&, Workspace& workspace) {
  return {{.system = lower(read_woflan(file, workspace.sources, workspace.diagnostics))},
          std::make_unique<NetScope>()};
}

Model read_signal_graph(FileId file, const ReadOptions&, Workspace& workspace) {
  return {{.system = read_stg(file, workspace.sources, workspace.diagnostics)},
          std::make_unique<NetScope>()};
}

Model read_counters(FileId file, const ReadOptions&, Workspace& workspace) {
  return {read_spec(file, workspace.sources, workspace.diagnostics), std::make_unique<NetScope>()};
}

template <auto Read>
Model read_as_it_is(FileId file, const ReadOptions&, Workspace& workspace) {
  return Read(file, workspace.sources, workspace.diagnostics);
}

Model read_controller(FileId file, const ReadOptions& options, Workspace& workspace) {
  return (options.purpose == Purpose::synthesise ? read_cif_plant : read_cif)(
      file, workspace.sources, workspace.diagnostics);
}

Model read_with_settings(FileId file, const ReadOptions& options, Workspace& workspace) {
  const auto as_sources = [&](const std::string& name, const std::vector<std::string>& settings) {
    std::vector<FileId> files;
    files.reserve(settings.size());
    for (const std::string& setting : settings)
      files.push_back(workspace.sources.add(name, setting));
    return files;
  };
  std::vector<std::string> constants = options.saved_settings;
  const bool had_bounds = std::erase(constants, bounded_lists_setting) > 0;
  const std::vector<FileId> saved = as_sources("the report's --set", constants);
  return read_plait(file, workspace.sources, workspace.diagnostics,
                    as_sources("--set", options.settings), saved, options.has_elsewhere,
                    had_bounds || !options.liberties.is_for_saved_runs);
}

void refuse_foreign_flags(const ReadOptions& options, const Language& language,
                          Diagnostics& diagnostics) {
  if (!options.settings.empty() && !language.has_settings)
    diagnostics.fail({}, "--set changes only the constants of a .plait or Promela model");
  if (language.name != "promela") {
    if (options.max_processes) diagnostics.fail({}, "--max-processes applies only to Promela");
    if (!options.include_folders.empty()) diagnostics.fail({}, "-I applies only to Promela");
  }
  for (const std::string& folder : options.include_folders) {
    if (std::error_code error; !std::filesystem::is_directory(folder, error))
      diagnostics.fail({}, fmt::format("-I takes a folder, and '{}' is none", folder));
  }
  if (language.name != "pnml") {
    if (!options.net.empty()) diagnostics.fail({}, "--net applies only to PNML");
    if (options.untimed && language.name != "net")
      diagnostics.fail({}, "--untimed applies only to PNML and .net");
    if (!options.colours.empty()) diagnostics.fail({}, "--colours applies only to PNML");
  }
}

}  // namespace

std::vector<Query::Kind> controller_checks() {
  using enum Query::Kind;
  return {bounded_response, finite_response, nonblocking_under_control, confluence, assertions};
}

const std::vector<Language>& languages() {
  using enum Query::Kind;
  static const std::vector<Language> table{
      {"pnml",
       {".pnml", ".tapn", ".xml"},
       read_requested_pnml,
       {deadlock_free},
       false,
       false,
       implied_pnml_settings},
      {"ll_net", {".ll_net"}, read_ll_net, {deadlock_free}},
      {"lola", {".lola"}, read_lola_net, {deadlock_free}},
      {"net", {".net"}, read_tina_net, {deadlock_free}, false, false, implied_pnml_settings},
      {"tpn", {".tpn"}, read_woflan_net, {deadlock_free}},
      {"plait", {".plait"}, read_with_settings, {deadlock_free, assertions}, true, true},
      {"dve", {".dve"}, read_as_it_is<read_dve>, {deadlock_free, assertions}},
      {"spec", {".spec"}, read_counters, {}},
      {"promela",
       {".pml", ".prom", ".promela", ".spin"},
       read_requested_promela,
       {deadlock_free, assertions},
       true,
       false,
       implied_promela_settings},
      {"cif", {".cif"}, read_controller, controller_checks()},
      {"g",
       {".g"},
       read_signal_graph,
       {signal_consistency, one_safe, deadlock_free, output_persistency, input_properness, csc}},
  };
  return table;
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path{path}.extension().string());
}

const Language& input_language(const ReadOptions& options, Diagnostics& diagnostics) {
  const std::string extension = options.format.empty() ? extension_of(options.model) : "";
  std::vector<std::string> names;
  for (const Language& language : languages()) {
    names.emplace_back(language.name);
    if (std::ranges::count(language.extensions, extension) == 0 && language.name != options.format)
      continue;
    refuse_foreign_flags(options, language, diagnostics);
    return language;
  }
  diagnostics.fail({}, fmt::format("cannot tell the language of '{}'; give --format {}",
                                   options.model, join(names, "|")));
}

void read_model(const Language& language, const ReadOptions& options, Workspace& workspace) {
  Sources& sources = workspace.sources;
  const FileId file = options.model_text ? sources.add(options.model, *options.model_text)
                                         : read_file(options.model, sources, workspace.diagnostics);
  // Only XML says what its encoding is.
  if (language.name != "pnml") refuse_wide_text(file, sources, workspace.diagnostics);
  Model model = language.read(file, options, workspace);
  workspace.task = std::move(model.task);
  workspace.scope = std::move(model.scope);
  workspace.diagnostics.throw_if_errors();
  if (has_case_defaults(language)) read_as_workflow(options, workspace);
  if (language.name == "lola") restate_initial(file, workspace);
}

std::vector<std::string> settings_of(const Language& language, const ReadOptions& options) {
  std::vector<std::string> settings = options.saved_settings;
  settings.insert(settings.end(), options.settings.begin(), options.settings.end());
  if (language.implied_settings != nullptr)
    std::ranges::copy(language.implied_settings(options), std::back_inserter(settings));
  return settings;
}

std::vector<std::string> with_choices(std::vector<std::string> settings, const Scope& scope) {
  std::erase(settings, bounded_lists_setting);
  if (has_inferred_bounds(scope)) settings.emplace_back(bounded_lists_setting);
  record_colours(scope, settings);
  record_case_choices(scope, settings);
  record_promela_choices(scope, settings);
  return settings;
}

}  // namespace unplait
