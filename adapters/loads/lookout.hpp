#pragma once

#include "adapters/redfish/hazards.hpp"

namespace podwave::adapters::loads {

/// Keeps watch on the BMCs around one load: when to look next, and whether the load may go on.
class Lookout {
 public:
  /// Watches the action's device and its members.
  explicit Lookout(Attempt& attempt);

  io::Task<> look();
  /// Looks until every BMC has answered, or `must_end_load`.
  io::Task<> look_at_all();
  /// Leaves out a look just before the load's end, which the one after it would have to wait for.
  [[nodiscard]] Instant next_look(Instant load_ends) const;

  /// An alarm, or BMCs that have been silent for too long.
  [[nodiscard]] bool must_end_load() const;
  [[nodiscard]] Duration unread_limit() const { return unread_limit_; }
  /// By the last look.
  [[nodiscard]] const HazardMeasurement& found() const { return found_; }

 private:
  Attempt& attempt_;
  redfish::HazardWatch watch_;
  Duration unread_limit_;
  HazardMeasurement found_;
  Instant look_began_;
  Instant look_ended_;
  Instant all_read_at_;
  int misses_ = 0;
};

}  // namespace podwave::adapters::loads
