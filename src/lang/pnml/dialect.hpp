// The labels of PNML objects, in the spellings of the standard and of the editors.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "syntax/xml.hpp"

namespace unplait {

enum class ArcKind { normal, read, inhibitor, reset };

/// Whatever it is shown is understood, harmless, or refused.
class PnmlDialect {
public:
  explicit PnmlDialect(const XmlDocument& xml);

  /// From here on, the labels of symmetric nets are known if the net's type has them.
  void enter(XmlElement net);
  [[nodiscard]] bool is_coloured() const { return is_coloured_; }

  /// Looks at the attributes and labels of any object, from the root down to a node or an arc.
  void vet(XmlElement object);

  [[nodiscard]] std::string name(XmlElement object) const;
  Value initial_marking(XmlElement place);
  /// Zero for none.
  Value capacity(XmlElement place);
  /// The number in a label.
  Value tokens(XmlElement label);
  Value weight(XmlElement arc);
  [[nodiscard]] ArcKind kind(XmlElement arc) const;

private:
  void vet_label(XmlElement object, XmlElement label);
  /// Whether it is one of the labels that TAPAAL saves in a net without colours, and does not use.
  [[nodiscard]] bool is_idle_colour(XmlElement object, XmlElement label) const;
  void vet_attributes(XmlElement object);
  /// Refuses a label that holds more than `text_of` sees.
  void vet_text(XmlElement label) const;
  [[noreturn]] void refuse(XmlElement where, std::string_view features) const;
  std::optional<Value> count(XmlElement object, const char* label_name, const char* attribute);
  Value as_tokens(XmlElement where, const std::string& text);
  Value count_of_one_class(XmlElement label, std::string_view text);

  const XmlDocument& xml_;
  std::map<std::string, XmlElement> constants_;  // TAPAAL's
  std::string token_class_;
  std::size_t token_classes_ = 0;
  bool is_coloured_ = false;
  bool has_only_dots_ = false;
};

[[nodiscard]] bool is_pnml_arc(std::string_view element_name);

}  // namespace unplait
