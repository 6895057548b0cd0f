// A result as a JSON report stores it: in names, so that it outlives small edits of the model.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "check/replay.hpp"
#include "question/query.hpp"

namespace unplait {

/// The name decides. The index only chooses among things of one name.
struct SavedName {
  std::string name;
  std::size_t index = 0;
};

struct SavedStep {
  SavedName action;
  std::vector<std::uint32_t> edges;
  std::vector<Value> arguments;
};

struct SavedTrace {
  /// Only the variables whose initial value the model leaves open. A scalar is a constant function.
  std::vector<std::pair<SavedName, Function>> initial;
  std::vector<SavedStep> steps;
  std::vector<std::uint32_t> rounds;
};

struct SavedLasso {
  SavedTrace stem;
  std::vector<SavedStep> loop;
};

struct SavedDivergence {
  SavedTrace stem;
  std::vector<SavedStep> left;
  std::vector<SavedStep> right;
};

struct SavedTwins {
  SavedLasso faulty;
  SavedLasso sound;
};

struct SavedCover {
  std::vector<SavedTrace> traces;
};

struct SavedSearch {
  std::vector<SavedName> dead_actions;
};

using SavedEvidence = std::variant<std::monostate, SavedTrace, SavedLasso, SavedDivergence,
                                   SavedCover, SavedSearch, Proof, SavedTwins>;

struct SavedResult {
  std::string name;
  Query query;
  Outcome outcome = Outcome::unknown;
  SavedEvidence evidence;
  Figures figures;
  Span span;
  std::vector<SavedResult>
      findings;                   ///< A reachable one is violated, and an unreachable one holds.
  std::optional<SavedStep> step;  ///< Of a finding: the one that does the harm.
  std::vector<SavedTrace> all;    ///< Those of `--all`.
  std::vector<std::string> settings;  ///< In place of the report's, if there are any.
};

/// Each run of `--all` as a result of its own.
[[nodiscard]] std::vector<SavedResult> listed_results(const SavedResult& saved);

struct SavedReport {
  std::vector<std::string> settings;
  std::vector<SavedResult> results;
};

/// Turns saved evidence back into evidence about a system.
class Restorer {
public:
  explicit Restorer(const System& system) : Restorer{system, Lines::exact} {}

  /// A name that the system does not have is a flaw.
  [[nodiscard]] std::variant<Evidence, Flaw> restore(const SavedEvidence& saved) const;

private:
  using Directory = std::map<std::string, std::vector<std::size_t>>;
  enum class Lines : std::uint8_t { exact, ignored };  ///< Those in the names of actions.

  Restorer(const System& system, Lines lines);
  [[nodiscard]] std::string key_of(const std::string& action) const;
  [[nodiscard]] std::variant<Evidence, Flaw> translate(const SavedEvidence& saved) const;
  [[nodiscard]] Trace restore_trace(const SavedTrace& saved, std::optional<std::size_t> run) const;
  [[nodiscard]] Lasso restore_lasso(const SavedLasso& saved, std::optional<std::size_t> run) const;
  /// `before` counts the steps of the run that precede these.
  [[nodiscard]] std::vector<Step> restore_steps(const std::vector<SavedStep>& saved,
                                                std::size_t before,
                                                std::optional<std::size_t> run) const;

  const System& system_;
  Lines lines_;
  Directory variables_;
  Directory actions_;
};

}  // namespace unplait
