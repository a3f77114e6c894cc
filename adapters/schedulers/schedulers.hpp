#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "adapters/schedulers/scheduler.hpp"

namespace podwave::adapters {

/// Null for the type `none`. Refuses if the fleet has no scheduler of that name.
std::unique_ptr<SchedulerClient> make_scheduler_client(const Fleet& fleet, const std::string& name);
/// The schedulers' names for the compute trays among the devices.
SchedulerClient::Nodes nodes_among(const Fleet& fleet, std::span<const DeviceId> devices);

/// A site's schedulers, with what all actions share about them.
class Schedulers {
 public:
  explicit Schedulers(Peers& peers) : peers_(peers) {}

  /// Null for a pod that has no scheduler.
  const SchedulerClient* client_for(PodId pod) { return client(peers_.fleet()[pod].scheduler); }

  /// Asks every scheduler that has pods, none of them before `not_before`.
  io::Task<> read_workload(Instant not_before, Workload& workload);

  /// Fails unless the scheduler says that the attempt's pod has these devices drained and empty.
  io::Task<> confirm_drained(Attempt& attempt, std::span<const DeviceId> devices);
  /// What was last seen of the pod's nodes no longer holds.
  void forget(PodId pod);

 private:
  using Nodes = SchedulerClient::Nodes;
  using DevicesByNode = std::unordered_map<std::string_view, DeviceId>;

  /// One reading of a pod's nodes, shared by the devices that act together.
  struct Look {
    Nodes nodes;
    Nodes in_use;
    std::optional<Failed> failure;
    std::optional<Instant> ended;
    io::Signal over;
  };

  const SchedulerClient* client(const std::string& name);
  const std::map<std::string, DevicesByNode>& devices_by_scheduler();
  std::shared_ptr<Look> recent_look(const SchedulerClient& scheduler, PodId pod, const Nodes& wanted);
  io::Task<> take(const SchedulerClient& scheduler, std::shared_ptr<Look> look);

  Peers& peers_;
  std::map<std::string, std::unique_ptr<SchedulerClient>> clients_;
  std::map<std::string, DevicesByNode> devices_;
  std::map<PodId, std::shared_ptr<Look>> looks_;
};

}  // namespace podwave::adapters
