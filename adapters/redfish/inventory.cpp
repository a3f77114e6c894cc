#include "adapters/redfish/inventory.hpp"

#include <fmt/core.h>

#include "adapters/access/versions.hpp"
#include "adapters/redfish/collection.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

/// That of `Chassis_0`, or else of the first chassis. Not every device has one.
io::Task<std::string> read_serial(Web& bmc) {
  Reply reply = co_await bmc.get(fmt::format("{}/Chassis_0", chassis_path));
  if (!reply.ok()) {
    const Reply listing = co_await bmc.get(chassis_path);
    const std::vector<Json> members = listing.body["Members"].items();
    if (members.empty()) co_return "";
    const std::string first = bmc.path_of(members.front()["@odata.id"].text());
    reply = co_await bmc.get(first);
  }
  co_return known_version(reply.body["SerialNumber"].text()).value_or("");
}

}  // namespace

io::Task<> probe_inventory(Probing probing) {
  Web bmc{probing.errand, bmc_of(probing.device)};
  const Collection entries = co_await read_collection(bmc, firmware_inventory_path);
  for (const Json& entry : entries.members) {
    probing.found.inventory[printable(id_of(entry), 200)] = known_version(entry["Version"].text());
  }
  probing.found.serial = co_await read_serial(bmc);
  if (!entries.gap.empty()) fail(entries.gap);
  if (entries.members.empty()) fail("its BMC lists no firmware");
}

}  // namespace podwave::adapters::redfish
