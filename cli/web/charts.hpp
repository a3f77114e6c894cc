#pragma once

#include "cli/app/analysis.hpp"
#include "cli/web/html.hpp"
#include "db/reports/timeline.hpp"

// Each is empty if it would show nothing.
namespace podwave::cli::web {

Html progress_chart(const RolloutSnapshot& rollout, Instant now);
Html pod_time_chart(const RolloutSnapshot& rollout, Instant now, Duration target);
/// What the stress tests drew together.
Html power_chart(const RolloutSnapshot& rollout, std::span<const db::Load> loads, Instant now);
Html trend_chart(std::span<const TrendPoint> trend, Duration target);

}  // namespace podwave::cli::web
