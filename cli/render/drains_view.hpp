#pragma once

#include "cli/render/console.hpp"
#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace boost::json {
class object;
}

namespace podwave::cli {

/// The pods that are not drained, or not whole. Nothing if all are.
Lines describe_drains(const Plan& plan, const Fleet& fleet);
/// Their names, under "none" and "tray".
boost::json::object drains_json(const Plan& plan, const Fleet& fleet);

}  // namespace podwave::cli
