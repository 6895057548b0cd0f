// A model that is read and asked about, and what its reader is told.
#pragma once

#include "base/context.hpp"
#include "base/diagnostics.hpp"
#include "question/asking.hpp"
#include "syntax/scope.hpp"

namespace unplait {

struct Workspace {
  Context context;
  Sources sources;
  Diagnostics diagnostics;
  Task task;
  std::unique_ptr<Scope> scope;  ///< The names of the task's model.
};

enum class Purpose : std::uint8_t { check, replay, describe, simulate, synthesise, other };

/// What a reader may leave out of a model where the questions cannot tell.
struct Liberties {
  bool merges_steps = false;       ///< Promela's local ones.
  bool narrows_channels = false;   ///< Promela's.
  bool grows_slots = false;        ///< The caller asks for more processes as runs need them.
  bool shrinks_colours = false;    ///< By merging or sampling them.
  bool only_if_forced = false;     ///< It does that only where the whole net would be too large.
  bool is_for_saved_runs = false;  ///< Lists get bounds only if the settings say that they had.
};

struct ReadOptions {
  std::string model;                        ///< Its path.
  std::optional<std::string> model_text;    ///< Stands in for the file.
  std::string format;                       ///< A language's name. If empty, the extension decides.
  std::vector<std::string> settings;        ///< The user's, each `name=value`.
  std::vector<std::string> saved_settings;  ///< Those of a saved file, which give way to these.
  std::vector<std::string> saved_automata;  ///< The files of its `--never`.
  std::optional<std::size_t> max_processes;  ///< Of one Promela proctype.
  std::vector<std::string> include_folders;  ///< For Promela's `#include`.
  std::string net;                           ///< Which of a file's nets to read.
  bool untimed = false;
  std::string colours;  ///< One of `colour_treatments`, or empty.
  Purpose purpose = Purpose::check;
  Asking asking;
  std::vector<std::string> conditions;  ///< Other texts where a setting may have its effect.
  Liberties liberties;
  /// A variable such as `leader(i)` may hold an element outside the instance, as proofs need.
  bool has_elsewhere = false;
  bool is_for_contest = false;  ///< Its examinations know nothing of workflows.
};

}  // namespace unplait
