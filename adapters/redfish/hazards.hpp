#pragma once

#include <memory>

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::redfish {

/// Reads the members' BMCs for leaks, failed supplies, write protection and critical sensors.
io::Task<Success> measure_hazards(Attempt& attempt);

/// A line for each alarm, and for each device that was not read.
std::string describe(const Fleet& fleet, const HazardMeasurement& hazards);

/// Reads BMCs again and again while a load runs.
class HazardWatch {
 public:
  HazardWatch(Errand& errand, const std::vector<DeviceId>& devices);
  ~HazardWatch();

  /// One look at each device, which ends within a few seconds and never fails: a silent BMC is `unread`.
  /// What a BMC has logged since the first look is reported once, so look before the load begins and after it ends.
  io::Task<HazardMeasurement> look();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace podwave::adapters::redfish
