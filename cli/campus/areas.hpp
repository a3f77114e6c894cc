#pragma once

#include "plans/fleet.hpp"

namespace podwave::cli {

/// The label of the workers that reach a pod's devices, such as "building=b1". It is empty where the controller does:
/// on a site without `workers_by`, and for a pod without that label.
std::string area_of(const Pod& pod, std::string_view workers_by);

}  // namespace podwave::cli
