#pragma once

#include <memory>

#include "adapters/schedulers/scheduler.hpp"

namespace podwave::adapters::slurm {

/// Runs Slurm's commands on the scheduler's login node, or else on this host.
std::unique_ptr<SchedulerClient> make_client(const Scheduler& scheduler);

}  // namespace podwave::adapters::slurm
