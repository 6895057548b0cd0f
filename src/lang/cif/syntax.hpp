// A CIF specification as it was written.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/system.hpp"
#include "syntax/lexer.hpp"
#include "syntax/syntax_tree.hpp"

namespace unplait::cif {

/// Of components, imports, types, updates and statements.
inline constexpr std::size_t max_nesting = 100;

struct EdgeSyntax {
  /// Each is a name, `tau`, or the form `!` or `?` around a name and what is sent.
  std::vector<SyntaxId> events;
  std::optional<SyntaxId> guard;
  std::optional<SyntaxId> updates;
  std::optional<Token> target;
  Span span;
};

/// The statements of a function are flattened into these.
struct Instruction {
  enum class Kind : std::uint8_t { assign, jump, jump_unless, give };

  Kind kind = Kind::jump;
  SyntaxId value;
  SyntaxId target;
  std::size_t destination = 0;
};

struct Declaration {
  enum class Kind : std::uint8_t {
    group,
    automaton,
    instance,  ///< Its type is the definition, and its values are the arguments.
    function,  ///< Its members are its local variables.
    event,     ///< A channel has a type.
    type,
    enumeration,  ///< Its members are its literals.
    literal,
    constant,
    algebraic,
    input,
    discrete,  ///< Its values are those that it may start with.
    continuous,
    location,
    invariant,  ///< With events, its value is what they need.
    equation,
    initial,
    marked,
    alphabet,
    monitor,
    reachable,  ///< A `@requirement:reachable` of the component that holds it.
  };

  Kind kind = Kind::group;
  std::string_view name;  ///< Without `$`. May be empty.
  Span span;
  bool is_definition = false;
  bool starts_with_any = false;
  /// Of an automaton or an invariant: `plant`, `requirement`, `supervisor` or nothing.
  std::string_view label;
  Control control = Control::unspecified;
  std::optional<SyntaxId> type;
  std::vector<SyntaxId> values;
  std::vector<SyntaxId> events;
  std::string flags;  ///< Of an event that is a parameter: those of `!?~` that follow its name.
  Span extent;        ///< Of a component that is written out: all of its text.
  std::vector<Declaration> parameters;
  std::vector<Declaration> members;
  std::vector<EdgeSyntax> edges;
  std::vector<Instruction> code;
  Span body;  ///< Of a group: what is between its colon and its `end`.

  [[nodiscard]] bool is_imposed() const { return !label.empty() && label != "plant"; }
};

struct FileSyntax {
  FileId file;
  std::vector<Declaration> members;  ///< Inside the groups of the namespace, if there is one.
  std::vector<Token> imports;
  std::vector<Token> images;     ///< The paths in SVG declarations.
  std::vector<Span> properties;  ///< Each `@@controller:properties` annotation.
  std::optional<Span> first_svg_input;
  std::vector<Span> heading;            ///< The annotations of the whole file.
  std::vector<Span> about_files;        ///< Imports, the namespace, and SVG and print declarations.
  std::vector<Span> requirement_words;  ///< Each `requirement`.
  std::map<std::size_t, std::size_t> annotated;  ///< From a token to its annotation, as offsets.
  /// The first breach of CIF's syntax that leaves no doubt about the meaning, with its cause. Only
  /// a file that is written for ESCET must have none.
  std::optional<std::pair<Span, std::string>> laxity;

  void note_laxity(Span span, std::string cause) {
    if (!laxity) laxity = {span, std::move(cause)};
  }
};

struct Specification {
  SyntaxTree tree;
  std::vector<FileSyntax> files;  ///< Each after those that it imports, so the model's is last.
};

}  // namespace unplait::cif
