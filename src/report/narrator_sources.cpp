// How the narrator cites and quotes the text of a model.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "report/narrator.hpp"

namespace unplait {
namespace {

std::string file_and_line(const Position& position) {
  return fmt::format("{}:{}", position.file.substr(position.file.rfind('/') + 1), position.line);
}

}  // namespace

std::string Narrator::cite(const std::vector<Span>& spans) const {
  std::vector<std::pair<FileId, std::size_t>> cited;
  std::vector<std::string> places;
  for (const Span span : spans) {
    if (!span.known()) continue;
    const Position position = sources_.locate(span);
    const std::pair<FileId, std::size_t> line{span.file, position.line};
    if (std::ranges::count(cited, line) > 0) continue;
    const bool same_file = !cited.empty() && cited.back().first == span.file;
    places.push_back(same_file ? std::to_string(position.line) : file_and_line(position));
    cited.push_back(line);
  }
  return places.empty() ? "" : " (" + join(places, ", ") + ")";
}

std::string Narrator::route(Span span, std::optional<CallId> call) const {
  std::string text = file_and_line(sources_.locate(span));
  for (const InlineCall* around : Storyteller{system_}.calls_around(call)) {
    const Position position = sources_.locate(around->span);
    text += std::exchange(span, around->span).file == around->span.file
                ? fmt::format(" via line {}", position.line)
                : " via " + file_and_line(position);
  }
  return text;
}

std::string Narrator::cite(Span span, std::optional<CallId> call) const {
  return span.known() ? " (" + route(span, call) + ')' : "";
}

std::string Narrator::cited(ActionId id) const {
  const Action& action = system_.actions[id];
  return display_name(action) + cite({action.span});
}

std::string Narrator::excerpt(Span span) const {
  constexpr std::size_t longest = 100;
  std::string text;
  for (const char byte : trimmed(sources_.text(span.file).substr(span.offset, span.length))) {
    if (text.size() >= longest && (byte & 0xC0) != 0x80) return text + " ...";
    const bool is_blank = byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
    if (!is_blank || !text.ends_with(' ')) text += is_blank ? ' ' : byte;
  }
  return text;
}

std::vector<Span> Narrator::spans(const Step& step) const {
  const Action& action = system_.actions[step.action];
  std::vector<Span> edges;
  for (std::size_t party = 0; party < step.edges.size(); ++party) {
    const Span span = action.participants[party].edges[step.edges[party]].span;
    if (span.known()) edges.push_back(span);
  }
  if (edges.empty()) edges.push_back(action.span);
  return edges;
}

}  // namespace unplait
