#pragma once

#include <optional>
#include <string>

#include "adapters/access/watch.hpp"
#include "adapters/access/web.hpp"

namespace podwave::adapters {

/// How one kind of device is restarted, and how that shows.
class Restartable {
 public:
  /// The Reading's usual key for the boot mark.
  static constexpr const char* boot = "boot";

  virtual ~Restartable() = default;
  /// Waits until cutting the power is safe. The Reading holds the boot mark.
  virtual io::Task<Reading> prepare() = 0;
  virtual io::Task<Answer> request() = 0;
  /// One look at something that changes with every start. Nothing while the device is silent.
  virtual io::Task<std::optional<std::string>> boot_mark() = 0;
};

/// Returns once the device has started anew, whichever attempt asked for it. The watch serves the rest of the wait.
io::Task<Watch> restart_once(Attempt& attempt, Restartable& device, std::string effect,
                             std::string key = Restartable::boot);

}  // namespace podwave::adapters
