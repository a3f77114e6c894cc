#include "cli/app/lab_repairs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/render/names.hpp"
#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

using emulator::Defect;
using emulator::DeviceKind;

emulator::DeviceSpec& device_named(emulator::SiteSpec& spec, std::string_view name, std::string_view flag) {
  for (emulator::PodSpec& pod : spec.pods) {
    const auto found = std::ranges::find(pod.devices, name, &emulator::DeviceSpec::name);
    if (found != pod.devices.end()) return *found;
  }
  throw InputError{fmt::format("{}: the lab has no device '{}'; its first is {}", flag, printable(name),
                               spec.pods.at(0).devices.at(0).name)};
}

}  // namespace

void swap_devices(std::span<const std::string> names, emulator::SiteSpec& spec, LabState& state) {
  for (const std::string& name : names) {
    emulator::DeviceSpec& device = device_named(spec, name, "--swap");
    device.running.reset();
    device.flashes.clear();
    // Drains are of the node, which stays.
    device.outages = {.drains = device.outages.drains};
    device.swaps = ++state.swaps[name];
  }
}

void add_defects(std::span<const std::string> defects, emulator::SiteSpec& spec) {
  for (const std::string& text : defects) {
    const auto parts = split(text, '=');
    const auto defect = parse_enum<Defect>(parts.back());
    if (parts.size() != 2 || !defect) {
      throw InputError{fmt::format("--defect: '{}' should be DEVICE=KIND, where KIND is one of {}", printable(text),
                                   list_of_words<Defect>())};
    }
    emulator::DeviceSpec& device = device_named(spec, parts.front(), "--defect");
    const bool is_of_shelves = defect == Defect::failed_supply;
    if (device.kind != (is_of_shelves ? DeviceKind::power_shelf : DeviceKind::compute_tray)) {
      throw InputError{fmt::format("--defect: only a {} can have '{}', and {} is not one",
                                   is_of_shelves ? "power shelf" : "compute tray", name_of(*defect), device.name)};
    }
    device.defects.push_back(*defect);
  }
}

}  // namespace podwave::cli
