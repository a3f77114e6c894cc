#pragma once

#include "cli/render/console.hpp"
#include "plans/plan.hpp"

namespace podwave::cli {

/// The stress test and its power limits, a sentence each.
std::vector<std::string> describe_stress(const Policy& policy);
/// What each gate of an update does, and how far a rollback reaches.
std::vector<std::string> describe_gates(const Plan& plan);
boost::json::object gates_json(const Policy& policy);

}  // namespace podwave::cli
