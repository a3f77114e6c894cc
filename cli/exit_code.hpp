#pragma once

#include <stdexcept>

namespace podwave::cli {

enum class ExitCode {
  done = 0,
  /// podwave could not work: the disk, the database, or a bug.
  broken = 1,
  /// Nothing was changed.
  bad_input = 2,
  /// A person must decide.
  halted = 3,
  /// Devices were unreachable, quarantined or not as planned, or a check failed.
  exceptions = 4,
  /// `serve` found another controller.
  site_held = 5,
  interrupted = 130,
};

/// Devices could not be reached or used, so nothing was done. The message names them and the causes.
class DeviceTrouble : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace podwave::cli
