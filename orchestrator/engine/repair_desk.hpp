#pragma once

#include <map>

#include "orchestrator/engine/inquirer.hpp"
#include "orchestrator/engine/ledger.hpp"

namespace podwave {

/// The one way into quarantine and out of it. It sees to it that the site's repair system hears of each case.
class RepairDesk {
 public:
  RepairDesk(const Fleet& fleet, const std::vector<Quarantine>& stored, Ledger& ledger, Inquirer& inquirer,
             Decision& out);

  /// An empty `device` is the whole pod. These return whether anything changed.
  bool quarantine(RolloutId rollout, PodId pod, std::optional<DeviceId> device, const std::string& reason);
  bool lift(RolloutId rollout, PodId pod, std::optional<DeviceId> device, bool was_validated);

  /// Runs the hook for the cases that are due, and returns when the next will be.
  std::optional<Instant> call_due();
  void take(const Finding& finding);
  /// A hook that keeps failing is no reason for a controller to stay; the next one tries again.
  [[nodiscard]] bool is_calling() const;

 private:
  using Subject = std::pair<PodId, std::optional<DeviceId>>;
  struct Case {
    std::string reason;
    Instant due;
    std::optional<InquiryId> call;
    int failures = 0;
  };

  const Fleet& fleet_;
  Ledger& ledger_;
  Inquirer& inquirer_;
  Decision& out_;
  std::map<Subject, Case> untold_;
};

}  // namespace podwave
