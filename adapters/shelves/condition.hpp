#pragma once

#include <string>
#include <vector>

#include "adapters/access/attempt.hpp"
#include "adapters/access/web.hpp"
#include "adapters/redfish/messages.hpp"

namespace podwave::adapters::shelves {

/// Where LiteOn shows and updates supplies.
constexpr const char* power_units_path = "/redfish/v1/Chassis/powershelf/Power/Oem/LiteOn/PowerUnits";

struct Activity {
  std::vector<redfish::TaskRecord> tasks;
  /// "task 3 is Running"; empty if it shows no update under way.
  std::string work;
};

io::Task<Activity> read_activity(Web& web);

enum class Freshness { now, recent };
/// Whether a shelf can carry its share: its supplies, its output, and that nothing is being written. Never fails.
io::Task<std::vector<TestResult>> examine(Errand& errand, DeviceId shelf, Freshness freshness);

/// `shelf.health`.
io::Task<Success> measure_health(Attempt& attempt);

}  // namespace podwave::adapters::shelves
