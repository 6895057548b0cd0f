// Work in a process of its own, which a limit can end at any point, and whose memory then is free.
//
// Invariant: the process has ended when `isolated` returns, and ends with the thread that made it.
// Checked by: LimitsTest.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "base/context.hpp"

namespace unplait {

/// What the work has of the process that waits for it.
class Caller {
public:
  Caller(int channel, const std::atomic<bool>& has_halted)
      : channel_{channel}, has_halted_{has_halted} {}

  [[nodiscard]] bool has_halted() const { return has_halted_; }
  /// Ends the process. Any thread may call it, and the first one counts.
  [[noreturn]] void answer(std::string_view bytes);

private:
  int channel_;
  const std::atomic<bool>& has_halted_;
  std::mutex mutex_;
};

/// Gives the work's answer. Throws an Obstacle if the process cannot start or is killed, and an
/// InternalError if it fails.
[[nodiscard]] std::string isolated(const Context& context,
                                   const std::function<void(Caller&)>& work);

}  // namespace unplait
