#pragma once

#include "adapters/operations.hpp"
#include "plans/inventory.hpp"

namespace podwave::adapters::redfish {

constexpr const char* firmware_inventory_path = "/redfish/v1/UpdateService/FirmwareInventory";
constexpr const char* chassis_path = "/redfish/v1/Chassis";

/// The probe `redfish.inventory`: firmware versions and the serial number.
io::Task<> probe_inventory(Probing probing);

}  // namespace podwave::adapters::redfish
