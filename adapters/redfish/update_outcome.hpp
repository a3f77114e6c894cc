#pragma once

#include <optional>
#include <string>

#include "adapters/redfish/recipe.hpp"
#include "adapters/redfish/update_task.hpp"

// What became of a request that may have begun an update, be it this attempt's or an earlier one's.
namespace podwave::adapters::redfish {

/// What `await_outcome` compares with. It goes with the request's intent.
Reading reading_of(const Server& server, const Sight& sight);
/// Adds that the BMC has said yes.
void note_acceptance(Reading& reading, const TaskHandle& handle, int status);

/// Whether the BMC has started anew since the last intent.
bool has_restarted(const Attempt& attempt, const Server& server, const Activity& activity);
/// Whether the BMC lists an image of the target's that waits to be run.
bool has_staged(const Firmware& firmware, const Target& target);

/// The version of an image for the action's component that waits to be run, and is not its target. Empty if none is
/// listed.
std::string other_waiting_version(const Firmware& firmware, const Action& action);

struct UpdateOutcome {
  /// `no_trace` is the only one after which the request may be sent again.
  enum class Kind { written, identical, no_trace };

  Kind kind{};
  /// The BMC at rest.
  Sight sight;
  std::string note;
};

/// Waits until the BMC is at rest. Throws Failed if the update has failed, or if nothing tells how it ended.
io::Task<UpdateOutcome> await_outcome(Attempt& attempt, Server& server, Activity& activity, Part part);

}  // namespace podwave::adapters::redfish
