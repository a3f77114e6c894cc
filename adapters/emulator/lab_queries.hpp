#pragma once

#include <string_view>

// What a fleet file may ask of the emulated Prometheus.
namespace podwave::emulator::lab_queries {

constexpr std::string_view node_label = "Hostname";
constexpr std::string_view interruptions = "sum by (Hostname) (DCGM_EXP_XID_ERRORS_COUNT) > 0";
constexpr std::string_view busy = "avg by (Hostname) (DCGM_FI_DEV_GPU_UTIL > bool 10)";

}  // namespace podwave::emulator::lab_queries
