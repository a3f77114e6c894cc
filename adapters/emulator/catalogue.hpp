#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/emulator/lab_images.hpp"
#include "adapters/emulator/package.hpp"

// What each model is made of, and the two releases that a lab knows.
namespace podwave::emulator {

/// What one image or one set of packages updates.
enum class Component { none, tray_bmc, tray_hmc, driver, switch_bmc, switch_bios, switch_cpld, switch_os };
constexpr auto enum_names(Component /*tag*/) {
  return words("", "compute.bmc", "compute.hmc", "compute.driver", "switch.bmc", "switch.bios", "switch.cpld",
               "switch.os");
}

/// One inventory entry.
struct Item {
  std::string id;
  /// Names this entry and its twins.
  std::string pattern;
  Component component{};
  /// PLDM's component identifier, or 0 for a part that a package names only in words.
  std::uint16_t identifier = 0;
  std::string_view old_version;
  std::string_view new_version;

  [[nodiscard]] std::string_view version(Generation generation) const {
    return generation == Generation::old_release ? old_version : new_version;
  }
};

/// A component's main entry comes before its others.
std::span<const Item> items_of(Model model, DeviceKind kind);

/// The lab's stamps are tiny, so that no real package is older than what a lab device runs.
constexpr std::uint32_t stamp_of(Generation generation) {
  return generation == Generation::old_release ? 1 : 2;
}

/// The board that a component's packages are made for, as their names spell it: "GB200-P4975".
std::string_view board_of(Model model, Component component);
/// The image that `package` holds for `item`, or null.
const Package::Component* image_for(const Package& package, Model model, const Item& item);

/// The packages of a driver version, as `name=version`.
std::vector<std::string> driver_packages(std::string_view version);

/// CPLD and NVOS images are opaque, so a lab's begin with this line, then `ID=VERSION` lines and an empty one.
constexpr std::string_view version_header = "emulated switch image\n";

constexpr int gpus_per_tray = 4;

struct GpuModel {
  std::string_view name;
  std::string_view device_id;
  int power_limit;
  int stress_watts;
  int idle_watts;
};
const GpuModel& gpu_of(Model model);

}  // namespace podwave::emulator
