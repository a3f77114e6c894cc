#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator {

const Blueprint::Kind& Blueprint::of(DeviceKind kind) const {
  if (kind == DeviceKind::compute_tray) return trays;
  return kind == DeviceKind::switch_tray ? switches : shelves;
}

std::vector<Item> Blueprint::items_of(const DeviceSpec& device) const {
  Items items;
  for (const Fitting& fitting : of(device.kind).fittings) {
    if (fitting.items) fitting.items(items, device);
  }
  if (device.commands) {
    for (const CommandComponent& command : *device.commands) {
      if (std::ranges::count(items.list, command.inventory_id, &Item::id) > 0) continue;
      items.add_in_band(command.inventory_id, Component::command, {"1.0"});
    }
  }
  return std::move(items.list);
}

const Blueprint& blueprint_of(Model model) {
  using namespace models;
  static const std::array<Blueprint, enum_names(Model{}).size()> all{
      gb200_nvl72(), gb300_nvl72(), gb200_catalina(), vr_nvl72(), hgx_h100(), helios(), mi355x_ubb(), redfish_server()};
  return all.at(static_cast<std::size_t>(model));
}

}  // namespace podwave::emulator
