#include "evidence/claim.hpp"

namespace unplait {

Trace followed_by(Trace trace, const std::vector<Step>& more) {
  trace.rounds.clear();
  trace.steps.insert(trace.steps.end(), more.begin(), more.end());
  return trace;
}

std::string_view name_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::holds: return "holds";
    case Outcome::violated: return "violated";
    case Outcome::unknown: return "unknown";
  }
  return {};
}

}  // namespace unplait
