#include "orchestrator/gates/interruption_tally.hpp"

#include <algorithm>

namespace podwave {
namespace {

template <class Key>
bool has_one_near(const std::map<Key, std::set<Instant>>& incidents, const Key& key, Instant at) {
  const auto times = incidents.find(key);
  if (times == incidents.end()) return false;
  const auto first = times->second.lower_bound(at - incident_length);
  return first != times->second.end() && *first <= at + incident_length;
}

}  // namespace

bool has_served_updated(const PodRecord& pod) {
  return pod.returned && (pod.state == PodState::updated || pod.recalled);
}

Service Service::of(const PodRecord& pod) {
  Service service;
  // It runs the release already, or a later one.
  if (pod.state == PodState::current) return service;
  service.untouched_until = pod.drained.value_or(pod.emptied.value_or(pod.touched ? Instant::min() : Instant::max()));
  if (has_served_updated(pod)) {
    service.updated_from = *pod.returned + settling_time;
    service.updated_until = pod.recalled.value_or(Instant::max());
  }
  return service;
}

void Exposure::add(DeviceId device, double gpus, const Service& service) {
  Member& pod = pods_[fleet_[device].pod.index()];
  pod.service = service;
  pod.gpus += gpus;
  devices_[device.index()] = gpus;
}

void InterruptionTally::add(const WeighedInterruption& weighed) {
  const Interruption& event = weighed.event;
  first_faults_.emplace(event.device, event.at);
  if (!weighed.updated_share) return;
  test_.add(weighed.hit_updated, *weighed.updated_share);
  incidents_by_pod_[fleet_[event.device].pod].insert(event.at);
  if (!event.job.empty()) incidents_by_job_[event.job].insert(event.at);
}

bool InterruptionTally::is_of_counted_incident(const Interruption& event) const {
  return has_one_near(incidents_by_pod_, fleet_[event.device].pod, event.at) ||
         has_one_near(incidents_by_job_, event.job, event.at);
}

std::optional<WeighedInterruption> InterruptionTally::weigh(const Interruption& event, const Exposure& exposure) {
  const Instant at = event.at;
  const Service& own = exposure.service_of(event.device);
  const auto own_gpus = exposure.gpus(event.device);
  if (!own_gpus || has_faulted(event.device) || (!own.is_updated(at) && !own.is_untouched(at))) return std::nullopt;
  const auto is_of_other_group = [&](const Exposure::Member& pod) {
    return own.is_updated(at) ? pod.service.is_untouched(at) : pod.service.is_updated(at);
  };
  if (std::ranges::none_of(exposure.pods(), is_of_other_group)) return std::nullopt;

  WeighedInterruption weighed{.event = event, .hit_updated = own.is_updated(at)};
  // Idle GPUs are not among those at risk, so their faults are no draw from them.
  if (*own_gpus > 0 && !is_of_counted_incident(event)) {
    double updated = 0;
    double untouched = 0;
    const auto count = [&](const Service& service, double gpus) {
      if (service.is_updated(at)) updated += gpus;
      if (service.is_untouched(at)) untouched += gpus;
    };
    for (const Exposure::Member& pod : exposure.pods()) count(pod.service, pod.gpus);
    for (const auto& [device, fault] : first_faults_) {
      if (fault <= at) count(exposure.service_of(device), -exposure.gpus(device).value_or(0));
    }
    weighed.updated_share = std::clamp(updated / (updated + untouched), 0.0, 1.0);
  }
  add(weighed);
  return weighed;
}

}  // namespace podwave
