#include "adapters/schedulers/scheduler.hpp"

#include "adapters/schedulers/schedulers.hpp"

namespace podwave::adapters {
namespace {

using Nodes = SchedulerClient::Nodes;

io::Task<Success> carry_out(Attempt& attempt, io::Task<Success> (SchedulerClient::*operation)(Attempt&, Nodes) const) {
  const Action& action = attempt.action();
  const Fleet& fleet = attempt.peers().fleet();
  const SchedulerClient* client = attempt.schedulers().client_for(action.pod);
  Nodes nodes = nodes_among(fleet, action.device ? std::span{&*action.device, 1} : std::span{action.members});
  if (client == nullptr || nodes.empty()) co_return Success();
  io::Task<Success> task = ((*client).*operation)(attempt, std::move(nodes));
  Success success = co_await std::move(task);
  attempt.schedulers().forget(action.pod);
  co_return success;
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
  const Fleet& fleet = errand.peers().fleet();
  const auto client = make_scheduler_client(fleet, fleet[pod].scheduler);
  Nodes nodes = nodes_among(fleet, devices);
  if (client && !nodes.empty()) co_await client->check(errand, std::move(nodes));
}

}  // namespace podwave::adapters
