#include "cli/app/lab_starts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/blueprint.hpp"
#include "cli/render/names.hpp"
#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave::cli {
namespace {

using emulator::Generation;

emulator::Versions versions_at(emulator::Model model, const emulator::DeviceSpec& device, Generation generation) {
  const std::vector<emulator::Item> items = emulator::blueprint_of(model).items_of(device);
  emulator::Versions versions;
  versions.reserve(items.size());
  for (const emulator::Item& item : items) versions.emplace_back(item.id, item.version(generation));
  return versions;
}

void require_generation(const emulator::PodSpec& pod, Generation generation) {
  const auto differs = [&](const emulator::DeviceSpec& device) {
    return versions_at(pod.model, device, generation) != versions_at(pod.model, device, Generation::old_release);
  };
  if (generation >= Generation::old_release || std::ranges::any_of(pod.devices, differs)) return;
  throw InputError{
      fmt::format("--start: {} is a {} pod, which has no release before old", pod.name, name_of(pod.model))};
}

}  // namespace

LabStarts parse_starts(std::span<const std::string> texts, std::span<const emulator::PodSpec> pods) {
  std::map<std::string_view, const emulator::PodSpec*> by_name;
  for (const emulator::PodSpec& pod : pods) by_name.emplace(pod.name, &pod);
  LabStarts starts;
  for (const std::string& text : texts) {
    const auto parts = split(text, '=');
    const auto generation = parse_enum<Generation>(trim(parts.back()));
    if (parts.size() != 2 || !generation || trim(parts.front()).empty()) {
      throw InputError{fmt::format("--start: '{}' should be PODS=RELEASE, where RELEASE is one of {}", printable(text),
                                   list_of_words<Generation>())};
    }
    for (const std::string_view range : split_range_list(trim(parts.front()))) {
      for (const std::string& name : expand_ranges(range)) {
        const auto found = by_name.find(name);
        if (found == by_name.end()) {
          throw InputError{fmt::format("--start: the lab has no pod '{}'; its first is {} and its last is {}",
                                       printable(name), pods.front().name, pods.back().name)};
        }
        require_generation(*found->second, *generation);
        if (!starts.emplace(name, *generation).second)
          throw InputError{fmt::format("--start: {} is named twice", name)};
      }
    }
  }
  return starts;
}

void apply_starts(const LabStarts& starts, std::span<emulator::PodSpec> pods) {
  std::map<std::tuple<emulator::Model, emulator::DeviceSort, Generation>, std::shared_ptr<const emulator::Versions>>
      shared;
  for (emulator::PodSpec& pod : pods) {
    const auto start = starts.find(pod.name);
    if (start == starts.end()) continue;
    for (emulator::DeviceSpec& device : pod.devices) {
      auto& versions = shared[{pod.model, emulator::DeviceSort{device}, start->second}];
      if (!versions)
        versions = std::make_shared<const emulator::Versions>(versions_at(pod.model, device, start->second));
      device.running = versions;
    }
  }
}

Generation earliest_of(const LabStarts& starts) {
  Generation earliest = Generation::old_release;
  for (const auto& [pod, generation] : starts) earliest = std::min(earliest, generation);
  return earliest;
}

}  // namespace podwave::cli
