#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/attempt.hpp"
#include "adapters/access/web.hpp"

// What the operations on a compute tray's BMC share.
namespace podwave::adapters::nvidia {

/// The BMC relays the HMC's resources and tasks under the prefix HGX_. Each runs one update at a time.
enum class Controller { bmc, hmc };

inline Controller controller_of(std::string_view id) {
  return id.starts_with("HGX_") ? Controller::hmc : Controller::bmc;
}

constexpr const char* system_path = "/redfish/v1/Systems/System_0";

/// Those of the resources that are this controller's.
std::vector<Json> part_of(Controller controller, std::vector<Json> resources);

inline Json nvidia_oem(const Json& resource) {
  return resource["Oem"]["Nvidia"];
}

/// Of the UpdateService.
bool can_stage(const Json& service);

/// The path of the action that cycles the AUX power; empty if no chassis offers it.
io::Task<std::string> find_aux_reset(Web& bmc);
constexpr const char* no_aux_reset = "no chassis of its BMC offers NvidiaChassis.AuxPowerReset";

/// When the manager last started; empty if it does not say.
io::Task<std::string> read_last_reset(Web& bmc, Controller controller);
std::string manager_path(Controller controller);

/// Returns once none of these chassis is mirroring its image into the spare slot.
io::Task<> await_background_copies(Attempt& attempt, Web& bmc, const std::vector<Json>& chassis);
/// Returns once no task runs and no image is being written, on either controller.
io::Task<> await_no_flash(Attempt& attempt, Web& bmc);

}  // namespace podwave::adapters::nvidia
