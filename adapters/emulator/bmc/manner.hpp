#pragma once

#include <vector>

#include "adapters/emulator/bmc/standard.hpp"
#include "adapters/emulator/devices/web/sessions.hpp"

namespace podwave::emulator::bmc {

/// A dialect, as data. What is not said is as DMTF's mockup has it.
struct Manner {
  using Words = std::vector<std::string_view>;

  /// What the body at HttpPushUri must be: any image, only the BMC's, or a form of the maker's own.
  enum class RawPush { any, bmc_only, own_form };
  /// What `Targets` may hold: entries or their owners, nothing, exactly the owner, or at most one.
  enum class Targets { any, none, owner, at_most_one };
  /// How to ask for an older or the same version. With `needless`, it is written anyway.
  enum class Force { needless, parameter, service_option };
  /// Where the reply to an update names the task.
  enum class Handle { task, location, accepted, link, message };
  /// How the system tells that POST is over.
  enum class Progress { none, to_os, to_hardware, post_state };

  std::string_view vendor;
  std::string_view product;
  /// The key under the root's Oem.
  std::string_view oem;
  std::string_view manufacturer = "Contoso";
  std::string_view model = "3500";
  std::string_view manager_model = "Joo Janta 200";
  std::string_view system = "437XR1138R2";
  std::string_view manager = "BMC";
  std::string_view chassis = "1U";
  Releases bmc_versions{"1.45.455b66-rev4", "1.46.460a12-rev1"};
  Releases bios_versions{"P79 v1.45", "P79 v1.50"};
  std::string_view image_suffix = ".bin";

  std::string_view update_schema = "UpdateService.v1_17_0";
  std::string_view multipart_uri = "/redfish/v1/UpdateService/upload";
  std::string_view raw_uri = "/FWUpdate";
  std::string_view simple_uri = "/redfish/v1/UpdateService/Actions/UpdateService.SimpleUpdate";
  RawPush raw_push = RawPush::any;
  bool has_push_options = true;
  bool has_push_targets = true;
  /// 0 if it names none.
  std::uint64_t largest_image = 0;
  Targets targets = Targets::any;
  Force force = Force::parameter;
  /// The first is the default.
  Words apply_times{"Immediate", "OnReset", "OnStartUpdateRequest"};
  bool lists_apply_times = true;
  /// Immediate makes it restart whatever it has updated.
  bool resets_when_immediate = true;
  /// An upload for the BMC or the BIOS is only verified, whatever the apply time, until StartUpdate.
  bool only_verifies = false;

  Handle handle = Handle::task;
  std::string_view monitors = "/redfish/v1/TaskService/TaskMonitors/";
  int first_task = 1;
  /// Across a restart.
  bool keeps_tasks = false;
  std::string_view reset_needed = "Base.1.18.ResetRequired";

  Words system_resets{"On", "ForceOn", "ForceOff", "GracefulShutdown", "GracefulRestart", "ForceRestart"};
  Words manager_resets{"ForceRestart", "GracefulRestart"};
  /// Allowed values are in an ActionInfo rather than beside the action.
  bool has_action_info = false;
  bool has_reset_time = true;
  Progress progress = Progress::to_os;
  bool can_expand = true;
  redfish::SessionRules sessions{.most = 16};
  std::vector<Quirk> quirks;
};

const Manner& manner_of(Dialect dialect);
Dialect dialect_of(const DeviceSpec& device, const Design& design);
std::string_view manufacturer_of(const DeviceSpec& device, const Design& design);

}  // namespace podwave::emulator::bmc
