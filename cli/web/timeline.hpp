#pragma once

#include "cli/web/html.hpp"
#include "db/history.hpp"

namespace podwave::cli::web {

/// How a pod fared in a rollout, with a bar for each of its steps.
Html pod_timeline(db::History& history, const RolloutSnapshot& rollout, const PodRecord& pod);

}  // namespace podwave::cli::web
