#include "adapters/survey.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/host/shell.hpp"
#include "adapters/operations.hpp"
#include "adapters/schedulers/scheduler.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

using namespace std::chrono_literals;

/// A login node's sshd turns connections away from ten unauthenticated ones on.
constexpr std::size_t scheduler_reads_at_once = 4;
constexpr int inventory_tries = 4;
constexpr Duration inventory_pause = 10s;

/// In real time, as requests' time-outs are. A device that lets each one run out would take an hour to fail.
constexpr Duration longest_failing_read = 5min;

Instant end_of_failing_read(const Errand& errand) {
  return errand.now() + longest_failing_read * errand.peers().outside().runtime.speed();
}

enum class Extras { left_out, included };

io::Task<Observation> observe(Errand& errand, const Device& device, const Profile& profile, Extras extras) {
  const Instant latest = end_of_failing_read(errand);
  Observation found;
  std::vector<std::string> errors;
  const RoleSpec* role = profile.role(device.role);
  const std::vector<std::string> probes = role == nullptr ? std::vector<std::string>{} : role->probes;
  for (const std::string& name : probes) {
    if (!errors.empty() && errand.now() >= latest) break;
    const Operation* operation = find_operation(name);
    if (operation == nullptr || operation->probe == nullptr) {
      errors.push_back(fmt::format("{} is not a probe", name));
      continue;
    }
    if (operation->is_extra && extras == Extras::left_out) continue;
    if ((!device.bmc && operation->info.uses_bmc) || (!device.os && operation->info.uses_os)) continue;
    try {
      const Probing probing{errand, device, profile, found};
      co_await operation->probe(probing);
    } catch (const Failed& failed) {
      if (!operation->is_extra && std::ranges::count(errors, failed.what()) == 0) errors.emplace_back(failed.what());
    }
  }
  if (errors.empty() && found.inventory.empty()) errors.emplace_back("it has no address that its platform can read");
  if (!errors.empty()) {
    found.state = found.inventory.empty() ? Observation::State::unreachable : Observation::State::incomplete;
    found.error = printable(join(errors, "; "));
  }
  co_return found;
}

struct Batch {
  std::size_t size = 0;
  NumberedJob job;
  std::size_t next = 0;
  std::size_t workers = 0;
};

io::Task<> work_on(Peers& peers, Batch& batch) {
  Errand errand{peers, 0s};
  while (batch.next < batch.size) {
    const std::size_t number = batch.next++;
    co_await batch.job(errand, number);
  }
  --batch.workers;
}

io::Task<> scan_one(Errand& errand, DeviceId id, const Profiles& profiles,
                    const std::function<void(DeviceId, Observation)>& found) {
  const Fleet& fleet = errand.peers().fleet();
  const std::string& platform = fleet[fleet[id].pod].platform;
  const auto profile = profiles.find(platform);
  if (profile == profiles.end()) throw InputError(fmt::format("there is no profile for the platform {}", platform));
  Observation observation = co_await observe(errand, fleet[id], *profile->second, Extras::included);
  found(id, std::move(observation));
}

io::Task<> check_login(Errand& errand, const Device& device) {
  if (!device.os) co_return;
  host::Shell shell{errand, *device.os};
  if (device.role == Role::compute) {
    co_await shell.check_root();
  } else {
    co_await shell.run("true");
  }
}

io::Task<> note_failure(io::Task<> check, std::string subject, std::string& problem) {
  try {
    co_await std::move(check);
  } catch (const Failed& failed) {
    problem = printable(fmt::format("{}: {}", subject, failed.what()));
  }
}

}  // namespace

void run_batch(Peers& peers, std::size_t size, std::size_t at_once, NumberedJob job) {
  io::Runtime& runtime = peers.outside().runtime;
  Batch batch{.size = size, .job = std::move(job), .workers = std::min(at_once, size)};
  for (std::size_t worker = batch.workers; worker > 0; --worker) runtime.spawn(work_on(peers, batch));
  while (batch.workers > 0) runtime.run_until(runtime.now() + 1h, [&] { return batch.workers == 0; });
  peers.await_logouts();
}

io::Task<Success> take_inventory(Attempt& attempt) {
  attempt.set_patience(0s);
  const Instant latest = end_of_failing_read(attempt);
  Observation found;
  for (int tries = 1;; ++tries) {
    found = co_await observe(attempt, attempt.device(), *attempt.action().profile, Extras::left_out);
    if (found.state == Observation::State::read || tries == inventory_tries || attempt.now() >= latest) break;
    co_await attempt.sleep_for(inventory_pause);
  }
  Success success{.measurement = std::move(found)};
  co_return success;
}

void scan_devices(Peers& peers, std::span<const DeviceId> devices, const Profiles& profiles,
                  const std::function<void(DeviceId, Observation)>& found) {
  run_batch(peers, devices.size(), devices_at_once,
            [&](Errand& errand, std::size_t number) { return scan_one(errand, devices[number], profiles, found); });
}

std::vector<std::string> find_login_problems(Peers& peers, std::span<const DeviceId> devices) {
  std::vector<std::string> problems(devices.size());
  run_batch(peers, devices.size(), devices_at_once, [&](Errand& errand, std::size_t number) {
    const Device& device = peers.fleet()[devices[number]];
    return note_failure(check_login(errand, device), device.name, problems[number]);
  });
  std::erase(problems, "");
  return problems;
}

std::vector<std::string> find_scheduler_problems(Peers& peers, std::span<const DeviceId> devices) {
  const Fleet& fleet = peers.fleet();
  std::map<PodId, std::vector<DeviceId>> by_pod;
  for (const DeviceId id : devices) by_pod[fleet[id].pod].push_back(id);
  const std::vector<std::pair<PodId, std::vector<DeviceId>>> pods{by_pod.begin(), by_pod.end()};

  std::vector<std::string> problems(pods.size());
  run_batch(peers, pods.size(), scheduler_reads_at_once, [&](Errand& errand, std::size_t number) {
    const auto& [pod, members] = pods[number];
    return note_failure(check_scheduler(errand, pod, members), "scheduler " + fleet[pod].scheduler, problems[number]);
  });
  std::erase(problems, "");
  // A scheduler that is out of reach is so for every pod.
  problems.erase(std::unique(problems.begin(), problems.end()), problems.end());
  return problems;
}

}  // namespace podwave::adapters
