// One engine at work in a process of its own, which can be paused, measured and ended at any point.
// Its claims pass the checker there, so that a hard proof holds up nobody else.
//
// Invariant: the process ends with this object, or with the thread that made it.
//
// Checked by: PortfolioTest.
#pragma once

#include <memory>

#include "engine/engine.hpp"
#include "portfolio/wire.hpp"

namespace unplait {

inline constexpr const char* out_of_memory = "the system has no more memory";

/// Memory that processes made later share with this one.
[[nodiscard]] std::shared_ptr<void> shared_bytes(std::size_t size);
/// Throws an Obstacle with the cause in `errno`.
[[noreturn]] void fail_to_start();
/// For a child, which has nothing to work for once its parent does not listen.
void send_or_exit(int channel, std::string_view bytes);

class Worker {
public:
  /// Starts at once. `settled` must be shared memory. Throws an Obstacle if no process can be made.
  Worker(const Engine& engine, const Task& task, std::span<const PropertyId> batch,
         const Context& parent, std::span<const std::atomic<bool>> settled,
         bool sends_certificates);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void set_paused(bool paused);
  /// Readable when there are messages.
  [[nodiscard]] int channel() const { return channel_; }
  /// Those that have arrived. A process that dies without a word gives one that says how.
  [[nodiscard]] std::vector<Message> receive();

  /// What it holds beyond what it was born with.
  [[nodiscard]] Residence added_bytes() const;
  /// Its progress may be read, and a halt raised.
  [[nodiscard]] Context& context() const { return *context_; }

private:
  const System& system_;
  std::shared_ptr<void> memory_;
  Context* context_;
  std::size_t inherited_bytes_;
  int process_ = 0;
  int channel_ = -1;
  bool paused_ = false;
  std::string inbox_;
};

}  // namespace unplait
