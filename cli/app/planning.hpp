#pragma once

#include "cli/app/site.hpp"
#include "cli/app/world.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

/// Reads the devices, and keeps what was found in the site's history.
Observations scan_and_record(Site& site, World& world, std::span<const DeviceId> devices, const Console& console);

/// The plan with its forecast and its id, checked.
Plan finish_plan(const PlanRequest& request, Observations observations, std::string author, Instant now);

/// Throws InputError unless every image that the plan may send, on its way back too, is there with its digest.
void require_images(const Plan& plan);

/// Reads the plan's devices and tries its logins and schedulers, changing nothing. Throws if the rollout would fail.
void preflight(Site& site, World& world, const Plan& plan, const Console& console);

}  // namespace podwave::cli
