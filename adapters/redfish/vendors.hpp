#pragma once

#include <optional>
#include <string_view>

#include "adapters/access/json.hpp"
#include "plans/base/enum_names.hpp"

namespace podwave::adapters::redfish {

enum class ApplyTime { on_reset, immediate, on_start_request, none };
constexpr auto enum_names(ApplyTime /*tag*/) {
  return words("OnReset", "Immediate", "OnStartUpdateRequest", "none");
}

/// What makes a BMC run the image that it has written.
enum class BmcRestart { itself, on_request };
constexpr auto enum_names(BmcRestart /*tag*/) {
  return words("itself", "on-request");
}

/// Where a maker's BMCs depart from the standard, or choose among what it allows, and do not say so themselves.
struct VendorRules {
  /// `related` is the manager for a BMC's image and the Bios resource for a BIOS. `entry` is the inventory's.
  enum class Targets { empty, left_out, related, entry };
  enum class Force { parameter, service_property, none };

  /// A word of the maker's name, in lower case.
  std::string_view maker;
  Targets targets = Targets::empty;
  /// For the BMC's own image and the BIOS.
  ApplyTime apply_time = ApplyTime::on_reset;
  bool immediate_restarts_host = false;
  Force force = Force::parameter;
  /// If it is not known, the apply time tells.
  std::optional<BmcRestart> restart;
  /// Why `HttpPushUri` does not take an image's plain bytes.
  std::string_view private_push;
  bool pushes_only_bmc = false;
  /// The ending, in lower case, of packages that are not meant for the BMC.
  std::string_view foreign_package;
  /// The key under `Oem` for the flags that say what an update preserves.
  std::string_view preserve_key;
  /// Below the manager: where a task's job outlasts it.
  std::string_view jobs;
  /// Below it, a baseboard has a tree of its own, under its model's name.
  std::string_view baseboard_trees;
  bool activates_by_dc_cycle = false;
  bool reports_os_running = false;
  /// It says `WriteProtected` of firmware that it updates all the same.
  bool protects_everything = false;
};

/// By the root if it names a maker, since a BMC's need not be the server's. The other two may be absent.
const VendorRules& rules_for(const Json& root, const Json& system, const Json& manager);

}  // namespace podwave::adapters::redfish
