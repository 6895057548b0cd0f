// Another program at work. Its streams are nameless files in memory: unlike pipes they never block,
// and unlike temporary files they cannot be left behind.
//
// Invariant: it ends with the thread that started it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace unplait {

struct ProcessEnding {
  static constexpr int not_found = 127;

  int status = 0;  ///< As a shell gives it.
  std::string output;
  std::string errors;
};

/// Every member may throw a std::system_error.
class ChildProcess {
public:
  /// The first word is the program, which is looked for on the PATH.
  explicit ChildProcess(std::vector<std::string> words, std::string_view input = "");

  /// Does not wait. Gives the ending once.
  [[nodiscard]] std::optional<ProcessEnding> ending() const;
  void kill() const;

private:
  struct MemoryFile {
    MemoryFile();
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile();
    [[nodiscard]] std::string content() const;

    int descriptor;
  };

  MemoryFile output_;
  MemoryFile errors_;
  int process_ = 0;
};

}  // namespace unplait
