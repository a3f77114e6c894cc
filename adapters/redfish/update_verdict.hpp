#pragma once

#include <string>

#include "adapters/access/attempt.hpp"
#include "adapters/redfish/messages.hpp"

namespace podwave::adapters::redfish {

/// What a finished update task came to.
struct UpdateVerdict {
  enum class Kind {
    written,
    /// The device already held this image.
    identical,
    /// The image is older than the device's, and the update was not forced.
    older,
    /// Repeating it may work.
    failed,
    /// This image will not go onto this device.
    rejected,
  };

  Kind kind{};
  /// The device's own words, if it failed.
  std::string reason;

  [[nodiscard]] bool succeeded() const { return kind == Kind::written || kind == Kind::identical; }
};

/// State, status and messages must all agree: a package for another controller ends Completed, but Critical.
UpdateVerdict judge_update(const TaskRecord& task);

/// Ends the attempt, for a verdict that is no success.
[[noreturn]] void throw_failure(const TaskRecord& task, const UpdateVerdict& verdict, const Attempt& attempt);

/// As opposed to a dump, a reset and the like.
bool is_update(const TaskRecord& task);

}  // namespace podwave::adapters::redfish
