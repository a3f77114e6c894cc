#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/gates/judges.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

std::string fault_of(Alarm::Kind kind) {
  switch (kind) {
    case Alarm::Kind::leak:
      return "a leak";
    case Alarm::Kind::supply:
      return "a failed power supply";
    case Alarm::Kind::regulator:
      return "regulator trouble";
    case Alarm::Kind::temperature:
      return "a critical temperature";
    case Alarm::Kind::write_protect:
      break;
  }
  return "a write-protected part";
}

void report(const Alarm& alarm, const Fleet* fleet, Findings& findings) {
  const std::string fault = fault_of(alarm.kind);
  const std::string device = fleet == nullptr ? "a device" : (*fleet)[alarm.device].name;
  findings.fail(fault, fmt::format("{} has {}: {}", device, fault, alarm.detail));
  if (alarm.kind == Alarm::Kind::leak) findings.warn_of(Verdict::Danger::leak);
  if (alarm.kind == Alarm::Kind::supply) findings.warn_of(Verdict::Danger::supply);
  if (!alarm.reading) return;
  Figure figure{fmt::format("{}.{}", fleet == nullptr ? "alarm" : device, name_of(alarm.kind)), *alarm.reading};
  const bool is_too_low = alarm.limit && *alarm.reading < *alarm.limit;
  (is_too_low ? figure.least : figure.most) = alarm.limit;
  findings.show(std::move(figure));
}

}  // namespace

void check_hazards(const HazardMeasurement& hazards, const Standard& standard, Findings& findings) {
  findings.show({"alarms", static_cast<double>(hazards.alarms.size()), {}, 0});
  findings.show({"unread_devices", static_cast<double>(hazards.unread.size()), {}, 0});
  findings.show({"sensors", static_cast<double>(hazards.sensors), 1});
  // The gravest names the fault, in whatever order the devices answered.
  std::vector<Alarm> alarms = hazards.alarms;
  std::ranges::stable_sort(alarms, {}, &Alarm::kind);
  for (const Alarm& alarm : alarms) report(alarm, standard.fleet, findings);
  for (const std::string& unread : hazards.unread) findings.doubt("cannot read the sensors of " + unread);
  if (hazards.sensors == 0 && hazards.unread.empty()) findings.doubt("no sensor was read");
}

Verdict judge_hazards(const HazardMeasurement& hazards, const Standard& standard) {
  Findings findings;
  check_hazards(hazards, standard, findings);
  return std::move(findings).verdict(
      fmt::format("no alarm among {} of {}", count_of(hazards.sensors, "sensor"), count_of(hazards.devices, "device")));
}

}  // namespace podwave
