#pragma once

#include "cli/render/console.hpp"
#include "orchestrator/records.hpp"

namespace boost::json {
class array;
}

namespace podwave::cli {

/// Where the gates that judge the rollout as a whole stand, and what they have ruled out.
Lines describe_standings(const RolloutRecord& rollout, Instant now);
boost::json::array standings_json(const RolloutRecord& rollout, Instant now);

}  // namespace podwave::cli
