#pragma once

#include <string>
#include <vector>

#include "adapters/access/json.hpp"
#include "adapters/redfish/messages.hpp"
#include "plans/release.hpp"

namespace podwave::adapters::nvidia {

/// What one controller's components run, and what waits in their spare slots. Newer BMCs list the slots; on older
/// ones only the messages of finished tasks tell.
class Holdings {
 public:
  /// The tasks are that controller's, oldest first.
  Holdings(const std::vector<Json>& entries, const std::vector<redfish::TaskRecord>& tasks);

  [[nodiscard]] bool shows_slots() const { return shows_slots_; }
  [[nodiscard]] bool runs(const Target& target) const { return target.is_met_by(running_); }
  /// Whether the next power cycle leaves the target running, and activates nothing of another package.
  [[nodiscard]] bool has_installed(const Target& target) const;
  /// Whether the target waits for an upload that activates it.
  [[nodiscard]] bool has_staged(const Target& target) const;

 private:
  void note(const redfish::Message& message);

  Inventory running_;
  Inventory pending_;
  Inventory staged_;
  bool shows_slots_ = false;
  bool last_update_failed_ = false;
};

}  // namespace podwave::adapters::nvidia
