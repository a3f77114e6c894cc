#pragma once

#include "cli/commands/import.hpp"

namespace podwave::cli {

/// Over the real network. Throws InputError with the cause unless the whole list was read.
importing::Listing read_netbox(const NetboxImportOptions& options, const importing::Mapping& mapping,
                               const Console& console);

}  // namespace podwave::cli
