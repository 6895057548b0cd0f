// unplait as a library: load or build a model, ask, and read the verdicts and their evidence.
// It never prints and never exits.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace unplait::api {

/// Bad usage or input. The text has the file, line, column and cause of each error.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct Model {
  std::string path;                   ///< Its extension gives the language.
  std::optional<std::string> text{};  ///< If given, no file is read but those that it imports.
};

/// A place/transition net. Places and transitions go by their names.
struct Net {
  using Tokens = std::map<std::string, std::int64_t>;

  struct Transition {
    std::string name;
    Tokens inputs{};
    Tokens outputs{};
    Tokens reads{};
    Tokens inhibitors{};
  };

  Tokens places;  ///< With their initial tokens.
  std::vector<Transition> transitions;

  /// Throws an Error if an arc names no place.
  [[nodiscard]] Model model() const;
};

/// A question's flag without its dashes, such as {"deadlock-free"} or {"ltl", "G F ready"}.
struct Question {
  std::string kind;
  std::optional<std::string> argument{};
};

/// The defaults are those of the command line.
struct Options {
  std::optional<double> seconds{};
  std::optional<std::size_t> bytes{};  ///< Resident in this whole process and its workers.
  std::optional<unsigned> threads{};
  std::vector<std::string> flags{};  ///< Any others of `check`, such as "--engine=unfold".
};

enum class Verdict { holds, violated, unknown };

/// "holds", "violated" or "unknown".
[[nodiscard]] std::string to_string(Verdict verdict);

/// Decimal text, since a count can pass 64 bits.
using Figures = std::map<std::string, std::string>;
using Values = std::map<std::string, std::int64_t>;

struct Step {
  std::string action;
  Values changes;  ///< The new value of each variable or place that it changes.
};

/// A run that was replayed on the model.
struct Trace {
  Values initial;
  std::vector<Step> steps;
  std::optional<std::size_t> loop_start;  ///< The steps from this index on repeat for ever.
};

struct Result {
  std::string name;
  Verdict verdict = Verdict::unknown;
  std::string reason;  ///< Why it is unknown.
  std::string engine;
  std::string assurance;  ///< "replayed", "certified", "engine" or "undecided".
  Figures figures;
  /// One for most faults, two for a failure of confluence, and several for a cover.
  std::vector<Trace> traces;
  std::vector<std::string> invariant;  ///< The conjuncts of a proof, in SMT-LIB.
  /// Of a check of requirements. One is violated if it can be reached.
  std::vector<Result> findings;
  /// Why a workflow fails, in words, under labels such as "fails" and "left over".
  std::map<std::string, std::string> facts{};
  /// Its path, in a check of many. One that is refused has one unknown result, without a name.
  std::string model{};
};

class Report {
public:
  struct Contents;
  explicit Report(std::shared_ptr<const Contents> contents) : contents_{std::move(contents)} {}

  /// Violated if any result is, and otherwise unknown if anything is left open.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] std::vector<Result> results() const;
  [[nodiscard]] Figures figures() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
  /// What the program prints, in the form that the flags chose.
  [[nodiscard]] std::string output() const;

private:
  std::shared_ptr<const Contents> contents_;
};

/// Each may be left empty, and none may throw.
struct Listeners {
  std::function<void(const std::string& text)> warning{};
  std::function<void(const std::string& name, Verdict)> answer{};
  /// Output that comes before the report's: the lines of `--contest`, or of many models. The
  /// report of those then has only verdicts, unless `--json` is given.
  std::function<void(const std::string& text)> output{};
  /// For `simulate --choose`. Gives the user's line, or nothing once there are no more.
  std::function<std::optional<std::string>(const std::string& prompt)> prompt{};

  /// Ten times a second, from another thread.
  std::function<void(double seconds, const std::string& text)> progress{};
  /// From another thread, once, if the work goes on well past a limit or a cancellation, as while
  /// it waits for a file. Gives what is known, so that a program can print that and end.
  std::function<void(const Report&)> overdue{};
};

/// One command. Its clock starts when it is made.
class Job {
public:
  /// With no questions, it asks the model's usual ones. Both throw an Error for a bad flag.
  Job(Model model, const std::vector<Question>& questions, const Options& options = {});
  /// Any command line, without the program's name.
  explicit Job(const std::vector<std::string>& arguments);

  /// Call it once. A limit leaves results unknown. Bad input throws an Error, and any other
  /// exception is a fault of unplait. Engines run in child processes, which end before it returns.
  [[nodiscard]] Report run(const Listeners& listeners = {});
  /// Makes `run` return what is known. Safe in any thread, and in a signal handler.
  void cancel() const noexcept;
  /// Removes an output file that is half written. For a program that ends while `run` is overdue.
  void discard_draft() const;

private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace unplait::api
