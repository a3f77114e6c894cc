#pragma once

#include <string_view>
#include <vector>

#include "orchestrator/measurements.hpp"

namespace podwave::adapters::nvidia {

/// The Xids in the kernel's log, oldest first. Those are serious for which NVIDIA's catalogue calls for a reset, a
/// reboot or a diagnosis.
std::vector<DriverFault> parse_xids(std::string_view kernel_log);

}  // namespace podwave::adapters::nvidia
