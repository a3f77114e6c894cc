#pragma once

#include "adapters/access/errand.hpp"
#include "plans/inventory.hpp"

namespace podwave::adapters::redfish {

constexpr const char* firmware_inventory_path = "/redfish/v1/UpdateService/FirmwareInventory";
constexpr const char* chassis_path = "/redfish/v1/Chassis";

/// The probe `redfish.inventory`: firmware versions and the serial number.
io::Task<> probe_inventory(Errand& errand, const Device& device, Observation& found);

}  // namespace podwave::adapters::redfish
