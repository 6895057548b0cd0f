// XML for the readers and writers of every language that uses it. The one adapter of pugixml.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/expression.hpp"

namespace pugi {
class xml_document;
struct xml_node_struct;
}  // namespace pugi

namespace unplait {

/// A handle, valid while its document lives. A missing element is false and has nothing in it.
class XmlElement {
public:
  XmlElement() = default;
  explicit operator bool() const { return node_ != nullptr; }

  /// Without a namespace prefix.
  [[nodiscard]] std::string_view name() const;
  /// Empty if it is missing.
  [[nodiscard]] std::string_view attribute(const char* name) const;
  /// The character data directly inside it, without the white space at both ends.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] XmlElement child(std::string_view name) const;
  [[nodiscard]] std::vector<XmlElement> children() const;
  [[nodiscard]] std::vector<XmlElement> children(std::string_view name) const;

private:
  friend class XmlDocument;
  explicit XmlElement(pugi::xml_node_struct* node) : node_{node} {}

  pugi::xml_node_struct* node_ = nullptr;
};

/// A parsed source, in UTF-8, UTF-16 or Latin-1, that reports problems at its elements.
class XmlDocument {
public:
  /// Bounds the stack of every reader that recurses over elements.
  static constexpr std::size_t max_depth = 1000;

  /// Throws BadInput unless the source is well-formed and its root element is `root_name`.
  XmlDocument(FileId file, const Sources& sources, Diagnostics& diagnostics,
              std::string_view root_name);
  ~XmlDocument();

  [[nodiscard]] XmlElement root() const { return root_; }
  /// The start of its tag. Unknown in a UTF-16 file, whose bytes cannot be shown as an excerpt;
  /// there `fail` and `warn` put the line and column in the message.
  [[nodiscard]] Span span(XmlElement element) const;

  [[noreturn]] void fail(XmlElement element, std::string_view message) const;
  void warn(XmlElement element, std::string_view message) const;

  /// Parses text that was found at `element`, or fails there.
  [[nodiscard]] Value integer(XmlElement element, std::string_view text) const;

private:
  // Offsets count bytes of the text as decoded to UTF-8.
  [[nodiscard]] Span span_at(std::size_t offset, std::size_t length) const;
  [[nodiscard]] std::string located(std::size_t offset, std::string_view message) const;
  void find_root(std::string_view root_name);
  void check_depth() const;

  FileId file_;
  const Sources& sources_;
  Diagnostics& diagnostics_;
  std::unique_ptr<pugi::xml_document> document_;
  XmlElement root_;
  std::size_t unit_bytes_ = 1;
  bool big_endian_ = false;
  std::vector<std::uint32_t> widened_;  // where a Latin-1 byte became two
};

/// Safe as character data and between double quotes.
[[nodiscard]] std::string xml_escaped(std::string_view text);

}  // namespace unplait
