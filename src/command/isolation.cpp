#include "command/isolation.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "portfolio/worker.hpp"

namespace unplait {
namespace {

constexpr int milliseconds_between_looks = 20;

[[noreturn]] void work_as_child(int parent, Caller& caller,
                                const std::function<void(Caller&)>& work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == parent) work(caller);
  std::_Exit(EXIT_FAILURE);
}

std::string read_to_end(int channel, const Context& context, std::atomic<bool>& has_halted) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  for (pollfd wait{channel, POLLIN, 0};; has_halted = context.halted()) {
    if (poll(&wait, 1, milliseconds_between_looks) <= 0) continue;
    const auto size = read(channel, block.data(), block.size());
    if (size == 0) return bytes;
    if (size > 0) bytes.append(block.data(), static_cast<std::size_t>(size));
  }
}

}  // namespace

void Caller::answer(std::string_view bytes) {
  const std::scoped_lock lock{mutex_};
  send_or_exit(channel_, bytes);
  std::_Exit(EXIT_SUCCESS);
}

std::string isolated(const Context& context, const std::function<void(Caller&)>& work) {
  const std::shared_ptr<void> memory = shared_bytes(sizeof(std::atomic<bool>));
  auto& has_halted = *new (memory.get()) std::atomic<bool>{false};
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start();
  const int parent = getpid();
  const int process = fork();
  if (process == 0) {
    Caller caller{ends[1], has_halted};
    work_as_child(parent, caller, work);
  }
  close(ends[1]);
  std::string bytes = process > 0 ? read_to_end(ends[0], context, has_halted) : "";
  close(ends[0]);
  if (process < 0) fail_to_start();
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
  if (status == 0) return bytes;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) throw Obstacle{"its process was killed"};
  throw InternalError{fmt::format("its process died ({})",
                                  WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited")};
}

}  // namespace unplait
