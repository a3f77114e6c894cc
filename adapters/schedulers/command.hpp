#pragma once

#include <memory>

#include "adapters/schedulers/scheduler.hpp"

namespace podwave::adapters::command {

/// Runs the site's own program, by the protocol in docs/schedulers.md.
std::unique_ptr<SchedulerClient> make_client(const Scheduler& scheduler);

}  // namespace podwave::adapters::command
