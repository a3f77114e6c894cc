#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/amd/sonic_switch.hpp"
#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using Row = std::vector<std::string>;

/// As Python's tabulate lays it out. The first row holds the headings.
std::string tabulate(std::vector<Row> rows, bool to_the_right) {
  Row rule;
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = rows.front()[column].size() + 2;
    for (const Row& row : rows) width = std::max(width, row[column].size());
    rule.emplace_back(width, '-');
  }
  rows.insert(rows.begin() + 1, rule);
  std::string text;
  for (Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column].insert(to_the_right ? 0 : row[column].size(), rule[column].size() - row[column].size(), ' ');
    }
    text += join(row, "  ");
    text += '\n';
  }
  return text;
}

}  // namespace

std::string SonicSwitch::ports_table() const {
  std::vector<Row> rows{
      {"Interface", "Lanes", "Speed", "MTU", "FEC", "Alias", "Vlan", "Oper", "Admin", "Type", "Asym PFC"}};
  // The ports appear with the services that drive them.
  if (!is_up()) return tabulate(std::move(rows), true);
  for (const auto& tray : pod().trays()) {
    for (int port = 0; port < switch_ports_per_tray; ++port) {
      const std::size_t number = rows.size() - 1;
      const bool is_linked = is_port_up(tray->index(), port) && tray->host().is_running();
      rows.push_back({fmt::format("Ethernet{}", 2 * number), fmt::format("{},{}", 2 * number, 2 * number + 1), "400G",
                      "9100", "rs", fmt::format("etp{}", number + 1), "trunk", is_linked ? "up" : "down",
                      is_configured() ? "up" : "down", "N/A", "off"});
    }
  }
  return tabulate(std::move(rows), true);
}

std::string SonicSwitch::firmware_table() const {
  std::vector<Row> rows{{"Chassis", "Module", "Component", "Version", "Description"}};
  for (const Item& item : items()) {
    if (item.component != Component::none) continue;
    const bool is_first = rows.size() == 1;
    rows.push_back(
        {is_first ? "Emulated" : "", is_first ? "N/A" : "", item.id, version_of(item.id), item.id + " - emulated"});
  }
  return tabulate(std::move(rows), false);
}

int SonicSwitch::show(shell::Call& call) const {
  const std::string what = join(call.arguments, " ");
  if (what == "interfaces status") {
    call.print(ports_table());
  } else if (what == "platform firmware status") {
    call.print(firmware_table());
  } else if (what == "version") {
    const std::string_view model = spec().trait("model");
    call.print(
        fmt::format("\nSONiC Software Version: SONiC.{}\nDistribution: Debian 12.9\nKernel: 6.1.0-29-2-amd64\n\n"
                    "Platform: x86_64-emulated-r0\nHwSKU: {}\nASIC: emulated\nASIC Count: 2\nSerial Number: {}\n"
                    "Model Number: N/A\nHardware Revision: N/A\n\nDocker images:\n",
                    version_of(sonic_item), model.empty() ? "Emulated-Switch-Tray" : model, serial()));
  } else {
    return call.reject(2, what);
  }
  return 0;
}

}  // namespace podwave::emulator
