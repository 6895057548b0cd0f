#include "syntax/xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <pugixml.hpp>

#include "base/text.hpp"

namespace unplait {
namespace {

std::string_view local_name(pugi::xml_node node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

/// pugixml gives the offset of an element's name, one past its `<`.
std::size_t tag_offset(pugi::xml_node_struct* node) {
  return std::max<std::ptrdiff_t>(pugi::xml_node{node}.offset_debug(), 1) - 1;
}

std::size_t utf8_length(std::uint32_t unit) {
  const bool half_of_a_pair = 0xD800 <= unit && unit <= 0xDFFF;
  if (unit < 0x80) return 1;
  if (unit < 0x800 || half_of_a_pair) return 2;
  return unit < 0x10000 ? 3 : 4;
}

}  // namespace

std::string_view XmlElement::name() const { return local_name(pugi::xml_node{node_}); }

std::string_view XmlElement::attribute(const char* name) const {
  return pugi::xml_node{node_}.attribute(name).value();
}

std::string XmlElement::text() const {
  std::string text;
  for (const pugi::xml_node part : pugi::xml_node{node_}) text += part.value();
  return std::string{trimmed(text)};
}

XmlElement XmlElement::child(std::string_view name) const {
  for (const pugi::xml_node node : pugi::xml_node{node_}) {
    if (local_name(node) == name) return XmlElement{node.internal_object()};
  }
  return {};
}

std::vector<XmlElement> XmlElement::children() const {
  std::vector<XmlElement> elements;
  for (const pugi::xml_node node : pugi::xml_node{node_}) {
    if (node.type() == pugi::node_element) elements.push_back(XmlElement{node.internal_object()});
  }
  return elements;
}

std::vector<XmlElement> XmlElement::children(std::string_view name) const {
  std::vector<XmlElement> elements = children();
  std::erase_if(elements, [&](XmlElement element) { return element.name() != name; });
  return elements;
}

XmlDocument::XmlDocument(FileId file, const Sources& sources, Diagnostics& diagnostics,
                         std::string_view root_name)
    : file_{file},
      sources_{sources},
      diagnostics_{diagnostics},
      document_{std::make_unique<pugi::xml_document>()} {
  const std::string_view text = sources.text(file);
  const pugi::xml_parse_result result =
      document_->load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_doctype);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc{};

  const pugi::xml_encoding encoding = result.encoding;
  big_endian_ = encoding == pugi::encoding_utf16_be || encoding == pugi::encoding_utf32_be;
  if (encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be) unit_bytes_ = 2;
  if (encoding == pugi::encoding_utf32_le || encoding == pugi::encoding_utf32_be) unit_bytes_ = 4;
  for (std::size_t at = 0; encoding == pugi::encoding_latin1 && at < text.size(); ++at) {
    if ((text[at] & 0x80) != 0)
      widened_.push_back(static_cast<std::uint32_t>(at + widened_.size()));
  }

  if (result.status == pugi::status_no_document_element) {
    diagnostics.fail(span_at(0, 0), located(0, fmt::format("expected XML with a <{}>", root_name)));
  }
  if (!result) {
    const Span span = span_at(result.offset, 0);
    const bool at_end = span.known() && text.find('>', span.offset + 1) == std::string_view::npos;
    const std::string cause = fmt::format(
        "malformed XML{}: {}", at_end ? ", perhaps cut short" : "", result.description());
    diagnostics.fail(span, located(result.offset, cause));
  }
  find_root(root_name);
  check_depth();
}

XmlDocument::~XmlDocument() = default;

void XmlDocument::find_root(std::string_view root_name) {
  for (const pugi::xml_node node : *document_) {
    const XmlElement element{node.internal_object()};
    // An entity may stand for whole elements, which would then be missed.
    if (node.type() == pugi::node_doctype &&
        std::string_view{node.value()}.find("<!ENTITY") != std::string_view::npos) {
      fail(element, "entity declarations are not supported");
    }
    if (node.type() != pugi::node_element) continue;
    if (root_) fail(element, "malformed XML: a second root element");
    root_ = element;
  }
  if (root_.name() != root_name) {
    fail(root_, fmt::format("expected <{}>, found <{}>", root_name, root_.name()));
  }
}

void XmlDocument::check_depth() const {
  struct Walker : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
      last = node;
      return node.type() != pugi::node_element || static_cast<std::size_t>(depth()) < max_depth;
    }
    pugi::xml_node last;
  } walker;
  if (document_->traverse(walker)) return;
  fail(XmlElement{walker.last.internal_object()},
       fmt::format("elements are nested more than {} deep", max_depth));
}

Span XmlDocument::span_at(std::size_t offset, std::size_t length) const {
  if (unit_bytes_ > 1) return {};
  offset -= std::ranges::lower_bound(widened_, offset) - widened_.begin();
  return {file_, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(length)};
}

std::string XmlDocument::located(std::size_t offset, std::string_view message) const {
  if (unit_bytes_ == 1) return std::string{message};
  std::string_view text = sources_.text(file_);
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t at = 0; at < offset && text.size() >= unit_bytes_;) {
    std::uint32_t unit = 0;
    for (std::size_t byte = 0; byte < unit_bytes_; ++byte) {
      unit =
          unit << 8 | static_cast<unsigned char>(text[big_endian_ ? byte : unit_bytes_ - 1 - byte]);
    }
    text.remove_prefix(unit_bytes_);
    at += utf8_length(unit);
    if (unit == '\n') ++line;
    if (unit != 0xFEFF) column = unit == '\n' ? 1 : column + 1;
  }
  return fmt::format("{}:{}:{}: {}", sources_.name(file_), line, column, message);
}

Span XmlDocument::span(XmlElement element) const {
  const std::string_view written = pugi::xml_node{element.node_}.name();
  return span_at(tag_offset(element.node_), written.size() + 1);
}

void XmlDocument::fail(XmlElement element, std::string_view message) const {
  diagnostics_.fail(span(element), located(tag_offset(element.node_), message));
}

void XmlDocument::warn(XmlElement element, std::string_view message) const {
  diagnostics_.warning(span(element), located(tag_offset(element.node_), message));
}

Value XmlDocument::integer(XmlElement element, std::string_view text) const {
  std::string_view digits = trimmed(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  Value value = 0;
  const char* end = digits.data() + digits.size();
  const auto [last, error] = std::from_chars(digits.data(), end, value);
  if (error == std::errc{} && last == end) return value;
  const bool too_large = error == std::errc::result_out_of_range;
  fail(element, fmt::format("expected an integer{}, found '{:.40}'",
                            too_large ? " that fits in 64 bits" : "", text));
}

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    switch (byte) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\t':
      case '\n':
      case '\r': escaped += fmt::format("&#{};", static_cast<int>(byte)); break;
      // XML has no way to write the other control characters.
      default: escaped += static_cast<unsigned char>(byte) < 0x20 ? '?' : byte;
    }
  }
  return escaped;
}

}  // namespace unplait
