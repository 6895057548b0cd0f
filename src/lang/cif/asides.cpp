#include "lang/cif/asides.hpp"

#include "lang/cif/grammar.hpp"
#include "lang/cif/words.hpp"

namespace unplait::cif {
namespace {

bool is_annotation(const Token& token) { return token.text.starts_with('@'); }

/// The token after the annotation or declaration that starts at `at`.
std::size_t end_of_aside(const std::vector<Token>& tokens, std::size_t at) {
  if (!is_annotation(tokens[at])) {
    while (at + 2 < tokens.size() && !tokens[at].is(";")) ++at;
    return at + 1;
  }
  if (!tokens[++at].is("(")) return at;
  for (int open = 1; open > 0 && at + 2 < tokens.size();) {
    ++at;
    open += static_cast<int>(tokens[at].is("(")) - static_cast<int>(tokens[at].is(")"));
  }
  return at + 1;
}

class AsideParser {
public:
  AsideParser(TokenCursor& tokens, Symbol& scope, Evaluator& evaluator, Typing& typing)
      : tokens_{tokens},
        parser_{grammar_, tokens, tree_},
        site_{tree_, scope},
        evaluator_{evaluator},
        typing_{typing} {}

  void run() {
    const Token first = tokens_.take();
    if (is_annotation(first)) {
      annotation(first);
    } else {
      output(first.text);
      tokens_.expect(";");
    }
    for (const SyntaxId id : tree_.ids()) {
      const Token name{Token::Kind::name, tree_[id].span, tree_[id].text};
      if (tree_[id].kind == SyntaxNode::Kind::name && !is_library_function(name.text) &&
          is_reserved(name, name))
        tokens_.diagnostics().fail(name.span, why_no_name(name));
    }
  }

private:
  bool accept_word(std::string_view word) {
    if (tokens_.peek().text != word) return false;
    tokens_.take();
    return true;
  }

  void expect_word(std::string_view word) {
    if (!accept_word(word)) tokens_.fail_expected(fmt::format("'{}'", word));
  }

  void quoted() {
    if (tokens_.peek().kind != Token::Kind::string) tokens_.fail_expected("a text in quotes");
    tokens_.take();
  }

  void value(const Sort* wanted = nullptr) {
    const SyntaxId id = parser_.parse();
    wanted == nullptr ? typing_.of(id, site_) : typing_.expect(id, site_, wanted, Fit::any);
  }

  void fixed_string() {
    typing_.sightings = {};
    value(typing_.plain(Shape::string));
    if (const auto span = typing_.sightings.of_state) typing_.fail(*span, "expected a constant");
  }

  void event() {
    evaluator_.symbols.resolve(tree_[parse_name(parser_)], site_.scope, Declaration::Kind::event,
                               "an event");
  }

  void annotation(const Token& name) {
    const std::string_view kind = name.text.substr(name.text.rfind('@') + 1);
    std::set<std::string_view> names;
    std::size_t count = 0;
    for (const bool is_open = tokens_.accept("("); is_open && !tokens_.accept(")"); ++count) {
      if (kind != "doc" && tokens_.peek(1).is(":")) {
        const Token& label = tokens_.expect_name();
        if (is_reserved(label, tokens_.take()))
          tokens_.diagnostics().fail(label.span, why_no_name(label));
        if (!names.insert(unescaped(label.text)).second)
          typing_.fail(label.span, "this argument is given twice");
      }
      kind == "doc" ? fixed_string() : value();
      if (!tokens_.peek().is(")")) tokens_.expect(",");
    }
    if (kind == "doc" && count == 0) typing_.fail(name.span, "this annotation needs a text");
  }

  /// With `pre` and `post`, at least one of them. Says whether it found one.
  template <class Item>
  bool before_and_after(const Item& item) {
    const bool has_pre = accept_word("pre");
    if (has_pre) item();
    const bool has_post = accept_word("post");
    if (has_post) item();
    return has_pre || has_post;
  }

  void output(std::string_view kind) {
    if (kind.ends_with("file")) return quoted();
    if (kind == "print") {
      print();
    } else {
      expect_word("id");
      fixed_string();
    }
    if (kind == "svgcopy" && !before_and_after([&] { fixed_string(); }))
      tokens_.fail_expected("'pre' or 'post'");
    if (kind == "svgmove") {
      expect_word("to");
      coordinate();
      tokens_.expect(",");
      coordinate();
    }
    if (kind == "svgout") {
      accept_word("attr") ? quoted() : expect_word("text");
      expect_word("value");
      value();
    }
    if (kind == "svgin") svg_input();
    if (accept_word("file")) quoted();
  }

  void coordinate() {
    const SyntaxId id = parser_.parse();
    if (!is_numeric(typing_.of(id, site_))) typing_.fail(tree_[id].span, "expected a number");
  }

  void print() {
    if (!before_and_after([&] { value(); })) value();
    if (accept_word("for")) {
      tokens_.comma_separated([&] {
        if (!accept_word("event") && !accept_word("time") && !accept_word("initial") &&
            !accept_word("final"))
          event();
      });
    }
    const auto condition = [&] { value(typing_.plain(Shape::boolean)); };
    if (tokens_.accept("when") && !before_and_after(condition)) condition();
  }

