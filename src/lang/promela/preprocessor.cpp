#include "lang/promela/preprocessor.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "lang/promela/arithmetic.hpp"
#include "lang/promela/grammar.hpp"

namespace unplait::promela {
namespace {

constexpr std::size_t max_includes = 10'000;

class Preprocessor {
public:
  Preprocessor(Macros& macros, Sources& sources, Diagnostics& diagnostics)
      : macros_{macros}, sources_{sources}, diagnostics_{diagnostics} {}

  /// `NAME` or `NAME=VALUE`, from the command line.
  void predefine(FileId definition) {
    Words line = words_of(definition, sources_, diagnostics_);
    const auto sign = std::ranges::find(line, "=", &Word::text);
    if (sign == line.end()) {
      line.push_back({{Token::Kind::number, {definition}, "1"}});
    } else if (const auto value = line.erase(sign); value != line.end()) {
      value->spaced = true;
    }
    macros_.define(line, {definition}, diagnostics_);
    given_.insert(line[0].text);
    unmentioned_.emplace(line[0].text, line[0].span);
  }

  void warn_of_idle_definitions() {
    for (const auto& [name, span] : unmentioned_)
      diagnostics_.warning(span, fmt::format("the model never mentions '{}'", name));
  }

  void read(FileId file, std::size_t depth) {
    const Words words = words_of(file, sources_, diagnostics_);
    for (const Word& word : words) unmentioned_.erase(word.text);
    std::vector<Conditional> open;
    for (auto at = words.begin(); at != words.end();) {
      const bool directive = at->starts_line && at->is("#");
      const auto end = std::find_if(at + 1, words.end(), [&](const Word& word) {
        return word.starts_line && (directive || word.is("#"));
      });
      const std::span part{std::exchange(at, end), end};
      if (directive && (part.size() == 1 || branch(part[1], part.subspan(2), open))) continue;
      if (!open.empty() && !open.back().reading) continue;
      if (directive) {
        obey(part[1], part.subspan(2), depth);
        continue;
      }
      const Words expanded = macros_.expand(part, diagnostics_);
      output.insert(output.end(), expanded.begin(), expanded.end());
      if (output.size() > max_words)
        diagnostics_.fail(part[0].span,
                          fmt::format("the model has more than {} tokens", max_words));
    }
    if (!open.empty()) diagnostics_.fail(open.back().span, "this conditional has no #endif");
  }

  Words output;

private:
  struct Conditional {
    Span span;
    bool reading = false;
    bool settled = false;  ///< No later branch is read.
  };

  /// False if the directive is no part of a conditional.
  bool branch(const Word& directive, std::span<const Word> rest, std::vector<Conditional>& open) {
    const std::string_view name = directive.text;
    if (name == "if" || name == "ifdef" || name == "ifndef") {
      open.push_back({directive.span, false, !open.empty() && !open.back().reading});
    } else if (name != "elif" && name != "else" && name != "endif") {
      return false;
    }
    if (open.empty()) diagnostics_.fail(directive.span, fmt::format("this #{} has no #if", name));
    if (name == "endif") {
      open.pop_back();
      return true;
    }
    Conditional& last = open.back();
    last.reading = !last.settled && (name == "else" || holds(directive, rest));
    last.settled = last.settled || last.reading;
    return true;
  }

  bool holds(const Word& directive, std::span<const Word> rest) {
    if (rest.empty()) diagnostics_.fail(directive.span, "this directive needs an argument");
    if (directive.text.ends_with("def"))
      return macros_.has(rest[0].text) == (directive.text == "ifdef");
    Words words;
    for (std::size_t at = 0; at < rest.size(); ++at) {
      Word& word = words.emplace_back(rest[at]);
      if (word.text != "defined") continue;
      const std::size_t skip = at + 1 < rest.size() && rest[at + 1].is("(") ? 1 : 0;
      if (at + 1 + 2 * skip >= rest.size()) diagnostics_.fail(word.span, "'defined' needs a name");
      word.kind = Token::Kind::number;
      word.text = macros_.has(rest[at + 1 + skip].text) ? "1" : "0";
      at += 1 + 2 * skip;
    }
    words = macros_.expand(words, diagnostics_);
    std::vector<Token> tokens{words.begin(), words.end()};
    tokens.push_back({Token::Kind::end, rest.back().span});
    try {
      return value(TokenCursor{std::move(tokens), diagnostics_}) != 0;
    } catch (const Obstacle& overflow) {
      diagnostics_.fail(directive.span, overflow.what());
    }
  }

