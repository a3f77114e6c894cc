#pragma once

#include "adapters/adapters.hpp"

namespace podwave {

/// Adapters that reach the devices themselves, with what a process needs that shares a site with others.
class DeviceAdapters : public Adapters {
 public:
  /// Whether a cancelled action's last request may yet take effect.
  virtual bool is_winding_down(ActionId action) = 0;
  /// Reports an Outcome, which says whether the scheduler has the action's `must_be_drained` drained and empty.
  /// It is cancelled like the action.
  virtual void confirm_drained(Action action) = 0;

  /// The two halves of `check_access`: the devices' own logins, and the site's schedulers and other systems.
  virtual std::vector<std::string> check_logins(std::span<const DeviceId> devices) = 0;
  virtual std::vector<std::string> check_site_access(std::span<const DeviceId> devices) = 0;
};

std::unique_ptr<DeviceAdapters> make_device_adapters(const Fleet& fleet, Outside outside);

}  // namespace podwave
