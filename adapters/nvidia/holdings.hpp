#pragma once

#include <optional>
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
  struct FailedUpdate {
    bool too_old = false;
    /// The inventory entries that its errors name.
    std::vector<std::string> entries;
  };

  void note(const redfish::Message& message);
  [[nodiscard]] std::optional<FailedUpdate> failure_of(const redfish::TaskRecord& task) const;
  /// A package's components are written independently, so a failed task may have left only some of them.
  [[nodiscard]] bool are_whole(const Inventory& images) const;

  Inventory running_;
  Inventory pending_;
  Inventory staged_;
  bool shows_slots_ = false;
  /// Set if the latest update that is still listed failed.
  std::optional<FailedUpdate> last_failure_;
};

}  // namespace podwave::adapters::nvidia
