#pragma once

#include "cli/render/layout.hpp"
#include "orchestrator/records.hpp"

namespace boost::json {
class array;
class object;
}  // namespace boost::json

namespace podwave::cli {

/// Those of the gates that are on, in order.
std::vector<Standing> standings_of(const RolloutRecord& rollout);

/// Where the gates that judge the rollout as a whole stand, and what they have ruled out.
Table standings_table(const RolloutRecord& rollout, Instant now);
Lines describe_standings(const RolloutRecord& rollout, Instant now);
boost::json::object figures_json(const Verdict& verdict);
boost::json::array standings_json(const RolloutRecord& rollout, Instant now);

}  // namespace podwave::cli
