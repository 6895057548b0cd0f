#include "base/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace unplait {
namespace {

// Some tools write a whole model on one line.
constexpr std::size_t excerpt_reach = 60;

std::string_view name_of(Severity severity) {
  switch (severity) {
    case Severity::error: return "error";
    case Severity::warning: return "warning";
    case Severity::note: return "note";
  }
  return {};
}

std::string excerpt(const Position& position, std::size_t length) {
  std::string before = printable(position.before);
  if (before.size() > excerpt_reach) before = "..." + before.substr(before.size() - excerpt_reach);
  const std::string_view shown = position.after.substr(0, excerpt_reach);
  const std::size_t width = std::max<std::size_t>(count_characters(shown.substr(0, length)), 1);
  return fmt::format("{:>5} | {}{}{}\n      | {}^{}\n", position.line, before, printable(shown),
                     shown.size() < position.after.size() ? "..." : "",
                     std::string(count_characters(before), ' '), std::string(width - 1, '~'));
}

}  // namespace

void Diagnostics::error(Span span, std::string message) {
  all_.push_back({Severity::error, span, std::move(message)});
  if (++errors_ >= max_errors) throw BadInput{};
}

void Diagnostics::warning(Span span, std::string message) {
  all_.push_back({Severity::warning, span, std::move(message)});
}

void Diagnostics::note(Span span, std::string message) {
  all_.push_back({Severity::note, span, std::move(message)});
}

void Diagnostics::fail(Span span, std::string message) {
  error(span, std::move(message));
  throw BadInput{};
}

void Diagnostics::throw_if_errors() const {
  if (errors_ > 0) throw BadInput{};
}

std::string render(const Diagnostic& diagnostic, const Sources& sources, std::string_view subject) {
  const std::string cause =
      fmt::format("{}: {}\n", name_of(diagnostic.severity), printable(diagnostic.message));
  if (!diagnostic.span.known()) return printable(subject) + ": " + cause;
  const Position position = sources.locate(diagnostic.span);
  return fmt::format("{}:{}:{}: {}{}", printable(position.file), position.line, position.column,
                     cause, excerpt(position, diagnostic.span.length));
}

std::string printable(std::string_view text) {
  std::string result{text};
  for (char& byte : result) {
    if (byte == '\t' || byte == '\n' || byte == '\r') byte = ' ';
    if (static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F) byte = '?';
  }
  // U+0080 to U+009F are controls too.
  for (std::size_t at = 0; at + 1 < result.size(); ++at) {
    if (result[at] == '\xC2' && (result[at + 1] & 0xE0) == 0x80) result.replace(at, 2, "?");
  }
  return result;
}

}  // namespace unplait
