#pragma once

#include <memory>

#include "adapters/schedulers/scheduler.hpp"

namespace podwave::adapters::kubernetes {

/// Speaks to the API server of the scheduler's kubeconfig, or else of the cluster that podwave runs in.
std::unique_ptr<SchedulerClient> make_client(const Scheduler& scheduler);

}  // namespace podwave::adapters::kubernetes
