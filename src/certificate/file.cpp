#include "certificate/file.hpp"

#include <algorithm>
#include <charconv>

#include "base/encoding.hpp"

namespace unplait::cert {
namespace {

class FileParser {
public:
  FileParser(FileId source, std::string_view text, Diagnostics& diagnostics)
      : source_{source}, text_{text}, diagnostics_{diagnostics} {}

  File parse() {
    expect(word() == file_mark, "this is no certificate of unplait");
    expect(word() == "1", "this version of unplait reads only format 1");
    do {
      end_line();
    } while (parse_line());
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    expect(next() == '\n', "nothing may follow 'end'");
    return std::move(file_);
  }

private:
  void expect(bool condition, std::string_view otherwise) {
    if (!condition)
      diagnostics_.fail({source_, static_cast<std::uint32_t>(token_), 1}, std::string{otherwise});
  }

  /// The first letter of the next token. The text's end looks like a line's.
  char next() {
    while (at_ < text_.size() && (text_[at_] == ' ' || text_[at_] == '\t')) ++at_;
    token_ = at_;
    return at_ < text_.size() && text_[at_] != '\r' ? text_[at_] : '\n';
  }

  void end_line() {
    expect(next() == '\n', "the line should end here");
    while (next() == '\n') {
      expect(at_ < text_.size(), "the file is cut short: it has no 'end'");
      ++at_;
    }
  }

  std::string_view word() {
    next();
    while (at_ < text_.size() && text_[at_] > ' ') ++at_;
    return text_.substr(token_, at_ - token_);
  }

  Value number_in(std::string_view digits, int base = 10) {
    Value value = 0;
    const char* end = digits.data() + digits.size();
    const auto read = std::from_chars(digits.data(), end, value, base);
    expect(read.ec == std::errc{} && read.ptr == end, "expected a number of at most 64 bits");
    return value;
  }

  std::string quoted() {
    expect(next() == '"', "expected a text in quotes");
    std::string result;
    for (++at_;; ++at_) {
      expect(at_ < text_.size() && text_[at_] != '\n', "the text has no closing quote");
      if (text_[at_] == '"') break;
      if (text_[at_] == '\\') {
        const std::string_view digits = text_.substr(at_ + 1, 2);
        expect(digits.size() == 2 && digits[0] != '-', "an escape has two hexadecimal digits");
        result += static_cast<char>(number_in(digits, 16));
        at_ += 2;
      } else {
        result += text_[at_];
      }
    }
    ++at_;
    return result;
  }

  std::size_t label() {
    expect(next() == '#', "expected an inference, such as #0");
    return static_cast<std::size_t>(number_in(word().substr(1)));
  }

  std::size_t reference() {
    const std::size_t index = label();
    expect(index < inferences_.size(), "no earlier line has this inference");
    return index;
  }

  void parse_inference() {
    expect(label() == inferences_.size(), "inferences are numbered in order, from #0");
    expect(inferences_.size() < most_inferences, "there are more than 10,000,000 inferences");
    Inference inference{std::string{word()}};
    expect(!inference.rule.empty(), "expected a rule");
    std::size_t depth = 1;
    while (next() == '#') {
      const std::size_t part = reference();
      depth = std::max(depth, depths_[part] + 1);
      expect(depth <= deepest_parts, "the parts are nested more than 2,000 deep");
      inference.parts.push_back(inferences_[part]);
    }
    while (next() != '\n' && next() != '"') inference.numbers.push_back(number_in(word()));
    if (next() == '"') inference.text = quoted();
    inferences_.push_back(std::make_shared<const Inference>(std::move(inference)));
    depths_.push_back(depth);
  }

  Query query() {
    const auto* form = std::ranges::find(query_forms, word(), &QueryForm::name);
    expect(form != query_forms.end(), "there is no such question");
    Query asked{form->kind};
    if (!form->argument.empty()) (form->names_file() ? asked.file : asked.text) = quoted();
    return asked;
  }

  Entry entry() {
    Entry read{quoted()};
    const std::string_view outcome = word();
    expect(outcome == "holds" || outcome == "violated", "expected 'holds' or 'violated'");
    read.outcome = outcome == "holds" ? Outcome::holds : Outcome::violated;
    read.certificate = inferences_[reference()];
    return read;
  }

  /// False at the end.
  bool parse_line() {
    if (next() == '#') {
      parse_inference();
      return true;
    }
    const std::string_view kind = word();
    ++lines_;
    expect(lines_ <= most_other_lines, "more than 100,000 lines are no inferences");
    Asking& asking = file_.asking;
    if (kind == "setting") {
      file_.settings.push_back(quoted());
    } else if (kind == "ask") {
      asking.queries.push_back(query());
    } else if (kind == "weak-fairness") {
      asking.fairness = Fairness::weak;
    } else if (kind == "compare") {
      asking.responses.compared.push_back(quoted());
    } else if (kind == "observe") {
      asking.observed.push_back(quoted());
    } else if (kind == "response-in-iterations") {
      asking.responses.unit = ResponseUnit::iterations;
    } else if (kind == "premise" || kind == "answer") {
      (kind == "answer" ? file_.answers : file_.premises).push_back(entry());
    } else if (kind == "figure" && !file_.answers.empty()) {
      file_.answers.back().figures.push_back({quoted(), quoted()});
    } else if (kind == "dead" && !file_.answers.empty()) {
      const Value index = number_in(word());
      file_.answers.back().dead_actions.emplace_back(index, quoted());
    } else {
      expect(kind == "end", "no line starts with this word here");
    }
    return kind != "end";
  }

  FileId source_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  std::size_t at_ = 0;
  std::size_t token_ = 0;
  std::size_t lines_ = 0;
  File file_;
  std::vector<Certificate> inferences_;
  std::vector<std::size_t> depths_;
};

}  // namespace

File parse_file(FileId file, const Sources& sources, Diagnostics& diagnostics) {
  refuse_wide_text(file, sources, diagnostics);
  return FileParser{file, sources.text(file), diagnostics}.parse();
}

}  // namespace unplait::cert
