#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/web.hpp"

namespace podwave::adapters::redfish {

constexpr const char* root_path = "/redfish/v1/";
constexpr const char* chassis_path = "/redfish/v1/Chassis";
constexpr const char* firmware_inventory_path = "/redfish/v1/UpdateService/FirmwareInventory";
constexpr const char* managers_path = "/redfish/v1/Managers";
constexpr const char* systems_path = "/redfish/v1/Systems";
constexpr const char* update_service_path = "/redfish/v1/UpdateService";

struct Collection {
  std::vector<Json> members;
  /// Why some members may be missing; empty if none is.
  std::string gap;
};

/// Says by a member's id whether it is worth a request of its own.
using Wanted = bool (*)(std::string_view id);

/// Every page of a collection, with each member as the device lists it: often a bare link.
io::Task<Collection> list_collection(Web& web, std::string path);
/// Every member in full: in one request where `$expand` works, else one by one.
io::Task<Collection> read_collection(Web& web, std::string path, Wanted wanted = nullptr);
/// Likewise, but a collection that cannot be read is one with a gap.
io::Task<Collection> read_collection_or_gap(Web& web, std::string path);
/// These two give nothing for a link that leads nowhere, which real BMCs have.
io::Task<Collection> read_collection_if_there(Web& web, std::string path);
io::Task<Json> read_if_there(Web& web, std::string path);

/// Whether a BMC's complaint is that it lacks a licence.
bool tells_of_licence(std::string_view complaint);

/// A resource's `Id`, or else the end of its link.
std::string_view id_of(const Json& resource);

}  // namespace podwave::adapters::redfish
