#pragma once

#include "cli/render/console.hpp"
#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace podwave::cli {

/// What an update's gates will and will not detect, and what would help.
Lines describe_detection(const Plan& plan, const Fleet& fleet);
boost::json::object detection_json(const Plan& plan, const Fleet& fleet);

}  // namespace podwave::cli
