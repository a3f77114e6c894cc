#include "adapters/schedulers/schedulers.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "adapters/access/watch.hpp"
#include "adapters/schedulers/command.hpp"
#include "adapters/schedulers/kubernetes/client.hpp"
#include "adapters/schedulers/slurm.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave::adapters {
namespace {

using namespace std::chrono_literals;

/// Long enough for a scheduler's restart or fail-over.
constexpr Duration time_to_confirm = 15min;

bool is_among(const std::string& node, const SchedulerClient::Nodes& nodes) {
  return std::ranges::find(nodes, node) != nodes.end();
}

void add_overview(const Fleet& fleet, const std::string& scheduler, const SchedulerClient::Overview& overview,
                  const std::unordered_map<std::string_view, DeviceId>& devices, Workload& workload) {
  for (const auto& job : overview.jobs) {
    std::set<PodId> pods;
    for (const std::string& node : job.nodes) {
      if (const auto found = devices.find(node); found != devices.end()) pods.insert(fleet[found->second].pod);
    }
    if (pods.empty()) continue;
    workload.jobs.push_back({printable(scheduler + "/" + job.id, 200), {pods.begin(), pods.end()}, job.ends});
  }
  std::set<DeviceId> held;
  for (const std::string& node : overview.held_by_others) {
    if (const auto found = devices.find(node); found != devices.end()) held.insert(found->second);
  }
  workload.held_by_others.insert(workload.held_by_others.end(), held.begin(), held.end());
}

}  // namespace

std::unique_ptr<SchedulerClient> make_scheduler_client(const Fleet& fleet, const std::string& name) {
  const auto found = fleet.schedulers.find(name);
  if (found == fleet.schedulers.end()) refuse(fmt::format("the fleet has no scheduler \"{}\"", name));
  switch (found->second.type) {
    case Scheduler::Type::slurm:
      return slurm::make_client(found->second);
    case Scheduler::Type::kubernetes:
      return kubernetes::make_client(found->second);
    case Scheduler::Type::command:
      return command::make_client(found->second);
    case Scheduler::Type::none:
      break;
  }
  return nullptr;
}

SchedulerClient::Nodes nodes_among(const Fleet& fleet, std::span<const DeviceId> devices) {
  SchedulerClient::Nodes nodes;
  for (const DeviceId id : devices) {
    if (fleet[id].role == Role::compute) nodes.push_back(fleet[id].node);
  }
  return nodes;
}

const SchedulerClient* Schedulers::client(const std::string& name) {
  auto found = clients_.find(name);
  if (found == clients_.end()) found = clients_.emplace(name, make_scheduler_client(peers_.fleet(), name)).first;
  return found->second.get();
}

const std::map<std::string, Schedulers::DevicesByNode>& Schedulers::devices_by_scheduler() {
  if (!devices_.empty()) return devices_;
  const Fleet& fleet = peers_.fleet();
  for (const Pod& pod : fleet.pods()) {
    for (const DeviceId id : pod.devices) {
      const Device& device = fleet[id];
      if (device.role != Role::compute || device.state == HardwareState::absent) continue;
      devices_[pod.scheduler].emplace(device.node, id);
    }
  }
  return devices_;
}

io::Task<> Schedulers::read_workload(Instant not_before, Workload& workload) {
  Errand errand{peers_, 0s};
  std::vector<std::string> errors;
  for (const auto& entry : devices_by_scheduler()) {
    try {
      const SchedulerClient* scheduler = client(entry.first);
      if (scheduler == nullptr) continue;
      co_await errand.sleep_until(not_before);
      const SchedulerClient::Overview overview = co_await scheduler->overview(errand);
      add_overview(peers_.fleet(), entry.first, overview, entry.second, workload);
    } catch (const Failed& failed) {
      errors.push_back(fmt::format("scheduler {}: {}", entry.first, failed.what()));
    }
  }
  workload.error = printable(join(errors, "; "));
}

io::Task<> Schedulers::confirm_drained(Attempt& attempt, std::span<const DeviceId> devices) {
  const PodId pod = attempt.action().pod;
  const SchedulerClient* scheduler = client_for(pod);
  Nodes nodes = nodes_among(peers_.fleet(), devices);
  if (scheduler == nullptr || nodes.empty()) co_return;

  std::string trouble;
  Watch watch = Watch::for_state(attempt, time_to_confirm);
  while (co_await watch.next()) {
    const std::shared_ptr<Look> look = recent_look(*scheduler, pod, nodes);
    while (!look->ended) co_await look->over.wait();
    if (attempt.is_cancelled()) throw Cancelled();
    if (!look->failure) {
      std::erase_if(nodes, [&](const std::string& node) { return !is_among(node, look->in_use); });
      if (nodes.empty()) co_return;
      throw Failed(Failure::Kind::undrained, "no longer drained and empty: " + fold_ranges(nodes));
    }
    trouble = look->failure->what();
    if (look->failure->kind == Failure::Kind::refused) break;
  }
  refuse(fmt::format("scheduler {} cannot confirm the drain of {}: {}", peers_.fleet()[pod].scheduler,
                     fold_ranges(nodes), trouble));
}

void Schedulers::forget(PodId pod) {
  looks_.erase(pod);
}

std::shared_ptr<Schedulers::Look> Schedulers::recent_look(const SchedulerClient& scheduler, PodId pod,
                                                          const Nodes& wanted) {
  io::Runtime& runtime = peers_.outside().runtime;
  std::shared_ptr<Look>& look = looks_[pod];
  const auto is_covered = [&](const std::string& node) { return is_among(node, look->nodes); };
  const bool is_recent = look && (!look->ended || runtime.now() < *look->ended + polling_floor);
  if (is_recent && std::ranges::all_of(wanted, is_covered)) return look;

  // The scheduler may not know a tray that is away for repair.
  const Fleet& fleet = peers_.fleet();
  std::vector<DeviceId> devices = fleet[pod].devices;
  std::erase_if(devices, [&](DeviceId id) {
    return fleet[id].state != HardwareState::active && !is_among(fleet[id].node, wanted);
  });
  look = std::make_shared<Look>();
  look->nodes = nodes_among(fleet, devices);
  runtime.spawn(take(scheduler, look));
  return look;
}

/// An errand of its own, because the action that asked first may be cancelled.
io::Task<> Schedulers::take(const SchedulerClient& scheduler, std::shared_ptr<Look> look) {
  Errand errand{peers_, 0s};
  try {
    look->in_use = co_await scheduler.in_use(errand, look->nodes);
  } catch (const Failed& failed) {
    look->failure = failed;
  }
  look->ended = errand.now();
  look->over.notify_all();
}

}  // namespace podwave::adapters
