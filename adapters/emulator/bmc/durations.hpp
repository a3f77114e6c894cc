#pragma once

#include "plans/base/time.hpp"

// How long a standard BMC takes. The verification and the BIOS's write are from Supermicro's recorded tasks, and the
// hold is an operator's; the rest is assumed.
namespace podwave::emulator::bmc::takes {

using namespace std::chrono_literals;

constexpr Duration fetch = 1min;
constexpr Duration verification = 1min + 15s;
constexpr Duration host_write = 6min + 50s;
constexpr Duration bmc_write = 6min;
constexpr Duration baseboard_write = 10min;
/// For an image that is only put where the next boot finds it.
constexpr Duration handover = 20s;
/// From the reason for a restart until the BMC is silent.
constexpr Duration going_down = 5s;
constexpr Duration dc_hold = 260s;

// With the quirks of these names.
constexpr Duration slow_to_go_down = 100s;
constexpr Duration queue = 8min;
constexpr Duration foreign_update = 5min;
constexpr Duration task_new = 15s;
constexpr Duration task_unseen = 25s;
constexpr Duration version_lag = 8min;
constexpr Duration flicker = 15s;
constexpr Duration sessions_taken = 20min;
constexpr Duration lockout = 5min;

}  // namespace podwave::emulator::bmc::takes
