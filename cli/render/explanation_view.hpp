#pragma once

#include "cli/app/explanations.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

Lines describe_explanation(const Fleet& fleet, const Explanation& explanation, Instant now);
boost::json::object explanation_json(const Fleet& fleet, const Explanation& explanation);

}  // namespace podwave::cli
