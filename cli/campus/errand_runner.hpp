#pragma once

#include <thread>

#include "db/campus/membership.hpp"
#include "plans/fleet.hpp"
#include "plans/profile.hpp"

namespace podwave::cli {

/// A worker's second thread, which reads its devices for `scan`, `plan`, `preflight` and `evidence` while it lives.
std::jthread run_errands(const Fleet& fleet, const Profiles& profiles, const db::Membership& worker);

}  // namespace podwave::cli
