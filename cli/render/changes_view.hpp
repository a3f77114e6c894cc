#pragma once

#include <boost/json/fwd.hpp>

#include "cli/render/console.hpp"
#include "plans/plan.hpp"

// What a plan changes, in which legs, and what of it can be taken back.
namespace podwave::cli {

Lines describe_changes(const Plan& plan);
/// Nothing if every pod goes in one leg.
Lines describe_legs(const Plan& plan);
Lines describe_way_back(const Plan& plan);

boost::json::array changes_json(const Plan& plan);
boost::json::array legs_json(const Plan& plan);

/// Sorted. Only an update has any.
std::vector<std::string> components_without_way_back(const Plan& plan);

}  // namespace podwave::cli
