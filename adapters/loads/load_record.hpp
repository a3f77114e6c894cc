#pragma once

#include "adapters/loads/load.hpp"
#include "orchestrator/action.hpp"
#include "plans/fleet.hpp"

namespace podwave::adapters::loads {

/// What the intents of a load keep, so that whoever comes after a crash can finish it.
struct LoadRecord {
  std::string job;
  Instant began;
  /// As they were found. Empty if the load does not touch them.
  PowerLimits limits;
  std::map<int, double> slowed;
  /// The newest line with a driver fault before the load; empty if there was none.
  std::string last_fault;
  bool was_ended = false;
  /// Why it was ended, if for danger: the sensor may read well again once the load is gone.
  std::optional<Alarm> alarm;

  static LoadRecord from(const Reading& reading, const Fleet& fleet);
  [[nodiscard]] Reading reading(const Fleet& fleet) const;
};

}  // namespace podwave::adapters::loads
