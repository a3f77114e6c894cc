#include "plans/drift/drift.hpp"

#include <algorithm>
#include <numeric>

#include "plans/planner/eligibility.hpp"

namespace podwave::drift {
namespace {

bool is_left_out(const Request& request, const Pod& pod) {
  return request.release != nullptr &&
         std::ranges::count(request.release->targets, pod.platform, &Target::platform) == 0;
}

bool is_set_aside(const Request& request, const Pod& pod) {
  return pod.state != HardwareState::active || (request.release != nullptr && why_not_for(*request.release, pod));
}

class Judge {
 public:
  Judge(const Request& request, const std::function<Evidence(DeviceId)>& evidence_of)
      : request_(request), fleet_(request.fleet), evidence_of_(evidence_of) {}

  Report run() && {
    std::map<PodId, std::vector<DeviceId>> by_pod;
    for (const DeviceId id : request_.devices) by_pod[fleet_[id].pod].push_back(id);
    for (const auto& [pod, devices] : by_pod) {
      remark_on(pod, devices);
      report_.all.add(report_.pods.emplace_back(judge_pod(pod, devices)));
    }
    return std::move(report_);
  }

 private:
  Remarked& remark(Remark::Kind kind, const std::string& subject = {}) { return report_.remarks[{kind, subject}]; }

  void remark_on(PodId id, const std::vector<DeviceId>& devices) {
    using enum Remark::Kind;
    const Pod& pod = fleet_[id];
    if (is_left_out(request_, pod)) remark(left_out, pod.platform).pods.push_back(id);
    if (!pod.pin.empty()) remark(pinned, pod.pin).pods.push_back(id);
    if (pod.state == HardwareState::repair) remark(repair).pods.push_back(id);
    if (request_.quarantined.pods.contains(id)) remark(quarantined).pods.push_back(id);
    if (const auto rollout = request_.rollouts.find(id); rollout != request_.rollouts.end())
      remark(in_rollout, rollout->second).pods.push_back(id);
    for (const DeviceId device : devices) {
      if (fleet_[device].state != pod.state) remark(repair).devices.push_back(device);
      if (request_.quarantined.devices.contains(device)) remark(quarantined).devices.push_back(device);
    }
  }

  [[nodiscard]] std::vector<const Target*> targets_for(PodId id) const {
    if (request_.release == nullptr) return request_.baseline_of(id);
    std::vector<const Target*> targets;
    for (const Target& target : request_.release->targets) {
      if (target.platform == fleet_[id].platform) targets.push_back(&target);
    }
    return targets;
  }

  PodVerdict judge_pod(PodId id, const std::vector<DeviceId>& devices) {
    const Pod& pod = fleet_[id];
    PodVerdict verdict{.id = id};
    const bool is_aside = is_set_aside(request_, pod);
    std::vector<Member> members;
    for (const DeviceId device : devices) {
      if (is_aside || fleet_[device].state != HardwareState::active) {
        verdict.devices.add(Compliance::unjudged);
      } else {
        members.push_back({device, evidence_of_(device)});
      }
    }
    if (members.empty()) return verdict;

    const Standard standard{*request_.profiles.at(pod.platform), targets_for(id), request_.policy};
    if (standard.targets.empty()) remark(Remark::Kind::no_baseline).pods.push_back(id);
    std::map<const Component*, Tally> components;
    for (const Member& member : members) {
      const DeviceVerdict judged = judge_device(fleet_[member.id], member.evidence, standard);
      verdict.compliance = std::max(verdict.compliance, judged.compliance);
      verdict.devices.add(judged.compliance);
      for (const auto& [component, compliance] : judged.components) components[component].add(compliance);
      for (const Finding& finding : judged.findings) report_.findings[finding].push_back(member.id);
      if (std::ranges::count(judged.findings, Finding::Kind::differs, &Finding::kind) > 0)
        verdict.stragglers.push_back(member.id);
    }
    for (const auto& [component, tally] : components) {
      ComponentTally& row = report_.components[{pod.platform, component->name}];
      row.devices += tally;
      row.releases.insert((*std::ranges::find(standard.targets, component->name, &Target::component))->release);
    }
    verdict.mixtures = find_mixtures(fleet_, members, standard);
    if (!std::ranges::all_of(verdict.mixtures, &Mixture::is_excused)) verdict.compliance = Compliance::drifted;
    return verdict;
  }

  const Request& request_;
  const Fleet& fleet_;
  const std::function<Evidence(DeviceId)>& evidence_of_;
  Report report_;
};

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  std::ranges::transform(counts_, other.counts_, counts_.begin(), std::plus{});
  return *this;
}

std::size_t Tally::total() const {
  return std::reduce(counts_.begin(), counts_.end());
}

void GroupTally::add(const PodVerdict& pod) {
  pods.add(pod.compliance);
  devices += pod.devices;
}

bool Report::is_compliant() const {
  using enum Compliance;
  return all.pods[compliant] > 0 && all.pods[drifted] + all.pods[unknown] == 0 &&
         !remarks.contains({Remark::Kind::no_baseline});
}

std::vector<DeviceId> devices_to_judge(const Request& request) {
  std::vector<DeviceId> devices;
  std::ranges::copy_if(request.devices, std::back_inserter(devices), [&](DeviceId id) {
    const Device& device = request.fleet[id];
    return device.state == HardwareState::active && !is_set_aside(request, request.fleet[device.pod]);
  });
  return devices;
}

Report judge(const Request& request, const std::function<Evidence(DeviceId)>& evidence_of) {
  return Judge{request, evidence_of}.run();
}

std::map<std::string, GroupTally> by_platform(const Fleet& fleet, const Report& report) {
  std::map<std::string, GroupTally> groups;
  for (const PodVerdict& pod : report.pods) groups[fleet[pod.id].platform].add(pod);
  return groups;
}

std::map<std::string, GroupTally> by_label(const Fleet& fleet, const Report& report, std::string_view key) {
  std::map<std::string, GroupTally> groups;
  for (const PodVerdict& pod : report.pods) {
    const std::vector<Label>& labels = fleet[pod.id].labels;
    if (std::ranges::count(labels, key, &Label::key) == 0) groups[""].add(pod);
    for (const Label& label : labels) {
      if (label.key == key) groups[label.value].add(pod);
    }
  }
  return groups;
}

}  // namespace podwave::drift
