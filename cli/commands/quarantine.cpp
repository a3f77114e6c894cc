#include <algorithm>

#include <fmt/core.h>

#include "cli/app/conductor.hpp"
#include "cli/app/mirrors.hpp"
#include "cli/app/package_fit.hpp"
#include "cli/app/plan_images.hpp"
#include "cli/app/planning.hpp"
#include "cli/app/repair_planning.hpp"
#include "cli/campus/shared_images.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/plan_view.hpp"
#include "plans/base/text.hpp"

// Each of these is a small plan, so that it takes its turn on a pod and survives a crash as a rollout does.
namespace podwave::cli {
namespace {

class QuarantineOrder {
 public:
  QuarantineOrder(const QuarantineOptions& options, const Console& console) : options_(options), console_(console) {
    if (options.selector.empty()) throw InputError{"name the hardware with --device, --pod, --platform or --label"};
  }

  /// Trays if devices are named, and else whole pods.
  void choose_from_service() {
    if (options_.selector.devices.empty()) {
      for (const PodId pod : select_pods(fleet_, options_.selector)) request_.hardware.push_back({pod});
      return;
    }
    for (const DeviceId id : select_devices(fleet_, options_.selector)) {
      const Device& device = fleet_[id];
      if (device.gpus == 0) {
        throw InputError{
            fmt::format("{} is no compute tray, and its pod cannot serve without it; quarantine the pod with --pod {}",
                        device.name, fleet_[device.pod].name)};
      }
      add_tray(id);
    }
  }

  /// Whatever is in quarantine among the selected.
  void choose_from_quarantine() {
    const Quarantined out = site_.quarantined();
    for (const DeviceId id : select_devices(fleet_, options_.selector)) {
      const Device& device = fleet_[id];
      const Pod& pod = fleet_[device.pod];
      const bool is_whole = out.pods.contains(device.pod);
      if (!is_whole && !out.devices.contains(id)) continue;
      if (is_whole && !options_.selector.devices.empty())
        throw InputError{fmt::format("all of {0} is in quarantine, so {1} cannot return alone; name it with --pod {0}",
                                     pod.name, device.name)};
      // A pod can return without such a tray.
      if (device.state != HardwareState::active && (!is_whole || device.gpus == 0))
        throw InputError{fmt::format(
            "{} has `state: repair` in the fleet file, and is left alone until that is removed", device.name)};
      is_whole ? void(entry_for(device.pod)) : add_tray(id);
    }
    if (request_.hardware.empty()) throw InputError{"none of this is in quarantine; see `podwave quarantine list`"};
  }

  ExitCode move(Purpose purpose, std::string_view question) {
    return carry_out(make_quarantine_plan(request_, purpose), question);
  }

  ExitCode repair() {
    const Release fallback =
        options_.release.empty() ? Release{} : site_.release(options_.release, NamedFiles::unchecked);
    return carry_out(plan_repair(site_, *world_, request_, fallback, console_),
                     "Restart, update and test this hardware?");
  }

 private:
  Hardware& entry_for(PodId pod) {
    const auto found = std::ranges::find(request_.hardware, pod, &Hardware::pod);
    return found != request_.hardware.end() ? *found : request_.hardware.emplace_back(Hardware{pod});
  }

  void add_tray(DeviceId tray) { entry_for(fleet_[tray].pod).trays.push_back(tray); }

  Observations last_seen_in(const Plan& plan) {
    std::vector<DeviceId> devices;
    for (const PlannedPod& pod : plan.pods) {
      for (const PlannedDevice& device : pod.devices) devices.push_back(*fleet_.find_device(device.name));
    }
    return site_.last_seen(devices);
  }

  ExitCode carry_out(Plan draft, std::string_view question) {
    const Release none;
    const PlanRequest site{fleet_, site_.profiles(), none, policy_, {}, site_.quarantined()};
    const Plan plan = finish_plan(cache_images(site_, std::move(draft), console_), site, {}, person(), site_.now());
    require_fit(site_, plan);
    if (!plan.changes.empty()) require_fitting_packages(plan, fleet_, last_seen_in(plan), console_);
    MirrorFiles{fleet_, plan}.check(console_);
    console_.say(describe_plan(plan, fleet_));
    warn_of_unfinished(site_, console_);
    if (!options_.yes) console_.confirm(question);
    share_images(site_database(), plan, console_);
    return conduct(site_, world_, plan, asker_for(options_.why), {.urgent = true}, console_);
  }

  const QuarantineOptions& options_;
  const Console& console_;
  Site site_{NamedFiles::must_exist};
  const Fleet& fleet_ = site_.fleet();
  Policy policy_ = load_site_policy(options_.policy);
  std::unique_ptr<World> world_ = make_real_world(site_);
  QuarantineRequest request_{fleet_, site_.profiles(), policy_, {}};
};

}  // namespace

ExitCode run_quarantine_add(const QuarantineOptions& options, const Console& console) {
  QuarantineOrder order{options, console};
  order.choose_from_service();
  return order.move(Purpose::quarantine, "Drain this hardware and keep it out of service?");
}

ExitCode run_quarantine_repair(const QuarantineOptions& options, const Console& console) {
  QuarantineOrder order{options, console};
  order.choose_from_quarantine();
  return order.repair();
}

ExitCode run_quarantine_release(const QuarantineOptions& options, const Console& console) {
  if (options.why.reason.empty())
    throw InputError{
        "this returns hardware untested, so it needs a --reason for the record; `podwave quarantine repair` tests it"};
  QuarantineOrder order{options, console};
  order.choose_from_quarantine();
  return order.move(Purpose::reinstatement, "Return this hardware as it is, whatever it runs, untested?");
}

}  // namespace podwave::cli
