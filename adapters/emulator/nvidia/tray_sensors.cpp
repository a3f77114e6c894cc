// What a compute tray's BMC shows of leaks, heat and power: sensors, leak detectors and the event log.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/nvidia/tray_bmc.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/concat.hpp"

namespace podwave::emulator {
namespace {

using MaybeBody = std::optional<std::string>;

constexpr std::string_view tray_sensors = "/redfish/v1/Chassis/Chassis_0/Sensors";
constexpr std::string_view board_sensors = "/redfish/v1/Chassis/PDB_0/Sensors";
constexpr std::string_view thermal_path = "/redfish/v1/Chassis/Chassis_0/ThermalSubsystem";
constexpr std::string_view detection_path = "/redfish/v1/Chassis/Chassis_0/ThermalSubsystem/LeakDetection";
constexpr std::string_view detectors_path =
    "/redfish/v1/Chassis/Chassis_0/ThermalSubsystem/LeakDetection/LeakDetectors";
constexpr std::string_view logs_path = "/redfish/v1/Systems/System_0/LogServices";
constexpr std::string_view log_path = "/redfish/v1/Systems/System_0/LogServices/EventLog";
constexpr std::string_view entries_path = "/redfish/v1/Systems/System_0/LogServices/EventLog/Entries";

constexpr auto detectors = words("Chassis_0_LeakDetector_0_ColdPlate", "Chassis_0_LeakDetector_0_Manifold",
                                 "Chassis_0_LeakDetector_1_ColdPlate", "Chassis_0_LeakDetector_1_Manifold");
constexpr std::string_view wet_detector = detectors[2];

/// As in the capture, no roll-up hears of the trouble below it.
constexpr std::string_view rolled_up = R"("Status":{"Health":"OK","HealthRollup":"OK","State":"Enabled"})";

struct Sensor {
  std::string_view collection;
  std::string_view id;
  std::string_view type;
  std::string_view units;
  double (*usual)(const Gpus& gpus);
  /// What drives it over its threshold, and to which reading.
  std::optional<Trouble::Kind> trouble;
  double troubled = 0;
  double threshold = 0;
  /// Of a threshold above: where the caution begins.
  double caution = 0;

  [[nodiscard]] bool fears_low() const { return troubled < threshold; }
};

const std::array sensors{
    Sensor{tray_sensors, wet_detector, "Voltage", "V", [](const Gpus&) { return 1.7353; }, Trouble::Kind::leak, 1.21,
           1.617},
    Sensor{tray_sensors, "Chassis_0_TotalHSC_Power_0", "Power", "W",
           [](const Gpus& gpus) { return 420.0 + gpus.total_watts(); }},
    Sensor{board_sensors, "PDB_0_HSC_0_Volt_Out_0", "Voltage", "V",
           [](const Gpus& gpus) { return 54.7 - gpus.total_watts() / 4000.0; }, Trouble::Kind::droop, 44.1, 47},
    Sensor{board_sensors, "PDB_0_Vreg_0_Temp_0", "Temperature", "Cel",
           [](const Gpus& gpus) { return 35 + gpus.total_watts() / 160.0; }, Trouble::Kind::heat, 113, 110, 105},
};

bool is_troubled(const ComputeTray& tray, const Sensor& sensor) {
  if (sensor.trouble == Trouble::Kind::leak) return tray.has(Defect::leak);
  return sensor.trouble && sensor.trouble == tray.host().gpus().trouble();
}

std::string sensor_body(const ComputeTray& tray, std::string_view path, const Sensor& sensor) {
  const bool is_critical = is_troubled(tray, sensor);
  std::string members = fmt::format(
      R"("Reading":{:.4f},"ReadingType":"{}","ReadingUnits":"{}","Status":{{"Health":"{}","State":"Enabled"}})",
      is_critical ? sensor.troubled : sensor.usual(tray.host().gpus()), sensor.type, sensor.units,
      is_critical ? "Critical" : "OK");
  if (sensor.fears_low()) {
    members += fmt::format(R"(,"Thresholds":{{"LowerCritical":{{"Reading":{:.3f}}}}})", sensor.threshold);
  } else if (sensor.trouble) {
    members += fmt::format(R"(,"Thresholds":{{"UpperCaution":{{"Reading":{:.1f}}},"UpperFatal":{{"Reading":{:.1f}}}}})",
                           sensor.caution, sensor.threshold);
  }
  return redfish::resource(path, "Sensor.v1_7_0", members);
}

std::string detector_body(std::string_view path, bool is_wet) {
  return redfish::resource(
      path, "LeakDetector.v1_1_0",
      is_wet ? R"("DetectorState":"Critical","LeakDetectorType":"Moisture",)"
               R"("Status":{"Health":"Critical","State":"Degraded"})"
             : R"("DetectorState":"OK","LeakDetectorType":"Moisture","Status":{"Health":"OK","State":"Enabled"})");
}

std::string entry_body(std::string_view path, const Trouble& trouble) {
  const Sensor& sensor = *std::ranges::find(sensors, trouble.kind, &Sensor::trouble);
  return redfish::resource(
      path, "LogEntry.v1_15_0",
      fmt::format(R"("Created":"{}","EntryType":"Event","Resolved":false,"Severity":"Critical",)"
                  R"("Message":"{} critical {} threshold assert. Reading={:.6f} Threshold={:.6f}.")",
                  redfish::timestamp(trouble.when), sensor.id, sensor.fears_low() ? "low" : "high", sensor.troubled,
                  sensor.threshold));
}

std::string linking(std::string_view path, std::string_view type, std::string_view name, std::string_view more) {
  return redfish::resource(path, type, concat(redfish::child(path, name), ",", more));
}

}  // namespace

std::optional<std::vector<std::string>> sensor_members(const ComputeTray& tray, std::string_view path) {
  std::vector<std::string> ids;
  if (path == tray_sensors || path == board_sensors) {
    for (const Sensor& sensor : sensors) {
      if (sensor.collection == path) ids.emplace_back(sensor.id);
    }
  } else if (path == detectors_path) {
    ids.assign(detectors.begin(), detectors.end());
  } else if (path == logs_path) {
    ids.emplace_back("EventLog");
  } else if (path == entries_path) {
    while (ids.size() < tray.troubles().size()) ids.push_back(std::to_string(ids.size() + 1));
  } else {
    return {};
  }
  return ids;
}

MaybeBody sensor_resource(const ComputeTray& tray, std::string_view path) {
  const std::string_view parent = parent_path(path);
  const std::string_view id = last_segment(path);
  if (parent == detectors_path && std::ranges::count(detectors, id) > 0) {
    return detector_body(path, id == wet_detector && tray.has(Defect::leak));
  }
  for (const Sensor& sensor : sensors) {
    if (sensor.id == id && sensor.collection == parent) return sensor_body(tray, path, sensor);
  }
  if (parent == entries_path) {
    const std::size_t number = to_number<std::size_t>(id).value_or(0);
    return number < 1 || number > tray.troubles().size() ? MaybeBody() : entry_body(path, tray.troubles()[number - 1]);
  }
  if (path == thermal_path) return linking(path, "ThermalSubsystem.v1_3_0", "LeakDetection", rolled_up);
  if (path == detection_path) return linking(path, "LeakDetection.v1_0_0", "LeakDetectors", rolled_up);
  if (path != log_path) return {};
  return linking(path, "LogService.v1_2_0", "Entries",
                 concat(R"("Oem":{"Nvidia":{"LatestEntryID":")", std::to_string(tray.troubles().size()), R"("}})"));
}

}  // namespace podwave::emulator
