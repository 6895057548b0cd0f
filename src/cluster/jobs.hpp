// The file of a batch: one command line of unplait on each line.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace unplait::cluster {

struct Job {
  std::string line;
  std::vector<std::string> words;  ///< They ask for JSON.
  /// Of its report's file. It changes with the words, and with the content of the files they name.
  std::string name;
};

/// Leaves out a job that repeats an earlier one. Throws BadInput, before any job has run, if a line
/// is no command or names a file that cannot be read.
[[nodiscard]] std::vector<Job> read_jobs(FileId file, const Sources& sources,
                                         Diagnostics& diagnostics);

/// The job in the program `unplait` that lies beside this one, where a crash or a limit costs the
/// batch no more than the job. Unless the words set limits, it gets one of this many shares of the
/// node.
[[nodiscard]] std::vector<std::string> command_for(std::vector<std::string> words,
                                                   std::size_t shares);

}  // namespace unplait::cluster
