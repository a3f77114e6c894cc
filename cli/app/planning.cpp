#include "cli/app/planning.hpp"

#include <fmt/core.h>

#include "cli/app/ban_guard.hpp"
#include "cli/app/lab.hpp"
#include "cli/app/mirrors.hpp"
#include "cli/app/pod_bounds.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/device_troubles.hpp"
#include "cli/render/layout.hpp"
#include "db/sightings_by_scan.hpp"
#include "db/step_times.hpp"
#include "db/stored_plans.hpp"
#include "orchestrator/engine/engine.hpp"
#include "orchestrator/forecast.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_checker.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::cli {
namespace {

Lines indented(const std::vector<std::string>& problems) {
  Lines lines;
  for (const std::string& problem : problems) lines.push_back({"  " + problem});
  return shortened(lines);
}

using ChangesByDevice = std::map<DeviceId, std::vector<ChangeId>>;

bool is_bound_by_rules(const Plan& plan) {
  return plan.rules && plan.takes_serving_pods();
}

void check_planned_ways(const Fleet& fleet, const Plan& plan, const Observations& observations) {
  for (const PlannedPod& pod : plan.pods) {
    ChangesByDevice changes;
    for (const PlannedDevice& device : pod.devices) {
      const DeviceId id = *fleet.find_device(device.name);
      if (observations.contains(id)) changes.emplace(id, device.changes);
    }
    if (const auto broken = find_broken_rule(fleet, plan, pod, changes, observations))
      throw std::logic_error{fmt::format("the planner went wrong: {}: {}", pod.name, *broken)};
  }
}

}  // namespace

std::string read_plan_text(const std::string& file) {
  if (std::error_code other_cause; !std::filesystem::exists(file, other_cause) && !other_cause)
    throw InputError{fmt::format("there is no plan file {0}; make it with `podwave plan RELEASE -o {0}`", file)};
  return read_file(file);
}

std::vector<PodId> pods_in(const Plan& plan, const Fleet& fleet) {
  std::vector<PodId> pods;
  pods.reserve(plan.pods.size());
  for (const PlannedPod& pod : plan.pods) pods.push_back(fleet.find_pod(pod.name).value());
  return pods;
}

Observations scan_and_record(Site& site, World& world, std::span<const DeviceId> devices, const Console& console) {
  db::Database& database = site.database();
  console.say(fmt::format("Reading {}...", count_of(devices.size(), "device")));
  const Instant began = site.now();
  Observations observations;
  std::vector<std::pair<DeviceId, Instant>> readings;
  world.adapters().scan(devices, site.profiles(), [&](DeviceId device, Observation seen) {
    observations[device] = std::move(seen);
    readings.emplace_back(device, site.now());
  });
  const auto is_unreachable = [](const auto& entry) { return entry.second.state == Observation::State::unreachable; };
  if (!observations.empty() && std::ranges::all_of(observations, is_unreachable) && Lab::is_current_folder())
    console.say("No device answers. A lab's racks are there only while `podwave lab serve` runs.", Tone::warning);

  // In several commits, so that a controller never waits long.
  constexpr std::size_t in_one_commit = 2000;
  for (std::span left{readings}; !left.empty(); left = left.subspan(std::min(left.size(), in_one_commit))) {
    auto writing = database.transaction(db::Transaction::Mode::write);
    for (const auto& [device, at] : left.first(std::min(left.size(), in_one_commit))) {
      const std::string& name = site.fleet()[device].name;
      if (!db::was_read_between(database, name, began, site.now()))
        db::record_scan(database, name, observations.at(device), at);
    }
    writing.commit();
  }
  return observations;
}

std::set<std::string> pods_being_visited(Site& site) {
  return db::pods_being_visited(site.database().connection());
}

Assumptions assumptions_for(Site& site, const Plan& plan) {
  return {.measured = site.has_history() ? db::read_step_times(site.database().connection(), plan) : StepTimes{}};
}

Plan with_forecast(Site& site, Plan plan, const PlanRequest& request) {
  plan.created = site.now();
  plan.forecast = forecast(request.fleet, plan, request.quarantined, assumptions_for(site, plan));
  return plan;
}

