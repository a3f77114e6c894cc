#pragma once

#include <stdexcept>
#include <string>

#include "orchestrator/action.hpp"

namespace podwave::adapters {

/// Ends an action or a probe. Trouble that a further look can settle is a Silence instead.
class Failed : public std::runtime_error {
 public:
  Failed(Failure::Kind failure_kind, const std::string& message) : std::runtime_error(message), kind(failure_kind) {}

  Failure::Kind kind;
};

[[noreturn]] inline void refuse(const std::string& message) {
  throw Failed(Failure::Kind::refused, message);
}

/// For a device that will not take what the release gives it.
[[noreturn]] inline void reject(const std::string& message) {
  throw Failed(Failure::Kind::rejected, message);
}

/// For an attempt that is over, with nothing of it still under way.
[[noreturn]] inline void fail(const std::string& message) {
  throw Failed(Failure::Kind::passing, message);
}

/// No usable answer, for now.
struct Silence {
  /// No connection could be made.
  bool unreachable = false;
  std::string message;
};

}  // namespace podwave::adapters
