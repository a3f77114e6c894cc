#pragma once

#include "adapters/operations.hpp"
#include "adapters/redfish/collection.hpp"

namespace podwave::adapters::redfish {

/// The probe `redfish.inventory`: running versions and what the device is. Where the role has a `redfish.update`, also
/// how each component would be updated, or why it cannot be.
io::Task<> probe_inventory(Probing probing);

}  // namespace podwave::adapters::redfish
