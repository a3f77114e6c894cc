#pragma once

#include "adapters/access/attempt.hpp"
#include "orchestrator/inquiry.hpp"

namespace podwave::adapters {

/// `site.hook`. A hook leaves no evidence to look at, so an action that is started again runs it again.
io::Task<Success> run_hook(Attempt& attempt);

/// What the `on_quarantine` hook is told.
io::Environment environment_of(const Fleet& fleet, const RepairCall& call);

}  // namespace podwave::adapters
