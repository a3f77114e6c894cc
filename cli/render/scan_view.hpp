#pragma once

#include "cli/render/mismatch_view.hpp"

namespace podwave::cli {

/// By device, as it was before this scan. Empty if none was seen.
using Serials = std::map<DeviceId, std::string>;

/// For each platform and role: which entries run which version, and where, if not everywhere.
Lines describe_versions(const Fleet& fleet, const Observations& observations);
Lines describe_inactive(const Fleet& fleet, const Observations& observations);
/// A swap is no mismatch by itself: trays are replaced every day, and the fleet file need not give serials.
Lines describe_swaps(const Fleet& fleet, const Observations& observations, const Serials& earlier);

boost::json::object scan_json(const Fleet& fleet, const Observations& observations, const Serials& earlier,
                              std::span<const Mismatch> mismatches);

}  // namespace podwave::cli
