#include "plans/mismatches.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

using enum Mismatch::Kind;
using Mismatches = std::vector<Mismatch>;

Mismatch about(const Fleet& fleet, Mismatch::Kind kind, std::vector<DeviceId> devices, std::string text) {
  std::set<PodId> pods;
  for (const DeviceId id : devices) pods.insert(fleet[id].pod);
  return {kind, {pods.begin(), pods.end()}, std::move(devices), std::move(text)};
}

/// What a maker leaves in a board that it never gave a serial.
bool is_placeholder(std::string_view text) {
  constexpr auto usual = words("to be filled by o.e.m.", "default string", "not specified", "system serial number",
                               "0123456789", "123456789", "1234567890");
  return text.find_first_not_of('0') == std::string_view::npos || std::ranges::count(usual, text) > 0;
}

void compare_serials(const Fleet& fleet, const Observations& observations, Mismatches& found) {
  std::map<std::string, DeviceId> listed;
  for (std::size_t index = 0; index < fleet.devices().size(); ++index) {
    const std::string& given = fleet.devices()[index].serial;
    if (!given.empty()) listed.emplace(lower_case(given), DeviceId{index});
  }
  for (const auto& [id, seen] : observations) {
    const Device& device = fleet[id];
    if (!is_other_serial(device.serial, seen.serial)) continue;
    std::string text = fmt::format("its serial is {}, but the fleet file says {}", seen.serial, device.serial);
    if (const auto owner = listed.find(lower_case(seen.serial)); owner != listed.end()) {
      const DeviceId other = owner->second;
      const auto there = observations.find(other);
      if (there != observations.end() && equal_ignoring_case(there->second.serial, device.serial)) {
        if (id < other) {
          found.push_back(about(fleet, traded, {id, other},
                                fmt::format("have traded places or addresses: {} shows {}, and {} shows {}",
                                            device.name, seen.serial, fleet[other].name, there->second.serial)));
        }
        continue;
      }
      text += fmt::format(", and gives that one to {}", fleet[other].name);
    }
    found.push_back(about(fleet, serial, {id}, std::move(text)));
  }
}

void find_duplicates(const Fleet& fleet, const Observations& observations, Mismatches& found) {
  std::map<std::string, std::vector<DeviceId>> bearers;
  for (const auto& [id, seen] : observations) bearers[lower_case(seen.serial)].push_back(id);
  for (const auto& [number, devices] : bearers) {
    if (devices.size() < 2 || is_placeholder(number)) continue;
    found.push_back(about(fleet, duplicate_serial, devices,
                          fmt::format("show one serial, {}; their addresses may lead to one device",
                                      observations.at(devices.front()).serial)));
  }
}

void count_gpus(const Fleet& fleet, const Observations& observations, Mismatches& found) {
  for (const auto& [id, seen] : observations) {
    const Device& device = fleet[id];
    if (device.state != HardwareState::active || !seen.gpus || *seen.gpus == device.gpus) continue;
    found.push_back(
        about(fleet, gpus, {id},
              fmt::format("its driver lists {}, but a {} has {}", count_of(static_cast<std::size_t>(*seen.gpus), "GPU"),
                          fleet[device.pod].platform, device.gpus)));
  }
}

/// Whether a domain's size has the empty slots in it is not known, so either way will do.
void compare_size(const Fleet& fleet, PodId pod, const Observations& observations, Mismatches& found) {
  int with_absent = 0;
  std::set<int> sizes;
  for (const DeviceId id : fleet[pod].devices) {
    with_absent += fleet[id].gpus;
    const auto seen = observations.find(id);
    if (seen != observations.end() && seen->second.domain_gpus) sizes.insert(*seen->second.domain_gpus);
  }
  const auto present = static_cast<int>(fleet.gpus(pod));
  for (const int size : sizes) {
    if (size >= present && size <= with_absent) continue;
    found.push_back(
        {domain_size,
         {pod},
         {},
         fmt::format("its trays say that their domain has {} GPUs, but the fleet file lists {}", size, present)});
  }
}

void count_devices(const Fleet& fleet, PodId id, const Profile& profile, const Observations& observations,
                   Mismatches& found) {
  const Pod& pod = fleet[id];
  const auto is_accounted_for = [&](DeviceId device) {
    return observations.contains(device) || fleet[device].state == HardwareState::absent;
  };
  if (!std::ranges::all_of(pod.devices, is_accounted_for)) return;
  if (const auto differences = miscounts(fleet, pod, profile); !differences.empty()) {
    found.push_back({count,
                     {id},
                     {},
                     fmt::format("the fleet file lists other numbers of devices than a whole {} has ({})", profile.name,
                                 join(differences, "; "))});
  }
}

}  // namespace

std::vector<Mismatch> find_mismatches(const Fleet& fleet, const Profiles& profiles, const Observations& observations,
                                      const EarlierDomains& earlier) {
  Mismatches found = find_domain_mismatches(fleet, observations, earlier);
  compare_serials(fleet, observations, found);
  find_duplicates(fleet, observations, found);
  count_gpus(fleet, observations, found);
  std::set<PodId> pods;
  for (const auto& [id, seen] : observations) pods.insert(fleet[id].pod);
  for (const PodId pod : pods) {
    count_devices(fleet, pod, *profiles.at(fleet[pod].platform), observations, found);
    compare_size(fleet, pod, observations, found);
  }
  return found;
}

bool is_other_serial(std::string_view one, std::string_view other) {
  return !one.empty() && !other.empty() && !equal_ignoring_case(one, other);
}

bool lacks_compute_trays(const Fleet& fleet, const Pod& pod, const Profile& profile) {
  const auto is_present = [&](DeviceId id) { return fleet[id].state != HardwareState::absent; };
  const auto is_present_tray = [&](DeviceId id) { return is_present(id) && fleet[id].role == Role::compute; };
  return profile.role(Role::compute) != nullptr && std::ranges::any_of(pod.devices, is_present) &&
         std::ranges::none_of(pod.devices, is_present_tray);
}

std::vector<std::string> miscounts(const Fleet& fleet, const Pod& pod, const Profile& profile) {
  std::vector<std::string> differences;
  for (const RoleSpec& spec : profile.roles) {
    const auto listed = std::ranges::count(pod.devices, spec.role, [&](DeviceId id) { return fleet[id].role; });
    // Shelves are often another team's, and left out.
    if (listed != spec.count && (listed > 0 || spec.role != Role::power))
      differences.push_back(fmt::format("{} {}, not {}", name_of(spec.role), listed, spec.count));
  }
  return differences;
}

}  // namespace podwave
