#include "adapters/shelves/condition.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/sensor_reader.hpp"
#include "adapters/redfish/tasks.hpp"
#include "adapters/shelves/firmware.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::shelves {
namespace {

using enum TestResult::Status;

TestResult judged(std::string name, std::string trouble) {
  const TestResult::Status status = trouble.empty() ? passed : failed;
  return {std::move(name), status, std::move(trouble)};
}

TestResult judge_supplies(const HazardMeasurement& hazards) {
  std::vector<std::string> alarms;
  for (const Alarm& alarm : hazards.alarms) {
    if (alarm.kind != Alarm::Kind::write_protect) alarms.push_back(alarm.detail);
  }
  if (alarms.empty() && !hazards.unread.empty()) return {"supplies", not_run, hazards.unread.front()};
  return judged("supplies", join(alarms));
}

}  // namespace

io::Task<Activity> read_activity(Web& web) {
  Activity found;
  found.tasks = co_await redfish::read_tasks(web);
  for (const redfish::TaskRecord& task : found.tasks) {
    if (!task.is_finished()) found.work = printable(fmt::format("task {} is {}", task.id, task.state), 100);
  }
  if (!found.work.empty()) co_return found;
  const redfish::Collection units = co_await redfish::read_collection_if_there(web, power_units_path);
  if (!units.gap.empty()) web.errand().give_up(units.gap);
  for (const Json& unit : units.members) {
    // It goes back to 0 once the supply runs again.
    const long progress = unit["updateProgress"].integer().value_or(0);
    if (progress > 0)
      found.work = printable(fmt::format("power unit {} is at {}%", redfish::id_of(unit), progress), 100);
  }
  co_return found;
}

io::Task<std::vector<TestResult>> examine(Errand& errand, DeviceId shelf, Freshness freshness) {
  std::vector<TestResult> tests;
  try {
    redfish::SensorReader sensors{errand, shelf};
    io::Task<HazardMeasurement> reading = freshness == Freshness::now ? sensors.check() : sensors.poll();
    const HazardMeasurement hazards = co_await std::move(reading);
    tests.push_back(judge_supplies(hazards));
    if (tests.back().status != passed) co_return tests;

    Web web{errand, bmc_of(errand.peers().fleet()[shelf])};
    const Json chassis = co_await read_chassis(web);
    tests.push_back(judged("output", chassis["PowerState"].text() == "Off" ? "it is switched off" : ""));
    Activity activity = co_await read_activity(web);
    tests.push_back(judged("rest", std::move(activity.work)));
  } catch (const Failed& failure) {
    tests.push_back({"controller", not_run, failure.what()});
  }
  co_return tests;
}

io::Task<Success> measure_health(Attempt& attempt) {
  CheckMeasurement found;
  found.tests = co_await examine(attempt, attempt.action().device.value(), Freshness::now);
  Success success{.measurement = std::move(found)};
  co_return success;
}

}  // namespace podwave::adapters::shelves
