#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "adapters/io/shell.hpp"
#include "orchestrator/measurements.hpp"

// What afmctl prints of a tray's IFoE devices: PCI function 1 of each GPU.
namespace podwave::adapters::amd {

/// "0001:01:00" for both functions of a GPU. Empty unless the text is a PCI address.
std::string slot_of(std::string_view address);

struct FabricDevice {
  std::string slot;
  /// In upper case, and the mode without its hyphen or blank.
  std::string phase;
  std::string mode;
  std::optional<long> accelerator;
  /// Empty if it has none, or that cannot be read.
  std::set<long> vpod;
  std::optional<long> ports;

  [[nodiscard]] bool is_active() const { return phase == "ACTIVE"; }
};
/// From `show device --json`.
std::vector<FabricDevice> parse_fabric_devices(std::string_view text);
/// "0-3,8".
std::string write_ranges(const std::set<long>& numbers);

struct Port {
  long number = 0;
  std::optional<long> station;
  std::string status;
  std::optional<double> gigabytes_per_second;

  [[nodiscard]] bool is_up() const { return status == "LINK_UP" || status == "UP"; }
};
/// From `show port --json`, by slot.
std::map<std::string, std::vector<Port>> parse_ports(std::string_view text);

/// From `show port statistics ... --json`: one counter, by slot and port.
std::map<std::string, std::map<long, long>> parse_port_counter(std::string_view text, std::string_view counter);

/// From `test ping`, by its three summary lines, whatever its exit status.
TestResult parse_ping(const io::CommandOutput& output);

}  // namespace podwave::adapters::amd
