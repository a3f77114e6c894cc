#include "plans/base/host_clock.hpp"

#include <atomic>
#include <ctime>

namespace podwave {
namespace {

using std::chrono::nanoseconds;
using std::chrono::system_clock;

/// Unlike `steady_clock`, it counts the time for which the host was suspended, as the devices do.
nanoseconds since_boot() {
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return std::chrono::seconds{time.tv_sec} + nanoseconds{time.tv_nsec};
}

/// The process may be held up between two readings, which a lab's speed would multiply. So the closest pair counts.
system_clock::time_point boot_by_host_clock() {
  system_clock::time_point boot;
  nanoseconds closest = nanoseconds::max();
  for (int reading = 0; reading < 3; ++reading) {
    const nanoseconds before = since_boot();
    const auto wall = system_clock::now();
    if (const nanoseconds gap = since_boot() - before; gap < closest) {
      closest = gap;
      boot = wall - before;
    }
  }
  return boot;
}

std::atomic<system_clock::time_point>& boot() {
  static std::atomic<system_clock::time_point> as_first_read{boot_by_host_clock()};
  return as_first_read;
}

}  // namespace

system_clock::time_point steady_now() {
  return boot().load() + since_boot();
}

std::chrono::milliseconds host_clock_lead() {
  return std::chrono::round<std::chrono::milliseconds>(boot_by_host_clock() - boot().load());
}

void follow_host_clock() {
  // Readings differ by a hair, and that must not turn the time back.
  if (host_clock_lead().count() != 0) boot() = boot_by_host_clock();
}

}  // namespace podwave
