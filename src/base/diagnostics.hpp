// Bad input, and warnings about input: each with a place in a source and a cause.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace unplait {

enum class Severity { error, warning, note };

struct Diagnostic {
  Severity severity;
  Span span;
  std::string message;
};

/// Ends reading. The causes are in the Diagnostics that threw it.
class BadInput : public std::exception {
public:
  [[nodiscard]] const char* what() const noexcept override { return "bad input"; }
};

class Diagnostics {
public:
  static constexpr std::size_t max_errors = 20;

  /// Records an error and lets the reader carry on, up to `max_errors`.
  void error(Span span, std::string message);
  void warning(Span span, std::string message);
  /// Adds to the error or warning before it.
  void note(Span span, std::string message);

  /// Records an error and throws BadInput.
  [[noreturn]] void fail(Span span, std::string message);
  void throw_if_errors() const;

  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

private:
  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
};

/// `file:line:column: error: cause`, then the source line with a caret under the span.
/// One that has no span starts with `subject`.
[[nodiscard]] std::string render(const Diagnostic& diagnostic, const Sources& sources,
                                 std::string_view subject = "unplait");

/// The text with each control character replaced, so that a model cannot drive the terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace unplait
