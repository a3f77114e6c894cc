#pragma once

#include "adapters/amd/afmctl.hpp"
#include "adapters/amd/kernel.hpp"
#include "plans/profile.hpp"

// AMD's rules for admitting a Helios tray to its fabric.
namespace podwave::adapters::amd {

constexpr long ports_per_station = 2;

/// Fails with the faults, if there are any.
TestResult outcome_of(std::string name, const std::vector<std::string>& faults);

/// Each GPU has an active bare-metal device with its own id and all its ports, and all are in one vPod.
TestResult check_fabric_devices(const std::vector<FabricDevice>& devices, const GpuSpec& spec);
/// Each station is wholly on or wholly off, and some are on.
TestResult check_stations(const std::vector<FabricDevice>& devices, const KernelState& kernel, const GpuSpec& spec);
/// Both ports of each station that is on are up.
TestResult check_ports(const std::vector<FabricDevice>& devices, const std::map<std::string, std::vector<Port>>& ports,
                       const KernelState& kernel, const GpuSpec& spec);

}  // namespace podwave::adapters::amd
