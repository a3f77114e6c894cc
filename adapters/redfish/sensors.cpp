#include "adapters/redfish/sensors.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/redfish/collection.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

using enum Sensed::State;

Sensed alarmed(Alarm::Kind kind, const std::string& detail, std::optional<double> reading = {},
               std::optional<double> limit = {}) {
  return {read, Alarm{.kind = kind, .detail = printable(detail, 300), .reading = reading, .limit = limit}};
}

std::optional<Alarm::Kind> kind_by_name(std::string_view sensor) {
  const std::string name = lower_case(sensor);
  const auto has = [&](std::string_view piece) { return contains(name, piece); };
  if (has("leak")) return Alarm::Kind::leak;
  if (has("temp")) return Alarm::Kind::temperature;
  if (std::ranges::any_of(words("volt", "vreg", "power", "pwr", "_cur"), has)) return Alarm::Kind::regulator;
  return std::nullopt;
}

/// "Reading=44.1" among a message's words, where the last has a full stop.
std::optional<double> number_after(const std::vector<std::string_view>& pieces, std::string_view key) {
  for (std::string_view piece : pieces) {
    if (!piece.starts_with(key)) continue;
    if (piece.ends_with('.')) piece.remove_suffix(1);
    const auto number = parse_decimal(piece.substr(key.size()));
    if (number && std::isfinite(*number)) return number;
  }
  return std::nullopt;
}

/// OpenBMC logs a crossing under an id of its registry, or with no id and in other words.
bool tells_of_crossing(std::string_view id, std::string_view message) {
  return id.ends_with(".SensorThresholdCriticalLowGoingLow") || id.ends_with(".SensorThresholdCriticalHighGoingHigh") ||
         contains(message, " critical low threshold assert") || contains(message, " critical high threshold assert");
}

}  // namespace

bool is_not_there(const Json& part) {
  const std::string_view state = part["Status"]["State"].text();
  return state == "Absent" || state == "Disabled";
}

bool is_critical(const Json& part) {
  return equal_ignoring_case(part["Status"]["Health"].text(), "Critical");
}

std::vector<Json> sensors_in(const Json& older) {
  std::vector<Json> sensors;
  const auto add = [&](std::string_view list, std::string_view type, std::string_view reading, std::string_view units) {
    for (const Json& item : older[list].items()) {
      std::vector<std::string> limits;
      for (const std::string_view side : words("Upper", "Lower")) {
        for (const std::string_view level : words("Critical", "Fatal")) {
          // HPE writes 0 for a limit that a sensor does not have.
          const double limit = item[fmt::format("{}Threshold{}", side, level)].number().value_or(0);
          if (limit != 0) limits.push_back(fmt::format(R"("{}{}":{{"Reading":{}}})", side, level, limit));
        }
      }
      sensors.push_back(Json::parse(fmt::format(
          R"({{"Id":{},"ReadingType":"{}","Reading":{},"ReadingUnits":"{}","Status":{},"Thresholds":{{{}}}}})",
          json_string(item["Name"].text()), type, item[reading].serialized(), units, item["Status"].serialized(),
          join(limits, ","))));
    }
  };
  add("Temperatures", "Temperature", "ReadingCelsius", "Cel");
  add("Voltages", "Voltage", "ReadingVolts", "V");
  return sensors;
}

Sensed sense_leak_detector(const Json& detector) {
  const std::string_view state = detector["DetectorState"].text();
  if (state == "Warning" || state == "Critical") {
    return alarmed(Alarm::Kind::leak, fmt::format("{} is {}", id_of(detector), state));
  }
  if (is_not_there(detector) || state == "Absent") return {};
  return {state == "OK" ? read : unreadable};
}

