#include "cli/app/repair_planning.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/app/planning.hpp"
#include "cli/app/pod_bounds.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/device_troubles.hpp"
#include "cli/render/layout.hpp"
#include "db/baselines.hpp"
#include "db/service_record.hpp"
#include "plans/base/text.hpp"
#include "plans/mismatches.hpp"
#include "plans/rules.hpp"

namespace podwave::cli {
namespace {

class RepairPlanner {
 public:
  RepairPlanner(Site& site, const QuarantineRequest& request, const Release& fallback)
      : site_(site), fleet_(site.fleet()), request_(request), fallback_(fallback), baselines_(site.database(), fleet_) {
    const Quarantined quarantined = site.quarantined();
    for (const Hardware& hardware : request.hardware) {
      std::ranges::copy(members_of(request, hardware), std::back_inserter(patients_));
      if (hardware.trays.empty()) continue;
      std::ranges::copy_if(
          members_of(request, {hardware.pod}), std::back_inserter(peers_[hardware.pod]),
          [&](DeviceId device) { return fleet_[device].gpus > 0 && !quarantined.devices.contains(device); });
    }
  }

  Plan run(World& world, const Console& console) {
    std::vector<DeviceId> devices = patients_;
    for (const auto& [pod, peers] : peers_) devices.insert(devices.end(), peers.begin(), peers.end());
    seen_ = scan_and_record(site_, world, devices, console);
    tell_of_patients(console);
    require_whole_pods();
    std::map<PodId, PodBaseline> baselines;
    std::vector<PodId> pods;
    for (const Hardware& hardware : request_.hardware) {
      baselines.emplace(hardware.pod, baseline_of(hardware));
      pods.push_back(hardware.pod);
    }
    QuarantineRequest with_rules = request_;
    with_rules.rules = rules_for(request_.profiles, fallback_.rules.get(), baselines_.rules_of(pods).get());
    return make_repair(with_rules, baselines, seen_);
  }

 private:
  /// The repair of a tray restarts nothing that others depend on.
  void require_whole_pods() {
    std::vector<PodId> pods;
    for (const Hardware& hardware : request_.hardware) {
      if (!hardware.trays.empty()) continue;
      const Pod& pod = fleet_[hardware.pod];
      if (lacks_compute_trays(fleet_, pod, *request_.profiles.at(pod.platform))) {
        throw InputError{fmt::format(
            "{} lists no compute tray, so its repair could hit jobs that were never drained; mend the fleet file",
            pod.name)};
      }
      pods.push_back(hardware.pod);
    }
    require_whole_domains(site_, pods, seen_);
  }

  void tell_of_patients(const Console& console) {
    db::Connection& history = site_.database().connection();
    std::map<DeviceId, Instant> out_since;
    for (const Quarantine& entry : site_.database().quarantines()) {
      for (const DeviceId device : entry.device ? std::vector{*entry.device} : fleet_[entry.pod].devices)
        out_since.emplace(device, entry.since);
    }
    DeviceTroubles unread;
    for (const DeviceId id : patients_) {
      const Device& device = fleet_[id];
      const Observation& seen = seen_.at(id);
      if (seen.state == Observation::State::unreachable && peers_.contains(device.pod))
        throw DeviceTrouble{fmt::format("{} cannot be reached, so nothing was started: {}", device.name, seen.error)};
      if (seen.state != Observation::State::read) unread.add(seen.error, device);
      if (seen.serial.empty()) continue;
      if (is_other_serial(device.serial, seen.serial)) {
        throw InputError{
            fmt::format("{} has the serial {}, but the fleet file says {}; if it was swapped, correct the file",
                        device.name, seen.serial, device.serial)};
      }
      const std::string was = db::serial_at(history, device.name, out_since.at(id));
      if (!was.empty() && was != seen.serial)
        console.say(fmt::format("{} was swapped: its serial is {}, and was {}.", device.name, seen.serial, was));
    }
    if (!unread.empty()) console.say("These were not read whole, so what is unknown is installed anew:", Tone::warning);
    console.say(unread.lines(Tone::warning));
    for (const std::string& warning : db::retirement_warnings(history, fleet_, patients_, site_.now()))
      console.say(warning, Tone::warning);
  }

