#include "lang/promela/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace unplait::promela {
namespace {

bool is_decimal(char byte) { return '0' <= byte && byte <= '9'; }

bool is_name_part(char byte) {
  return is_decimal(byte) || ('a' <= byte && byte <= 'z') || ('A' <= byte && byte <= 'Z') ||
         byte == '_';
}

std::pair<Token::Kind, std::size_t> odd_token(std::string_view text) {
  using enum Token::Kind;
  if (is_decimal(text[0]))
    return {number, std::ranges::find_if_not(text, is_name_part) - text.begin()};
  if (text[0] == '"' || text[0] == '\'') {
    const std::size_t longest =
        text[0] == '"' ? text.size() : std::min<std::size_t>(4, text.size());
    for (std::size_t at = 1; at < longest && text[at] != '\n' && text[at] != '\r'; ++at) {
      if (text[at] == text[0]) return {text[0] == '"' ? string : number, at + 1};
      if (text[at] == '\\') at += text.substr(at + 1, 2) == "\r\n" ? 2 : 1;
    }
  }
  const bool may_be_longer = std::string_view{"#:-+<>=!&|?.["}.find(text[0]) != std::string::npos;
  return {symbol, is_name_part(text[0]) || may_be_longer ? 0 : 1};
}

/// The gap holds only white space and comments. A block comment counts as one space.
std::size_t line_ends_in(std::string_view gap) {
  std::size_t ends = 0;
  for (std::size_t at = 0; at < gap.size(); ++at) {
    if (gap.substr(at, 2) == "//")
      at += comment_length(gap.substr(at), true) - 1;
    else if (gap.substr(at, 2) == "/*")
      at = gap.find("*/", at + 2) + 1;
    else if (gap[at] == '\n' || (gap[at] == '\r' && gap.substr(at + 1, 1) != "\n"))
      ++ends;
  }
  return ends;
}

}  // namespace

Lexicon lexicon() {
  return {.punctuation = {"#",  "##", ":",   "::", "-",  "--", "->", "+",  "++", "<",  "<<",
                          "<=", "<>", "<->", ">",  ">>", ">=", "=",  "==", "!",  "!=", "&",
                          "&&", "|",  "||",  "?",  "??", ".",  "..", "[",  "[]"},
          .line_comment = "//",
          .block_comment_open = "/*",
          .block_comment_close = "*/",
          .comments_go_on = true,
          .own_token = odd_token};
}

Words words_of(FileId file, const Sources& sources, Diagnostics& diagnostics) {
  Words words;
  std::size_t done = 0;
  for (const Token& token : tokenize(lexicon(), file, sources, diagnostics)) {
    const std::string_view gap = sources.text(file).substr(done, token.span.offset - done);
    done = token.span.offset + token.span.length;
    Word word{token, words.empty() || line_ends_in(gap) > 0, !gap.empty()};
    if (!words.empty() && words.back().is("\\") && word.starts_line) {
      word.starts_line = words.back().starts_line || line_ends_in(gap) > 1;
      word.spaced = true;
      words.pop_back();
    }
    words.push_back(word);
  }
  words.pop_back();
  return words;
}

void mark_keyword(Token& token) {
  static const std::set<std::string_view> keywords{
      "active",   "assert", "atomic", "bit",     "bool",     "break",        "byte",
      "c_code",   "c_decl", "c_expr", "c_state", "c_track",  "chan",         "D_proctype",
      "d_step",   "do",     "else",   "empty",   "enabled",  "eval",         "false",
      "fi",       "for",    "full",   "goto",    "hidden",   "get_priority", "if",
      "init",     "inline", "int",    "len",     "local",    "ltl",          "mtype",
      "nempty",   "never",  "nfull",  "notrace", "np_",      "od",           "of",
      "pc_value", "pid",    "printf", "printm",  "priority", "proctype",     "provided",
      "return",   "run",    "select", "short",   "show",     "set_priority", "skip",
      "timeout",  "trace",  "true",   "typedef", "unless",   "unsigned",     "xr",
      "xs"};
  if (token.kind == Token::Kind::name && keywords.contains(token.text))
    token.kind = Token::Kind::symbol;
}

std::string unquoted(std::string_view text) {
  constexpr std::string_view letters = "nrtfb";
  constexpr std::string_view meanings = "\n\r\t\f\b";
  std::string value;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] != '\\') {
      value += text[at];
    } else if (text[++at] == '\r' || text[at] == '\n') {
      if (text.substr(at, 2) == "\r\n") ++at;
    } else {
      const std::size_t escape = letters.find(text[at]);
      value += escape == std::string_view::npos ? text[at] : meanings[escape];
    }
  }
  return value;
}

std::int64_t literal_value(std::string_view text, Span span, Diagnostics& diagnostics) {
  if (text[0] == '\'' && unquoted(text).size() == 1)
    return static_cast<unsigned char>(unquoted(text)[0]);
  if (!std::ranges::all_of(text, is_decimal))
    diagnostics.fail(span, fmt::format("'{:.40}' is neither a number nor a name", text));
  const std::int64_t value = number_value(text, span, diagnostics);
  if (value > UINT32_MAX) diagnostics.fail(span, "this number does not fit in 32 bits");
  return static_cast<std::int32_t>(value);
}

}  // namespace unplait::promela
