#pragma once

#include "adapters/access/attempt.hpp"
#include "orchestrator/inquiry.hpp"

namespace podwave::adapters {

/// `site.hook`. A hook leaves no evidence to look at, so an action that is started again runs it again.
io::Task<Success> run_hook(Attempt& attempt);

/// Has the `external_install` hook prepare the action's device for its target. It too is run again after a restart.
io::Task<Success> run_external_install(Attempt& attempt);
/// Refuses if one of the two is `method: external` and the fleet has no such hook. The way back may be null.
void require_external_install(const Fleet& fleet, const Target& target, const Target* way_back);

/// What a site's program is told of a device's component; and with that, of the target of a step that changes it.
io::Environment environment_of_component(const Fleet& fleet, const Device& device, const Component& component);
io::Environment environment_of_change(const Attempt& attempt);

/// What the `on_quarantine` hook is told.
io::Environment environment_of(const Fleet& fleet, const RepairCall& call);

}  // namespace podwave::adapters