  [[nodiscard]] std::vector<const Observation*> readings(const std::vector<DeviceId>& devices,
                                                         const Component& component) const {
    std::vector<const Observation*> found;
    for (const DeviceId device : devices) {
      const Observation& seen = seen_.at(device);
      if (fleet_[device].role == component.role && seen.state == Observation::State::read) found.push_back(&seen);
    }
    return found;
  }

  PodBaseline baseline_of(const Hardware& hardware) {
    const Pod& pod = fleet_[hardware.pod];
    const Profile& profile = *request_.profiles.at(pod.platform);
    PodBaseline baseline = baselines_.of(hardware.pod, profile, fallback_);
    for (const Component& component : profile.components) {
      const auto serving =
          readings(hardware.trays.empty() ? std::vector<DeviceId>{} : peers_.at(hardware.pod), component);
      if (std::ranges::count(baseline.targets, component.name, &Target::component) > 0) {
        if (!hardware.trays.empty()) require_peers_on(baseline, component, hardware.pod);
        continue;
      }
      // Shelves need not agree with one another.
      if (component.role == Role::power) continue;
      const std::vector<Target> known = baselines_.known_targets(pod.platform, component.name, serving);
      baseline.targets.insert(baseline.targets.end(), known.begin(), known.end());
      if (known.empty()) require_alike(hardware, component);
    }
    return baseline;
  }

  void require_peers_on(const PodBaseline& baseline, const Component& component, PodId pod) const {
    for (const DeviceId peer : peers_.at(pod)) {
      const Observation& seen = seen_.at(peer);
      if (fleet_[peer].role != component.role || seen.state != Observation::State::read) continue;
      for (const Target& target : baseline.targets) {
        if (target.component != component.name || !target.applies_to(seen) || target.is_met_by(seen.inventory))
          continue;
        throw InputError{
            fmt::format("the serving trays of {} do not all run {} of release {}, which the tray would get; bring the "
                        "pod to one release first",
                        fleet_[pod].name, component.name, target.release)};
      }
    }
  }

  /// By this reading, or else by the last whole one of the same hardware. Empty if it is not known.
  std::string version_of(DeviceId device, const Component& component) {
    const auto in = [&](const Observation& seen) {
      std::set<std::string> versions;
      for (const auto* entry : entries_matching(component.inventory_id, seen.inventory))
        versions.insert(entry->second.value_or(""));
      // A device that was read whole, and lists no such part, has none.
      if (versions.empty() && seen.state == Observation::State::read) return std::string{"absent"};
      return versions.contains("") ? std::string{} : join(std::vector(versions.begin(), versions.end()), " and ");
    };
    const Observation& now = seen_.at(device);
    if (!in(now).empty()) return in(now);
    const auto last = site_.database().sightings().latest(fleet_[device].name);
    return last && last->serial == now.serial ? in(*last) : "";
  }

  /// With no image to install, the devices must be known to agree as they are.
  void require_alike(const Hardware& hardware, const Component& component) {
    std::vector<DeviceId> devices = members_of(request_, hardware);
    if (!hardware.trays.empty()) {
      std::ranges::copy_if(peers_.at(hardware.pod), std::back_inserter(devices),
                           [&](DeviceId peer) { return !version_of(peer, component).empty(); });
    }
    std::erase_if(devices, [&](DeviceId device) { return fleet_[device].role != component.role; });
    for (const DeviceId device : devices) {
      const std::string version = version_of(device, component);
      const std::string first = version_of(devices.front(), component);
      if (!version.empty() && same_version(version, first)) continue;
      const std::string finding =
          version.empty() ? "is not known"
                          : fmt::format("is {}, and that of {} is {}", version, fleet_[devices.front()].name, first);
      throw InputError{fmt::format("the {} of {} {}. No rollout has given it a baseline; name a release with --release",
                                   component.name, fleet_[device].name, finding)};
    }
  }

  Site& site_;
  const Fleet& fleet_;
  const QuarantineRequest& request_;
  const Release& fallback_;
  db::Baselines baselines_;
  std::vector<DeviceId> patients_;
  /// For each pod that serves, its trays that do.
  std::map<PodId, std::vector<DeviceId>> peers_;
  Observations seen_;
};

}  // namespace

Plan plan_repair(Site& site, World& world, const QuarantineRequest& request, const Release& fallback,
                 const Console& console) {
  return RepairPlanner{site, request, fallback}.run(world, console);
}

}  // namespace podwave::cli
