#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plans/base/ids.hpp"
#include "plans/base/time.hpp"

namespace podwave {

/// Something that is being waited for.
struct Hold {
  std::string reason;
  /// The devices that it concerns, if not the whole pod.
  std::vector<DeviceId> devices;
  std::optional<Instant> since;
  /// When the wait ends or fails by itself. A wait without one ends with the other waits that it names.
  std::optional<Instant> until;
  /// What a person would run to end it, if it does not end by itself.
  std::string command;

  /// What becomes of a rollout that has waited an hour for nothing but such things.
  enum class Stall { never, pauses, halts };
  Stall stall = Stall::never;
};

}  // namespace podwave
