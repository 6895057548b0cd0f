#include "check/checker.hpp"
#include "command/commands.hpp"
#include "command/drawing.hpp"
#include "command/output_file.hpp"
#include "engine/unfold/unfold_engine.hpp"
#include "lang/pep/writer.hpp"
#include "lang/pnml/writer.hpp"
#include "lang/prefix/writers.hpp"
#include "pose/questions.hpp"

namespace unplait {
namespace {

std::vector<OutputFormat<OccurrenceNet>> prefix_formats(const Context& context) {
  using Prefix = const OccurrenceNet&;
  return {{".dot", write_prefix_dot},
          {".svg", [&](Prefix prefix) { return draw_svg(write_prefix_dot(prefix), context); }},
          {".pnml", [](Prefix prefix) { return write_pnml(as_net(prefix)); }},
          {".ll_net", [](Prefix prefix) { return write_pep(as_net(prefix)); }},
          {".cuf", write_cuf},
          {".mci", write_mci}};
}

Report not_one_safe(Trace second_token, const std::optional<std::string>& why,
                    const Session& session) {
  const Query query{Query::Kind::one_safe};
  const Checker checker{session.task.system};
  Claim claim = Claim::violated(std::move(second_token));
  if (why) claim.remarks.push_back("its tokens cannot be counted either: " + *why);
  Answer answer{checker.check(OneSafe{}, std::move(claim)), std::string{UnfoldEngine{}.name()}};
  return {.system = &session.task.system,
          .sources = &session.sources,
          .results = {{result_name(query), query, OneSafe{}, std::move(answer)}}};
}

}  // namespace

Report run_unfold(const Request& request, Session& session) {
  std::optional<Output<OccurrenceNet>> output;
  if (!request.output.empty())
    output.emplace(request.output, prefix_formats(session.context), session);
  load(request, session);
  const std::string extension{extension_of(request.output)};
  const bool is_drawn = !request.page.empty() || extension == ".dot" || extension == ".svg";
  const Keep keep = is_drawn ? Keep::drawing : output ? Keep::prefix : Keep::figures;
  Unfolding unfolding = unfold(session.task, request.options.unfold, keep, session.context);
  if (unfolding.second_token)
    return not_one_safe(std::move(*unfolding.second_token), unfolding.truncation, session);

  Report report{.figures = std::move(unfolding.figures), .unfinished = unfolding.truncation};
  if (unfolding.truncation) {
    for (Figure& figure : report.figures) figure.name.insert(0, "truncated-");
  }
  if (unfolding.prefix)
    report.prefix = std::make_shared<OccurrenceNet>(std::move(*unfolding.prefix));
  if (!output) return report;
  session.set_fallback([figures = report.figures](const std::string& reason) {
    return Report{.figures = figures, .unfinished = "no file was written: " + reason};
  });
  output->save(*report.prefix);
  report.written = request.output;
  return report;
}

}  // namespace unplait
