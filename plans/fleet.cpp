#include "plans/fleet.hpp"

#include <algorithm>

namespace podwave {

PodId Fleet::add(Pod pod) {
  const PodId id{pods_.size()};
  pod_ids_.emplace(pod.name, id);
  pods_.push_back(std::move(pod));
  return id;
}

DeviceId Fleet::add(Device device) {
  const DeviceId id{devices_.size()};
  Pod& pod = pods_.at(device.pod.index());
  device.state = std::max(device.state, pod.state);
  pod.devices.push_back(id);
  device_ids_.emplace(device.name, id);
  devices_.push_back(std::move(device));
  return id;
}

std::optional<PodId> Fleet::find_pod(std::string_view wanted) const {
  const auto found = pod_ids_.find(wanted);
  if (found == pod_ids_.end()) return std::nullopt;
  return found->second;
}

std::optional<DeviceId> Fleet::find_device(std::string_view wanted) const {
  const auto found = device_ids_.find(wanted);
  if (found == device_ids_.end()) return std::nullopt;
  return found->second;
}

std::size_t Fleet::gpus(PodId id) const {
  std::size_t total = 0;
  for (const DeviceId member : (*this)[id].devices) {
    const Device& device = (*this)[member];
    if (device.state != HardwareState::absent) total += static_cast<std::size_t>(device.gpus);
  }
  return total;
}

std::size_t Fleet::present_pods() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(pods_, [](const Pod& pod) { return pod.state != HardwareState::absent; }));
}

}  // namespace podwave