  Value value(TokenCursor tokens) {
    SyntaxTree tree;
    const Grammar operators = c_operators();
    const SyntaxId root = ExpressionParser{operators, tokens, tree}.parse();
    if (!tokens.at_end()) tokens.fail_expected("an operator");
    System scratch;
    Arithmetic arithmetic{scratch, false};
    const std::function<ExprId(SyntaxId)> lower = [&](SyntaxId id) {
      const SyntaxNode& node = tree[id];
      if (node.kind == SyntaxNode::Kind::name) return Expressions::falsity;
      if (node.child_count > 0) return arithmetic.operation(tree, id, lower);
      Value number = 0;
      const int base = node.text.starts_with('0') ? 8 : 10;  // as in C, not as in Promela itself
      const char* end = node.text.data() + node.text.size();
      const auto [stop, error] = std::from_chars(node.text.data(), end, number, base);
      if (stop == end && error == std::errc{}) return scratch.expressions.constant(number);
      return scratch.expressions.constant(literal_value(node.text, node.span, diagnostics_));
    };
    const auto result = scratch.expressions.constant_value(lower(root));
    if (!result) diagnostics_.fail(tree[root].span, "this condition divides by zero");
    return *result;
  }

  void obey(const Word& directive, std::span<const Word> rest, std::size_t depth) {
    const std::string_view name = directive.text;
    if ((name == "define" || name == "undef") && !rest.empty() && given_.erase(rest[0].text) > 0) {
      diagnostics_.warning(
          rest[0].span,
          fmt::format("this overrides -D {0}; put it under '#ifndef {0}'", rest[0].text));
    }
    if (name == "define") return macros_.define(rest, directive.span, diagnostics_);
    if (name == "undef" && !rest.empty()) return macros_.undefine(rest[0].text);
    if (name == "include") return include(directive, macros_.expand(rest, diagnostics_), depth);
    if (name == "error" || name == "warning") {
      std::string message = fmt::format("#{}", name);
      for (const Word& word : rest)
        message += fmt::format("{}{}", word.spaced ? " " : "", word.text);
      if (name == "error") diagnostics_.fail(directive.span, message);
      return diagnostics_.warning(directive.span, message);
    }
    if (name == "line" || name == "pragma" || directive.kind == Token::Kind::number) return;
    diagnostics_.fail(directive.span, fmt::format("unknown directive '#{:.40}'", name));
  }

  void include(const Word& directive, const Words& rest, std::size_t depth) {
    if (rest.empty() || rest[0].kind != Token::Kind::string)
      diagnostics_.fail(directive.span, "expected a file's name, in double quotes");
    if (depth > max_nesting || ++includes_ > max_includes) {
      diagnostics_.fail(directive.span,
                        fmt::format("includes are nested more than {} deep, or are more than {}",
                                    max_nesting, max_includes));
    }
    const auto folder = std::filesystem::path{sources_.name(directive.span.file)}.parent_path();
    const std::string path = folder / rest[0].text.substr(1, rest[0].text.size() - 2);
    const auto [entry, fresh] = files_.try_emplace(path);
    if (fresh) entry->second = read_file(path, sources_, diagnostics_, rest[0].span);
    read(entry->second, depth + 1);
  }

  Macros& macros_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  std::map<std::string, FileId> files_;
  std::size_t includes_ = 0;
  std::set<std::string_view> given_;
  std::map<std::string_view, Span> unmentioned_;
};

}  // namespace

Words preprocess(FileId file, std::span<const FileId> definitions, Macros& macros, Sources& sources,
                 Diagnostics& diagnostics) {
  Preprocessor preprocessor{macros, sources, diagnostics};
  for (const FileId definition : definitions) preprocessor.predefine(definition);
  preprocessor.read(file, 0);
  preprocessor.warn_of_idle_definitions();
  return std::move(preprocessor.output);
}

}  // namespace unplait::promela
