#pragma once

#include "cli/app/site.hpp"
#include "cli/app/world.hpp"
#include "cli/render/console.hpp"

namespace podwave {
struct Assumptions;
}

namespace podwave::cli {

/// Throws InputError if it cannot be read.
std::string read_plan_text(const std::string& file);
/// In the plan's order. The plan fits the fleet.
std::vector<PodId> pods_in(const Plan& plan, const Fleet& fleet);

/// Reads the devices, and keeps what was found in the site's history.
Observations scan_and_record(Site& site, World& world, std::span<const DeviceId> devices, const Console& console);

/// They may be half-way through a restart. Their own visits read them.
std::set<std::string> pods_being_visited(Site& site);

/// With the site's own step times, as far as it has any.
Assumptions assumptions_for(Site& site, const Plan& plan);
Plan with_forecast(Site& site, Plan plan, const PlanRequest& request);

/// Throws DeviceTrouble for a device that could not be read, unless the policy has another way with those.
void heed_unreachable(const Fleet& fleet, const Policy& policy, const Observations& observations,
                      std::string_view consequence, const Console& console);

/// Adds the forecast, unless the plan has one, and the id, and checks the plan.
Plan finish_plan(Plan plan, const PlanRequest& request, const Observations& observations, std::string author,
                 Instant now);

/// Throws InputError unless the plan, and every unfinished rollout, fits the fleet file.
void require_fit(Site& site, const Plan& plan);

/// Reads the plan's devices and tries their logins, tools, disks and schedulers, changing nothing. Throws if the
/// rollout would fail.
void preflight(Site& site, World& world, const Plan& plan, const Console& console);

}  // namespace podwave::cli
