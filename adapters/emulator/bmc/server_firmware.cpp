#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/bmc/manner.hpp"
#include "adapters/emulator/lab_release.hpp"

namespace podwave::emulator::bmc {
namespace {

constexpr std::uint64_t bmc_image_bytes = std::uint64_t{64} << 20;
constexpr std::uint64_t bios_image_bytes = std::uint64_t{32} << 20;

std::string file_name(Dialect dialect, std::string_view part, std::string version) {
  std::ranges::replace_if(
      version, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '_');
  return fmt::format("{}-{}-{}{}", name_of(dialect), part, version, manner_of(dialect).image_suffix);
}

}  // namespace

Fitting server_firmware(const Design& design) {
  const auto items = [design](Items& all, const DeviceSpec& device) {
    const Manner& manner = manner_of(dialect_of(device, design));
    all.add("BMC", Component::tray_bmc, 0, manner.bmc_versions);
    all.add("BIOS", Component::tray_bios, 0, manner.bios_versions);
  };
  const auto images = [design](LabRelease& release) {
    const auto add = [&](Component component, std::string_view part, std::uint64_t bytes) {
      const std::string name =
          file_name(dialect_of(release.device, design), part, release.versions_of(component).front().second);
      release.add_opaque(component, name, bytes).match.emplace("manufacturer", manufacturer_of(release.device, design));
    };
    add(Component::tray_bmc, "bmc", bmc_image_bytes);
    add(Component::tray_bios, "bios", bios_image_bytes);
  };
  return {.items = items, .release = images};
}

}  // namespace podwave::emulator::bmc
