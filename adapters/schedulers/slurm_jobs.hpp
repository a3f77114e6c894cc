#pragma once

#include <string_view>
#include <vector>

#include "adapters/schedulers/scheduler.hpp"

namespace podwave::adapters::slurm {

/// Reads `squeue -h -o '%A|%L|%N'`. A line that it cannot read may be a job, so it is never passed over.
Result<std::vector<SchedulerClient::Overview::Job>, Silence> parse_jobs(std::string_view text, Instant now);

/// Reads `sinfo -h -N -o '%N|%E'`: the nodes whose reason is not podwave's.
SchedulerClient::Nodes parse_held_by_others(std::string_view text);

}  // namespace podwave::adapters::slurm
