#include "base/child_process.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <tuple>

namespace unplait {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::system_error{errno, std::generic_category()};
}

}  // namespace

ChildProcess::MemoryFile::MemoryFile() : descriptor{memfd_create("stream", MFD_CLOEXEC)} {
  require(descriptor >= 0);
}

ChildProcess::MemoryFile::~MemoryFile() { close(descriptor); }

std::string ChildProcess::MemoryFile::content() const {
  std::string text(lseek(descriptor, 0, SEEK_END), '\0');
  require(pread(descriptor, text.data(), text.size(), 0) == std::ssize(text));
  return text;
}

ChildProcess::ChildProcess(std::vector<std::string> words, std::string_view input) {
  const MemoryFile given;
  require(pwrite(given.descriptor, input.data(), input.size(), 0) == std::ssize(input));
  const std::string missing = "cannot run '" + words[0] + "'\n";
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const int parent = getpid();
  process_ = fork();
  require(process_ >= 0);
  if (process_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(given.descriptor, STDIN_FILENO);
  dup2(output_.descriptor, STDOUT_FILENO);
  dup2(errors_.descriptor, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  if (getppid() == parent) execvp(arguments[0], arguments.data());
  std::ignore = write(STDERR_FILENO, missing.data(), missing.size());
  _exit(ProcessEnding::not_found);
}

std::optional<ProcessEnding> ChildProcess::ending() const {
  int status = 0;
  const int ended = waitpid(process_, &status, WNOHANG);
  require(ended >= 0);
  if (ended == 0) return std::nullopt;
  return ProcessEnding{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                       output_.content(), errors_.content()};
}

void ChildProcess::kill() const { ::kill(process_, SIGKILL); }

}  // namespace unplait