void heed_unreachable(const Fleet& fleet, const Policy& policy, const Observations& observations,
                      std::string_view consequence, const Console& console) {
  if (policy.unreachable == Unreachable::refuse) return require_read(fleet, observations, consequence);
  DeviceTroubles causes;
  for (const auto& [device, seen] : observations) {
    if (seen.state != Observation::State::read) causes.add(seen.error, fleet[device]);
  }
  if (!causes.empty())
    console.say(fmt::format("These could not be read; the policy says {}:", name_of(policy.unreachable)),
                Tone::warning);
  console.say(causes.lines(Tone::warning));
}

void require_fit(Site& site, const Plan& plan) {
  if (const auto misfits = find_misfits(plan, site.fleet()); !misfits.empty()) {
    throw InputError{as_message("the plan does not fit fleet.yaml:", indented(misfits))};
  }
  // Whoever becomes the controller carries every unfinished rollout.
  const Engine trial{site.fleet(), site.database().load()};
}

Plan finish_plan(Plan plan, const PlanRequest& request, const Observations& observations, std::string author,
                 Instant now) {
  plan.author = std::move(author);
  plan.created = now;
  if (is_bound_by_rules(plan)) check_planned_ways(request.fleet, plan, observations);
  if (plan.forecast.wave_starts.empty()) plan.forecast = forecast(request.fleet, plan, request.quarantined);
  plan.id = digest_of(plan);
  if (const auto flaws = find_flaws(plan); !flaws.empty())
    throw std::logic_error{"the planner went wrong: " + join(flaws, "; ")};
  return plan;
}

void preflight(Site& site, World& world, const Plan& plan, const Console& console) {
  require_unbanned(plan);
  const Fleet& fleet = site.fleet();
  const std::set<std::string> visited = pods_being_visited(site);
  const Quarantined quarantined = site.quarantined();
  std::map<DeviceId, std::pair<const PlannedPod*, const PlannedDevice*>> planned;
  std::vector<DeviceId> devices;
  NamesByText changed;
  const auto is_in_service = [&](DeviceId id) {
    const bool is_quarantined = quarantined.devices.contains(id) || quarantined.pods.contains(fleet[id].pod);
    return !is_quarantined && fleet[id].state == HardwareState::active;
  };
  for (const PlannedPod& pod : plan.pods) {
    if (const auto unplanned = find_unplanned(fleet, plan, pod, is_in_service)) changed.add(*unplanned, pod.name);
    if (visited.contains(pod.name)) continue;
    for (const PlannedDevice& device : pod.devices) {
      const DeviceId id = *fleet.find_device(device.name);
      if (!is_in_service(id)) continue;
      planned.emplace(id, std::pair{&pod, &device});
      devices.push_back(id);
    }
  }

  const Observations observations = scan_and_record(site, world, devices, console);
  heed_unreachable(fleet, plan.policy, observations, "nothing was started", console);
  require_whole_domains(site, plan, observations);
  std::erase_if(devices, [&](DeviceId id) { return observations.at(id).state != Observation::State::read; });
  std::map<const PlannedPod*, ChangesByDevice> remaining;
  std::set<const PlannedPod*> misfits;
  for (const DeviceId id : devices) {
    const Observation& seen = observations.at(id);
    const auto [pod, device] = planned.at(id);
    if (const auto left = plan.remaining_changes(*pod, *device, fleet[id].role, seen)) {
      remaining[pod].emplace(id, *left);
    } else {
      changed.add(left.error(), device->name);
      misfits.insert(pod);
    }
  }
  for (const auto& [pod, changes] : remaining) {
    if (!is_bound_by_rules(plan) || misfits.contains(pod)) continue;
    if (const auto broken = find_broken_rule(fleet, plan, *pod, changes, observations)) changed.add(*broken, pod->name);
  }
  // First, because a lack of access can also hide what a device runs.
  if (const auto problems = world.adapters().check_access(devices); !problems.empty()) {
    throw DeviceTrouble{as_message("the rollout would lack access, so nothing was started:", indented(problems))};
  }
  if (!changed.empty())
    throw InputError{as_message("the plan no longer fits the fleet:", changed.lines(Tone::plain), "Plan again.")};
  if (const auto problems = world.adapters().check_readiness(plan, devices); !problems.empty()) {
    throw DeviceTrouble{as_message("these devices are not ready, so nothing was started:", indented(problems))};
  }
  MirrorFiles{fleet, plan}.check(console);
}

}  // namespace podwave::cli
