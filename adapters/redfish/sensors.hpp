#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "adapters/access/json.hpp"
#include "orchestrator/measurements.hpp"

// What single Redfish resources say of leaks, power and heat. The alarms name no device yet.
namespace podwave::adapters::redfish {

struct Sensed {
  /// `nothing` is an empty bay, a sensor that is off, or one of no concern, such as a fan's.
  enum class State { nothing, read, unreadable };

  State state = State::nothing;
  std::optional<Alarm> alarm;
};

/// Real BMCs give such parts a critical health, which means nothing.
bool is_not_there(const Json& part);
bool is_critical(const Json& part);

/// The readings of an older Thermal or Power resource, each in the shape of a Sensor.
std::vector<Json> sensors_in(const Json& older);

Sensed sense_leak_detector(const Json& detector);
Sensed sense_supply(const Json& supply);
Sensed sense_sensor(const Json& sensor);

/// What a Sensor's alarm would be; nothing for a sensor of no concern.
std::optional<Alarm::Kind> kind_of_sensor(const Json& sensor);
/// By id, as a log entry names a sensor but not what it measures.
using SensorKinds = std::map<std::string, std::optional<Alarm::Kind>, std::less<>>;
std::optional<Alarm> alarm_in_log_entry(const Json& entry, const SensorKinds& kinds);

/// Of a chassis or a firmware entry. Nothing if it does not say.
std::optional<bool> is_write_protected(const Json& part);

}  // namespace podwave::adapters::redfish
