#include <algorithm>

#include "adapters/emulator/bmc/standard.hpp"
#include "adapters/emulator/devices/linux/drivers.hpp"

namespace podwave::emulator::models {
namespace {

using bmc::Dialect;

/// The first three are updated by a multipart push, a raw push and SimpleUpdate.
constexpr std::array lab_dialects{Dialect::dmtf,       Dialect::lenovo,  Dialect::hpe, Dialect::dell,
                                  Dialect::supermicro, Dialect::openbmc, Dialect::ami};

void vary(DeviceSpec& server, std::size_t pod) {
  const Dialect dialect = lab_dialects.at(pod % lab_dialects.size());
  server.oddities.add(dialect);
  if (dialect == Dialect::lenovo) server.os.clear();
}

/// A twin has whatever else its BMC listed, so that a site's own profile can update that too.
void add_scanned_entries(Items& items, const DeviceSpec& server) {
  if (!server.running || !server.traits) return;
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == '-';
  };
  for (const auto& [id, version] : *server.running) {
    // Dell's dialect lists the BMC and the BIOS under these.
    const bool is_listed =
        id == "iDRAC.Embedded.1-1" || id == "BIOS.Setup.1-1" || std::ranges::count(items.list, id, &Item::id) > 0;
    if (!is_listed && std::ranges::all_of(id, is_plain)) items.add(id, Component::none, 0, {version});
  }
}

}  // namespace

Blueprint redfish_server() {
  const bmc::Design design;
  // The scanned entries come last, after those that other fittings know.
  return {.trays = {1, {bmc::server_firmware(design), linux_without_driver(), {.items = add_scanned_entries}}},
          .make_bmc = bmc::standard_bmc(design),
          .vary_in_lab = vary};
}

}  // namespace podwave::emulator::models