Sensed sense_supply(const Json& supply) {
  const Json status = supply["Status"];
  if (!status || status["State"].text() == "Absent") return {};
  // In the older Power resource a supply has a name, and no id of its own.
  const std::string_view name = supply["Id"] ? id_of(supply) : supply["Name"].text();
  const std::string_view input = supply["LineInputStatus"].text();
  if (input == "LossOfInput" || input == "OutOfRange") {
    return alarmed(Alarm::Kind::supply, fmt::format("{} reports {}", name, input));
  }
  if (is_critical(supply)) return alarmed(Alarm::Kind::supply, fmt::format("{} is Critical", name));
  if (status["State"].text() == "UnavailableOffline") {
    return alarmed(Alarm::Kind::supply, fmt::format("{} is offline", name));
  }
  return {read};
}

std::optional<Alarm::Kind> kind_of_sensor(const Json& sensor) {
  // A leak detector's own sensor is a voltage.
  if (kind_by_name(id_of(sensor)) == Alarm::Kind::leak) return Alarm::Kind::leak;
  const std::string_view type = sensor["ReadingType"].text();
  if (type == "Temperature") return Alarm::Kind::temperature;
  if (type != "Voltage" && type != "Current" && type != "Power") return std::nullopt;
  return sensor["PhysicalContext"].text() == "PowerSupply" ? Alarm::Kind::supply : Alarm::Kind::regulator;
}

Sensed sense_sensor(const Json& sensor) {
  const auto kind = kind_of_sensor(sensor);
  const auto reading = sensor["Reading"].number();
  if (!kind || !reading || is_not_there(sensor)) return {};
  const auto reads = [&] {
    return std::string{trim(fmt::format("{} reads {:g} {}", id_of(sensor), *reading, sensor["ReadingUnits"].text()))};
  };
  const Json thresholds = sensor["Thresholds"];
  for (const std::string_view name : words("UpperCritical", "UpperFatal", "LowerCritical", "LowerFatal")) {
    const auto limit = thresholds[name]["Reading"].number();
    const bool is_upper = name.starts_with("Upper");
    if (limit && (is_upper ? *reading > *limit : *reading < *limit)) {
      return alarmed(*kind, fmt::format("{}, {} its limit of {:g}", reads(), is_upper ? "above" : "below", *limit),
                     reading, limit);
    }
  }
  return is_critical(sensor) ? alarmed(*kind, reads() + " and is Critical", reading) : Sensed{read};
}

std::optional<Alarm> alarm_in_log_entry(const Json& entry, const SensorKinds& kinds) {
  const std::string_view id = entry["MessageId"].text();
  const std::string_view message = entry["Message"].text();
  const std::vector<std::string_view> pieces = words_of(message);
  std::optional<Alarm::Kind> kind;
  if (id.ends_with(".PowerSupplyFailed")) {
    kind = Alarm::Kind::supply;
  } else if (id.ends_with(".VoltageRegulatorOverheated")) {
    kind = Alarm::Kind::regulator;
  } else if (tells_of_crossing(id, message) && !pieces.empty()) {
    const std::vector<Json> arguments = entry["MessageArgs"].items();
    const std::string_view sensor = arguments.empty() ? pieces.front() : arguments.front().text();
    const auto known = kinds.find(sensor);
    kind = known == kinds.end() ? kind_by_name(sensor) : known->second;
  }
  if (!kind) return std::nullopt;
  return alarmed(*kind, fmt::format("the BMC logged: {}", message.empty() ? id : message),
                 number_after(pieces, "Reading="), number_after(pieces, "Threshold="))
      .alarm;
}

std::optional<bool> is_write_protected(const Json& part) {
  // Supermicro says so of whatever its BMC could not update anyway.
  if (part["Updateable"].flag() == false) return std::nullopt;
  std::optional<bool> found;
  const Json nvidia = part["Oem"]["Nvidia"];
  for (const Json& field :
       {part["WriteProtected"], nvidia["HardwareWriteProtectEnable"], nvidia["HardwareWriteProtected"]}) {
    if (const auto flag = field.flag()) found = found.value_or(false) || *flag;
  }
  return found;
}

}  // namespace podwave::adapters::redfish
