#pragma once

#include "cli/app/report_settings.hpp"
#include "cli/render/report_view.hpp"
#include "db/reports/reliability.hpp"
#include "db/reports/time_spent.hpp"

namespace podwave::cli {

struct TrendPoint {
  std::string rollout;
  Instant started;
  RolloutState state{};
  Summary summary;

  /// Empty while too few of its pods have returned to tell.
  [[nodiscard]] std::optional<bool> meets(Duration target) const;
};

/// All that `report` says of one rollout.
struct Analysis {
  RolloutSnapshot rollout;
  Instant now;
  ReportSettings settings;
  std::vector<PodGroup> by_platform;
  /// The pods without the label have an empty name.
  std::vector<PodGroup> by_label;
  db::TimeSpent spent;
  /// The last earlier update that had one of its platforms and returned a pod, if any, and what its slow pods' time
  /// went to.
  std::string earlier;
  std::map<std::string, Duration> earlier_shares;
  /// Of the latest updates up to this one, oldest first.
  std::vector<TrendPoint> trend;
  db::Reliability reliability;
};

Analysis analyse(db::History& history, RolloutId id, const ReportSettings& settings);

/// Throws InputError if the settings name a label that no pod has.
void require_label(db::History& history, const ReportSettings& settings);

}  // namespace podwave::cli
