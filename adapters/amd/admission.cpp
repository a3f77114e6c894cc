#include "adapters/amd/admission.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::adapters::amd {

TestResult outcome_of(std::string name, const std::vector<std::string>& faults) {
  using enum TestResult::Status;
  return {std::move(name), faults.empty() ? passed : failed, printable(join(faults), 400)};
}

TestResult check_fabric_devices(const std::vector<FabricDevice>& devices, const GpuSpec& spec) {
  std::vector<std::string> faults;
  if (std::ssize(devices) != spec.count) {
    faults.push_back(fmt::format("afmctl lists {} of {} devices", devices.size(), spec.count));
  }
  std::set<long> accelerators;
  for (const FabricDevice& device : devices) {
    const auto fault = [&](const std::string& text) { faults.push_back(fmt::format("{} {}", device.slot, text)); };
    if (!device.is_active()) {
      fault(fmt::format("is in phase \"{}\"", device.phase));
      continue;
    }
    if (device.mode != "BAREMETAL") fault(fmt::format("is in mode \"{}\"", device.mode));
    if (!device.accelerator || !accelerators.insert(*device.accelerator).second)
      fault("has no accelerator id of its own");
    if (device.vpod.empty()) fault("is in no vPod");
    if (device.vpod != devices.front().vpod) fault("is in another vPod than " + devices.front().slot);
    if (device.ports != spec.links) fault(fmt::format("has {} of {} ports", device.ports.value_or(0), spec.links));
  }
  return outcome_of("fabric device", faults);
}

TestResult check_stations(const std::vector<FabricDevice>& devices, const KernelState& kernel, const GpuSpec& spec) {
  std::vector<std::string> faults;
  for (const FabricDevice& device : devices) {
    const auto found = kernel.stations.find(device.slot);
    if (found == kernel.stations.end()) {
      faults.push_back(device.slot + " has no lane bitmap");
      continue;
    }
    const std::string& bitmap = found->second;
    if (std::ssize(bitmap) * ports_per_station != spec.links || bitmap.find_first_not_of("f0") != std::string::npos ||
        bitmap.find('f') == std::string::npos) {
      faults.push_back(fmt::format("{} has the lane bitmap {}", device.slot, bitmap));
    }
  }
  return outcome_of("station", faults);
}

TestResult check_ports(const std::vector<FabricDevice>& devices, const std::map<std::string, std::vector<Port>>& ports,
                       const KernelState& kernel, const GpuSpec& spec) {
  std::vector<std::string> faults;
  for (const FabricDevice& device : devices) {
    const auto listed = ports.find(device.slot);
    if (listed == ports.end()) {
      faults.push_back(device.slot + " lists no port");
      continue;
    }
    for (long station = 0; station * ports_per_station < spec.links; ++station) {
      if (!kernel.is_station_on(device.slot, station)) continue;
      const long found = std::ranges::count(listed->second, std::optional{station}, &Port::station);
      if (found != ports_per_station) {
        faults.push_back(
            fmt::format("{} station {} lists {} of {} ports", device.slot, station, found, ports_per_station));
      }
      for (const Port& port : listed->second) {
        if (port.station != station || port.is_up()) continue;
        faults.push_back(fmt::format("{} port {} is \"{}\"", device.slot, port.number, port.status));
      }
    }
  }
  return outcome_of("port", faults);
}

}  // namespace podwave::adapters::amd
