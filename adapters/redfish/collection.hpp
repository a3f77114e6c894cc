#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/web.hpp"

namespace podwave::adapters::redfish {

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
/// These two give nothing for a link that leads nowhere, which real BMCs have.
io::Task<Collection> read_collection_if_there(Web& web, std::string path);
io::Task<Json> read_if_there(Web& web, std::string path);

/// A resource's `Id`, or else the end of its link.
std::string_view id_of(const Json& resource);

}  // namespace podwave::adapters::redfish
