#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/emulator/lab_images.hpp"

// The entries of a device's inventory, in the releases that a lab knows.
namespace podwave::emulator {

/// What one image or one set of packages updates.
enum class Component {
  none,
  tray_bmc,
  tray_hmc,
  tray_bios,
  motherboard,
  bundle,
  nic,
  nic_tools,
  dpu,
  driver,
  packages,
  /// Whatever a site's own commands update.
  command,
  switch_bmc,
  switch_bios,
  switch_cpld,
  switch_os,
  switch_firmware,
  shelf_pmc,
  shelf_psu,
};
constexpr auto enum_names(Component /*tag*/) {
  return words("", "compute.bmc", "compute.hmc", "compute.bios", "compute.motherboard", "compute.bundle", "compute.nic",
               "compute.nic_tools", "compute.dpu", "compute.driver", "compute.packages", "compute.command",
               "switch.bmc", "switch.bios", "switch.cpld", "switch.os", "switch.firmware", "power.pmc", "power.psu");
}

/// Whether a new version of it calls for a test before the tray serves again.
constexpr bool needs_validation(Component component) {
  return component != Component::tray_bmc && component != Component::dpu && component != Component::command;
}

struct Releases {
  std::string old_version;
  std::string new_version = old_version;
  std::string older_version = old_version;
  std::string oldest_version = older_version;

  [[nodiscard]] const std::string& version(Generation generation) const;
  /// Of several that have it, the nearest to the old one. Empty for a version that no lab release has.
  [[nodiscard]] std::optional<Generation> generation_of(std::string_view text) const;
  /// Empty for such a version too. The lab's stamps are tiny, so that no real package is older than what it runs.
  [[nodiscard]] std::optional<std::uint32_t> stamp_of(std::string_view text) const;
};

/// One inventory entry.
struct Item : Releases {
  std::string id;
  /// Names this entry and its twins.
  std::string pattern;
  Component component{};
  /// PLDM's component identifier, or 0 for a part that a package names only in words.
  std::uint16_t identifier = 0;
  /// Only the host's programs see it, so no BMC lists it.
  bool is_in_band = false;

  /// Our own model: a chip that a BMC writes leaves its oldest version, and returns to it, only by way of the older.
  [[nodiscard]] bool has_stepping_stone() const { return !is_in_band && oldest_version != older_version; }
  [[nodiscard]] bool skips_stepping_stone(std::string_view running, std::string_view offered) const;
};

/// A device's inventory. A component's main entry comes before its others.
struct Items {
  using Twins = std::vector<std::string>;

  /// The `*` of `pattern` stands for each of `twins`.
  void add(const std::string& pattern, Component component, std::uint16_t identifier, const Releases& releases,
           const Twins& twins = {""});
  void add_in_band(const std::string& pattern, Component component, const Releases& releases,
                   const Twins& twins = {""});

  std::vector<Item> list;
};

/// All that a device's items can depend on.
struct DeviceSort {
  explicit DeviceSort(const DeviceSpec& device);

  DeviceKind kind;
  bool has_bmc;
  bool has_os;
  Oddities oddities;
  std::array<const void*, 3> shared;

  auto operator<=>(const DeviceSort&) const = default;
};

/// "0", "1" and so on.
Items::Twins numbers(int count, int first = 0);

}  // namespace podwave::emulator
