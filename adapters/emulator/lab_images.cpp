#include "adapters/emulator/lab_images.hpp"

#include <set>

#include "adapters/emulator/blueprint.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/files.hpp"

namespace podwave::emulator {
namespace {

std::vector<LabRelease::Entry> entries_for(Model model, std::span<const PodSpec> pods, Generation generation,
                                           ImageSize size) {
  const Blueprint& blueprint = blueprint_of(model);
  std::set<DeviceSort> sorts;
  std::set<std::pair<std::string, NamedTexts>> variants;
  std::vector<LabRelease::Entry> entries;
  for (const PodSpec& pod : pods) {
    if (pod.model != model) continue;
    for (const DeviceSpec& device : pod.devices) {
      if (!sorts.emplace(device).second) continue;
      LabRelease release{model, generation, size, device, blueprint.items_of(device)};
      for (const Fitting& fitting : blueprint.of(device.kind).fittings) {
        if (fitting.release) fitting.release(release);
      }
      for (LabRelease::Entry& entry : release.entries) {
        if (variants.emplace(entry.component.name, entry.component.match).second) entries.push_back(std::move(entry));
      }
    }
  }
  return entries;
}

void add_stepping_stones(Versions& stones, Model model, const DeviceSpec& device) {
  for (const Item& item : blueprint_of(model).items_of(device)) {
    Versions::value_type stone{item.pattern, item.older_version};
    if (item.has_stepping_stone() && std::ranges::count(stones, stone) == 0) stones.push_back(std::move(stone));
  }
}

}  // namespace

std::vector<LabComponent> write_lab_images(const std::filesystem::path& folder, Model model,
                                           std::span<const PodSpec> pods, Generation generation, ImageSize size) {
  std::vector<LabComponent> release;
  for (auto& [component, file] : entries_for(model, pods, generation, size)) {
    if (file) {
      component.image = folder / file->name;
      write_file(component.image, file->header);
      std::filesystem::resize_file(component.image, std::max<std::uint64_t>(file->bytes, file->header.size()));
    }
    release.push_back(std::move(component));
  }
  return release;
}

std::vector<LabComponent> write_lab_images(const std::filesystem::path& folder, Model model, Generation generation,
                                           ImageSize size) {
  PodSpec pod{.model = model};
  for (const DeviceKind kind : {DeviceKind::compute_tray, DeviceKind::switch_tray, DeviceKind::power_shelf}) {
    if (blueprint_of(model).of(kind).per_rack > 0) pod.devices.push_back({"device", kind, "bmc", "os"});
  }
  return write_lab_images(folder, model, {&pod, 1}, generation, size);
}

void learn_lab_images(SiteSpec& site) {
  using enum Generation;
  std::set<Model> models;
  for (const PodSpec& pod : site.pods) {
    if (!models.insert(pod.model).second) continue;
    for (const DeviceSpec& device : pod.devices) add_stepping_stones(site.stepping_stones, pod.model, device);
  }
  for (const Model model : models) {
    for (const Generation generation : {oldest_release, older_release, old_release, new_release}) {
      for (const auto& [component, file] : entries_for(model, site.pods, generation, ImageSize::small)) {
        if (file) site.known_images.try_emplace(file->name, component.versions);
      }
    }
  }
}

}  // namespace podwave::emulator
