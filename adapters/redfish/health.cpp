#include "adapters/redfish/health.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/power.hpp"
#include "adapters/redfish/sensors.hpp"
#include "adapters/redfish/server.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

using Status = TestResult::Status;

/// A warning is shown, and fails nothing.
TestResult judge(std::string name, const Json& resource, bool is_rollup_explained = false) {
  const Json status = resource["Status"];
  const std::string_view own = status["Health"].text();
  const std::string_view rollup = is_rollup_explained ? "" : status["HealthRollup"].text();
  if (own.empty() && rollup.empty()) return {std::move(name), Status::not_run, "its BMC tells no health"};
  for (const std::string_view level : words("Critical", "Warning")) {
    if (!equal_ignoring_case(own, level) && !equal_ignoring_case(rollup, level)) continue;
    std::vector<std::string> details{std::string{level}};
    for (const Json& condition : status["Conditions"].items()) details.emplace_back(condition["Message"].text());
    return {std::move(name), level == "Critical" ? Status::failed : Status::passed,
            printable(join(details, ": "), 400)};
  }
  return {std::move(name), Status::passed};
}

/// Each failed part is a test of its own, so that one that was broken before does not hide another.
io::Task<> check_system(Web& bmc, std::string name, Json system, std::vector<TestResult>& tests) {
  bool has_critical_gap = false;
  for (const std::string_view kind : words("Processors", "Memory")) {
    const std::string_view link = system[kind]["@odata.id"].text();
    if (link.empty()) continue;
    const Collection parts = co_await read_collection_if_there(bmc, bmc.path_of(link));
    if (!parts.gap.empty()) tests.push_back({fmt::format("{} {}", name, lower_case(kind)), Status::not_run, parts.gap});
    for (const Json& part : parts.members) {
      if (!is_critical(part)) continue;
      has_critical_gap = has_critical_gap || is_not_there(part);
      if (!is_not_there(part)) tests.push_back(judge(fmt::format("{} {}", name, printable(id_of(part), 100)), part));
    }
  }
  tests.push_back(judge(std::move(name), system, has_critical_gap && system["Status"]["Health"]));
}

}  // namespace

io::Task<Success> measure_health(Attempt& attempt) {
  Server server(attempt);
  co_await server.discover();
  CheckMeasurement found;
  TestResult manager = judge("BMC", server.manager);
  // It has just answered, and some say no more than that of themselves.
  if (manager.status == Status::not_run && server.manager["Status"]["State"].text() == "Enabled")
    manager = {"BMC", Status::passed};
  found.tests.push_back(std::move(manager));
  co_await check_system(server.bmc, "host", server.system, found.tests);

  // Under jobs, podwave has left the host's power as it was.
  const Action& action = attempt.action();
  if (server.system && action.step->gate == Gate::health && !action.is_under_jobs) {
    const bool is_off = PowerState(server.system).off;
    found.tests.push_back({"power", is_off ? Status::failed : Status::passed, is_off ? "the host is off" : ""});
  }
  if (server.expects_baseboard()) {
    Json baseboard;
    for (int looks = 0; looks < most_sends && !baseboard; ++looks) baseboard = co_await server.glance_at_baseboard();
    if (baseboard) {
      co_await check_system(server.bmc, "baseboard", baseboard, found.tests);
    } else {
      found.tests.push_back({"baseboard", Status::failed, "it does not answer through its BMC"});
    }
  }
  Success success{.measurement = std::move(found)};
  co_return success;
}

}  // namespace podwave::adapters::redfish
