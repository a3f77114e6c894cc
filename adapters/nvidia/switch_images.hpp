#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::nvidia {

/// `nvue.copy`: puts a firmware or NVOS image where the switch looks for it.
io::Task<Success> copy_to_switch(Attempt& attempt);
/// `nvue.install`: installs that image, to be activated by the next restart.
io::Task<Success> install_on_switch(Attempt& attempt);

struct SwitchImage {
  /// The profile's `firmware`.
  std::string firmware;
  const Image* image = nullptr;
};
/// Only reads. Throws Failed unless the switch could be sent them all.
io::Task<> require_room(Errand& errand, const Device& device, std::vector<SwitchImage> images);

}  // namespace podwave::adapters::nvidia
