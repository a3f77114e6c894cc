#pragma once

#include "adapters/device_adapters.hpp"
#include "db/location.hpp"

namespace podwave::cli {

/// For a site with workers: has them read their areas' devices, and leaves all else to `own`, which outlives it.
std::unique_ptr<Adapters> make_distant_adapters(const Fleet& fleet, std::string workers_by, db::Location database,
                                                DeviceAdapters& own);

}  // namespace podwave::cli
