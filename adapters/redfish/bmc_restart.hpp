#pragma once

#include "adapters/redfish/activity.hpp"

namespace podwave::adapters::redfish {

/// `redfish.restart_bmc`. The host goes on running.
io::Task<Success> restart_bmc(Attempt& attempt);

/// Restarts it once for all attempts of the step, and returns when it is ready. Keeps what else the reading holds.
io::Task<> restart_manager(Attempt& attempt, Server& server, Activity& activity);

/// By the profile, or else by the maker. Nothing if neither says.
std::optional<BmcRestart> restart_rule(const Server& server);

/// At the end of the BMC's own update, so that `restart_bmc` can tell whether it has started anew since the upload.
void remember_update(Server& server, bool has_restarted);

/// One look at the manager, or two if the first gets no answer, so that a lost reply is not taken for an outage.
io::Task<Json> glance_at_manager(Server& server);

}  // namespace podwave::adapters::redfish
