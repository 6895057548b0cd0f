// The text of a PNML label, wherever an editor puts it.
#pragma once

#include "syntax/words.hpp"
#include "syntax/xml.hpp"

namespace unplait {

/// The standard has <text>, PIPE has <value>, and GreatSPN and TINA have an attribute.
[[nodiscard]] inline std::string text_of(XmlElement label) {
  if (const XmlElement text = label.child("text")) return text_of(text);
  if (const XmlElement value = label.child("value")) return text_of(value);
  const std::string_view attribute = label.attribute("value");
  return attribute.empty() ? label.text() : std::string{attribute};
}

/// A property of ProM's stochastic nets. Empty if it is missing.
[[nodiscard]] inline std::string tool_property(XmlElement object, std::string_view key) {
  for (const XmlElement tool : object.children("toolspecific")) {
    for (const XmlElement property : tool.children("property")) {
      if (property.attribute("key") == key) return property.text();
    }
  }
  return "";
}

}  // namespace unplait
