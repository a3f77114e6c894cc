// Sensors, power supplies, a leak detector and the event log.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/bmc/resources.hpp"

namespace podwave::emulator::bmc {
namespace {

using Members = std::vector<Found::Member>;

struct Sensor {
  std::string_view id;
  std::string_view type;
  std::string_view units;
  double idle = 0;
  double per_kilowatt = 0;
  /// What drives it over its threshold, and to which reading.
  std::optional<Trouble::Kind> trouble;
  double threshold = 0;
  double troubled = 0;
};

constexpr std::array all_sensors{
    Sensor{"InletTemp", "Temperature", "Cel", 24},
    Sensor{"TotalPower", "Power", "W", 380, 1000},
    Sensor{"BoardVRTemp", "Temperature", "Cel", 36, 3, Trouble::Kind::heat, 105, 112},
    Sensor{"BoardInputVoltage", "Voltage", "V", 54.2, -0.1, Trouble::Kind::droop, 47, 44.3},
};
constexpr std::string_view leak_detector = "ColdPlate";

Members sensors(const ComputeTray& tray, std::string_view home) {
  const Gpus& gpus = tray.host().gpus();
  Members all;
  for (const Sensor& sensor : all_sensors) {
    const bool is_critical = sensor.trouble && sensor.trouble == gpus.trouble();
    const double usual = sensor.idle + sensor.per_kilowatt * gpus.total_watts() / 1000;
    const std::string path = below(home, sensor.id);
    Fields fields = Fields::resource(path, "Sensor.v1_7_0")
                        .json("Reading", fmt::format("{:.2f}", is_critical ? sensor.troubled : usual))
                        .text("ReadingType", sensor.type)
                        .text("ReadingUnits", sensor.units)
                        .status(is_critical ? "Critical" : "OK");
    if (sensor.trouble) {
      const Fields threshold = Fields().json("Reading", fmt::format("{}", sensor.threshold));
      const std::string_view side = sensor.troubled < sensor.threshold ? "LowerCritical" : "UpperCritical";
      fields.object("Thresholds", Fields().object(side, threshold));
    }
    all.push_back({path, fields});
  }
  return all;
}

Members supplies(const ComputeTray& tray, std::string_view home) {
  const auto supply = [home](std::string_view id, bool has_failed) -> Found::Member {
    const std::string path = below(home, id);
    return {path, Fields::resource(path, "PowerSupply.v1_5_0")
                      .text("LineInputStatus", "Normal")
                      .status(has_failed ? "Critical" : "OK", has_failed ? "UnavailableOffline" : "Enabled")};
  };
  return {supply("PSU1", false), supply("PSU2", tray.has(Defect::failed_supply))};
}

Members leak_detectors(const ComputeTray& tray, std::string_view home) {
  const std::string path = below(home, leak_detector);
  const std::string_view state = tray.has(Defect::leak) ? "Critical" : "OK";
  return {{path, Fields::resource(path, "LeakDetector.v1_1_0")
                     .text("LeakDetectorType", "Moisture")
                     .text("DetectorState", state)
                     .status(state)}};
}

Members log_entries(const ComputeTray& tray, std::string_view home) {
  Members all;
  for (const Trouble& trouble : tray.troubles()) {
    const auto* const sensor = std::ranges::find(all_sensors, trouble.kind, &Sensor::trouble);
    const std::string message = sensor == all_sensors.end()
                                    ? fmt::format("Leak detector '{}' reports a critical level leak.", leak_detector)
                                    : fmt::format("Sensor '{}' reading of {} ({}) is beyond the {} critical threshold.",
                                                  sensor->id, sensor->troubled, sensor->units, sensor->threshold);
    const std::string path = below(home, std::to_string(all.size() + 1));
    all.push_back({path, Fields::resource(path, "LogEntry.v1_15_0")
                             .text("Created", redfish::timestamp(trouble.when))
                             .text("EntryType", "Event")
                             .text("Severity", "Critical")
                             .text("Message", message)});
  }
  return all;
}

Members log_services(const ComputeTray& /*tray*/, std::string_view home) {
  const std::string path = below(home, "EventLog");
  return {{path, Fields::resource(path, "LogService.v1_2_0").link("Entries", below(path, "Entries"))}};
}

Fields linking(std::string_view path, std::string_view type, std::string_view name) {
  return Fields::resource(path, type).status().link(name, below(path, name));
}

}  // namespace

MaybeFound find_sensors(const Service& service, std::string_view path) {
  const ComputeTray& tray = service.tray();
  const auto in = [&](const std::string& home, std::string_view type,
                      Members (*list)(const ComputeTray&, std::string_view)) {
    return find_in(path, home, type, [&] { return list(tray, home); });
  };
  const std::string chassis = service.chassis_path();
  const std::string logs = below(service.system_path(), "LogServices");
  const std::string power = below(chassis, "PowerSubsystem");
  const std::string thermal = below(chassis, "ThermalSubsystem");
  const std::string detection = below(thermal, "LeakDetection");
  if (auto found = in(below(chassis, "Sensors"), "Sensor", sensors)) return found;
  if (auto found = in(below(power, "PowerSupplies"), "PowerSupply", supplies)) return found;
  if (auto found = in(logs, "LogService", log_services)) return found;
  if (auto found = in(below(logs, "EventLog/Entries"), "LogEntry", log_entries)) return found;
  if (path == power) return linking(path, "PowerSubsystem.v1_1_0", "PowerSupplies");
  if (!service.design().is_liquid_cooled && !tray.has(Defect::leak)) {
    return path == thermal ? MaybeFound(Fields::resource(path, "ThermalSubsystem.v1_3_0").status()) : MaybeFound();
  }
  if (path == thermal) return linking(path, "ThermalSubsystem.v1_3_0", "LeakDetection");
  if (path == detection) return linking(path, "LeakDetection.v1_0_0", "LeakDetectors");
  return in(below(detection, "LeakDetectors"), "LeakDetector", leak_detectors);
}

}  // namespace podwave::emulator::bmc
