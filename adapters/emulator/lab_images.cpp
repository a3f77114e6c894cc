#include "adapters/emulator/lab_images.hpp"

#include <fmt/core.h>

#include "adapters/emulator/benchmark.hpp"
#include "adapters/emulator/catalogue.hpp"
#include "plans/base/files.hpp"

namespace podwave::emulator {
namespace {

constexpr std::uint64_t small_image_bytes = std::uint64_t{48} << 10;

std::uint64_t full_size_of(Component component) {
  if (component == Component::tray_bmc || component == Component::tray_hmc) return benchmark::tray_package_bytes;
  return component == Component::switch_os ? benchmark::switch_os_bytes : benchmark::switch_package_bytes;
}

/// One of each set of twins that the component's images change.
std::vector<const Item*> changed_items(Model model, Component component) {
  std::vector<const Item*> changed;
  for (const DeviceKind kind : {DeviceKind::compute_tray, DeviceKind::switch_tray}) {
    for (const Item& item : items_of(model, kind)) {
      if (item.component != component || item.old_version == item.new_version) continue;
      if (changed.empty() || changed.back()->pattern != item.pattern) changed.push_back(&item);
    }
  }
  return changed;
}

struct ImageFile {
  std::string name;
  std::string header;
};

ImageFile firmware_package(Model model, Component component, Generation generation, std::uint64_t bytes) {
  Package package;
  package.version =
      fmt::format("{}_{}_{}_custom", board_of(model, component), component == Component::switch_bios ? "0006" : "0004",
                  generation == Generation::old_release ? "250310.1.0" : "260127.1.0");
  for (const Item* item : changed_items(model, component)) {
    const std::string name = item->identifier == 0xFF00 ? "ERoT" : item->pattern.substr(0, item->pattern.find("_*"));
    package.components.push_back(
        {item->identifier, stamp_of(generation), std::string(item->version(generation)), name});
  }
  return {fmt::format("nvfw_{}_prod-signed.fwpkg", package.version), package_header(package, bytes)};
}

ImageFile opaque_image(Component component, const Versions& versions) {
  std::string header(version_header);
  for (const auto& [id, version] : versions) header += fmt::format("{}={}\n", id, version);
  const std::string& version = versions.front().second;
  return {component == Component::switch_os ? "nvos-amd64-" + version + ".bin" : version + ".vme", header + "\n"};
}

}  // namespace

std::vector<LabComponent> write_lab_images(const std::filesystem::path& folder, Model model, Generation generation,
                                           ImageSize size) {
  using enum Component;
  std::vector<LabComponent> release;
  for (const Component component : {tray_bmc, tray_hmc, driver, switch_bmc, switch_bios, switch_cpld, switch_os}) {
    LabComponent& entry = release.emplace_back();
    entry.name = name_of(component);
    for (const Item* item : changed_items(model, component)) {
      entry.versions.emplace_back(item->pattern, item->version(generation));
    }
    if (component == driver) {
      entry.packages = driver_packages(entry.versions.front().second);
      continue;
    }
    const std::uint64_t bytes = size == ImageSize::small ? small_image_bytes : full_size_of(component);
    const ImageFile file = component == switch_cpld || component == switch_os
                               ? opaque_image(component, entry.versions)
                               : firmware_package(model, component, generation, bytes);
    entry.image = folder / file.name;
    write_file(entry.image, file.header);
    std::filesystem::resize_file(entry.image, bytes);
  }
  return release;
}

}  // namespace podwave::emulator
