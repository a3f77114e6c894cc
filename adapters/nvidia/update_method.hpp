#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::nvidia {

/// The probe `nvidia.update_method`: whether a compute tray's BMC updates and activates as NVIDIA's own does.
/// It follows `redfish.inventory`, whose findings it uses.
io::Task<> probe_update_method(Probing probing);

}  // namespace podwave::adapters::nvidia
