// A claim that went through the checker. Reports take only this type, never a bare claim.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "evidence/claim.hpp"

namespace unplait {

enum class Assurance {
  undecided,
  replayed,   ///< The evidence was run in the reference semantics.
  certified,  ///< The checker has verified a certificate.
  engine,     ///< The answer rests on an exhaustive search, which cannot be replayed.
};

[[nodiscard]] constexpr std::string_view name_of(Assurance assurance) {
  return std::array{"undecided", "replayed", "certified", "engine"}.at(
      static_cast<std::size_t>(assurance));
}

class Verdict {
public:
  [[nodiscard]] const Claim& claim() const { return *claim_; }
  [[nodiscard]] Outcome outcome() const { return claim_->outcome; }
  [[nodiscard]] Assurance assurance() const { return assurance_; }

private:
  friend class Checker;
  friend class SizesChecker;
  friend class Wire;  // which only carries one from a worker's checker to the portfolio
  Verdict(Claim claim, Assurance assurance)
      : claim_{std::make_shared<const Claim>(std::move(claim))}, assurance_{assurance} {}

  std::shared_ptr<const Claim> claim_;  // shared, since a run can be long
  Assurance assurance_;
};

struct Answer {
  Verdict verdict;
  std::string engine;  ///< Empty if the verdict is not the work of one engine.
  /// If a second opinion was asked for: the engine that gave it, or empty while none has.
  std::optional<std::string> confirmed_by;
};

/// What became of one engine's work on a task.
struct EngineRun {
  std::string engine;
  double seconds = 0;
  std::size_t answers = 0;
  std::string ending;   ///< Why it left questions open, if it did.
  std::string subject;  ///< What it worked on, if not the model as it was read.
};

}  // namespace unplait
