#pragma once

#include <chrono>
#include <memory>

#include "adapters/io/runtime.hpp"

namespace podwave::io {

/// Real time, whatever the site's clock.
using RealClock = std::chrono::steady_clock;
using Deadline = RealClock::time_point;

/// Lets one task wait for file descriptors, which it does not own and which must stay open as long as it lives.
/// A wait may end for no reason, so the task tries its work again and, if need be, asks and waits again.
class DescriptorWatch {
 public:
  explicit DescriptorWatch(Runtime& runtime);
  ~DescriptorWatch();
  DescriptorWatch(const DescriptorWatch&) = delete;
  DescriptorWatch& operator=(const DescriptorWatch&) = delete;

  /// Each of these holds for one wake-up.
  void wake_when_readable(int descriptor);
  void wake_when_writable(int descriptor);
  /// Ends the wait that is under way, or else the next one.
  void wake();

  /// False, at once, if the deadline has passed. So the work is always tried once more after its time has run out.
  Task<bool> wait(Deadline deadline = Deadline::max());
  /// Gives the other tasks a turn.
  Task<> yield();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace podwave::io
