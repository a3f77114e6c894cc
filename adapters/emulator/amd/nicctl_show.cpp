#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/amd/pensando_cards.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

std::string dotted(std::string version) {
  std::ranges::replace(version, '-', '.');
  return version;
}

}  // namespace

std::string PensandoCards::spelt(std::string version) const {
  return tray_.has(PensandoQuirk::dotted_versions) ? dotted(std::move(version)) : std::move(version);
}

std::string PensandoCards::describe(const Card& card) const {
  const auto parts = split(item_of(card).id, '/');
  std::string_view product = tray_.spec().trait(lower_case(parts[0]) + "_product");
  if (product.empty()) product = is_dpu(card) ? "SALINA DPU (emulated)" : nic_product_;
  const bool is_salina = is_dpu(card) || product.starts_with("POLLARA");
  const bool starts_from_b = card.runs_partition_b == (card.pending == nullptr);
  return fmt::format(
      R"({{"id":"{}","pcie_bdf":{},"product_name":{},"sku":{},"serial_number":"EMU{}","vendor_name":"AMD","asic":"{}",)"
      R"("firmware_version":{},"current_firmware_partition":"{}","next_boot_firmware_partition":"{}"}})",
      card.uuid, json_string(parts.back()), json_string(product), json_string(parts[1]), card.uuid.substr(0, 8),
      is_salina ? "salina" : "vulcano", json_string(spelt(tray_.running(card.item).version)),
      card.runs_partition_b ? 'B' : 'A', starts_from_b ? 'B' : 'A');
}

std::string PensandoCards::describe_port(const Card& card) const {
  const bool loses_it = tray_.has(PensandoQuirk::loses_port) || tray_.pod().flaw() == BadRelease::link_flap;
  const bool is_down =
      &card == &cards_.front() && (tray_.is_updated(Component::nic) ? loses_it : tray_.has(PensandoQuirk::mends_port));
  return fmt::format(
      R"({{"id":"{}","port":[{{"spec":{{"name":"eth1\/1","admin_state":"UP"}},"status":{{"physical_port":"1",)"
      R"("operational_status":"{}","port_speed":"400G","number_of_link_down_events":"{}"}}}}]}})",
      card.uuid, is_down ? "DOWN" : "UP", is_down ? 1 : 0);
}

std::string PensandoCards::describe_qos(const Card& card) const {
  return fmt::format(
      "NIC  : {} ({})\n\n  Classification type         : {}\n\n  PFC :\n    PFC priority bitmap       : {}\n"
      "    PFC no-drop priorities    : {}\n\n",
      card.uuid, split(item_of(card).id, '/').back(), has_qos_ ? "DSCP" : "PCP", has_qos_ ? "0x8" : "0x0",
      has_qos_ ? "3" : "");
}

int PensandoCards::show(shell::Call& call) {
  const bool as_json = call.take_flag("-j --json");
  const std::vector<Card*> cards = chosen(call);
  const std::string what = join(call.arguments, " ");
  if (what == "version host-software" && !as_json) {
    const std::string& version = tray_.version_of(nicctl_item);
    call.print(fmt::format("nicctl       : {}\nIPC driver   : {}\nionic driver : 25.08.4.004\n", spelt(version),
                           dotted(version)));
  } else if (what == "qos" && !as_json) {
    for (const Card* card : cards) call.print(describe_qos(*card));
  } else if ((what != "card" && what != "port") || !as_json) {
    return call.reject(1, what);
  } else if (cards.empty()) {
    call.print("ERROR: No AMD NICs found\n");
  } else {
    std::string list;
    for (const Card* card : cards) add_item(list, what == "card" ? describe(*card) : describe_port(*card));
    call.print(fmt::format("\n{{\"nic\":[{}]}}\n", list));
  }
  return 0;
}

}  // namespace podwave::emulator
