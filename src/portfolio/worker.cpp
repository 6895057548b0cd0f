#include "portfolio/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "check/checker.hpp"
#include "portfolio/certifier.hpp"

namespace unplait {
namespace {

class Outbox {
public:
  Outbox(int channel, const System& system, bool sends_certificates)
      : channel_{channel}, system_{system}, sends_certificates_{sends_certificates} {}

  void send(Message message) {
    const std::string bytes = Wire::encode(std::move(message), system_, sends_certificates_);
    const std::scoped_lock lock{mutex_};
    send_or_exit(channel_, bytes);
  }

private:
  int channel_;
  const System& system_;
  bool sends_certificates_;
  std::mutex mutex_;
};

[[noreturn]] void serve(const Engine& engine, const Task& task, std::span<const PropertyId> batch,
                        Context& context, Outbox& outbox) {
  const Checker checker{task.system, &context};
  const ClaimSink sink = [&](PropertyId id, Claim claim) {
    if (context.is_settled(id.index())) return;
    try {
      outbox.send({Message::Kind::verdict, "", id,
                   checker.check(task.properties[id].question, std::move(claim))});
    } catch (const InternalError& error) {
      throw InternalError{fmt::format("on '{}': {}", task.properties[id].name, error.what())};
    }
  };
  Message last;
  try {
    if (const auto* certifier = dynamic_cast<const Certifier*>(&engine)) {
      certifier->check_on(checker.subject(), task, batch, sink);
    } else {
      engine.check(task, batch, sink, context);
    }
  } catch (const Unfinished& obstacle) {
    last.text = obstacle.what();
  } catch (const std::bad_alloc&) {
    last.text = out_of_memory;
  } catch (const std::exception& error) {
    last = {Message::Kind::broken, error.what()};
  }
  outbox.send(std::move(last));
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

void fail_to_start() {
  throw Obstacle{fmt::format("no worker could be started: {}", std::strerror(errno))};
}

void send_or_exit(int channel, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto sent = write(channel, bytes.data(), bytes.size());
    if (sent < 0 && errno != EINTR) std::_Exit(EXIT_FAILURE);
    bytes.remove_prefix(sent < 0 ? 0 : sent);
  }
}

std::shared_ptr<void> shared_bytes(std::size_t size) {
  void* memory = mmap(nullptr, size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail_to_start();
  return {memory, [size](void* mapped) { munmap(mapped, size + 1); }};
}

Worker::Worker(const Engine& engine, const Task& task, std::span<const PropertyId> batch,
               const Context& parent, std::span<const std::atomic<bool>> settled,
               bool sends_certificates)
    : system_{task.system},
      memory_{shared_bytes(sizeof(Context))},
      context_{new (memory_.get()) Context{parent.limits(), parent.start()}},
      inherited_bytes_{residence_of(getpid()).own} {
  context_->watch(settled);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start();
  const int own = getpid();
  process_ = fork();
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != own) std::_Exit(EXIT_FAILURE);
    Outbox outbox{ends[1], task.system, sends_certificates};
    serve(engine, task, batch, *context_, outbox);
  }
  close(ends[1]);
  channel_ = ends[0];
  if (process_ > 0) return;
  close(channel_);
  fail_to_start();
}

Worker::~Worker() {
  close(channel_);
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Worker::set_paused(bool paused) {
  if (std::exchange(paused_, paused) != paused && process_ != 0)
    kill(process_, paused ? SIGSTOP : SIGCONT);
}

std::vector<Message> Worker::receive() {
  std::array<char, 1 << 16> block{};
  const auto size = read(channel_, block.data(), block.size());
  if (size < 0) return {};
  if (size == 0) {
    int status = 0;
    waitpid(std::exchange(process_, 0), &status, 0);
    const char* cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited";
    return {{Message::Kind::ended, fmt::format("its process died ({})", cause)}};
  }
  inbox_.append(block.data(), static_cast<std::size_t>(size));
  std::vector<Message> messages;
  std::string_view unread = inbox_;
  while (auto message = Wire::decode(unread, system_)) messages.push_back(std::move(*message));
  inbox_.erase(0, inbox_.size() - unread.size());
  return messages;
}

Residence Worker::added_bytes() const {
  const auto [own, files] = residence_of(process_);
  return {std::max(own, inherited_bytes_) - inherited_bytes_, files};
}

}  // namespace unplait
