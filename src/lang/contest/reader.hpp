// Reads the XML property files of the Model Checking Contest.
#pragma once

#include <vector>

#include "base/diagnostics.hpp"
#include "question/property.hpp"

namespace unplait {

class Folding;
class XmlDocument;
class XmlElement;

/// The properties of a lowered net, which may be coloured, in file order and named by their ids. A
/// well-formed formula that is no bound, and in neither LTL nor CTL, becomes Unsupported. Throws
/// BadInput.
[[nodiscard]] std::vector<Property> read_contest_properties(FileId file, Sources& sources,
                                                            System& system, const Folding* folding,
                                                            Diagnostics& diagnostics);

/// One <formula> of any document. Throws BadInput.
[[nodiscard]] Question read_contest_formula(const XmlDocument& xml, XmlElement formula,
                                            System& system, Diagnostics& diagnostics);

}  // namespace unplait
