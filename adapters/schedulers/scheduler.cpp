#include "adapters/schedulers/scheduler.hpp"

#include <fmt/core.h>

#include "adapters/schedulers/slurm.hpp"

namespace podwave::adapters {
namespace {

using Nodes = SchedulerClient::Nodes;

/// Null for a pod that has no scheduler.
std::unique_ptr<SchedulerClient> client_for(const Fleet& fleet, PodId pod) {
  const auto found = fleet.schedulers.find(fleet[pod].scheduler);
  if (found == fleet.schedulers.end()) refuse(fmt::format("the fleet has no scheduler \"{}\"", fleet[pod].scheduler));
  switch (found->second.type) {
    case Scheduler::Type::slurm:
      return slurm::make_client(found->second);
    case Scheduler::Type::none:
      break;
  }
  return nullptr;
}

Nodes nodes_among(const Fleet& fleet, std::span<const DeviceId> devices) {
  Nodes nodes;
  for (const DeviceId id : devices) {
    if (fleet[id].role == Role::compute) nodes.push_back(fleet[id].node);
  }
  return nodes;
}

io::Task<Success> carry_out(Attempt& attempt, io::Task<Success> (SchedulerClient::*operation)(Attempt&, Nodes) const) {
  const Action& action = attempt.action();
  const Fleet& fleet = attempt.peers().fleet();
  const auto client = client_for(fleet, action.pod);
  Nodes nodes = nodes_among(fleet, action.device ? std::span{&*action.device, 1} : std::span{action.members});
  if (!client || nodes.empty()) co_return Success();
  io::Task<Success> task = ((*client).*operation)(attempt, std::move(nodes));
  co_return co_await std::move(task);
}

}  // namespace

io::Task<Success> drain_nodes(Attempt& attempt) {
  return carry_out(attempt, &SchedulerClient::drain);
}

io::Task<Success> await_empty_nodes(Attempt& attempt) {
  return carry_out(attempt, &SchedulerClient::await_empty);
}

io::Task<Success> resume_nodes(Attempt& attempt) {
  return carry_out(attempt, &SchedulerClient::resume);
}

io::Task<> check_scheduler(Errand& errand, PodId pod, std::span<const DeviceId> devices) {
  const auto client = client_for(errand.peers().fleet(), pod);
  Nodes nodes = nodes_among(errand.peers().fleet(), devices);
  if (client && !nodes.empty()) co_await client->check(errand, std::move(nodes));
}

}  // namespace podwave::adapters
