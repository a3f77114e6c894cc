#pragma once

#include "tests/adapters/emulator/rack.hpp"

// What the tests of GPUs, sensors and bad releases say to a host.
namespace podwave::emulator::testing {

inline const std::string load_for_5m = "dcgmi diag -r targeted_power -p targeted_power.test_duration=300 -j";
inline const std::string one_pulse = "sudo -n sh -c 'nvidia-smi -pl 780; sleep 10; nvidia-smi -pl 1200'";
inline const std::string all_reduce = "mpirun -np 8 -H a1:4,a2:4 all_reduce_perf -b 16G -e 16G -g 1";
inline const std::string link_counters = "nvidia-smi nvlink -e";
inline const std::string event_log = "/redfish/v1/Systems/System_0/LogServices/EventLog";
inline const std::string board_sensors = "/redfish/v1/Chassis/PDB_0/Sensors";

inline bool says(const io::CommandOutput& output, std::string_view text) {
  return (output.out + output.err).find(text) != std::string::npos;
}

/// One field of nvidia-smi, for all GPUs: "0 0 0 0".
inline std::string field(Rack& rack, const std::string& name, const std::string& tray = "a1") {
  std::string rows = rack.run(tray, "nvidia-smi --format=csv,noheader,nounits --query-gpu=" + name).out;
  std::ranges::replace(rows, '\n', ' ');
  return rows.substr(0, rows.size() - 1);
}

/// 0 if the test printed none.
inline double bus_bandwidth(const io::CommandOutput& output) {
  const std::string label = "# Avg bus bandwidth    : ";
  const std::size_t at = output.out.find(label);
  return at == std::string::npos ? 0 : std::stod(output.out.substr(at + label.size()));
}

inline SiteSpec site_with(Defect defect, std::size_t device = 0) {
  SiteSpec spec = small_site();
  spec.pods[0].devices.at(device).defects = {defect};
  return spec;
}

}  // namespace podwave::emulator::testing
