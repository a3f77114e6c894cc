#pragma once

#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"

namespace podwave::cli {

/// What `plan` does once it has its release. `options.release` is not used.
ExitCode plan_release(Site& site, Release release, const PlanOptions& options, const Console& console);

}  // namespace podwave::cli