  void svg_input() {
    if (tokens_.accept("do")) return svg_updates(0);
    tokens_.expect("event");
    if (!tokens_.accept("if")) return event();
    do {
      value(typing_.plain(Shape::boolean));
      tokens_.expect(":");
      event();
    } while (tokens_.accept("elif"));
    if (tokens_.accept("else")) event();
    tokens_.expect("end");
  }

  void svg_updates(std::size_t depth) {
    check_nesting(tokens_, depth);
    tokens_.comma_separated([&] {
      if (!tokens_.accept("if")) {
        const SyntaxId target = parser_.parse();
        tokens_.expect(":=");
        typing_.expect(parser_.parse(), site_, typing_.of(target, site_), Fit::overlapping);
        return;
      }
      do {
        typing_.expect(parse_predicates(parser_), site_, typing_.plain(Shape::boolean));
        tokens_.expect(":");
        svg_updates(depth + 1);
      } while (tokens_.accept("elif"));
      if (tokens_.accept("else")) svg_updates(depth + 1);
      tokens_.expect("end");
    });
  }

  TokenCursor& tokens_;
  Grammar grammar_ = grammar();
  SyntaxTree tree_;
  ExpressionParser parser_;
  Site site_;
  Evaluator& evaluator_;
  Typing& typing_;
};

}  // namespace

Asides::Asides(FileId file, const Sources& sources, Evaluator& evaluator, Typing& typing)
    : evaluator_{evaluator},
      typing_{typing},
      tokens_{tokenize(lexicon(), file, sources, evaluator.budget.diagnostics)} {
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    const Token& token = tokens_[at];
    if (is_annotation(token) || starts_output(token)) left_[token.span.offset] = at;
    if (token.kind != Token::Kind::string) continue;
    for (std::size_t slash = token.text.find('\\'); slash != std::string_view::npos;
         slash = token.text.find('\\', slash + 2)) {
      if (token.text[slash + 1] == 'r') typing.fail(token.span, "CIF has no escape '\\r'");
    }
  }
  while (tokens_[heading_].text.starts_with("@@")) heading_ = end_of_aside(tokens_, heading_);
}

void Asides::check(const Declaration* component, Symbol& scope) {
  const bool is_whole = component == nullptr || component->extent.length == 0;  // or a namespace
  std::size_t start = is_whole ? 0 : component->extent.offset;
  const std::size_t end = is_whole ? SIZE_MAX : start + component->extent.length;
  // A component's own annotations see its names.
  for (auto own = std::make_reverse_iterator(left_.lower_bound(start)); own != left_.rend();
       ++own) {
    const Token& token = tokens_[own->second];
    if (!is_annotation(token) || token.text.starts_with("@@") ||
        tokens_[end_of_aside(tokens_, own->second)].span.offset != start)
      break;
    start = own->first;
  }
  const std::size_t locations =
      scope.locations.empty() ? SIZE_MAX : scope.locations[0]->syntax->span.offset;
  for (auto next = left_.lower_bound(start); next != left_.end() && next->first < end;
       next = left_.erase(next)) {
    const auto first = tokens_.begin() + static_cast<std::ptrdiff_t>(next->second);
    std::vector<Token> own{
        first, tokens_.begin() + static_cast<std::ptrdiff_t>(end_of_aside(tokens_, next->second))};
    own.push_back(tokens_.back());
    check_placement(next->second, next->first > locations);
    TokenCursor tokens{std::move(own), evaluator_.budget.diagnostics};
    if (!first->is("@@controller:properties"))
      AsideParser{tokens, scope, evaluator_, typing_}.run();
  }
}

void Asides::check_placement(std::size_t first, bool is_in_location) {
  const Token& token = tokens_[first];
  std::size_t after = end_of_aside(tokens_, first);
  while (is_annotation(token) && is_annotation(tokens_[after]))
    after = end_of_aside(tokens_, after);
  const Token& next = tokens_[after];
  const auto is_among = [](const Token& one, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return one.is(word); });
  };
  const Token& previous = tokens_[first == 0 ? 0 : first - 1];
  bool is_placed =
      is_annotation(previous) || is_among(previous, {";", ":", "end", "(", ")", "=", ","});
  if (!is_annotation(token)) {
    is_placed = !is_in_location || next.is("end") || starts_output(next);
  } else if (token.text.starts_with("@@")) {
    is_placed = first < heading_ ||
                (is_in_location &&
                 is_among(next, {"edge", "invariant", "plant", "requirement", "supervisor"}));
  } else if (is_in_location || token.is("@state")) {
    is_placed = is_placed && next.is("location");
  } else if (next.kind == Token::Kind::end || starts_output(next) ||
             (previous.is("(") &&
              is_among(next, {"event", "controllable", "uncontrollable", "location"})) ||
             is_among(next, {"alphabet", "end", "equation", "import", "initial", "marked",
                             "monitor", "namespace", "if", "while", "return"})) {
    is_placed = false;
  }
  if (!is_placed) typing_.fail(token.span, fmt::format("CIF allows no '{}' here", token.text));
}

}  // namespace unplait::cif
