#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/engine.hpp"
#include "plans/base/text.hpp"
#include "tests/simulation/auditor.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

const emulator::DeviceTruth& truth_of(const std::vector<emulator::DeviceTruth>& devices, const std::string& name) {
  return *std::ranges::find(devices, name, &emulator::DeviceTruth::name);
}

Inventory inventory_of(const emulator::DeviceTruth& device) {
  return {device.inventory.begin(), device.inventory.end()};
}

}  // namespace

void Auditor::check_waits(Instant now) {
  const SiteState state = database_.load();
  const Engine engine{site_.fleet, state};
  std::vector<Hold> all;
  for (const auto& [record, pods, interruptions] : state.rollouts) {
    const auto own = engine.hold(record.id, now);
    if (own) all.push_back(*own);
    for (const PodRecord& pod : pods) {
      const std::string& name = record.plan->pods[pod.position].name;
      const auto holds = engine.holds(record.id, *site_.fleet.find_pod(name), now);
      if (holds.empty() && !is_final(pod.state))
        report(fmt::format("promise 8: at {}, {} is {} and waits for nothing", format_instant(now), name,
                           name_of(pod.state)));
      all.insert(all.end(), holds.begin(), holds.end());
    }
  }
  for (const Hold& hold : all) {
    if (hold.reason.empty()) report(fmt::format("promise 8: at {}, a wait has no reason", format_instant(now)));
    if (hold.command.empty() && hold.until && *hold.until < now - 10min)
      report(
          fmt::format("promise 8: at {}, the wait for {} is long past its deadline", format_instant(now), hold.reason));
  }
  // A wait without either ends with the others.
  const auto has_an_end = [](const Hold& hold) { return hold.until || !hold.command.empty(); };
  const bool is_endless = !all.empty() && std::ranges::none_of(all, has_an_end);
  // For a moment, a pod's turn may hang on a reading of the scheduler.
  if (std::exchange(was_endless_, is_endless) && is_endless)
    report(fmt::format("promise 8: at {}, no wait has a deadline or a remedy; one is for {}", format_instant(now),
                       all.front().reason));
}

void Auditor::keep_head() {
  heads_.push_back(db::stored_head(database_.connection()));
}

void Auditor::check_pods(const RolloutSnapshot& rollout, const std::set<std::string>& quarantined) {
  const Plan& plan = *rollout.record.plan;
  const auto now = racks_.truth();
  for (const PodRecord& pod : rollout.pods) {
    const PlannedPod& planned = plan.pods[pod.position];
    if (!is_final(pod.state)) report(fmt::format("promise 7: {} was left {}", planned.name, name_of(pod.state)));
    for (const PlannedDevice& device : plan.is_update() ? planned.devices : std::vector<PlannedDevice>{}) {
      if (quarantined.contains(device.name)) continue;
      const emulator::DeviceTruth& truth = truth_of(now, device.name);
      if (pod.state != PodState::updated && truth.running != truth_of(first_found_, device.name).running)
        report(fmt::format("promise 5: {} is {}, and {} is not as it was found", planned.name, name_of(pod.state),
                           device.name));
      for (const ChangeId change : pod.state == PodState::updated ? device.changes : std::vector<ChangeId>{}) {
        const auto misses = plan.targets[plan.changes[change.index()].target].misses(inventory_of(truth));
        if (!misses.empty()) report(fmt::format("promise 3: {} counts as updated, but {}", device.name, join(misses)));
      }
    }
  }
}

void Auditor::check_ending() {
  read_journal();
  const Fleet& fleet = site_.fleet;
  std::set<std::string> quarantined;
  for (const Quarantine& entry : database_.quarantines()) {
    for (const DeviceId device : entry.device ? std::vector{*entry.device} : fleet[entry.pod].devices)
      quarantined.insert(fleet[device].name);
  }
  for (const db::RolloutListing& listing : database_.rollouts()) {
    const auto rollout = database_.rollout(listing.id);
    if (!rollout || !listing.has_ended()) {
      report(fmt::format("rollout {} has not ended, though all was calm", listing.name));
      continue;
    }
    const auto& halts = rollout->record.halts;
    if (listing.state != RolloutState::completed && listing.state != RolloutState::rolled_back &&
        (halts.empty() || halts.front().reason.empty()))
      report(fmt::format("rollout {} is {} for no reason", listing.name, name_of(*listing.state)));
    check_pods(*rollout, quarantined);
  }
  for (const emulator::DeviceTruth& device : racks_.truth()) {
    const bool is_node = fleet[*fleet.find_device(device.name)].role == Role::compute;
    if (is_node && device.drain_reason.empty() == quarantined.contains(device.name)) {
      report(fmt::format(
          "promise 5: {} is {}", device.name,
          device.drain_reason.empty() ? "in quarantine, and not drained" : "drained, and not in quarantine"));
    }
  }
  if (const auto flaw = db::verify_chain(database_.connection(), heads_).flaw) report("promise 9: " + flaw->detail);
}

}  // namespace podwave::test
