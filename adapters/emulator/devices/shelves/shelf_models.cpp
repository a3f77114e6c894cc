#include <fmt/core.h>

#include "adapters/emulator/devices/shelves/power_shelf.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr std::uint64_t controller_image_bytes = 30'000'000;
constexpr std::uint64_t supply_image_bytes = 1'000'000;

ShelfMaker maker_of(const DeviceSpec& device, ShelfMaker otherwise) {
  if (const auto chosen = device.oddities.choice<ShelfMaker>()) return *chosen;
  const std::string manufacturer = lower_case(device.trait("manufacturer"));
  if (manufacturer.starts_with("delta")) return ShelfMaker::delta;
  if (manufacturer.find("megmeet") != std::string::npos) return ShelfMaker::megmeet;
  if (!manufacturer.starts_with("lite")) return otherwise;
  return device.trait("model").starts_with("PF-1114") ? ShelfMaker::liteon_rubin : ShelfMaker::liteon;
}

void add_images(LabRelease& release, const ShelfModel& model) {
  const std::string_view age = release.generation == Generation::new_release ? "new" : "old";
  const NamedTexts match{{"manufacturer", std::string(model.manufacturer)}, {"model", std::string(model.model)}};
  release.add_opaque(Component::shelf_pmc, fmt::format("{}-pmc-{}.tar", model.model, age), controller_image_bytes)
      .match = match;
  release.add_opaque(Component::shelf_psu, fmt::format("{}-psu-{}.tar", model.model, age), supply_image_bytes).match =
      match;
}

}  // namespace

const ShelfModel& shelf_model(ShelfMaker maker) {
  static const std::array<ShelfModel, enum_names(ShelfMaker{}).size()> models{{
      {"Delta", "AHE50V660A33KWL", {"3.2.3", "3.2.4"}, {"01040104", "01050105"}},
      {"LiteOn", "PF-1333-13RD", {"r1.3.8", "r1.3.9"}, {"0x1 / 0x1", "0xf1 / 0xf1"}},
      {"LiteOn", "PF-1114", {"r2.0.1", "r2.0.2"}, {"0x6 / 0x6", "0xf6 / 0xf8"}},
      {"Megmeet", "MPSC6000-MCU", {"V03B01", "V03B02"}, {"PFC:V00B04/DCDC:V00B04", "PFC:V00B05/DCDC:V00B05"}},
  }};
  return models.at(static_cast<std::size_t>(maker));
}

void add_power_shelves(Blueprint& blueprint, int per_rack, ShelfMaker maker) {
  const auto items = [maker](Items& list, const DeviceSpec& device) {
    const ShelfModel& model = shelf_model(maker_of(device, maker));
    list.add("PMC", Component::shelf_pmc, 0, model.controller);
    list.add("PSU_*", Component::shelf_psu, 0, model.supply, numbers(PowerShelf::supplies, 1));
  };
  const auto images = [maker](LabRelease& release) {
    add_images(release, shelf_model(maker_of(release.device, maker)));
  };
  blueprint.shelves = {per_rack, {{.items = items, .release = images}}};
  blueprint.make_shelf = [maker](Pod& pod, const DeviceSpec& spec) {
    return std::make_unique<PowerShelf>(pod, spec, maker_of(spec, maker));
  };
}

}  // namespace podwave::emulator
