#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "orchestrator/measurements.hpp"

// What the kernel shows of amdgpu and the fabric's driver.
namespace podwave::adapters::amd {

struct KernelState {
  /// Those of amdgpu and ifoe that have finished loading.
  std::set<std::string, std::less<>> modules;
  bool has_compute_device = false;
  /// By a GPU's slot: a hex digit for each station of two ports.
  std::map<std::string, std::string> stations;

  [[nodiscard]] bool has_driver() const { return modules.contains("amdgpu"); }
  /// False only for a station that is deliberately off.
  [[nodiscard]] bool is_station_on(const std::string& slot, long station) const;
};

/// One program with its arguments, so that sudo can be put before it.
std::string kernel_state_command();
KernelState parse_kernel_state(std::string_view text);

/// From `dmesg`.
std::vector<DriverFault> parse_driver_faults(std::string_view log);

}  // namespace podwave::adapters::amd
