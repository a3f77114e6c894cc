#include "adapters/nvidia/tray.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/watch.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/firmware.hpp"
#include "adapters/redfish/tasks.hpp"

namespace podwave::adapters::nvidia {
namespace {

/// A copy starts only when the new image has booted, which a bad one never does.
constexpr Duration time_for_a_copy_to_start = std::chrono::minutes{2};

bool is_copying(const Json& chassis, bool may_yet_start) {
  const Json oem = nvidia_oem(chassis);
  const std::string_view status = oem["BackgroundCopyStatus"].text();
  return status == "InProgress" ||
         (status == "Pending" && may_yet_start && oem["AutomaticBackgroundCopyEnabled"].flag().value_or(false));
}

std::string_view aux_reset_of(const Json& chassis) {
  return chassis["Actions"]["Oem"]["#NvidiaChassis.AuxPowerReset"]["target"].text();
}

}  // namespace

std::vector<Json> part_of(Controller controller, std::vector<Json> resources) {
  std::erase_if(resources, [&](const Json& one) { return controller_of(redfish::id_of(one)) != controller; });
  return resources;
}

bool can_stage(const Json& service) {
  const auto options = nvidia_oem(service)["MultipartHttpPushUriOptions"]["UpdateOptionSupport"].strings();
  return std::ranges::count(options, "StageOnly") > 0;
}

io::Task<std::string> find_aux_reset(Web& bmc) {
  const Json usual = co_await redfish::read_if_there(bmc, fmt::format("{}/BMC_0", redfish::chassis_path));
  if (!aux_reset_of(usual).empty()) co_return bmc.path_of(aux_reset_of(usual));
  const redfish::Collection chassis = co_await redfish::read_collection(bmc, redfish::chassis_path);
  for (const Json& one : chassis.members) {
    if (!aux_reset_of(one).empty()) co_return bmc.path_of(aux_reset_of(one));
  }
  if (!chassis.gap.empty()) fail(chassis.gap);
  co_return "";
}

std::string manager_path(Controller controller) {
  return controller == Controller::hmc ? "/redfish/v1/Managers/HGX_BMC_0" : "/redfish/v1/Managers/BMC_0";
}

io::Task<std::string> read_last_reset(Web& bmc, Controller controller) {
  const Json manager = co_await bmc.read(manager_path(controller));
  co_return manager["LastResetTime"].text();
}

io::Task<> await_background_copies(Attempt& attempt, Web& bmc, const std::vector<Json>& chassis) {
  const Instant start_by = attempt.now() + time_for_a_copy_to_start;
  Watch watch = Watch::for_state(attempt, attempt.action().allowed);
  for (Json latest : chassis) {
    watch.look_at_once();
    while (is_copying(latest, attempt.now() < start_by)) {
      const bool in_time = co_await watch.next();
      if (!in_time) fail(fmt::format("the background copy of {} has not ended", redfish::id_of(latest)));
      latest = co_await bmc.read(bmc.path_of(latest["@odata.id"].text()));
    }
  }
}

io::Task<> await_no_flash(Attempt& attempt, Web& bmc) {
  Watch watch = Watch::for_state(attempt, attempt.action().allowed);
  while (co_await watch.next()) {
    const redfish::Collection entries = co_await redfish::read_collection(bmc, redfish::firmware_inventory_path);
    const std::vector<redfish::TaskRecord> tasks = co_await redfish::read_tasks(bmc);
    if (std::ranges::none_of(entries.members, redfish::is_being_written) &&
        std::ranges::all_of(tasks, &redfish::TaskRecord::is_finished)) {
      co_return;
    }
  }
  fail("a task is still running on its BMC, so its power is left on");
}

}  // namespace podwave::adapters::nvidia
