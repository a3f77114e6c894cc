#pragma once

#include <span>

#include "cli/render/console.hpp"
#include "plans/mismatches.hpp"

namespace boost::json {
class array;
}

namespace podwave::cli {

/// Those that read alike share a line.
Lines describe_mismatches(const Fleet& fleet, std::span<const Mismatch> mismatches);
boost::json::array mismatches_json(const Fleet& fleet, std::span<const Mismatch> mismatches);

}  // namespace podwave::cli
