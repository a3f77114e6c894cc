#pragma once

#include "cli/app/site.hpp"

namespace podwave::cli {

/// Anyone can make a plan's id, so the plan's word on its release counts for nothing. Where the site wants signatures,
/// this reads the release again, and throws InputError unless it is signed, unchanged, and has all the plan's targets.
/// A plan that names no release file may install only its pods' baselines.
void require_signed_release(const Site& site, const Plan& plan);

}  // namespace podwave::cli
